//! File fields, and controls that open a file chooser.

use waymark_browser::{AimFor, Armed, Element, Landing, Point, Press};
use waymark_route::{Cause, timing};

use crate::driver::gate::Input;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Upload {
    element: Element,
    path: String,
    /// Where the element is pressed, unless it is a file field.
    point: Option<Point>,
}

impl Driver {
    /// The file that a path means, if it may be uploaded.
    pub fn file_to_upload(&self, path: &str) -> Result<String, String> {
        self.uploads.file(&self.shared.settings, path)
    }
}

impl Upload {
    pub async fn aim(
        driver: &Driver,
        element: &Element,
        path: &str,
        progress: &Progress,
    ) -> Outcome<(Self, Armed)> {
        let path = driver.file_to_upload(path).map_err(Failure::misuse)?;
        if let Some(field) = element.file_input().await? {
            return Ok((
                Self {
                    element: field,
                    path,
                    point: None,
                },
                driver.window.arm(Some(element)).await?,
            ));
        }
        let (point, armed) = driver.ready(element, AimFor::Press, progress).await?;
        Ok((
            Self {
                element: element.clone(),
                path,
                point: Some(point),
            },
            armed,
        ))
    }

    pub(in crate::driver) async fn set(
        self,
        driver: &Driver,
        input: &mut Input<'_>,
        progress: &Progress,
    ) -> Outcome<()> {
        let Some(point) = self.point else {
            return input.set_file(&self.element, &self.path).await;
        };
        let has_landed = input.press(&self.element, point, Press::Left).await? != Landing::Missed;
        while has_landed && !input.choose_file(&self.path).await? {
            if driver.quiet().await?.for_ms > timing::FILE_CHOOSER_MS {
                return Err(Failure::unmet(Cause::NoFileChooser).expecting("a file chooser opens"));
            }
            progress.wait(&driver.window, "a file chooser opens").await;
        }
        Ok(())
    }
}
