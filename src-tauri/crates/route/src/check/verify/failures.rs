//! The rules that fail a step.

use super::evidence::{Evidence, is_request};
use crate::Effect;
use crate::check::blocked::blocked;
use crate::check::note::{Note, NoteStyle};
use crate::check::observed::{Download, Exchange, ExchangeKind};
use crate::check::pattern::text_fits;
use crate::check::symptom::{Need, Symptom};
use crate::check::verdict::{Fault, Verdict};
use crate::timing::{DRAW_MS, PATIENCE_MS, RENEWAL_MS};
use crate::words::says_failure;

/// With more new texts than this the page has drawn data, which can hold any word.
const MOST_PLAIN_NOTES: usize = 3;

pub fn question_declined(e: &Evidence) -> Option<Verdict> {
    let asked = e
        .seen
        .asked
        .iter()
        .find(|asked| asked.is_question && !asked.accepted)?;
    Some(e.fails(
        Fault::Drift,
        Symptom::QuestionDeclined {
            question: asked.text.clone(),
        },
    ))
}

pub fn download_failed(e: &Evidence) -> Option<Verdict> {
    (e.seen.download == Some(Download::Failed))
        .then(|| e.fails(Fault::Site, Symptom::DownloadBrokeOff))
}

pub fn request_failed(e: &Evidence) -> Option<Verdict> {
    let has_given_up = || e.silence() >= PATIENCE_MS && e.open_request().is_none();
    let exchange = e
        .failed_own_request()
        .or_else(|| e.failed_other_write().filter(|_| has_given_up()))?;
    let fault = match (exchange.status, e.led_to_need()) {
        (Some(401), _) => Fault::Person(Need::SignIn),
        (_, Some(need)) => Fault::Person(need),
        (Some(407), _) => Fault::Person(Need::ProxyLogin),
        (Some(408 | 429), _) => Fault::Site,
        (Some(400..500), _) if exchange.kind == ExchangeKind::Data => Fault::Drift,
        _ => Fault::Site,
    };
    let request = exchange.to_string();
    let seen = match exchange.status {
        Some(status @ 400..) => Symptom::RequestRefused {
            request,
            status,
            words: e.words_on(exchange),
        },
        _ => Symptom::RequestFailed {
            request,
            error: exchange.failure.clone().unwrap_or_default(),
        },
    };
    Some(e.fails(fault, seen))
}

pub fn answer_refuses(e: &Evidence) -> Option<Verdict> {
    e.seen
        .exchanges
        .iter()
        .filter(|exchange| exchange.is_write())
        .find_map(|write| {
            let signs = match e.learned_write(write) {
                Some(learned)
                    if !learned.carries.is_empty()
                        || e.learned(|effect| is_request(effect, write)) =>
                {
                    &learned.answer[..]
                }
                // Without a contract, only a step that learned an error's message is known to expect one.
                None if e.step.tolerated.is_empty()
                    && (e.is_own_write(write) && !e.step.writes()
                        || e.learned(|effect| is_request(effect, write))) =>
                {
                    &[]
                }
                _ => return None,
            };
            let is_its_own = write.kind != ExchangeKind::Socket || !write.from_timer_loop;
            let refusal = write
                .answers
                .iter()
                .find_map(|answer| answer.refusal(signs, &write.payload))
                .filter(|_| is_its_own)?;
            let fault = e.led_to_need().map_or(Fault::Drift, Fault::Person);
            Some(e.fails(
                fault,
                Symptom::AnswerRefuses {
                    request: write.to_string(),
                    refusal,
                },
            ))
        })
}

pub fn frame_unanswered(e: &Evidence) -> Option<Verdict> {
    let frame = e.half_answered().filter(|frame| frame.frames.is_empty())?;
    Some(e.fails(
        Fault::Site,
        Symptom::NoAnswer {
            request: frame.to_string(),
        },
    ))
}

pub fn field_invalid(e: &Evidence) -> Option<Verdict> {
    let complaint = e.seen.page.invalid_field.clone();
    (!complaint.is_empty() && !e.unmet.is_empty())
        .then(|| e.fails(Fault::Drift, Symptom::InvalidField { complaint }))
}

pub fn error_shown(e: &Evidence) -> Option<Verdict> {
    let page = &e.seen.page;
    let lost_its_heading = e
        .unmet
        .iter()
        .any(|effect| matches!(effect, Effect::Heading { .. }));
    let heading_tells = e.commits() && e.seen.moved() && lost_its_heading && !e.has_shown_message();
    let note = e
        .notes
        .iter()
        .find(|note| e.is_new_error(note) && e.is_about_the_step(note));
    let text = note
        .map(|note| &note.text)
        .or(Some(&page.heading).filter(|text| heading_tells && says_failure(text)))?;
    let fault = match (e.led_to_need(), blocked(page)) {
        (Some(need), _) => Fault::Person(need),
        (_, Some((Fault::Site, _))) => Fault::Site,
        _ => Fault::Drift,
    };
    Some(e.fails(fault, Symptom::Message { text: text.clone() }))
}

/// A sign-in that the step began on may be the route's own.
pub fn page_blocked(e: &Evidence) -> Option<Verdict> {
    let page = &e.seen.page;
    let is_new = e.seen.moved()
        || page.shows_captcha
        || page.asks_for_code
        || e.unmet == [&Effect::NoObjection];
    blocked(page)
        .filter(|_| is_new)
        .map(|(fault, seen)| e.fails(fault, seen))
}

pub fn effect_missing(e: &Evidence) -> Option<Verdict> {
    e.unexcused().map(|effect| Verdict::Fails {
        fault: if e.did_nothing() {
            Fault::Inert
        } else {
            Fault::Drift
        },
        expected: effect.to_string(),
        seen: e.instead_of(effect),
    })
}

impl Evidence<'_> {
    fn fails(&self, fault: Fault, seen: Symptom) -> Verdict {
        Verdict::Fails {
            fault,
            expected: self.expected(),
            seen,
        }
    }

    /// The site's reason for turning a request down: from its answer, or else from the page.
    fn words_on(&self, refused: &Exchange) -> String {
        let of_page = self
            .notes
            .iter()
            .find(|note| note.is_error() || note.is_warning())
            .map(|note| note.text.clone());
        let of_answer = refused.answers.iter().map(|answer| answer.words());
        of_answer
            .chain(of_page)
            .find(|words| !words.is_empty())
            .unwrap_or_default()
    }

    fn led_to_need(&self) -> Option<Need> {
        self.seen.page.need().filter(|_| self.seen.moved())
    }

    /// Those that the page has not tried again, and is not about to.
    fn failed_requests(&self) -> impl Iterator<Item = &Exchange> {
        let seen = self.seen;
        let was_retried = |failed: &Exchange| {
            seen.exchanges.iter().any(|e| {
                e.url == failed.url && e.method == failed.method && e.started_at > failed.started_at
            })
        };
        let is_final = |failed: &Exchange| match failed.kind {
            ExchangeKind::Page => {
                seen.page.parsed && (seen.opened_a_page() || self.silence() > DRAW_MS)
            }
            _ if failed.is_receiving => false,
            _ => failed.status != Some(401) || self.silence() >= RENEWAL_MS,
        };
        seen.exchanges.iter().filter(move |exchange| {
            exchange.failed() && !was_retried(exchange) && is_final(exchange)
        })
    }

    /// A step that was learned with an error as its message, as a test of a form is, may be refused.
    fn is_refused_write(&self, failed: &Exchange) -> bool {
        let expects_an_error = self
            .learned_messages()
            .any(|text| self.step.tolerated.iter().any(|known| known == text));
        self.is_own_write(failed) && !expects_an_error
    }

    fn failed_own_request(&self) -> Option<&Exchange> {
        self.failed_requests().find(|failed| {
            failed.kind == ExchangeKind::Page
                || self.unmet.iter().any(|effect| is_request(effect, failed))
                || self.is_refused_write(failed)
                    && (!self.step.writes() || self.learned(|effect| is_request(effect, failed)))
        })
    }

    /// A write that was not learned, such as a log's, counts only while the step's own has not shown its result.
    pub fn failed_other_write(&self) -> Option<&Exchange> {
        self.failed_requests()
            .find(|failed| self.is_refused_write(failed) && !self.unmet.is_empty())
    }

    /// Only a step that learned which warnings its page usually shows can be stopped by a mere warning.
    fn is_new_error(&self, note: &Note) -> bool {
        let is_the_message = || match self.learned_messages().next() {
            Some(text) => text_fits(text, &note.text) || self.may_be_the_message(note),
            None => note.is_success() && self.may_be_the_message(note),
        };
        let minds_warnings = self.step.check.contains(&Effect::NoObjection);
        (note.is_error() || minds_warnings && note.is_warning() && !is_the_message())
            && !self
                .step
                .tolerated
                .iter()
                .any(|known| text_fits(known, &note.text))
    }

    fn is_about_the_step(&self, note: &Note) -> bool {
        let is_untold = !self.has_shown_message();
        match note.style {
            NoteStyle::Plain if !note.red => {
                self.commits()
                    && is_untold
                    && !self.seen.new_document
                    && self.notes.len() <= MOST_PLAIN_NOTES
                    && self.silence() >= DRAW_MS
            }
            _ if self.seen.opened_a_page() => {
                let arrived = self.unmet.is_empty()
                    && self.seen.address_changed()
                    && self.has_shown_success();
                self.commits() && (note.is_statement() || is_untold && !arrived)
            }
            NoteStyle::Plain => self.commits() && is_untold && self.silence() >= DRAW_MS,
            // A field that is only half way through a form may well complain.
            _ => {
                self.commits()
                    || !self.is_read_back()
                        && is_untold
                        && (!self.unmet.is_empty() || !self.caused.is_empty())
            }
        }
    }

    /// What was seen in place of a missing effect.
    pub fn instead_of(&self, effect: &Effect) -> Symptom {
        let (seen, page) = (self.seen, &self.seen.page);
        let note = self
            .notes
            .iter()
            .find(|note| note.is_message())
            .or(self.notes.first());
        match (effect, note, self.writes().next()) {
            _ if self.did_nothing() => Symptom::NothingHappened,
            (Effect::Request { .. }, _, Some(write)) => Symptom::OtherRequest {
                request: write.to_string(),
            },
            (Effect::Request { .. }, ..) => Symptom::NoRequest,
            (Effect::Address { .. } | Effect::Tab { .. }, ..) if seen.moved() => {
                Symptom::OtherAddress {
                    address: page.address.clone(),
                }
            }
            (Effect::Heading { .. }, ..) if seen.moved() => Symptom::OtherHeading {
                heading: page.heading.clone(),
            },
            (Effect::Download { .. }, ..) if seen.download.is_some() => Symptom::OtherFile,
            (Effect::Confirmation { .. }, ..) => Symptom::NoQuestion,
            (_, Some(note), _) => Symptom::Message {
                text: note.text.clone(),
            },
            (Effect::Message { .. }, ..) => Symptom::NoMessage,
            _ => Symptom::NoEffect,
        }
    }
}
