//! Replays one saved step: locate, send, judge.

use serde_json::Value;
use waymark_browser::{AimFor, Element, Questions};
use waymark_route::check::{Fault, Observation, Verdict};
use waymark_route::syntax::{parse_query, quote};
use waymark_route::{Action, Aftermath, Cause, Effect, Step, Trouble};
use waymark_store::LocatorTrial;

use super::gate::Gate;
use super::locate::{Located, ReplayRules};
use super::proposals::Proposal;
use super::read::value_of;
use super::send::{Controls, Delivered, Try};
use super::state::Driver;
use super::widgets::{ReadBack, shows};
use super::wire::check_presets;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use waymark_route::check::{Exchange, ExchangeKind};
use waymark_route::template::{slots, with_inputs};
use waymark_route::timing;
use waymark_route::{Stakes, check::Scrutiny};

#[derive(Default)]
pub struct Replayed {
    pub skipped: bool,
    /// The step was not done: its repair has to be approved first.
    pub withheld: bool,
    /// What was read, or the path of what was downloaded.
    pub value: Option<Value>,
    /// What the run's reader has to know.
    pub remark: Option<String>,
    pub proposals: Vec<Proposal>,
    pub trials: Vec<LocatorTrial>,
    /// The step, with what this run has been the first to see of its writes.
    pub gained: Option<Box<Step>>,
}

/// An action that has worked.
#[derive(Default)]
struct Judged {
    seen: Observation,
    /// How the site now answers in another way, if it does.
    news: Option<String>,
    /// Absent unless its timers were watched.
    defers_ms: Option<u32>,
}

/// What is left to do once a step's controls have been found.
pub(super) enum Rest {
    Nothing(Replayed),
    Act(Located),
}

impl Driver {
    pub async fn replay(
        &mut self,
        saved: &Step,
        rules: &ReplayRules<'_>,
        mut gate: Gate<'_>,
        progress: &Progress,
    ) -> Outcome<Replayed> {
        let (step, mut opened) = (self.make_concrete(saved), Vec::new());
        loop {
            match self.find_and_look(saved, &step, rules, progress).await {
                Ok(Rest::Nothing(replayed)) => return Ok(replayed),
                Ok(Rest::Act(Located {
                    mut controls,
                    mut proposals,
                    trials,
                    has_changed,
                    presets,
                    ..
                })) => {
                    // With no value to go by, only its address shows that a stand-in does the same.
                    let writes = step.learned_writes();
                    let needs_proof = has_changed
                        && !writes.is_empty()
                        && writes.iter().all(|write| write.carries.is_empty());
                    controls.scrutiny =
                        Some(if needs_proof && rules.scrutiny == Scrutiny::Values {
                            Scrutiny::Proof
                        } else {
                            rules.scrutiny
                        });
                    match self.act(&step, &controls, rules, gate, progress).await? {
                        Try::Done(Judged {
                            seen,
                            news,
                            defers_ms,
                        }) => {
                            self.guard = None;
                            let is_as_saved =
                                rules.may_gain && news.is_none() && proposals.is_empty();
                            let gained = is_as_saved
                                .then(|| self.gain(saved, &seen, presets, defers_ms))
                                .flatten()
                                .or_else(|| {
                                    rules
                                        .is_a_trial
                                        .then(|| self.without_unmet(saved, &step, &seen))
                                        .flatten()
                                });
                            let news = news.filter(|_| !(rules.is_a_trial && gained.is_some()));
                            proposals.append(&mut opened);
                            if let Some(news) = news {
                                self.propose_check(
                                    saved,
                                    &seen,
                                    news,
                                    &(rules.rejected)(),
                                    &mut proposals,
                                )?;
                            }
                            self.check_download(&step, &seen)?;
                            let value = self.keep_download(&step, &seen)?;
                            return Ok(Replayed {
                                value,
                                proposals,
                                trials,
                                gained: gained.map(Box::new),
                                ..Replayed::default()
                            });
                        }
                        Try::Again(reopened) => gate = reopened,
                    }
                    // What had to be opened is open now, and will not be noticed again.
                    opened.extend(proposals.into_iter().filter(Proposal::opens_the_way));
                }
                Err(failure) if failure.trouble != Trouble::Gone => return Err(failure),
                Err(failure) if progress.is_nearly_over() => {
                    return Err(Failure {
                        trouble: Trouble::Unmet,
                        ..failure
                    });
                }
                Err(_) => progress.log("its control was redrawn, and is looked for again"),
            }
            progress
                .wait(&self.window, "its control stays on the page")
                .await;
        }
    }

    /// All of a step that comes before its action. For one that only looks, that is the whole step.
    pub(super) async fn find_and_look(
        &mut self,
        saved: &Step,
        step: &Step,
        rules: &ReplayRules<'_>,
        progress: &Progress,
    ) -> Outcome<Rest> {
        let skipped = || {
            progress.log("skipped, as its control is not there");
            Ok(Rest::Nothing(Replayed {
                skipped: true,
                ..Replayed::default()
            }))
        };
        self.check_saved_path(step)?;
        self.await_set_up(progress).await;
        if step.action.is_about_a_file() {
            let value = self.do_file_step(&step.action, progress).await?;
            return Ok(Rest::Nothing(Replayed {
                value,
                ..Replayed::default()
            }));
        }
        if step.action.listing().is_some() {
            let (records, remark, _) = self.read_rows(saved, false, progress).await?;
            return Ok(Rest::Nothing(Replayed {
                value: Some(records),
                remark,
                ..Replayed::default()
            }));
        }
        let is_written = step.fingerprint().is_none()
            && matches!(step.action, Action::Wait | Action::Expect { text: None });
        if is_written || matches!(step.action, Action::ExpectGone | Action::ExpectUrl { .. }) {
            let query = saved
                .target
                .as_ref()
                .and_then(|target| parse_query(&target.query).ok());
            return match self
                .expect_written(&step.action, query.as_ref(), progress)
                .await
            {
                Err(failure) if step.optional && failure.trouble == Trouble::Absent => skipped(),
                outcome => outcome.map(|()| Rest::Nothing(Replayed::default())),
            };
        }
        if let Some(text) = self.alerted_for(step, progress).await? {
            return Ok(Rest::Nothing(Replayed {
                value: Some(text),
                ..Replayed::default()
            }));
        }
        let Some(mut located) = self.locate(saved, step, rules, progress).await? else {
            return skipped();
        };
        let value = match (&step.action, located.controls.elements.first()) {
            _ if located.is_withheld => None,
            (Action::Read { .. }, Some(element)) => Some(
                value_of(
                    step,
                    element,
                    self.await_value(step, element, progress).await?.text,
                )
                .await?,
            ),
            (Action::Expect { text: Some(text) }, Some(element)) => self
                .expect_text(element, text, progress)
                .await
                .map(|()| None)?,
            (action, _) if action.observes() => None,
            (_, element) if self.make_way(step, element, progress).await? => {
                let needs_presets = step.risky || step.contract.is_none() && step.writes();
                if let Some(control) = element.filter(|_| needs_presets) {
                    located.presets = self.presets_of(step, control).await?;
                }
                if let Some(contract) = &step.contract {
                    check_presets(
                        contract,
                        &located.presets,
                        rules.shows_a_record || self.translated,
                    )?;
                }
                return Ok(Rest::Act(located));
            }
            _ => None,
        };
        let Located {
            is_withheld: withheld,
            proposals,
            trials,
            ..
        } = located;
        Ok(Rest::Nothing(Replayed {
            withheld,
            value,
            proposals,
            trials,
            ..Replayed::default()
        }))
    }

    /// Readies the page for the action. False if there is no need for it.
    async fn make_way(
        &mut self,
        step: &Step,
        element: Option<&Element>,
        progress: &Progress,
    ) -> Outcome<bool> {
        self.await_earlier_answers(step, progress).await;
        if step.may_submit() {
            // A step that was learned with an error on the page is there to show it.
            let minds_complaints = step.writes() && step.tolerated.is_empty();
            if let Some(field) =
                Box::pin(self.ready_fields(step, element, minds_complaints, progress))
                    .await?
                    .first()
            {
                return Err(Failure::unmet(Cause::EmptiedWhenLeft)
                    .expecting(format!("{} still holds", quote(&field.intent))));
            }
        }
        let Some(element) = element else {
            return Ok(true);
        };
        if self.is_done_already(step, element).await? {
            progress.log("its control is in that state already");
            return Ok(false);
        }
        if matches!(step.action, Action::Press { .. }) {
            self.ready(element, AimFor::Look, progress).await?;
            element.focus().await?;
        }
        Ok(true)
    }

    /// A click that opens or ticks something would close or untick it, if the page has done so by itself.
    async fn is_done_already(&self, step: &Step, element: &Element) -> Outcome<bool> {
        let state = step.check.iter().find_map(|effect| {
            if let Effect::State { name, on } = effect {
                Some((name, *on))
            } else {
                None
            }
        });
        match (&step.action, state) {
            (Action::Click, Some((name, on))) => {
                Ok(self.window.arm(Some(element)).await?.state(name) == Some(on))
            }
            // A field that saves itself has nothing to save.
            (Action::Fill { text }, _)
                if step.writes() && slots(text).iter().all(|slot| slot.secret().is_none()) =>
            {
                let text = with_inputs(text, &self.inputs);
                Ok(!text.is_empty() && element.contents().await?.text == text)
            }
            (Action::Check | Action::Uncheck | Action::Select { .. }, _)
                if step.check.len() > 1 && !step.resets_itself() =>
            {
                Ok(shows(&step.action, &element.contents().await?) == Some(true))
            }
            _ => Ok(false),
        }
    }

    /// Sends and judges, with yes as the answer to the questions that were learned.
    async fn act<'a>(
        &mut self,
        step: &Step,
        controls: &Controls,
        rules: &ReplayRules<'_>,
        gate: Gate<'a>,
        progress: &Progress,
    ) -> Outcome<Try<'a, Judged>> {
        self.window.answer_questions(questions_of(step));
        let outcome = self
            .send_and_judge(step, controls, rules, gate, progress)
            .await;
        self.window.answer_questions(Questions::RefuseAll);
        match outcome {
            Err(failure) if failure.trouble == Trouble::Gone => Err(Failure {
                trouble: Trouble::Unmet,
                ..failure
            }),
            Err(Failure {
                trouble: Trouble::Unmet,
                seen: Some(seen),
                ..
            }) if rules.is_a_trial && self.without_unmet(step, step, &seen).is_some() => {
                Ok(Try::Done(Judged {
                    seen: *seen,
                    ..Judged::default()
                }))
            }
            Err(failure) => {
                let (seen, news) = self.excuse_by_next(failure, step, rules.next).await?;
                Ok(Try::Done(Judged {
                    seen,
                    news: Some(news),
                    defers_ms: None,
                }))
            }
            judged => judged,
        }
    }

    async fn send_and_judge<'a>(
        &mut self,
        step: &Step,
        controls: &Controls,
        rules: &ReplayRules<'_>,
        gate: Gate<'a>,
        progress: &Progress,
    ) -> Outcome<Try<'a, Judged>> {
        let element = controls.elements.first();
        let listening = match self.await_wiring(step, element, progress).await {
            Err(failure) if failure.trouble == Trouble::Gone => return Ok(Try::Again(gate)),
            listening => listening?,
        };
        // What a dry run types may set off a save that the text while learning did not.
        let is_new = rules.may_gain && step.contract.is_none()
            || rules.scrutiny == Scrutiny::NoWrites
                && (step.action.sets_state() || step.contract.is_none());
        let timers = if is_new {
            self.watch_timers(step, element).await
        } else {
            None
        };
        let Delivered {
            armed,
            sent,
            read_back,
            has_slipped,
        } = match self.send(step, controls, gate, progress).await? {
            Try::Done(delivered) => delivered,
            Try::Again(gate) => return Ok(Try::Again(gate)),
        };
        if sent.is_none() && step.action == Action::Drag {
            return Ok(Try::Done(Judged::default()));
        }
        let (failure, aftermath) = match read_back {
            ReadBack::Differs(failure) if !step.resets_itself() => {
                (failure, self.not_held(&armed).await?)
            }
            read_back => {
                let held = self.contents_after(step, element, read_back).await;
                let defers_ms = match &timers {
                    Some(timers) => Some(self.await_timers(step, &armed, timers, progress).await),
                    None => {
                        self.await_deferral(step, rules.next, progress).await;
                        None
                    }
                };
                let is_a_frame = |sent: &Exchange| sent.kind == ExchangeKind::Socket;
                // Nothing says yet which frames answer it.
                if step.contract.is_none()
                    && self
                        .window
                        .exchanges_since(armed.at())
                        .iter()
                        .any(is_a_frame)
                {
                    self.settle(&armed, timing::WATCH_MS, progress).await?;
                }
                let (seen, verdict) = self.judge(step, &armed, progress).await?;
                let Verdict::Fails {
                    fault,
                    expected,
                    seen: symptom,
                } = verdict
                else {
                    self.check_carried(step, &seen)?;
                    self.remember_typed(step, element.zip(held), sent);
                    let news = if let Verdict::Evident(news) = verdict {
                        Some(news)
                    } else {
                        None
                    };
                    return Ok(Try::Done(Judged {
                        seen,
                        news,
                        defers_ms,
                    }));
                };
                let no_request_left = self.traffic().caused(&seen).is_empty();
                let aftermath = match fault {
                    // A page that has since begun to listen cannot have heard it.
                    Fault::Inert => {
                        let has_more = self
                            .listening(step, element)
                            .await
                            .is_ok_and(|now| now.count > listening.count);
                        Some(Aftermath::Nothing {
                            was_heard: !has_more,
                        })
                    }
                    _ if has_slipped && no_request_left => Some(Aftermath::NoClick {
                        press_was_heard: true,
                    }),
                    _ => None,
                };
                // The page asked first, was told no, and did nothing.
                if seen.asked.iter().any(|asked| !asked.accepted) && seen.exchanges.is_empty()
                    || self.took_no_effect(step, &seen).await
                {
                    progress.set_sent(None);
                } else if step.stakes() == Stakes::Reads && self.traffic().writes(&seen).is_empty()
                {
                    // It may have been marked as a step that nobody could vouch for.
                    progress.set_sent(progress.sent().map(|_| Stakes::Reads));
                }
                (
                    Failure {
                        seen: Some(seen.into()),
                        ..Failure::found((fault, symptom)).expecting(expected)
                    },
                    aftermath,
                )
            }
        };
        let gate = sent
            .zip(aftermath)
            .and_then(|(sent, aftermath)| sent.again(step, aftermath, progress))
            .ok_or(failure)?;
        progress.log("it had no effect, so it was sent again");
        Ok(Try::Again(gate))
    }
}

/// Yes is the answer to the questions that were learned, and to no other.
pub(super) fn questions_of(step: &Step) -> Questions {
    let question = |effect: &Effect| {
        if let Effect::Confirmation { text } = effect {
            Some(text.clone())
        } else {
            None
        }
    };
    Questions::AcceptOnly(step.check.iter().filter_map(question).collect())
}
