//! What can be asked of lists, calendars, sliders and editors that a page draws.

use serde::Deserialize;
use serde_json::{Value, json};
use waymark_route::widgets::{Calendar, Offered, Range, Segment};

use crate::element::Element;
use crate::error::Result;

/// What an open list shows now.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Offer {
    pub options: Vec<Offered>,
    /// The handle of the field that searches it.
    pub search_field: Option<u32>,
}

impl Element {
    async fn ask_for_element(&self, question: &str) -> Result<Option<Element>> {
        let handle: Option<u32> = self.ask(question, Value::Null).await?;
        Ok(handle.map(|handle| self.document.element(handle)))
    }

    /// Notes what the page shows before this list is opened. Returns whether it is open already.
    pub async fn begin_choice(&self) -> Result<bool> {
        self.ask("beginChoice", Value::Null).await
    }

    pub async fn is_open(&self) -> Result<bool> {
        self.ask("isOpen", Value::Null).await
    }

    pub async fn offer(&self) -> Result<Offer> {
        self.ask("offer", Value::Null).await
    }

    /// Scrolls its open list on, or back to its top. Returns whether that has moved.
    pub async fn scroll_offer(&self, to_top: bool) -> Result<bool> {
        self.ask("scrollOffer", json!([to_top])).await
    }

    /// Scrolls the box that holds it.
    pub async fn scroll_to_end(&self) -> Result<bool> {
        self.ask("scrollToEnd", Value::Null).await
    }

    /// The calendar that is open nearest to it.
    pub async fn calendar(&self) -> Result<Option<Calendar>> {
        self.ask("calendar", Value::Null).await
    }

    pub async fn range(&self) -> Result<Range> {
        self.ask("range", Value::Null).await
    }

    /// The fields of this group, or the row of boxes that this field begins.
    pub async fn segments(&self) -> Result<Vec<Segment>> {
        self.ask("segments", Value::Null).await
    }

    /// The field that a press on it has given the focus.
    pub async fn opened_field(&self) -> Result<Option<Element>> {
        self.ask_for_element("openedField").await
    }

    pub async fn holds(&self, inner: &Element) -> Result<bool> {
        Ok(self.document.id() == inner.document.id()
            && self.ask("holds", json!([inner.handle])).await?)
    }

    pub async fn has_form(&self) -> Result<bool> {
        self.ask("hasForm", Value::Null).await
    }

    /// What stands for its being ticked or selected: itself, its row, or its row's box.
    pub async fn tick(&self) -> Result<Option<Element>> {
        self.ask_for_element("tickOf").await
    }

    /// How many others are selected in its list, and whether that says that it takes several.
    pub async fn selected_beside(&self) -> Result<(usize, bool)> {
        self.ask("selectedBeside", Value::Null).await
    }

    /// Takes the focus from whatever field has it.
    pub async fn blur(&self) -> Result<()> {
        self.ask("blur", Value::Null).await
    }

    /// Moves the focus to this button. Unless it `submits`, one that has come with the typing is left alone.
    pub async fn take_focus(&self, submits: bool) -> Result<()> {
        self.ask("leaveFor", json!([submits])).await
    }

    pub async fn shows_beside(&self, text: &str) -> Result<bool> {
        self.ask("showsBeside", json!([text])).await
    }

    /// Offers the focused editor a text as the clipboard would. False if it did not take it.
    pub async fn paste(&self, text: &str) -> Result<bool> {
        self.ask("paste", json!([text])).await
    }

    /// Returns once its page has drawn what it was last told.
    pub async fn drawn(&self) -> Result<()> {
        self.ask("drawn", Value::Null).await
    }
}
