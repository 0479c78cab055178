//! Pictures of the page, with secrets painted over. Decoding waits until a picture is kept.

use std::time::Duration;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, Rgb, RgbImage, imageops};
use waymark_browser::{Element, Still, Window};
use waymark_route::Rect;

use crate::driver::Vault;

/// A picture is never worth holding a step up for longer.
const LIMIT: Duration = Duration::from_secs(3);
const THUMBNAIL_WIDTH: u32 = 640;
/// The least that a crop shows around its control.
const CROP: (f64, f64) = (560.0, 220.0);
const MASK: Rgb<u8> = Rgb([40, 44, 52]);
const OUTLINE: Rgb<u8> = Rgb([234, 88, 12]);

#[derive(Clone)]
pub struct Shot {
    jpeg: Vec<u8>,
    secrets: Vec<Rect>,
    control: Option<Rect>,
}

#[derive(Clone, Copy)]
pub enum Cut {
    Whole,
    Thumbnail,
    AroundControl,
}

impl Shot {
    /// `None` if the page does not give one, or cannot say where its secrets are.
    pub async fn take(window: &Window, vault: &Vault, control: Option<&Element>) -> Option<Self> {
        let take = async {
            let control = match control {
                Some(element) => window.bounds_of(element).await.ok(),
                None => None,
            };
            let secrets = window.boxes_showing(&vault.values()).await.ok()?;
            Some(Self { jpeg: window.screenshot().await.ok()?, secrets, control })
        };
        tokio::time::timeout(LIMIT, take).await.ok()?
    }

    pub fn of_still(still: &Still, secrets: Vec<Rect>, control: Option<Rect>) -> Option<Self> {
        Some(Self { jpeg: BASE64_STANDARD.decode(&*still.jpeg).ok()?, secrets, control })
    }

    /// What the live view shows, which takes far less time than a new picture.
    pub async fn as_watched(window: &Window, vault: &Vault, control: &Element) -> Option<Self> {
        let (still, secrets) = (window.newest_still()?, vault.values());
        let measure =
            async { Some((window.boxes_showing(&secrets).await.ok()?, window.bounds_of(control).await.ok()?)) };
        let (secrets, control) = tokio::time::timeout(LIMIT / 10, measure).await.ok()??;
        Self::of_still(&still, secrets, Some(control))
    }

    pub async fn develop(self, cut: Cut) -> Option<Vec<u8>> {
        tokio::task::spawn_blocking(move || self.develop_now(cut)).await.ok()?
    }

    fn develop_now(&self, cut: Cut) -> Option<Vec<u8>> {
        let mut picture = image::load_from_memory(&self.jpeg).ok()?.into_rgb8();
        self.secrets.iter().for_each(|secret| paint(&mut picture, *secret, MASK));
        if let Some(Rect { x, y, width, height }) = self.control {
            let (x, y, width, height) = (x - 5.0, y - 5.0, width + 10.0, height + 10.0);
            let edges = [
                (x, y, width, 2.0),
                (x, y + height - 2.0, width, 2.0),
                (x, y, 2.0, height),
                (x + width - 2.0, y, 2.0, height),
            ];
            edges
                .into_iter()
                .for_each(|(x, y, width, height)| paint(&mut picture, Rect { x, y, width, height }, OUTLINE));
        }
        let picture = match (cut, self.control) {
            (Cut::AroundControl, Some(control)) => {
                let span = |start: f64, size: f64, least: f64, whole: u32| {
                    let length = (size + 60.0).max(least).min(f64::from(whole));
                    ((start + (size - length) / 2.0).clamp(0.0, f64::from(whole) - length) as u32, length as u32)
                };
                let ((x, width), (y, height)) = (
                    span(control.x, control.width, CROP.0, picture.width()),
                    span(control.y, control.height, CROP.1, picture.height()),
                );
                imageops::crop_imm(&picture, x, y, width, height).to_image()
            }
            (Cut::Thumbnail, _) => DynamicImage::from(picture).thumbnail(THUMBNAIL_WIDTH, THUMBNAIL_WIDTH).into_rgb8(),
            _ => picture,
        };
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, 80).encode_image(&picture).ok()?;
        Some(jpeg)
    }
}

fn paint(picture: &mut RgbImage, area: Rect, colour: Rgb<u8>) {
    for y in area.y as u32..((area.y + area.height).ceil() as u32).min(picture.height()) {
        for x in area.x as u32..((area.x + area.width).ceil() as u32).min(picture.width()) {
            picture.put_pixel(x, y, colour);
        }
    }
}
