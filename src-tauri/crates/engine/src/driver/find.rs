//! Finds a saved step's element: locators nominate, and the matcher decides.

use waymark_browser::{Candidate, Element, Search};
use waymark_route::matching::{Choice, Grade, Judgement, Purpose, choose};
use waymark_route::words::words;
use waymark_route::{Fingerprint, Locator, LocatorKind, Step};

use super::obstacles::Opened;
use super::{Driver, Failure, Outcome, Progress, Trouble};

/// Quiet after which the page is taken to be complete, so that a changed control may stand in for the old one.
const COMPLETE_MS: f64 = 350.0;
/// Quiet after which a control is taken not to be coming.
const ABSENT_MS: f64 = 2000.0;
const OPTIONAL_MS: f64 = 500.0;
const MOST_NEAREST: usize = 5;

/// What is looked for.
pub struct Wanted<'a> {
    pub print: &'a Fingerprint,
    /// Best first.
    pub locators: &'a [Locator],
    pub purpose: Purpose,
    /// Only the very same element will do.
    pub strict: bool,
    pub optional: bool,
    /// It is the way out of a notice, so a namesake in the page itself is not it.
    in_notice: bool,
    pub lull_ms: f64,
}

pub struct Match {
    pub candidate: Candidate,
    pub judgement: Judgement,
    /// What had to be opened to reach it.
    pub opened: Vec<Opened>,
}

/// One look at the page.
pub struct Sighting {
    pub shown: Vec<Candidate>,
    pub choice: Choice,
    hidden: Vec<Candidate>,
}

impl<'a> Wanted<'a> {
    pub fn of(step: &Step, print: &'a Fingerprint, locators: &'a [Locator]) -> Self {
        Self {
            print,
            locators,
            purpose: Purpose::of(&step.action, step.risky, print),
            strict: step.action.asserts(),
            optional: step.optional || step.answers_notice(),
            in_notice: step.answers_notice(),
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

    fn search(&self, whole: bool) -> Search {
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
    fn is_named_by(&self, candidate: &Candidate) -> bool {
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
    fn is_among_strangers(&self, wanted: &Wanted) -> bool {
        let has_old_company = self
            .candidate
            .fingerprint
            .peers
            .iter()
            .any(|peer| wanted.print.peers.contains(peer));
        self.judgement.differs.contains(&"section") && !has_old_company
    }
}

impl Sighting {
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

    fn is_ambiguous(&self) -> bool {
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

    fn failure(&self, wanted: &Wanted) -> Failure {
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
            ..Failure::new(trouble, format!("its {what} was not found; {doubt}"))
        }
    }
}

impl Driver {
    pub(super) async fn sight(&self, wanted: &Wanted<'_>, whole: bool) -> Outcome<Sighting> {
        let mut candidates = self.window.search(&wanted.search(whole)).await?;
        candidates.retain(|candidate| {
            !wanted.in_notice
                || candidate.fingerprint.answers_consent()
                || candidate.fingerprint.closes_overlay()
        });
        let (shown, hidden): (Vec<_>, Vec<_>) = candidates
            .into_iter()
            .partition(|candidate| candidate.shown);
        let prints: Vec<_> = shown
            .iter()
            .map(|candidate| candidate.fingerprint.clone())
            .collect();
        Ok(Sighting {
            choice: choose(wanted.print, &prints, wanted.purpose),
            shown,
            hidden,
        })
    }

    /// The same element as was learned, if it is there now.
    pub(super) async fn find_at_once(&self, wanted: &Wanted<'_>) -> Outcome<Option<Match>> {
        match self.sight(wanted, false).await?.take(Grade::Same) {
            Some(found) if wanted.is_named_by(&found.candidate) => Ok(Some(found)),
            _ => Ok(self.sight(wanted, true).await?.take(Grade::Same)),
        }
    }

    /// `None` is an optional step's control that is not there.
    pub(super) async fn find(
        &mut self,
        wanted: &Wanted<'_>,
        progress: &Progress,
    ) -> Outcome<Option<Match>> {
        let least = if wanted.strict {
            Grade::Same
        } else {
            Grade::Similar
        };
        let mut has_searched_behind = false;
        loop {
            if let Some(found) = self
                .sight(wanted, false)
                .await?
                .take(Grade::Same)
                .filter(|found| wanted.is_named_by(&found.candidate))
                && !found.is_among_strangers(wanted)
            {
                return Ok(Some(found));
            }
            let calm = self.calm().await?;
            let sighting = self.sight(wanted, true).await?;
            let is_complete = calm.for_ms >= COMPLETE_MS || progress.is_nearly_over();
            // A sign-in page has fields and buttons too, and none of them stands in for another page's.
            let blocker = calm
                .blocker()
                .filter(|blocker| !blocker.wants_a_person() || !signs_in(wanted.print, &calm.page));
            let found = sighting.take(if is_complete && blocker.is_none() {
                least
            } else {
                Grade::Same
            });
            if let Some(found) =
                found.filter(|found| blocker.is_none() || !found.is_among_strangers(wanted))
            {
                return Ok(Some(found));
            }
            let patience = if wanted.optional {
                OPTIONAL_MS
            } else {
                ABSENT_MS
            } + wanted.lull_ms.min(4000.0);
            let gives_up = calm.for_ms >= patience || progress.is_nearly_over();
            if wanted.optional
                && gives_up
                && !sighting.is_ambiguous()
                && blocker.as_ref().is_none_or(Failure::wants_a_person)
            {
                return Ok(None);
            }
            if let Some(blocker) = blocker.clone().filter(|_| gives_up) {
                return Err(blocker);
            }
            if is_complete
                && blocker.is_none()
                && !has_searched_behind
                && !wanted.optional
                && !sighting.is_ambiguous()
            {
                has_searched_behind = true;
                if let Some(found) = self
                    .search_behind(wanted, &sighting, least, progress)
                    .await?
                {
                    return Ok(Some(found));
                }
            } else if gives_up {
                return Err(calm
                    .failed_request
                    .unwrap_or_else(|| sighting.failure(wanted)));
            }
            progress
                .wait(&self.window, "its control is on the page")
                .await;
        }
    }
}

/// Whether the learned element was itself a part of a sign-in, so that such a page is the right one.
fn signs_in(print: &Fingerprint, page: &waymark_route::check::PageReport) -> bool {
    // "Change password" and "Postal code" stand on pages that are no sign-in.
    let mentions = |text: &String| {
        let holds = |word| waymark_route::words::holds_words(text, word);
        holds("password") && !holds("change") || holds("code") && page.asks_for_code
    };
    !page.shows_captcha
        && (print.input_type == "password" || print.peers.iter().chain([&print.name]).any(mentions))
}
