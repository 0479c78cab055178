//! What a route asks of its browser.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// In CSS pixels, unless a route sets another.
pub const USUAL_WINDOW: (u32, u32) = (1280, 800);
const SIDES: RangeInclusive<u32> = 240..=4096;

/// What is absent is as the computer has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct BrowserSetup {
    /// The page's width and height.
    pub window: Option<(u32, u32)>,
    /// Such as `de-DE`.
    pub locale: Option<String>,
    /// Such as `Europe/Berlin`.
    pub zone: Option<String>,
    /// It runs in a window on the screen.
    pub visible: bool,
}

impl BrowserSetup {
    pub fn is_usual(&self) -> bool {
        *self == Self::default()
    }

    pub fn size(&self) -> (u32, u32) {
        self.window.unwrap_or(USUAL_WINDOW)
    }

    /// Whether there is such a time zone is for the browser to say.
    pub fn validate(&self) -> Result<(), String> {
        let is_a_locale = |locale: &String| {
            let is_a_part = |part: &str| {
                (2..=8).contains(&part.len()) && part.bytes().all(|c| c.is_ascii_alphanumeric())
            };
            let language = locale.split('-').next().unwrap_or_default();
            language.len() <= 3
                && language.bytes().all(|c| c.is_ascii_alphabetic())
                && locale.len() <= 35
                && locale.split('-').all(is_a_part)
        };
        let is_a_zone = |zone: &String| {
            (3..=64).contains(&zone.len())
                && zone
                    .bytes()
                    .all(|c| c.is_ascii_alphanumeric() || b"/_+-".contains(&c))
        };
        let (width, height) = self.size();
        match () {
            () if !SIDES.contains(&width) || !SIDES.contains(&height) => Err(format!(
                "a window's sides are from {} to {} pixels",
                SIDES.start(),
                SIDES.end()
            )),
            () if !self.locale.iter().all(is_a_locale) => {
                Err("a locale is written as de or de-DE".into())
            }
            () if !self.zone.iter().all(is_a_zone) => {
                Err("a time zone is written as Europe/Berlin or UTC".into())
            }
            () => Ok(()),
        }
    }

    /// The line that sets it. The usual one needs none.
    pub fn line(&self) -> Option<String> {
        let parts = [
            self.window
                .map(|(width, height)| format!(" window {width}x{height}")),
            self.locale
                .as_ref()
                .map(|locale| format!(" locale {locale}")),
            self.zone.as_ref().map(|zone| format!(" zone {zone}")),
            self.visible.then(|| " visible".into()),
        ];
        (!self.is_usual())
            .then(|| format!("browser{}", parts.into_iter().flatten().collect::<String>()))
    }
}

#[test]
fn its_line_is_read_as_people_write_it() {
    use crate::syntax::{Line, parse_lines};
    let read = |text: &str| match parse_lines(text).map_err(|error| error.problem)?.pop() {
        Some((_, Line::Browser(setup))) => Ok::<_, String>(setup.line()),
        other => panic!("{other:?}"),
    };
    let line = "browser window 390x844 locale de-DE zone Europe/Berlin visible";
    assert_eq!(read(line), Ok(Some(line.into())));
    assert_eq!(
        read("Browser visible zone \"Europe/Berlin\" locale de_DE window 390×844"),
        read(line)
    );
    assert_eq!(read("browser"), Ok(None));
    for (wrong, problem) in [
        ("window 10x10", "sides"),
        ("window big", "1920x1080"),
        ("locale German", "de-DE"),
        ("zone +01:00", "Europe/Berlin"),
    ] {
        assert!(
            read(&format!("browser {wrong}"))
                .unwrap_err()
                .contains(problem),
            "{wrong}"
        );
    }
}
