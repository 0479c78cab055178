//! File fields, controls that open a file chooser, and places to drop a file on.

use waymark_browser::{AimFor, Armed, Element, Landing, Point, Press, now};
use waymark_route::{Cause, timing};

use super::setter::Setter;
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
        self.files.to_upload(&self.shared.settings(), path)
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

    pub(in crate::driver) async fn set(self, setter: &mut Setter<'_, '_>) -> Outcome<()> {
        let Self {
            element,
            path,
            point,
        } = &self;
        let Some(point) = *point else {
            return setter.input.set_file(element, path).await;
        };
        let (has_landed, began) = (
            setter.input.press(element, point, Press::Left).await? != Landing::Missed,
            now(),
        );
        while has_landed && !setter.input.choose_file(path).await? {
            if setter
                .may_yet("a file chooser opens", began, timing::FILE_CHOOSER_MS)
                .await?
            {
                continue;
            }
            let is_taken = setter.input.drop_file(element, point, path).await?;
            return is_taken.then_some(()).ok_or_else(|| {
                Failure::unmet(Cause::NoFileChooser).expecting("a file chooser opens")
            });
        }
        Ok(())
    }
}
