//! One element, and what can be asked about it.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use waymark_route::check::Arrival;
use waymark_route::view::NodeId;
use waymark_route::widgets::Contents;
use waymark_route::words::says_menu;
use waymark_route::{Rect, Wiring};

use crate::{Document, Result};

#[derive(Clone)]
pub struct Element {
    pub document: Document,
    pub handle: u32,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Readiness {
    /// It has the focus, and what it holds is selected.
    Ready {
        empty: bool,
        placeholder: String,
    },
    /// A rich text or code editor, which has the focus.
    Editor,
    Slider,
    Segments,
    /// It takes no free text. `keys` would type the value, if any can.
    Picker {
        keys: Option<String>,
    },
    ReadOnly,
    NotAField {
        is_cell: bool,
    },
}

/// A banner or a dialog.
#[derive(Debug, Deserialize)]
pub struct Overlay {
    pub text: String,
    pub buttons: Vec<Opener>,
    /// It is a toast or a tooltip, which goes by itself.
    pub is_passing: bool,
}

/// A control that may open or close something.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Opener {
    pub handle: u32,
    pub name: String,
    /// It is to be pointed at, and not clicked.
    pub hover: bool,
    /// The words of the row that it is in.
    pub row: String,
    /// Its markup says that it opens something.
    pub declared: bool,
}

impl Opener {
    pub(crate) fn may_open(&self) -> bool {
        self.declared || says_menu(&self.name)
    }
}

/// Who listens for a control's events.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Listening {
    pub wiring: Wiring,
    pub count: usize,
}

impl Document {
    pub fn element(&self, handle: u32) -> Element {
        Element {
            document: self.clone(),
            handle,
        }
    }
}

impl Element {
    pub fn id(&self) -> NodeId {
        NodeId {
            document: self.document.id(),
            handle: self.handle,
        }
    }

    /// `more` is a JSON array of the arguments that follow the handle.
    pub(crate) async fn ask<T: DeserializeOwned>(&self, question: &str, more: Value) -> Result<T> {
        let arguments = [json!(self.handle)]
            .into_iter()
            .chain(more.as_array().into_iter().flatten().cloned());
        self.document.ask(question, arguments.collect()).await
    }

    pub async fn contents(&self) -> Result<Contents> {
        self.ask("contents", Value::Null).await
    }

    /// One question for each run of elements of the same document. An element that has gone has no contents.
    pub async fn contents_of_all(elements: &[&Element]) -> Vec<Option<Contents>> {
        let mut all = Vec::new();
        for run in elements.chunk_by(|one, next| one.document.id() == next.document.id()) {
            let handles: Vec<_> = run.iter().map(|element| element.handle).collect();
            let answer = run[0]
                .document
                .ask::<Vec<_>>("contentsOfAll", json!([handles]))
                .await;
            all.extend(answer.unwrap_or_else(|_| run.iter().map(|_| None).collect()));
        }
        all
    }

    pub async fn arrival(&self) -> Result<Arrival> {
        self.ask("arrival", Value::Null).await
    }

    pub async fn attribute(&self, name: &str) -> Result<Option<String>> {
        self.ask("attribute", json!([name])).await
    }

    /// The `lang` of its page.
    pub async fn language(&self) -> Result<String> {
        self.document.ask("language", json!([])).await
    }

    /// Its box in its own document's viewport.
    pub(crate) async fn bounds(&self) -> Result<Rect> {
        self.ask("bounds", Value::Null).await
    }

    pub async fn focus(&self) -> Result<()> {
        self.ask("focus", Value::Null).await
    }

    pub async fn ready_to_type(&self, text: &str) -> Result<Readiness> {
        self.ask("readyToType", json!([text])).await
    }

    /// For fields that no key can set, such as a colour. The page is told by events that are not trusted.
    pub async fn set_value(&self, text: &str) -> Result<()> {
        self.ask("setValue", json!([text])).await
    }

    /// The labels of a native select's options; a disabled one has none.
    pub async fn options(&self) -> Result<Option<Vec<String>>> {
        self.ask("options", Value::Null).await
    }

    /// The label of a native select's option that has this value, or else this label.
    pub async fn label_of_option(&self, value: &str) -> Result<Option<String>> {
        self.ask("labelOfOption", json!([value])).await
    }

    /// What a native select sends for the option with this label.
    pub async fn value_of_option(&self, label: &str) -> Result<Option<String>> {
        self.ask("valueOfOption", json!([label])).await
    }

    /// The choices of its form, but for those of the `worked` elements.
    pub async fn presets(&self, worked: &[Element]) -> Result<Vec<waymark_route::Preset>> {
        let worked = worked
            .iter()
            .filter(|other| other.document.id() == self.document.id());
        self.ask(
            "presets",
            json!([worked.map(|other| other.handle).collect::<Vec<_>>()]),
        )
        .await
    }

    /// The key that makes the choice, or `None` if it has been made.
    pub async fn ready_to_choose(&self, index: usize, by_key: bool) -> Result<Option<String>> {
        // On macOS an arrow key opens the menu.
        self.ask(
            "readyToChoose",
            json!([index, by_key && !cfg!(target_os = "macos")]),
        )
        .await
    }

    /// The file input that it is, holds or labels.
    pub async fn file_input(&self) -> Result<Option<Element>> {
        Ok(self
            .ask::<Option<u32>>("fileInput", Value::Null)
            .await?
            .map(|handle| self.document.element(handle)))
    }

    pub async fn set_file(&self, path: &str) -> Result<()> {
        let object = self.document.object("element", self.handle).await?;
        crate::remote::files::upload(
            &self.document.world.session,
            json!({"objectId": object}),
            path,
        )
        .await
    }

    /// The overlay that it is a part of, or the backdrop of.
    pub async fn overlay(&self) -> Result<Overlay> {
        self.ask("overlayAt", Value::Null).await
    }

    /// The controls that say that they would show this hidden element.
    pub async fn openers(&self) -> Result<Vec<Opener>> {
        let near: Vec<Opener> = self.ask("openersOf", Value::Null).await?;
        Ok(near.into_iter().filter(Opener::may_open).collect())
    }

    /// The page script cannot see the page's listeners, so the debugger is asked.
    pub async fn listening(&self, events: &[&str]) -> Result<Listening> {
        let mut listening = Listening::default();
        for (at, listeners) in self
            .document
            .listeners("lineage", self.handle, 1)
            .await?
            .iter()
            .enumerate()
        {
            let count = listeners
                .iter()
                .filter(|listener| events.contains(&listener.r#type.as_str()))
                .count();
            if count > 0 {
                listening.wiring = listening.wiring.max(if at < 2 {
                    Wiring::Own
                } else {
                    Wiring::Delegated
                });
                listening.count += count;
            }
        }
        Ok(listening)
    }
}
