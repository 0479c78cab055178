//! What the designs change about the markup.

use waymark_api::DemoDesign;

/// In the pages and the style sheet, `$name` is an id or a class.
const SIGIL: char = '$';

#[derive(Clone, Copy)]
pub struct Look(pub DemoDesign);

impl Look {
    pub fn is_restyled(self) -> bool {
        self.0 == DemoDesign::Restyled
    }

    /// The original wording, or the restyled one.
    pub fn words(self, original: &'static str, restyled: &'static str) -> &'static str {
        if self.is_restyled() {
            restyled
        } else {
            original
        }
    }

    /// The layers that a new front-end framework brings.
    pub fn wrap(self, html: &str) -> String {
        if self.is_restyled() {
            format!(r#"<div class="$box"><div class="$inner">{html}</div></div>"#)
        } else {
            html.into()
        }
    }

    /// Writes out every `$name`: as it is, or as a bundler would hash it.
    pub fn name_things(self, text: &str) -> String {
        let mut pieces = text.split(SIGIL);
        let mut named = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_at(
                piece
                    .find(|c: char| !c.is_ascii_lowercase())
                    .unwrap_or(piece.len()),
            );
            if self.is_restyled() {
                let hash = name.bytes().fold(7_u32, |hash, byte| {
                    (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
                });
                named += &format!("x{hash:08x}");
            } else {
                named += name;
            }
            named += rest;
        }
        named
    }
}
