//! Makes a screen's frames from the browser's pictures, with secrets painted over.

use std::time::Instant;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use waymark_api::Frame;
use waymark_browser::{Still, Window};
use waymark_route::timing::{MEASURING_LIMIT, SECRETS_KEPT};
use waymark_route::{Rect, site_of};

use crate::jobs::Job;
use crate::pictures::{Cut, Screenshot};
use crate::secrets::Vault;

/// The newest frame of a screen, and what it was made from.
#[derive(Default)]
pub struct FrameCache {
    pub frame: Option<Frame>,
    still: u64,
    secrets: Vec<String>,
    secrets_read_at: Option<Instant>,
    masks: Vec<Rect>,
}

impl FrameCache {
    pub async fn advance(&mut self, job: &Job, window: &Window, still: &Still) {
        let control = control_of(job, window).await;
        let jpeg = match &self.frame {
            Some(frame) if self.still == still.id && frame.control == control => return,
            Some(frame) if self.still == still.id => frame.jpeg.clone(),
            _ => match self.masked(job, window, still).await {
                Some(jpeg) => jpeg,
                None => return,
            },
        };
        let (sequence, (width, height)) = (
            self.frame.as_ref().map_or(0, |frame| frame.sequence) + 1,
            window.setup().size(),
        );
        (self.still, self.frame) = (
            still.id,
            Some(Frame {
                sequence,
                jpeg,
                width,
                height,
                control,
            }),
        );
    }

    /// Only a page that shows a secret pays for decoding its frames.
    async fn masked(&mut self, job: &Job, window: &Window, still: &Still) -> Option<String> {
        if self
            .secrets_read_at
            .is_none_or(|at| at.elapsed() > SECRETS_KEPT)
        {
            let mut vault = Vault::new(job.shared.clone());
            for site in [Some(job.key.site.clone()), site_of(&window.address())] {
                // Secrets that cannot be read have not been typed either.
                let _ = vault.open(&site.unwrap_or_default()).await;
            }
            (self.secrets, self.secrets_read_at) = (vault.values(), Some(Instant::now()));
        }
        if let Ok(Ok(masks)) =
            tokio::time::timeout(MEASURING_LIMIT, window.boxes_showing(&self.secrets)).await
        {
            self.masks = masks;
        }
        if self.masks.is_empty() {
            return Some(still.jpeg.to_string());
        }
        let shot = Screenshot::of_still(still, self.masks.clone(), None)?;
        Some(BASE64_STANDARD.encode(shot.develop(Cut::Whole).await?))
    }
}

async fn control_of(job: &Job, window: &Window) -> Option<Rect> {
    let element = job.status.lock().step.as_ref()?.control()?;
    tokio::time::timeout(MEASURING_LIMIT, window.bounds_of(&element))
        .await
        .ok()?
        .ok()
}
