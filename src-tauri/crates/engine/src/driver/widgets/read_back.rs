//! What a control holds after it has been set.

use waymark_browser::{BrowserError, Contents, Element};
use waymark_route::words::same_key;
use waymark_route::{Action, timing};

use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

#[derive(Default)]
pub enum ReadBack {
    /// The action sets nothing, or setting it took the control off the page.
    #[default]
    Nothing,
    Holds(Contents),
    Differs(Failure),
}

/// Whether a list or a box is as the action left it. `None` for a control that does not tell.
pub fn shows(action: &Action, contents: &Contents) -> Option<bool> {
    match action {
        Action::Select { label } => {
            let is_it = |choice: &String| same_key(choice, label);
            let drawn = contents.shown.iter().any(is_it).then_some(true);
            contents
                .choices
                .as_ref()
                .map(|choices| choices.iter().any(is_it))
                .or(drawn)
        }
        Action::Check | Action::Uncheck => Some(contents.checked? == (*action == Action::Check)),
        _ => None,
    }
}

impl Driver {
    /// Gives the control a moment to come right. `differs` says what is wrong with its contents.
    pub(super) async fn read_back(
        &self,
        element: &Element,
        differs: impl Fn(&Contents) -> Option<Failure>,
        progress: &Progress,
    ) -> Outcome<ReadBack> {
        let until = progress.elapsed() + timing::FIELD_REDRAW;
        while let Some(contents) = BrowserError::unless_gone(element.contents().await)? {
            match differs(&contents) {
                None => return Ok(ReadBack::Holds(contents)),
                Some(failure) if progress.elapsed() >= until => {
                    return Ok(ReadBack::Differs(failure));
                }
                Some(_) => {
                    progress
                        .wait(&self.window, "the field holds the value")
                        .await
                }
            }
        }
        Ok(ReadBack::Nothing)
    }
}
