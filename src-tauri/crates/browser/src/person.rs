//! What a person means by pointing at the page.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Document, Element, Point, Result, Window};

/// How an element is worked.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Part {
    /// It takes typed text. In a `stepped` one, such as a date, the arrow keys change the value.
    Field {
        multiline: bool,
        stepped: bool,
    },
    Slider,
    /// A `<select>` that drops down.
    Menu,
    /// A `<select>` that shows its options in the page. `pointed` is the one under the pointer.
    List {
        pointed: Option<String>,
    },
    Toggle {
        on: bool,
        radio: bool,
    },
    Button,
    /// Nothing says that it does anything.
    Plain,
    /// The page itself, or something disabled.
    Inert,
}

#[derive(Debug, Clone, Deserialize)]
pub struct MenuOption {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
}

/// How an element came into sight since `Document::note_shown`.
#[derive(Default)]
pub struct Revealed {
    pub is_new: bool,
    /// What the pointer had to rest on first, in order.
    pub by_hovering: Vec<Element>,
}

impl Window {
    /// The control that a click at the point would work, or the value that stands there.
    pub async fn meant_at(&self, point: Point, as_value: bool) -> Result<Option<Element>> {
        let Some(hit) = self.element_at(point).await? else {
            return Ok(None);
        };
        Ok(hit
            .ask::<Option<u32>>("meant", json!([as_value]))
            .await?
            .map(|handle| hit.document.element(handle)))
    }
}

impl Document {
    /// Notes what can be seen now, and begins to follow the pointer.
    pub async fn note_shown(&self) -> Result<()> {
        self.ask("noteShown", Value::Null).await
    }
}

impl Element {
    pub async fn part(&self) -> Result<Part> {
        self.ask("part", Value::Null).await
    }

    /// Its role and its words, at less cost than a fingerprint.
    pub async fn role_and_words(&self) -> Result<(String, String)> {
        self.ask("roleAndWords", Value::Null).await
    }

    pub async fn menu_options(&self) -> Result<Vec<MenuOption>> {
        self.ask("menuOptions", Value::Null).await
    }

    /// It can be asked once for each `note_shown`, as the action that follows changes what is shown.
    pub async fn revealed(&self) -> Result<Revealed> {
        let (is_new, hovered): (bool, Vec<u32>) = self.ask("revealed", Value::Null).await?;
        Ok(Revealed {
            is_new,
            by_hovering: hovered
                .into_iter()
                .map(|handle| self.document.element(handle))
                .collect(),
        })
    }
}
