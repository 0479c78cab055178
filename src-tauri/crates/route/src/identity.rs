//! Which parts of a fingerprint say who the element is.

use crate::words::{
    accepts, acknowledges, is_action, is_consent, is_figure, is_generated, way_out, wording, words,
};
use crate::{Cell, Fingerprint, Record};

/// Roles that one redesign turns into each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Field,
    Toggle,
    Option,
    Button,
    Text,
}

impl Fingerprint {
    pub fn family(&self) -> Family {
        match self.role.as_str() {
            "textbox" | "searchbox" | "spinbutton" | "combobox" | "listbox" | "slider" => {
                Family::Field
            }
            "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio" => {
                Family::Toggle
            }
            "option" | "treeitem" => Family::Option,
            "button" | "link" | "menuitem" | "tab" | "clickable" => Family::Button,
            _ => Family::Text,
        }
    }

    pub fn is_field(&self) -> bool {
        matches!(self.family(), Family::Field | Family::Toggle)
    }

    /// A link that leads to a page, and does not stand in for a button.
    pub fn is_plain_link(&self) -> bool {
        !self.href.is_empty() && !self.href.ends_with('#') && !self.href.starts_with("javascript:")
    }

    /// A link that is known by its row and its place in that, as each row has other words there.
    pub fn is_a_rows_link(&self) -> bool {
        self.role == "link" && self.words().is_empty() && self.href.is_empty()
    }

    /// It says yes or no to cookies or tracking, or closes the notice about them.
    pub fn answers_consent(&self) -> bool {
        let (name, around) = (self.words(), self.words_around());
        is_consent(&around) && (accepts(name) || way_out(&around, &[name], false).is_some())
    }

    /// By its words it only puts a banner, a promotion or a tip away.
    pub fn closes_overlay(&self) -> bool {
        let (name, in_a_dialog) = (self.words(), !self.dialog.is_empty());
        way_out(&self.words_around(), &[name], in_a_dialog).is_some()
            || in_a_dialog && acknowledges(name)
    }

    fn words_around(&self) -> String {
        format!("{} {}", self.dialog, self.nearby)
    }

    /// Its id, unless a tool made that up.
    pub fn stable_id(&self) -> &str {
        if is_generated(&self.id) { "" } else { &self.id }
    }

    /// The site's authors gave it a name of their own.
    pub fn has_anchor(&self) -> bool {
        !self.stable_id().is_empty()
            || !self.test_id.is_empty()
            || !self.field_name.is_empty() && self.twins == 0
    }

    /// A value that says what it is, as "155 Open" does.
    pub fn has_own_wording(&self) -> bool {
        words(&self.text).iter().any(|word| is_figure(word))
            && wording(&self.text)
                .iter()
                .any(|word| word.contains(char::is_alphabetic))
    }

    /// Whether its row or card is part of who it is. A link that is its row's name needs no row.
    pub fn is_bound_to_record(&self) -> bool {
        let name_says_too_little = self.twins > 0 || self.name.is_empty() || is_action(&self.name);
        let is_a_button =
            !self.is_plain_link() && self.family() != Family::Text && !self.is_field();
        let is_a_table_field = self.is_field() && !self.column.is_empty();
        name_says_too_little || is_a_button || is_a_table_field
    }
}

impl Cell {
    pub(crate) fn is_wordy(&self) -> bool {
        let wording = wording(&self.text);
        let is_time = wording
            .iter()
            .any(|word| ["ago", "today", "yesterday", "am", "pm", "now"].contains(&word.as_str()));
        let is_amount = self.text.starts_with(|c: char| !c.is_alphabetic())
            && self.text.contains(|c: char| c.is_ascii_digit())
            && wording.len() < 2;
        !is_time
            && !is_amount
            && !self.is_a_state()
            && wording
                .iter()
                .any(|word| word.contains(char::is_alphabetic))
    }

    /// It says how its row is doing, and tomorrow it may say so of another.
    fn is_a_state(&self) -> bool {
        words(&self.slot)
            .last()
            .is_some_and(|word| ["status", "priority", "badge"].contains(&word.as_str()))
    }

    /// It is a first or a last name, which names nobody without the other.
    fn is_half_a_name(&self) -> bool {
        let slot = words(&self.slot).concat();
        ["first", "last", "given", "family", "sur"]
            .contains(&slot.strip_suffix("name").unwrap_or(&slot))
    }

    /// An address, a reference or a number in a column of references.
    pub(crate) fn is_reference(&self, is_first: bool) -> bool {
        let text = &self.text;
        let digits = text.chars().filter(char::is_ascii_digit).count();
        let is_code = digits >= 2 && text.starts_with(|c: char| c == '#' || c.is_uppercase());
        let heads_references = words(&self.slot)
            .iter()
            .any(|w| ["id", "no", "number", "ref", "reference", "sku"].contains(&w.as_str()));
        let is_number = digits > 0 && heads_references
            || digits >= 3
                && is_first
                && text.chars().all(|c| c.is_ascii_digit() || "-/".contains(c));
        !text.contains(' ') && (text.contains('@') || is_code || is_number)
    }
}

impl Record {
    /// It is one of a list, even if the list has no other today.
    pub fn is_listed(&self) -> bool {
        self.siblings > 0 || self.keys().iter().any(|key| key.is_reference(true))
    }

    /// The cells that name it. All of them must be there for another record to be this one.
    pub fn keys(&self) -> Vec<&Cell> {
        let is_caption = |cell: &Cell| self.siblings > 0 && cell.shared >= self.siblings;
        let cells: Vec<_> = self
            .cells
            .iter()
            .filter(|cell| !cell.action && !is_caption(cell))
            .collect();
        let name = cells.iter().find(|cell| {
            cell.prominent && !is_action(&cell.text) && (cell.is_wordy() || cell.shared == 0)
        });
        let first_reference = cells
            .first()
            .filter(|cell| cell.shared == 0 && cell.is_reference(true));
        let mut keys: Vec<&Cell> = first_reference
            .or(name)
            .or(cells.iter().find(|cell| cell.is_wordy()))
            .copied()
            .into_iter()
            .collect();
        let references = cells
            .iter()
            .filter(|cell| cell.shared == 0 && cell.is_reference(false) && !keys.contains(cell));
        keys.extend(references.take(1).collect::<Vec<_>>());
        if keys.iter().any(|key| key.is_half_a_name()) {
            keys.extend(
                cells
                    .iter()
                    .find(|cell| cell.is_half_a_name() && !keys.contains(cell)),
            );
        }
        if keys.iter().all(|key| key.shared > 0) {
            let unique = || cells.iter().filter(|cell| cell.shared == 0);
            match unique().find(|cell| cell.is_wordy()).or(unique().next()) {
                Some(cell) => keys.push(cell),
                None => keys = cells.into_iter().take(4).collect(),
            }
        }
        keys
    }
}
