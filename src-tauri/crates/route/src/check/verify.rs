//! Holds what followed an action against the step's check.

use super::pattern::{fits, text_fits};
use super::{
    Download, Exchange, ExchangeKind, Note, NoteStyle, Observation, PageReport, Traffic, is_write, same_owner,
    same_question,
};
use crate::syntax::quote;
use crate::words::{clip, says_failure, says_success};
use crate::{Action, Effect, Step};

/// Silence after which an effect that has not come is taken not to be coming.
const PATIENCE_MS: f64 = 1200.0;
/// The same, for a step whose only sign of life is missing or whose write has not shown its result.
const LONG_PATIENCE_MS: f64 = 3000.0;
/// Time for a page to show an answer that has arrived.
const DRAW_MS: f64 = 120.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    Holds,
    /// The site answers in another way now, but it plainly worked. The text says how.
    Evident(String),
    /// What is still awaited.
    Pending(String),
    Fails {
        fault: Fault,
        expected: String,
        seen: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The page no longer does what the route has learned.
    Drift,
    /// Nothing at all followed the action.
    Inert,
    /// The site or the network failed.
    Site,
    /// The site wants a person.
    Person,
}

/// Why a page that lacks what a step needs is not a changed page.
pub fn blocked(page: &PageReport) -> Option<(Fault, String)> {
    let is_outage = |text: &str| {
        let phrases = [
            "something went wrong",
            "service unavailable",
            "internal server error",
            "bad gateway",
            "maintenance",
            "temporarily unavailable",
            "too many requests",
            "be right back",
            "be back soon",
            "application error",
        ];
        phrases.iter().any(|phrase| crate::words::holds_words(text, phrase))
    };
    let errors = page.notes.iter().filter(|note| note.is_error() && note.is_message()).map(|note| &note.text);
    if page.shows_captcha {
        Some((Fault::Person, "the site shows a captcha".into()))
    } else if page.asks_for_sign_in {
        Some((Fault::Person, "the site asks for a sign-in".into()))
    } else if page.asks_for_code {
        Some((Fault::Person, "the site asks for a one-time code".into()))
    } else {
        let said = [&page.heading, &page.title].into_iter().chain(errors).find(|text| is_outage(text))?;
        Some((Fault::Site, format!("the site says {}", quote(&clip(said, 120)))))
    }
}

/// `translated` says that the page is in another language than it was learned in.
pub fn verify(step: &Step, seen: &Observation, traffic: Traffic, translated: bool) -> Verdict {
    Trial { step, seen, caused: traffic.caused(seen), notes: seen.notes(), traffic, translated }.verdict()
}

struct Trial<'a> {
    step: &'a Step,
    seen: &'a Observation,
    caused: Vec<&'a Exchange>,
    notes: Vec<Note>,
    traffic: Traffic<'a>,
    translated: bool,
}

impl Trial<'_> {
    fn verdict(&self) -> Verdict {
        let unmet: Vec<_> = self.step.check.iter().filter(|effect| !self.is_met(effect)).collect();
        let expected =
            || unmet.first().copied().or(self.step.check.last()).map_or("it works".into(), Effect::to_string);
        if let Some((fault, seen)) = self.failure(&unmet) {
            return Verdict::Fails { fault, expected: expected(), seen };
        }
        let open = self.caused.iter().find(|exchange| self.awaits(exchange, unmet.is_empty()));
        if let Some(exchange) = open {
            return Verdict::Pending(format!("{} is answered", describe(exchange)));
        }
        if !self.seen.page.parsed || self.seen.download == Some(Download::Running) {
            return Verdict::Pending(expected());
        }
        if unmet.is_empty() {
            // A refusal in the answer's body takes a moment to reach the screen.
            let silent_write = self.step.writes() && !self.has_shown_success() && self.silence() < DRAW_MS;
            return if silent_write { Verdict::Pending("the page shows the answer".into()) } else { Verdict::Holds };
        }
        if unmet.iter().all(|effect| self.is_excused_at_once(effect)) {
            return Verdict::Holds;
        }
        if self.silence() < self.patience(&unmet) || self.seen.page.busy && self.silence() < 4.0 * LONG_PATIENCE_MS {
            return Verdict::Pending(expected());
        }
        if let Some((fault, seen)) = blocked(&self.seen.page)
            .filter(|_| self.moved() || self.seen.page.shows_captcha || self.seen.page.asks_for_code)
        {
            return Verdict::Fails { fault, expected: expected(), seen };
        }
        match unmet.iter().find(|effect| !self.is_harmless(effect) && !self.is_evident(effect)) {
            Some(effect) => {
                let fault = if self.did_nothing() { Fault::Inert } else { Fault::Drift };
                Verdict::Fails { fault, expected: effect.to_string(), seen: self.instead_of(effect) }
            }
            None => match unmet.iter().find(|effect| !self.is_harmless(effect)) {
                Some(effect) => {
                    Verdict::Evident(format!("It was learned that {effect}; now {}", self.instead_of(effect)))
                }
                None => Verdict::Holds,
            },
        }
    }

    fn moved(&self) -> bool {
        self.seen.new_document || self.seen.new_tab || self.seen.address_changed()
    }

    fn redrew(&self) -> bool {
        self.seen.page.changed_at >= self.seen.acted_at
    }

    fn did_nothing(&self) -> bool {
        let seen = self.seen;
        !self.moved()
            && !self.redrew()
            && self.caused.is_empty()
            && seen.asked.is_empty()
            && seen.download.is_none()
            && seen.page.states == seen.states_before
    }

    fn silence(&self) -> f64 {
        let activity = self.caused.iter().map(|exchange| exchange.last_activity());
        // A page that never stops redrawing must not keep a step waiting for ever.
        let network = activity.fold(self.seen.acted_at, f64::max);
        self.seen.now - network.max(self.seen.page.changed_at.min(network + 2.0 * LONG_PATIENCE_MS))
    }

    fn patience(&self, unmet: &[&Effect]) -> f64 {
        let would_fail = unmet.iter().any(|effect| !self.is_harmless(effect) && !self.is_evident(effect));
        let base = if would_fail && (self.step.risky || self.step.writes()) { LONG_PATIENCE_MS } else { PATIENCE_MS };
        base + 2.0 * f64::from(self.step.pace.lull_ms)
    }

    /// Once the check is met, only a new page and writes are worth waiting for.
    fn awaits(&self, exchange: &Exchange, is_met: bool) -> bool {
        let own_write =
            is_write(&exchange.method) && same_owner(&exchange.url, &self.seen.from) && !self.seen.new_document;
        self.traffic.holds_up(exchange, &self.seen.page.address)
            && (!is_met || exchange.kind == ExchangeKind::Page || own_write)
    }

    fn matching<'e>(&'e self, method: &'e str, pattern: &'e str) -> impl Iterator<Item = &'e Exchange> {
        self.seen.exchanges.iter().filter(move |exchange| exchange.method == method && fits(pattern, &exchange.url))
    }

    fn is_met(&self, effect: &Effect) -> bool {
        let (seen, page) = (self.seen, &self.seen.page);
        match effect {
            Effect::Address { pattern } => {
                (self.moved() || matches!(self.step.action, Action::Go { .. })) && fits(pattern, &page.address)
            }
            Effect::Tab { pattern } => seen.new_tab && fits(pattern, &page.address),
            Effect::Request { method, pattern, page } => {
                let is_shown =
                    !page || seen.new_document || seen.new_tab || seen.download.is_some() || self.silence() > DRAW_MS;
                is_shown
                    && self.matching(method, pattern).any(Exchange::succeeded)
                    && !self.matching(method, pattern).any(Exchange::is_open)
            }
            Effect::Heading { text } => self.moved() && text_fits(text, &clip(&page.heading, 200)),
            Effect::Message { text } => {
                self.notes.iter().any(|note| text_fits(text, &note.text) && !counts_nothing(&note.text, self.step))
            }
            Effect::Confirmation { text } => {
                seen.asked.iter().any(|asked| asked.accepted && same_question(text, &asked.text))
            }
            Effect::Download { extension } => {
                matches!(&seen.download, Some(Download::Saved { path }) if extension.is_empty() || path.to_lowercase().ends_with(&format!(".{extension}")))
            }
            Effect::Changed => {
                let answers = self
                    .caused
                    .iter()
                    .filter(|exchange| exchange.kind != ExchangeKind::Script)
                    .filter_map(|exchange| exchange.answered_at);
                // A debounced redraw comes late; one that comes at once is only the field's own.
                let due = self.seen.acted_at
                    + if self.step.action.sets_state() { f64::from(self.step.pace.lull_ms) / 2.0 } else { 0.0 };
                self.moved()
                    || page.changed_at + 3.0 >= answers.fold(due, f64::max)
                        && self.redrew()
                        && !(page.busy && self.silence() < PATIENCE_MS)
            }
            Effect::State { name, on } => page.states.get(name) == Some(on),
            // These are checked on the element itself.
            Effect::Holds | Effect::FedBy { .. } | Effect::Replaces { .. } => true,
        }
    }

    fn has_shown_success(&self) -> bool {
        let shows = |effect: &Effect| {
            matches!(effect, Effect::Message { .. } | Effect::Heading { .. } | Effect::Download { .. })
        };
        self.step.check.iter().any(|effect| shows(effect) && self.is_met(effect))
    }

    fn has_shown_message(&self) -> bool {
        self.step.check.iter().any(|effect| matches!(effect, Effect::Message { .. }) && self.is_met(effect))
    }

    /// What rules out success, whatever else may yet happen.
    fn failure(&self, unmet: &[&Effect]) -> Option<(Fault, String)> {
        let seen = self.seen;
        if let Some(asked) = seen.asked.iter().find(|asked| asked.is_question && !asked.accepted) {
            return Some((
                Fault::Drift,
                format!("the browser asked {}, and was told no", quote(&clip(&asked.text, 200))),
            ));
        }
        if seen.download == Some(Download::Failed) {
            return Some((Fault::Site, "the download broke off".into()));
        }
        if let Some(exchange) = self.failed_request(unmet) {
            let fault = match exchange.status {
                _ if blocked(&seen.page).is_some_and(|(fault, _)| fault == Fault::Person) && self.moved() => {
                    Fault::Person
                }
                Some(401 | 407) => Fault::Person,
                Some(400..500)
                    if exchange.kind == ExchangeKind::Data && !matches!(exchange.status, Some(408 | 429)) =>
                {
                    Fault::Drift
                }
                _ => Fault::Site,
            };
            let outcome = exchange.failure.clone().filter(|_| exchange.status.is_none_or(|status| status < 400));
            let outcome = outcome.map_or_else(
                || format!("was answered with {}", exchange.status.unwrap_or(0)),
                |error| format!("failed with {error}"),
            );
            return Some((fault, format!("{} {outcome}", describe(exchange))));
        }
        if !seen.page.invalid_field.is_empty() && !unmet.is_empty() {
            return Some((
                Fault::Drift,
                format!("the form was not sent: {}", quote(&clip(&seen.page.invalid_field, 160))),
            ));
        }
        let said = self.new_error(unmet)?;
        Some(blocked(&seen.page).unwrap_or_else(|| (Fault::Drift, String::new()))).map(|(fault, _)| {
            let fault = if fault == Fault::Person && !self.moved() { Fault::Drift } else { fault };
            (fault, format!("the page says {}", quote(&clip(&said, 200))))
        })
    }

    fn failed_request(&self, unmet: &[&Effect]) -> Option<&Exchange> {
        let is_learned = |exchange: &Exchange, effects: &[&Effect]| {
            effects.iter().any(|effect| matches!(effect, Effect::Request { method, pattern, .. } if *method == exchange.method && fits(pattern, &exchange.url)))
        };
        let learned: Vec<_> = self.step.check.iter().collect();
        let was_retried = |failed: &Exchange| {
            self.seen
                .exchanges
                .iter()
                .any(|e| e.url == failed.url && e.method == failed.method && e.started_at > failed.started_at)
        };
        let expects_an_error = self
            .step
            .check
            .iter()
            .any(|effect| matches!(effect, Effect::Message { text } if self.step.tolerated.contains(text)));
        self.seen.exchanges.iter().filter(|exchange| exchange.failed() && !was_retried(exchange)).find(|exchange| {
            let own_write = is_write(&exchange.method)
                && self.caused.contains(exchange)
                && same_owner(&exchange.url, &self.seen.from)
                && !self.seen.new_document;
            match exchange.kind {
                ExchangeKind::Page => {
                    self.seen.page.parsed && (self.seen.new_document || self.seen.new_tab || self.silence() > DRAW_MS)
                }
                // The page gets a moment to renew a token and try again.
                _ if exchange.status == Some(401) && self.silence() < PATIENCE_MS / 2.0 => false,
                _ => {
                    is_learned(exchange, unmet)
                        || own_write
                            && !expects_an_error
                            && (is_learned(exchange, &learned) || !self.step.writes() || !unmet.is_empty())
                }
            }
        })
    }

    /// An error that was not there when the step was learned.
    fn new_error(&self, unmet: &[&Effect]) -> Option<String> {
        let step = self.step;
        let commits = step.risky || step.writes();
        let is_new = |text: &str| !step.tolerated.iter().any(|known| text_fits(known, text));
        let counts = |note: &&Note| match note.style {
            // Data can hold any word, so plain text counts only where success has not shown itself.
            NoteStyle::Plain => {
                commits
                    && !self.has_shown_message()
                    && !self.seen.new_document
                    && self.notes.len() <= 3
                    && self.silence() >= DRAW_MS
            }
            _ if self.seen.new_document || self.seen.new_tab => {
                commits
                    && !self.has_shown_message()
                    && (!unmet.is_empty() || !self.seen.address_changed() || !self.has_shown_success())
            }
            // A field that is only half way through a form may well complain.
            _ => {
                commits
                    || !step.action.sets_state()
                        && !self.has_shown_message()
                        && (!unmet.is_empty() || !self.caused.is_empty())
            }
        };
        let note = self
            .notes
            .iter()
            .filter(|note| note.is_error() && is_new(&note.text))
            .find(counts)
            .map(|note| note.text.clone());
        let heading = &self.seen.page.heading;
        let lost_its_heading = unmet.iter().any(|effect| matches!(effect, Effect::Heading { .. }));
        note.or_else(|| {
            (commits && self.moved() && lost_its_heading && says_failure(heading) && !self.has_shown_message())
                .then(|| heading.clone())
        })
    }

    /// The heading of a page that was only opened is often its data.
    fn is_excused_at_once(&self, effect: &Effect) -> bool {
        let only_opens = !self.step.risky && !self.step.writes() && blocked(&self.seen.page).is_none();
        match effect {
            Effect::Heading { .. } => {
                self.moved() && !self.seen.page.heading.is_empty() && (only_opens || self.has_shown_message())
            }
            _ => false,
        }
    }

    /// Its absence tells nothing: a cache answered, or there was nothing to redraw.
    fn is_harmless(&self, effect: &Effect) -> bool {
        let commits = self.step.risky || self.step.writes();
        let reacted = self.moved() || self.redrew() || self.step.action.sets_state();
        match effect {
            Effect::Request { method, .. } => {
                !is_write(method) && reacted && (!self.step.risky || self.step.writes() || self.has_shown_success())
            }
            Effect::Heading { .. } => self.moved() && (!commits || self.has_shown_message()),
            Effect::Message { .. } => {
                !commits
                    && (reacted || self.caused.iter().any(|exchange| exchange.succeeded()))
                    && self.sent_no_write()
                    && !self.notes.iter().any(|note| note.style == NoteStyle::Alert)
            }
            Effect::Changed => {
                self.step.action.sets_state()
                    || self.redrew()
                    || !commits && self.caused.iter().any(|exchange| exchange.succeeded())
            }
            Effect::State { name, .. } => !self.seen.page.states.contains_key(name) && reacted,
            _ => false,
        }
    }

    fn sent_no_write(&self) -> bool {
        !self.caused.iter().any(|exchange| is_write(&exchange.method))
    }

    /// It did not happen, but something else shows that the step did its job.
    fn is_evident(&self, effect: &Effect) -> bool {
        let seen = self.seen;
        let wrote = self.caused.iter().any(|exchange| is_write(&exchange.method) && exchange.succeeded());
        let is_translation = |note: &Note| self.translated && note.is_message() && note.style != NoteStyle::Error;
        let good_news = self
            .notes
            .iter()
            .any(|note| (note.is_success() || is_translation(note)) && !self.changes_the_subject(note))
            || self.moved() && says_success(&seen.page.heading);
        let shown = self.has_shown_success() || good_news;
        let commits = self.step.risky || self.step.writes();
        let went_where_it_pointed =
            !seen.link.is_empty() && self.moved() && (!commits || seen.link == seen.page.address);
        let went_on = seen.address_changed()
            && self.step.check.iter().any(|effect| matches!(effect, Effect::Address { .. }) && self.is_met(effect));
        match effect {
            Effect::Request { method, .. } => is_write(method) && wrote && (shown || went_on && self.redirected()),
            Effect::Message { .. } => good_news && (wrote || !self.step.writes()),
            Effect::Heading { .. } => good_news || wrote && went_on && (self.redirected() || self.translated),
            Effect::Address { pattern } | Effect::Tab { pattern } => match commits {
                true => {
                    wrote
                        && (self.has_shown_message()
                            || good_news
                            || self.moved() && self.has_shown_success() && self.redirected())
                }
                false => {
                    self.moved()
                        && (fits(pattern, &seen.page.address)
                            || self.has_shown_success()
                            || went_where_it_pointed
                            || self.sent_no_write() && seen.new_document)
                }
            },
            Effect::Confirmation { .. } => {
                seen.asked.iter().all(|asked| !asked.is_question) && wrote && self.has_shown_success()
            }
            Effect::Changed => wrote && good_news,
            _ => false,
        }
    }

    /// "Saved as a draft" is good news, but not the news that "Published" was.
    fn changes_the_subject(&self, note: &Note) -> bool {
        let learned = self
            .step
            .check
            .iter()
            .filter_map(|effect| if let Effect::Message { text } = effect { Some(text) } else { None });
        counts_nothing(&note.text, self.step)
            || !self.translated && learned.into_iter().any(|text| crate::words::other_outcome(text, &note.text))
    }

    /// A form that is accepted is usually answered with a redirect, and one that is refused is not.
    fn redirected(&self) -> bool {
        self.caused.iter().any(|exchange| is_write(&exchange.method) && matches!(exchange.status, Some(300..400)))
    }

    fn instead_of(&self, effect: &Effect) -> String {
        let seen = self.seen;
        let note = self.notes.iter().find(|note| note.is_message()).or(self.notes.first());
        let write = self.caused.iter().find(|exchange| is_write(&exchange.method));
        match (effect, note, write) {
            _ if self.did_nothing() => "nothing happened".into(),
            (Effect::Request { .. }, _, Some(exchange)) => format!("{} was sent in its place", describe(exchange)),
            (Effect::Request { .. }, ..) => "that request was never sent".into(),
            (Effect::Address { .. } | Effect::Tab { .. }, ..) if self.moved() => {
                format!("the address is {}", clip(&seen.page.address, 160))
            }
            (Effect::Heading { .. }, ..) if self.moved() => {
                format!("the page is headed {}", quote(&clip(&seen.page.heading, 120)))
            }
            (Effect::Download { .. }, ..) if seen.download.is_some() => "another kind of file came down".into(),
            (Effect::Confirmation { .. }, ..) => "it asked nothing".into(),
            (_, Some(note), _) => format!("the page says {}", quote(&clip(&note.text, 200))),
            (Effect::Message { .. }, ..) => "no message appeared".into(),
            _ => "that did not happen".into(),
        }
    }
}

/// "0 rows deleted" has the words of a success.
fn counts_nothing(text: &str, step: &Step) -> bool {
    let words = crate::words::words(text);
    step.writes()
        && words.iter().any(|word| word == "0")
        && !words.iter().any(|word| word != "0" && word.contains(|c: char| c.is_ascii_digit()))
        && says_success(&text.replace('0', "1"))
}

fn describe(exchange: &Exchange) -> String {
    let path = url::Url::parse(&exchange.url).map_or_else(|_| exchange.url.clone(), |url| url.path().to_owned());
    format!("{} {}", exchange.method, clip(&path, 100))
}
