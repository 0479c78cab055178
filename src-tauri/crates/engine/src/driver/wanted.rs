//! What a step looks for, and what one look at the page has found.

use waymark_browser::{Candidate, Element, Found, Search};
use waymark_route::matching::{Choice, Grade, Judgement, Purpose, choose};
use waymark_route::words::words;
use waymark_route::{Cause, Fingerprint, Locator, LocatorKind, Stakes, Step, Trouble};

use crate::failure::Failure;

const MOST_NEAREST: usize = 5;

/// A menu, disclosure or tab that had to be opened.
pub struct Opened {
    pub found: Found,
    pub hover: bool,
}

/// What is looked for.
pub struct Wanted<'a> {
    pub print: &'a Fingerprint,
    /// Best first.
    pub locators: &'a [Locator],
    pub purpose: Purpose,
    /// Only the very same element will do.
    pub strict: bool,
    pub optional: bool,
    /// It is the way out of a banner, so a namesake in the page itself is not it.
    pub in_banner: bool,
    pub lull_ms: f64,
}

pub struct Match {
    pub candidate: Candidate,
    pub judgement: Judgement,
    /// What had to be opened to reach it.
    pub opened: Vec<Opened>,
}

/// One look at the page.
pub struct Candidates {
    pub shown: Vec<Candidate>,
    pub choice: Choice,
    pub hidden: Vec<Candidate>,
}

impl<'a> Wanted<'a> {
    pub fn of(step: &Step, print: &'a Fingerprint, locators: &'a [Locator]) -> Self {
        Self {
            print,
            locators,
            purpose: Purpose::of(&step.action, step.stakes() == Stakes::Risky, print),
            strict: step.action.asserts(),
            optional: step.optional || step.closes_a_banner(),
            in_banner: step.closes_a_banner(),
            lull_ms: f64::from(step.pace.lull_ms),
        }
    }

    pub fn keys(&self) -> Vec<&str> {
        let keyed = self.purpose == Purpose::Read || self.print.is_bound_to_record();
        self.print
            .records
            .iter()
            .filter(|_| keyed)
            .flat_map(|record| record.keys())
            .map(|key| key.text.as_str())
            .collect()
    }

    pub fn search(&self, whole: bool) -> Search {
        let print = self.print;
        let as_value = self.purpose == Purpose::Read;
        let mut own = if as_value {
            Vec::new()
        } else {
            words(print.words())
        };
        own.extend(
            [&print.id, &print.field_name, &print.test_id, &print.href]
                .into_iter()
                .chain(print.classes.first())
                .cloned(),
        );
        own.extend((!as_value).then(|| print.name.clone()));
        let around = self
            .keys()
            .into_iter()
            .chain([print.label.as_str()])
            .chain(print.sections.first().map(|heading| heading.text.as_str()));
        Search {
            locators: self.locators.to_vec(),
            whole,
            as_value,
            field: print.is_field(),
            words: own.into_iter().filter(|word| !word.is_empty()).collect(),
            context: around
                .filter(|text| !text.is_empty())
                .map(String::from)
                .collect(),
            in_frames: whole || !print.frames.is_empty(),
            in_closed_roots: whole || print.closed_root,
        }
    }

    /// A place on the page may now be another's, and says nothing of rivals. Any other locator does.
    pub fn is_named_by(&self, candidate: &Candidate) -> bool {
        let names = |locator: &Locator| {
            locator.kind != LocatorKind::Css || !locator.value.contains(['>', ':'])
        };
        candidate
            .nominated_by
            .iter()
            .filter_map(|at| self.locators.get(*at))
            .any(names)
    }
}

impl Match {
    /// It has the right name under another heading and beside other controls, as "Continue" on a sign-in page has.
    pub fn is_among_strangers(&self, wanted: &Wanted) -> bool {
        let has_old_company = self
            .candidate
            .fingerprint
            .peers
            .iter()
            .any(|peer| wanted.print.peers.contains(peer));
        self.judgement.differs.contains(&"section") && !has_old_company
    }
}

impl Candidates {
    /// The trusted candidate, if its grade is `least` or better.
    pub fn take(&self, least: Grade) -> Option<Match> {
        let best = self
            .choice
            .sure()
            .filter(|best| best.judgement.grade <= least)?;
        Some(Match {
            candidate: self.shown[best.index].clone(),
            judgement: best.judgement.clone(),
            opened: Vec::new(),
        })
    }

    /// The element itself, where it is in the page but not in sight.
    pub fn hidden_one(&self, wanted: &Wanted) -> Option<Element> {
        // What is hidden has no box, and its twins cannot be counted.
        let as_if_shown = |candidate: &Candidate| Fingerprint {
            bounds: wanted.print.bounds,
            twins: wanted.print.twins,
            ..candidate.fingerprint.clone()
        };
        let choice = choose(
            wanted.print,
            &self.hidden.iter().map(as_if_shown).collect::<Vec<_>>(),
            wanted.purpose,
        );
        choice
            .sure()
            .map(|best| self.hidden[best.index].element.clone())
    }

    pub fn is_ambiguous(&self) -> bool {
        self.choice.doubt.is_some()
            && self
                .choice
                .ranked
                .first()
                .is_some_and(|best| best.judgement.grade <= Grade::Similar)
    }

    /// The page has such controls, but not for this row.
    fn lacks_only_the_row(&self, wanted: &Wanted) -> bool {
        let has = |aspects: &[&str], aspect| aspects.contains(&aspect);
        let in_a_list = wanted
            .print
            .records
            .first()
            .is_some_and(|record| record.siblings > 0)
            && !wanted.keys().is_empty();
        let row_is_there = self
            .choice
            .ranked
            .iter()
            .any(|ranked| has(&ranked.judgement.agrees, "row"));
        let in_other_rows = self.choice.ranked.iter().any(|ranked| {
            has(&ranked.judgement.differs, "row") && has(&ranked.judgement.agrees, "name")
        });
        // A value has no name to agree, and may have been the list's only row when it was learned.
        let is_listed_now = wanted.purpose == Purpose::Read
            && self.choice.ranked.first().is_some_and(|nearest| {
                let records = &self.shown[nearest.index].fingerprint.records;
                has(&nearest.judgement.differs, "row")
                    && records.first().is_some_and(|record| record.siblings > 0)
            });
        !row_is_there && (in_a_list || in_other_rows || is_listed_now)
            || wanted.print.numbered && wanted.print.twins == 0
            || wanted.print.exact
    }

    pub fn failure(&self, wanted: &Wanted) -> Failure {
        let nearest = self
            .choice
            .ranked
            .iter()
            .take(MOST_NEAREST)
            .map(|ranked| self.shown[ranked.index].element.id())
            .collect();
        let doubt = self
            .choice
            .doubt
            .clone()
            .unwrap_or_else(|| "the nearest has changed, and an expect is never healed".into());
        let trouble = if wanted.strict || self.lacks_only_the_row(wanted) && !self.is_ambiguous() {
            Trouble::Absent
        } else {
            Trouble::Missing
        };
        let what = if wanted.purpose == Purpose::Read {
            "value"
        } else {
            "control"
        };
        Failure {
            nearest,
            ..Failure::new(trouble, Cause::NotFound { what, doubt })
        }
    }
}
