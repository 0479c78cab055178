//! Puts a comparison into words.

use super::case::Case;
use super::fit::Fit;
use super::judgement::Judgement;
use super::lone_row;
use super::purpose::Purpose;
use crate::Fingerprint;
use crate::syntax::quote;
use crate::words::{Wording, clip};

impl Judgement {
    /// What agrees and what differs, a phrase each.
    pub fn explain(&self, old: &Fingerprint, new: &Fingerprint) -> (Vec<String>, Vec<String>) {
        let shown = |print, aspect| {
            Some(aspect_of(print, aspect))
                .filter(|text| !text.is_empty())
                .map_or("none".into(), |text| short(&text))
        };
        let agrees = self
            .agrees
            .iter()
            .map(|aspect| format!("{aspect} {}", shown(new, aspect)));
        let differs = self.differs.iter().map(|aspect| {
            format!(
                "{aspect} was {}, is {}",
                shown(old, aspect),
                shown(new, aspect)
            )
        });
        (agrees.collect(), differs.collect())
    }
}

impl Case<'_> {
    pub fn aspects(&self) -> [(&'static str, Fit); 12] {
        let (c, same) = (
            &self.clues,
            |same| if same { Fit::Agrees } else { Fit::Differs },
        );
        let unnamed = self.purpose == Purpose::Read || self.old.words().is_empty();
        [
            (
                "name",
                if unnamed {
                    Fit::Unknown
                } else {
                    same(c.name == Wording::Same)
                },
            ),
            ("role", same(self.old.role == self.new.role)),
            ("label", c.label),
            ("row", c.record),
            ("column", c.column),
            ("section", c.section),
            ("dialog", c.dialog),
            ("frame", c.frame),
            ("test id", c.test_id),
            ("id", c.id),
            ("field name", c.field_name),
            ("link", c.link),
        ]
    }

    pub fn objection(&self, aspect: &str) -> String {
        let (was, is) = (aspect_of(self.old, aspect), aspect_of(self.new, aspect));
        match (was.is_empty(), is.is_empty()) {
            (true, _) => format!("it is in the {aspect} {}", short(&is)),
            (_, true) => format!("it does not have the {aspect} {}", short(&was)),
            _ => format!("its {aspect} is {}, not {}", short(&is), short(&was)),
        }
    }
}

fn aspect_of(print: &Fingerprint, aspect: &str) -> String {
    match aspect {
        "name" | "wording" => print.words().into(),
        "role" => print.role.clone(),
        "label" => print.label.clone(),
        "id" => print.id.clone(),
        "test id" => print.test_id.clone(),
        "field name" => print.field_name.clone(),
        "link" => print.href.clone(),
        "row" => print
            .records
            .iter()
            .rev()
            .flat_map(|record| record.keys())
            .map(|key| key.text.as_str())
            .chain(lone_row::key(print, true))
            .collect::<Vec<_>>()
            .join(", "),
        "column" => print.column.clone(),
        "section" => print
            .sections
            .first()
            .map(|heading| heading.text.clone())
            .unwrap_or_default(),
        "dialog" => print.dialog.clone(),
        _ => print.frames.join(" > "),
    }
}

fn short(text: &str) -> String {
    quote(&clip(text, 60))
}
