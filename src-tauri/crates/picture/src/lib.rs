//! Masks, outlines and cuts pictures. It is a crate of its own so that it is optimised in every build:
//! `image` is generic, and is compiled as the crate that calls it is.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, Rgb, RgbImage, imageops};

const THUMBNAIL_WIDTH: u32 = 640;
/// The least that a crop shows around its control.
const CROP: (f64, f64) = (560.0, 220.0);
const MASK: Rgb<u8> = Rgb([40, 44, 52]);
const OUTLINE: Rgb<u8> = Rgb([234, 88, 12]);

#[derive(Clone, Copy)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy)]
pub enum Cut {
    Whole,
    Thumbnail,
    AroundControl,
}

#[derive(Clone)]
pub struct Negative {
    pub jpeg: Vec<u8>,
    pub secrets: Vec<Rect>,
    pub control: Option<Rect>,
}

impl Negative {
    pub fn develop(&self, cut: Cut) -> Option<Vec<u8>> {
        let mut picture = image::load_from_memory(&self.jpeg).ok()?.into_rgb8();
        self.secrets
            .iter()
            .for_each(|secret| paint(&mut picture, *secret, MASK));
        if let Some(Rect {
            x,
            y,
            width,
            height,
        }) = self.control
        {
            let (x, y, width, height) = (x - 5.0, y - 5.0, width + 10.0, height + 10.0);
            let edges = [
                (x, y, width, 2.0),
                (x, y + height - 2.0, width, 2.0),
                (x, y, 2.0, height),
                (x + width - 2.0, y, 2.0, height),
            ];
            edges.into_iter().for_each(|(x, y, width, height)| {
                paint(
                    &mut picture,
                    Rect {
                        x,
                        y,
                        width,
                        height,
                    },
                    OUTLINE,
                )
            });
        }
        let picture = match (cut, self.control) {
            (Cut::AroundControl, Some(control)) => {
                let span = |start: f64, size: f64, least: f64, whole: u32| {
                    let length = (size + 60.0).max(least).min(f64::from(whole));
                    (
                        (start + (size - length) / 2.0).clamp(0.0, f64::from(whole) - length)
                            as u32,
                        length as u32,
                    )
                };
                let ((x, width), (y, height)) = (
                    span(control.x, control.width, CROP.0, picture.width()),
                    span(control.y, control.height, CROP.1, picture.height()),
                );
                imageops::crop_imm(&picture, x, y, width, height).to_image()
            }
            (Cut::Thumbnail, _) => DynamicImage::from(picture)
                .thumbnail(THUMBNAIL_WIDTH, THUMBNAIL_WIDTH)
                .into_rgb8(),
            _ => picture,
        };
        let mut jpeg = Vec::new();
        JpegEncoder::new_with_quality(&mut jpeg, 80)
            .encode_image(&picture)
            .ok()?;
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

#[test]
fn a_secret_is_painted_over_and_a_crop_stays_inside_the_picture() {
    let mut jpeg = Vec::new();
    JpegEncoder::new(&mut jpeg)
        .encode_image(&RgbImage::from_pixel(800, 400, Rgb([255; 3])))
        .unwrap();
    let corner = Rect {
        x: 760.0,
        y: 370.0,
        width: 90.0,
        height: 90.0,
    };
    let negative = Negative {
        jpeg,
        secrets: vec![corner],
        control: Some(corner),
    };
    let crop = image::load_from_memory(&negative.develop(Cut::AroundControl).unwrap())
        .unwrap()
        .into_rgb8();
    assert_eq!(crop.dimensions(), (560, 220));
    assert!(crop.get_pixel(550, 210)[0] < 70 && crop.get_pixel(10, 10)[0] > 240);
}
