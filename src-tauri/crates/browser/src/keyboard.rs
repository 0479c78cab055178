//! Trusted key input.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::input::{
    DispatchKeyEventParams, DispatchKeyEventType as Kind, InsertTextParams,
};
use chromiumoxide::keys::USKEYBOARD_LAYOUT;
use futures::future::try_join_all;

use crate::editing::{ALT, CONTROL, META, SHIFT, step_command};
use crate::{BrowserError, Result, Window};

/// The keys of a US keyboard that are no letters, and what each gives with Shift.
const SHIFTED: (&str, &str) = (r"`1234567890-=[]\;',./", r#"~!@#$%^&*()_+{}|:"<>?"#);
/// A longer text is put in as a paste is, but for its last key.
const MOST_KEYS: usize = 80;

#[derive(Debug, Clone, PartialEq)]
struct Key {
    key: String,
    code: &'static str,
    number: i64,
    text: Option<String>,
}

impl Key {
    fn named(name: &str) -> Option<Self> {
        let name = match name.to_lowercase().as_str() {
            "ctrl" => "Control",
            "cmd" | "command" => "Meta",
            "controlormeta" => {
                if cfg!(target_os = "macos") {
                    "Meta"
                } else {
                    "Control"
                }
            }
            "esc" => "Escape",
            "return" => "Enter",
            "del" => "Delete",
            "space" => " ",
            _ => name,
        };
        let is_one = name.chars().count() == 1;
        let fits = |key: &str| {
            key == name
                || !is_one
                    && (key.eq_ignore_ascii_case(name)
                        || key.eq_ignore_ascii_case(&format!("Arrow{name}")))
        };
        let known = USKEYBOARD_LAYOUT
            .iter()
            .filter(|key| fits(key.key))
            .min_by_key(|key| key.code.starts_with("Numpad"));
        match known {
            Some(key) => Some(Self {
                key: key.key.into(),
                code: key.code,
                number: key.key_code,
                text: key.text.or(is_one.then_some(name)).map(String::from),
            }),
            // A letter of another keyboard.
            None => is_one.then(|| Self {
                key: name.into(),
                code: "",
                number: 0,
                text: Some(name.into()),
            }),
        }
    }

    fn shifted(self) -> Option<Self> {
        match SHIFTED.0.find(&self.key) {
            _ if self.key.chars().count() > 1 => Some(self),
            Some(at) => Self::named(&SHIFTED.1[at..=at]),
            None => Self::named(&self.key.to_uppercase()).or(Some(self)),
        }
    }

    fn event(&self, kind: Kind, modifiers: i64) -> DispatchKeyEventParams {
        let text = self
            .text
            .clone()
            .filter(|_| kind == Kind::KeyDown && modifiers & !SHIFT == 0);
        let kind = if kind == Kind::KeyDown && text.is_none() {
            Kind::RawKeyDown
        } else {
            kind
        };
        let (key, code) = (Some(self.key.clone()), Some(self.code.into()));
        DispatchKeyEventParams {
            key,
            code,
            text,
            windows_virtual_key_code: Some(self.number),
            modifiers: Some(modifiers),
            ..DispatchKeyEventParams::new(kind)
        }
    }

    fn stroke(&self, modifiers: i64) -> [DispatchKeyEventParams; 2] {
        [
            self.event(Kind::KeyDown, modifiers),
            self.event(Kind::KeyUp, modifiers),
        ]
    }
}

/// Modifier keys, each with its bit.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct HeldKeys(Vec<(Key, i64)>);

impl HeldKeys {
    /// `Control+Shift`.
    pub fn parse(text: &str) -> Option<Self> {
        const BITS: [(&str, i64); 4] = [
            ("Alt", ALT),
            ("Control", CONTROL),
            ("Meta", META),
            ("Shift", SHIFT),
        ];
        let modifier = |name: &str| {
            let key = Key::named(name)?;
            let (_, bit) = BITS.into_iter().find(|(known, _)| *known == key.key)?;
            Some((key, bit))
        };
        text.split('+')
            .filter(|name| !name.is_empty())
            .map(modifier)
            .collect::<Option<_>>()
            .map(Self)
    }

    pub(crate) fn bits(&self) -> i64 {
        self.0.iter().fold(0, |all, (_, bit)| all | bit)
    }

    pub(crate) fn down(&self) -> Vec<DispatchKeyEventParams> {
        self.0
            .iter()
            .map(|(key, _)| key.event(Kind::KeyDown, self.bits()))
            .collect()
    }

    pub(crate) fn up(&self) -> Vec<DispatchKeyEventParams> {
        self.0
            .iter()
            .rev()
            .map(|(key, _)| key.event(Kind::KeyUp, 0))
            .collect()
    }
}

/// A key, and the modifiers that are held while it is pressed.
#[derive(Debug, Clone, PartialEq)]
pub struct Chord {
    held: HeldKeys,
    key: Key,
}

impl Chord {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (held, key) = match text.strip_suffix('+') {
            Some(held) if held.is_empty() || held.ends_with('+') => (held, "+"),
            _ => text.rsplit_once('+').unwrap_or(("", text)),
        };
        let chord = HeldKeys::parse(held)
            .zip(Key::named(key))
            .and_then(|(held, key)| {
                let key = if held.bits() & SHIFT == 0 {
                    key
                } else {
                    key.shifted()?
                };
                Some(Self { held, key })
            });
        chord.ok_or_else(|| {
            "that is not a key. Write a name such as Enter, Tab, Escape or ArrowDown, or a chord such as Control+a"
                .into()
        })
    }
}

impl Window {
    pub(crate) async fn send_keys(&self, events: Vec<DispatchKeyEventParams>) -> Result<()> {
        let session = self.session()?;
        let sent = try_join_all(
            events
                .into_iter()
                .map(|event| session.send(event))
                .collect::<Vec<_>>(),
        )
        .await;
        BrowserError::unless_gone(sent).map(drop)
    }

    pub async fn press_key(&self, chord: &Chord) -> Result<()> {
        let mut stroke = chord.key.stroke(chord.held.bits());
        stroke[0].commands =
            step_command(&chord.key.key, chord.held.bits(), cfg!(target_os = "macos"))
                .map(|command| vec![command]);
        self.send_keys([chord.held.down(), stroke.into(), chord.held.up()].concat())
            .await
    }

    /// Puts a text in at once, as an input method does.
    pub async fn insert_text(&self, text: &str) -> Result<()> {
        self.session()?
            .send(InsertTextParams::new(text))
            .await
            .map(drop)
    }

    /// Types over what is selected. With a `pause`, the page's timers get to run between two keys.
    pub async fn type_text(&self, text: &str, pause: Option<Duration>) -> Result<()> {
        // Enter and Tab would leave the field, and a picture or a letter with marks is no single key.
        let is_keyed = |c: char| {
            !c.is_control()
                && c < '\u{2e80}'
                && !('\u{300}'..'\u{370}').contains(&c)
                && c != '\u{200d}'
        };
        let all_keyed = text.chars().count() <= MOST_KEYS && text.chars().all(is_keyed);
        let last = text
            .char_indices()
            .next_back()
            .filter(|(_, c)| is_keyed(*c))
            .map_or(text.len(), |(at, _)| at);
        let (pasted, keyed) = text.split_at(if all_keyed { 0 } else { last });
        if !pasted.is_empty() {
            self.insert_text(pasted).await?;
        }
        let strokes = keyed.chars().filter_map(|c| {
            Some(
                Key::named(c.encode_utf8(&mut [0; 4]))?.stroke(if c.is_uppercase() {
                    SHIFT
                } else {
                    0
                }),
            )
        });
        let strokes: Vec<_> = strokes.collect();
        let Some(pause) = pause else {
            return self
                .send_keys(strokes.into_iter().flatten().collect())
                .await;
        };
        for stroke in strokes {
            self.send_keys(stroke.into()).await?;
            tokio::time::sleep(pause).await;
        }
        Ok(())
    }
}

#[test]
fn chords_are_read_as_people_write_them() {
    assert_eq!(Chord::parse("ctrl+enter"), Chord::parse("Control+Enter"));
    assert_eq!(Chord::parse("Control++").unwrap().key.key, "+");
    for (chord, text) in [
        ("Shift+a", "A"),
        ("shift+1", "!"),
        ("Shift+ö", "Ö"),
        ("Shift+?", "?"),
    ] {
        assert_eq!(Chord::parse(chord).unwrap().key.text.as_deref(), Some(text));
    }
    assert_eq!(Chord::parse("down").unwrap().key.code, "ArrowDown");
    assert!(
        Chord::parse("Entr").is_err() && Chord::parse("a+b").is_err() && Chord::parse("").is_err()
    );
}
