//! Pages that want a person, or that tell of an outage.

use super::page::PageReport;
use super::symptom::{Need, Symptom};
use super::verdict::Fault;
use crate::words::says_outage;

impl PageReport {
    pub(super) fn need(&self) -> Option<Need> {
        let needs = [
            (self.shows_captcha, Need::Captcha),
            (self.asks_for_sign_in, Need::SignIn),
            (self.asks_for_code, Need::Code),
        ];
        needs
            .into_iter()
            .find_map(|(is_shown, need)| is_shown.then_some(need))
    }
}

/// Why a page that lacks what a step needs is not a changed page.
pub fn blocked(page: &PageReport) -> Option<(Fault, Symptom)> {
    if let Some(need) = page.need() {
        return Some((Fault::Person(need), Symptom::Wants(need)));
    }
    let errors = page
        .notes
        .iter()
        .filter(|note| note.is_error() && note.is_message())
        .map(|note| &note.text);
    let text = [&page.heading, &page.title]
        .into_iter()
        .chain(errors)
        .find(|text| says_outage(text))?;
    Some((Fault::Site, Symptom::Outage { text: text.clone() }))
}
