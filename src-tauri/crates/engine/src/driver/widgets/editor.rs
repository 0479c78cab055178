//! Rich text and code editors.

use waymark_browser::Element;

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::failure::Outcome;

impl Setter<'_, '_> {
    /// An editor keeps a selection of its own, which follows keys, and the page's only a moment later.
    pub(super) async fn rewrite(
        &mut self,
        editor: &Element,
        text: &str,
        is_second_try: bool,
    ) -> Outcome<ReadBack> {
        if !editor.contents().await?.holds("") {
            for key in ["ControlOrMeta+a", "Backspace"] {
                editor.drawn().await?;
                self.input.press_key(key).await?;
            }
        }
        editor.drawn().await?;
        if !text.is_empty() && (is_second_try || !self.input.paste(editor, text).await?) {
            self.input.insert_text(text).await?;
        }
        // Some pages take the text over only when a key is let go.
        self.input.press_key("Shift").await?;
        self.read_back_text(editor, text).await
    }
}
