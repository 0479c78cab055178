//! How alike two elements are, from 0 to 1. A score ranks candidates; it never overrules a contradiction.

use super::clues::{Clues, link};
use super::fit::Fit;
use super::place::{nearness, path_likeness, size_likeness};
use super::purpose::Purpose;
use crate::Fingerprint;
use crate::words::{Wording, overlap};

#[derive(Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, weight: f64, likeness: f64) {
        self.sum += weight * likeness;
        self.weight += weight;
    }

    fn add_fit(&mut self, weight: f64, fit: Fit) {
        match fit {
            Fit::Unknown => {}
            Fit::Agrees => self.add(weight, 1.0),
            Fit::Lacks => self.add(weight, 0.2),
            Fit::Differs => self.add(weight, 0.0),
        }
    }

    /// Counts only where the learned element had such a text.
    fn add_text(&mut self, weight: f64, old: &str, new: &str) {
        if !old.is_empty() {
            self.add(
                weight,
                if old == new {
                    1.0
                } else {
                    0.9 * overlap(old, new)
                },
            );
        }
    }

    fn value(&self) -> f64 {
        if self.weight > 0.0 {
            self.sum / self.weight
        } else {
            0.0
        }
    }
}

pub struct Scores {
    /// From what the element says and belongs to.
    pub meaning: f64,
    /// From where it stands and how large it is.
    pub place: f64,
    pub whole: f64,
}

pub fn score(old: &Fingerprint, new: &Fingerprint, clues: &Clues, purpose: Purpose) -> Scores {
    let (meaning, place) = (meaning(old, new, clues, purpose), place(old, new));
    Scores {
        meaning: meaning.value(),
        place: place.value(),
        whole: (meaning.sum + place.sum) / (meaning.weight + place.weight),
    }
}

fn meaning(old: &Fingerprint, new: &Fingerprint, clues: &Clues, purpose: Purpose) -> Mean {
    let mut mean = Mean::default();
    if purpose == Purpose::Read {
        mean.add(1.5, f64::from(shape(&old.text) == shape(&new.text)));
        mean.add_fit(2.0, clues.own_wording);
    } else if !old.words().is_empty() {
        let likeness = match clues.name {
            Wording::Same => 1.0,
            Wording::Recounted => 0.9,
            Wording::Reworded => 0.8,
            _ => 0.75 * overlap(old.words(), new.words()),
        };
        mean.add(4.0, likeness);
    } else {
        mean.add(1.0, f64::from(new.words().is_empty()));
    }
    mean.add(
        1.0,
        if old.role == new.role {
            1.0
        } else {
            0.5 * f64::from(old.family() == new.family())
        },
    );
    mean.add(0.7, f64::from(old.tag == new.tag));
    mean.add_fit(3.0, clues.test_id);
    mean.add_text(1.5, old.stable_id(), &new.id);
    mean.add_fit(2.0, clues.field_name);
    mean.add_fit(3.0, clues.record);
    mean.add_fit(2.5, clues.label);
    mean.add_fit(1.5, clues.column);
    mean.add_fit(1.5, clues.section);
    mean.add_fit(1.5, clues.frame);
    mean.add_fit(1.5, clues.dialog);
    mean.add_text(2.0, target_of(link(old)), target_of(link(new)));
    mean.add_text(1.0, &old.placeholder, &new.placeholder);
    mean.add_text(0.7, &old.title, &new.title);
    mean.add_text(1.0, &old.icon, &new.icon);
    mean.add_text(0.7, &old.landmark, &new.landmark);
    mean.add_text(
        if purpose == Purpose::Read { 1.5 } else { 0.7 },
        &old.classes.join(" "),
        &new.classes.join(" "),
    );
    mean
}

fn place(old: &Fingerprint, new: &Fingerprint) -> Mean {
    let mut mean = Mean::default();
    mean.add(0.6, path_likeness(&old.path, &new.path));
    mean.add(0.6, path_likeness(&old.id_path, &new.id_path));
    mean.add_text(1.0, &old.nearby, &new.nearby);
    mean.add(1.2, nearness(&old.bounds, &new.bounds));
    mean.add(0.6, size_likeness(&old.bounds, &new.bounds));
    mean
}

/// The part of a link that tells it from the site's other links.
fn target_of(link: &str) -> &str {
    link.find('/').map_or(link, |at| &link[at..])
}

/// What kind of value a text is: whether it has digits, a currency, a percentage.
pub fn shape(text: &str) -> [bool; 3] {
    [
        text.contains(|c: char| c.is_ascii_digit()),
        text.contains(['$', '€', '£', '¥']),
        text.contains('%'),
    ]
}
