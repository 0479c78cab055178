//! Picks among the graded candidates, or refuses.

use super::judge::judge;
use super::judgement::{Grade, Judgement};
use super::purpose::Purpose;
use crate::Fingerprint;
use crate::words::is_action;

#[derive(Debug, Clone, PartialEq)]
pub struct Ranked {
    /// Its place among the candidates.
    pub index: usize,
    pub judgement: Judgement,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    /// Every candidate, best first.
    pub ranked: Vec<Ranked>,
    /// Why the first cannot be trusted. `None` means that it can.
    pub doubt: Option<String>,
}

impl Choice {
    pub fn sure(&self) -> Option<&Ranked> {
        self.ranked.first().filter(|_| self.doubt.is_none())
    }
}

/// By how much of the whole score a candidate has to lead a rival of its own grade.
const CLEAR_LEAD: f64 = 0.06;

pub fn choose(learned: &Fingerprint, candidates: &[Fingerprint], purpose: Purpose) -> Choice {
    let mut ranked: Vec<_> = candidates
        .iter()
        .enumerate()
        .map(|(index, found)| Ranked {
            index,
            judgement: judge(learned, found, purpose),
        })
        .collect();
    ranked.sort_by(|a, b| b.judgement.standing().total_cmp(&a.judgement.standing()));
    let doubt = match ranked.split_first() {
        None => Some("nothing like it is on the page".into()),
        Some((best, _)) if best.judgement.grade > Grade::Similar => {
            let why = best
                .judgement
                .objection
                .as_deref()
                .unwrap_or("too much differs");
            Some(format!("the nearest is not it: {why}"))
        }
        Some((best, rest)) => {
            let found = &candidates[best.index];
            // Where a deed is at stake, standing further away does not rule a namesake out.
            let is_a_deed = purpose == Purpose::Risky || is_action(&learned.name);
            let is_rival = |other: &&Ranked| {
                let would_do = other.judgement.grade <= best.judgement.grade
                    || is_a_deed && other.judgement.elsewhere;
                would_do && !is_one_control(found, &candidates[other.index], purpose)
            };
            let undecided = rest
                .iter()
                .filter(is_rival)
                .filter(|rival| !leads(learned, found, &best.judgement, &rival.judgement, purpose));
            Some(undecided.count())
                .filter(|count| *count > 0)
                .map(|count| format!("{} elements fit it equally well", count + 1))
        }
    };
    Choice { ranked, doubt }
}

fn leads(
    learned: &Fingerprint,
    found: &Fingerprint,
    best: &Judgement,
    rival: &Judgement,
    purpose: Purpose,
) -> bool {
    // Its row was the only one of its name, and now nothing says which of two it has become.
    let had_no_namesake = learned
        .records
        .first()
        .is_some_and(|row| row.keys().iter().any(|key| key.shared == 0));
    let in_a_namesake = found
        .records
        .first()
        .is_some_and(|row| row.keys().iter().all(|key| key.shared > 0));
    if had_no_namesake && in_a_namesake && rival.agrees.contains(&"row") {
        return false;
    }
    let in_its_old_place = found.path == learned.path && found.twins == learned.twins;
    // Where a link stands says much about which it is, and following the wrong one harms nothing.
    let place_decides =
        purpose == Purpose::Act && found.is_plain_link() && best.score - rival.score >= CLEAR_LEAD;
    best.meaning - rival.meaning >= CLEAR_LEAD
        || in_its_old_place && best.meaning >= rival.meaning
        || place_decides
}

/// Two candidates that are parts of one control, or links to one place, are no rivals.
fn is_one_control(a: &Fingerprint, b: &Fingerprint, purpose: Purpose) -> bool {
    let holds = |outer: &Fingerprint, inner: &Fingerprint| {
        inner
            .path
            .strip_prefix(&outer.path)
            .is_some_and(|rest| rest.starts_with('/'))
    };
    let nested = a.frames == b.frames && (holds(a, b) || holds(b, a));
    match purpose {
        Purpose::Read => nested && a.text == b.text,
        _ => nested || a.is_plain_link() && a.href == b.href && purpose == Purpose::Act,
    }
}
