//! Pictures of the page, with secrets painted over. Decoding waits until a picture is kept.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use waymark_browser::{Element, Still, Window};
pub use waymark_picture::Cut;
use waymark_picture::Negative;
use waymark_route::Rect;
use waymark_route::timing::PICTURE_LIMIT;

use crate::secrets::Vault;

#[derive(Clone)]
pub struct Screenshot {
    jpeg: Vec<u8>,
    secrets: Vec<Rect>,
    control: Option<Rect>,
}

impl Screenshot {
    /// `None` if the page does not give one, or cannot say where its secrets are.
    pub async fn take(window: &Window, vault: &Vault, control: Option<&Element>) -> Option<Self> {
        let take = async {
            let control = match control {
                Some(element) => window.bounds_of(element).await.ok(),
                None => None,
            };
            let secrets = window.boxes_showing(&vault.values()).await.ok()?;
            Some(Self {
                jpeg: window.screenshot().await.ok()?,
                secrets,
                control,
            })
        };
        tokio::time::timeout(PICTURE_LIMIT, take).await.ok()?
    }

    pub fn of_still(still: &Still, secrets: Vec<Rect>, control: Option<Rect>) -> Option<Self> {
        Some(Self {
            jpeg: BASE64_STANDARD.decode(&*still.jpeg).ok()?,
            secrets,
            control,
        })
    }

    /// What the live view shows, which takes far less time than a new picture.
    pub async fn as_watched(window: &Window, vault: &Vault, control: &Element) -> Option<Self> {
        let (still, secrets) = (window.newest_still()?, vault.values());
        let measure = async {
            Some((
                window.boxes_showing(&secrets).await.ok()?,
                window.bounds_of(control).await.ok()?,
            ))
        };
        let (secrets, control) = tokio::time::timeout(PICTURE_LIMIT / 10, measure)
            .await
            .ok()??;
        Self::of_still(&still, secrets, Some(control))
    }

    pub async fn develop(self, cut: Cut) -> Option<Vec<u8>> {
        let area = |Rect {
                        x,
                        y,
                        width,
                        height,
                    }| waymark_picture::Rect {
            x,
            y,
            width,
            height,
        };
        let negative = Negative {
            jpeg: self.jpeg,
            secrets: self.secrets.into_iter().map(area).collect(),
            control: self.control.map(area),
        };
        tokio::task::spawn_blocking(move || negative.develop(cut))
            .await
            .ok()?
    }
}
