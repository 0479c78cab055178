//! Steps that only look: reading a value once it has arrived, and the author's own checks.

use serde_json::Value;
use waymark_browser::{Element, now};
use waymark_route::check::{
    Arrival, Exchange, ExchangeKind, Redraw, Verdict, disbelief, feed_of, pattern::fits,
    value_is_ready,
};
use waymark_route::syntax::{Pick, Query, parse_query, quote};
use waymark_route::timing::{
    APPEAR_MS, CONDITION_MS, EXPECT_HEAD_START_MS, EXPECT_MS, FED_WITHIN_MS, NEW_REQUESTS,
};
use waymark_route::typed::Form;
use waymark_route::words::{affirms, holds_text, words};
use waymark_route::{Action, Cause, Step, Target, Trouble};
use waymark_route::{Effect, wire::AnswerBody};

use super::state::Driver;
use super::wanted::Wanted;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// A page may ask one address for several things.
const MOST_FEEDS: usize = 8;

/// "5" is not in "15 items", but "saved" is in "Saved!".
pub(super) fn says(text: &str, expected: &str) -> bool {
    if expected.is_empty() {
        return text.is_empty();
    }
    let is_spaced = words(expected).iter().all(|word| {
        word.chars()
            .all(|c| c < '\u{2e80}' && (c.is_alphanumeric() || ".,".contains(c)))
    });
    holds_text(text, expected) && (!is_spaced || affirms(text, expected))
}

/// What a read returns for an element that shows `text`.
pub(super) async fn value_of(step: &Step, element: &Element, text: String) -> Outcome<Value> {
    let unmet = |problem: String| Failure::unmet(Cause::NotOfItsType { row: None, problem });
    match &step.action {
        Action::Read {
            form: Some(Form::Attribute { name }),
            ..
        } => {
            let value = element.attribute(name).await?;
            value
                .map(Value::from)
                .ok_or_else(|| Failure::unmet(Cause::NoAttribute(name.clone())))
        }
        Action::Read {
            form: Some(form), ..
        } => form
            .value_of(
                &element.with_cents(&text).await?,
                &element.language().await?,
            )
            .map_err(unmet),
        _ => Ok(text.into()),
    }
}

impl Driver {
    /// Whether the steps of an `if` are to run. On a page that is not the right one, neither answer would be true.
    pub async fn meets(&mut self, saved: &Step, progress: &Progress) -> Outcome<bool> {
        let step = self.make_concrete(saved);
        let Some(target) = &step.target else {
            return Err(Failure::misuse("the step has no target"));
        };
        // What an earlier action is about to remove must not count as there.
        while self.quiet().await?.for_ms < APPEAR_MS && !progress.is_nearly_over() {
            progress.wait(&self.window, "the page comes to rest").await;
        }
        let is_there = match &target.fingerprint {
            Some(print) => {
                let mut wanted = Wanted::of(&step, print, &target.locators);
                wanted.optional = true;
                self.find(&wanted, progress).await?.is_some()
            }
            None => {
                let written = saved.target.as_ref().map_or("", |target| &target.query);
                let query = parse_query(written).map_err(Failure::misuse)?;
                !self
                    .await_matches(&query, CONDITION_MS, progress)
                    .await?
                    .is_empty()
                    || !self.matches_loosely(&query).await?.is_empty()
            }
        };
        if !is_there {
            let quiet = self.quiet().await?;
            quiet
                .blocker()
                .or(quiet.failed_request)
                .map_or(Ok(()), Err)?;
        }
        progress.log(if is_there {
            "it is there"
        } else {
            "it is not there"
        });
        Ok(is_there != (step.action == Action::If { gone: true }))
    }
    /// What `read alert` returns where the page has no such element: the text of the browser's own alert.
    pub(super) async fn alerted_for(
        &self,
        step: &Step,
        progress: &Progress,
    ) -> Outcome<Option<Value>> {
        let (
            Action::Read { form, .. },
            Some(Target {
                query,
                fingerprint: None,
                ..
            }),
        ) = (&step.action, &step.target)
        else {
            return Ok(None);
        };
        let alert = Query::from(Pick::Role {
            role: "alert".into(),
            name: None,
        });
        while *query == alert.to_string() && self.matches(&alert).await?.is_empty() {
            if let Some(text) = self.window.alerted() {
                let typed = form
                    .as_ref()
                    .map_or(Ok(text.as_str().into()), |form| form.value_of(&text, ""));
                return typed
                    .map(Some)
                    .map_err(|problem| Failure::unmet(Cause::NotOfItsType { row: None, problem }));
            }
            if self.quiet().await?.for_ms >= EXPECT_MS || progress.is_nearly_over() {
                break;
            }
            progress
                .wait(&self.window, "the page raises an alert")
                .await;
        }
        Ok(None)
    }

    /// When the last action was sent, or the page was opened if that came later.
    pub(super) fn baseline(&self, element: &Element) -> f64 {
        let opened = self
            .exchanges_of_page()
            .first()
            .map_or(element.document.created_at(), |page| page.started_at);
        self.acted_at()
            .max(opened.min(element.document.created_at()))
    }

    pub(super) async fn await_value(
        &self,
        step: &Step,
        element: &Element,
        progress: &Progress,
    ) -> Outcome<Arrival> {
        let timers = match step.pace.idle_answers {
            0 => None,
            _ => element
                .document
                .watch_all_timeouts(FED_WITHIN_MS)
                .await
                .ok(),
        };
        // An answer that came earlier may have set a timer unseen.
        let is_watched = self
            .answers_asked_for(element)
            .iter()
            .all(Exchange::is_open);
        loop {
            let exchanges = self.exchanges_of_page();
            let redraw = match &timers {
                Some(timers) if timers.are_due(false).await => Redraw::PutOff,
                Some(_)
                    if is_watched
                        && self.checksum_of_answers(element, "").await
                            == Some(step.pace.idle_answers) =>
                {
                    Redraw::Unlikely
                }
                _ => Redraw::Unknown,
            };
            let arrival = Arrival {
                redraw,
                ..element.arrival().await?
            };
            // A request that began while the page was asked has not been judged yet.
            let verdict = match exchanges.len() == self.exchanges_of_page().len()
                || progress.elapsed() > NEW_REQUESTS
            {
                true => value_is_ready(
                    step,
                    &arrival,
                    &exchanges,
                    self.baseline(element),
                    &self.window.address(),
                    self.traffic(),
                ),
                false => Verdict::Pending("the page's requests are answered".into()),
            };
            match verdict {
                Verdict::Pending(until) => progress.wait(&self.window, &until).await,
                Verdict::Fails {
                    fault,
                    expected,
                    seen,
                } => return Err(Failure::found((fault, seen)).expecting(expected)),
                _ => {
                    let answers = self.feeding_answers(step, element).await;
                    return match answers
                        .and_then(|(last, answers)| disbelief(step, &arrival, &last, &answers))
                    {
                        Some(symptom) => Err(Failure::new(Trouble::Site, Cause::Check(symptom))
                            .expecting("the value arrives")),
                        None => Ok(arrival),
                    };
                }
            }
        }
    }

    /// Since the last action.
    fn answers_asked_for(&self, element: &Element) -> Vec<Exchange> {
        let (mut asked, since) = (self.exchanges_of_page(), self.baseline(element));
        asked.retain(|exchange| {
            exchange.kind == ExchangeKind::Data
                && exchange.started_at >= since
                && !self.traffic().is_background(exchange)
        });
        asked
    }

    /// Nothing if there are none, one cannot be read, or one holds `text`.
    pub(super) async fn checksum_of_answers(&self, element: &Element, text: &str) -> Option<u32> {
        let (asked, mut sum) = (self.answers_asked_for(element), 0u32);
        (1..=MOST_FEEDS).contains(&asked.len()).then_some(())?;
        for exchange in &asked {
            exchange.ended_at.filter(|_| exchange.succeeded())?;
            let answer = self
                .window
                .answer_to(exchange)
                .await
                .filter(|answer| text.is_empty() || answer.holds(text) != Some(true))?;
            sum = sum.wrapping_add(answer.checksum()?);
        }
        Some(sum)
    }

    /// The request that has brought a value, and the answers of the last few to its address.
    pub(super) async fn feeding_answers(
        &self,
        step: &Step,
        element: &Element,
    ) -> Option<(Exchange, Vec<AnswerBody>)> {
        let exchanges = self.exchanges_of_page();
        let (Effect::FedBy { pattern, .. }, Some(feed)) =
            feed_of(step, &exchanges, self.baseline(element), self.traffic())?
        else {
            return None;
        };
        let since = self.baseline(element).min(feed.started_at);
        let alike: Vec<_> = exchanges
            .iter()
            .filter(|other| {
                other.started_at >= since
                    && other.method == feed.method
                    && fits(pattern, &other.url)
            })
            .collect();
        let mut answers = Vec::new();
        for exchange in &alike[alike.len().saturating_sub(MOST_FEEDS)..] {
            // One that cannot be read may be the one that holds the value.
            answers.push(match exchange.answers.last() {
                Some(answer) => AnswerBody::clone(answer),
                None if exchange.ended_at.is_none() => continue,
                None => self.window.answer_to(exchange).await?,
            });
        }
        Some((feed.clone(), answers))
    }

    /// Waits for something that the author expects, for as long as the page is at work and a little more.
    async fn await_truth<F: Future<Output = Outcome<Option<Cause>>>>(
        &self,
        expected: &str,
        seen: impl Fn() -> F,
        progress: &Progress,
    ) -> Outcome<()> {
        let began = now();
        loop {
            let quiet = self.quiet().await?;
            let Some(instead) = seen().await? else {
                return Ok(());
            };
            if quiet.for_ms.min(now() - began + EXPECT_HEAD_START_MS) >= EXPECT_MS
                || progress.is_nearly_over()
            {
                return Err(quiet
                    .blocker()
                    .filter(|blocker| blocker.trouble == Trouble::Site)
                    .unwrap_or_else(|| {
                        Failure::new(Trouble::Absent, instead).expecting(expected)
                    }));
            }
            progress.wait(&self.window, expected).await;
        }
    }

    pub(super) async fn expect_text(
        &self,
        element: &Element,
        text: &str,
        progress: &Progress,
    ) -> Outcome<()> {
        let seen = || async {
            let shown = element.arrival().await?.text;
            Ok((!says(&shown, text)).then_some(Cause::Says(shown)))
        };
        self.await_truth(&format!("it says {}", quote(text)), seen, progress)
            .await
    }

    /// The checks that go by what their author wrote, and need no fingerprint.
    pub(super) async fn expect_written(
        &self,
        action: &Action,
        query: Option<&Query>,
        progress: &Progress,
    ) -> Outcome<()> {
        match (action, query) {
            (Action::ExpectUrl { part }, _) => {
                let seen = || async {
                    let address = self.window.address();
                    let readable =
                        url::form_urlencoded::parse(address.replace(['=', '&'], "\0").as_bytes())
                            .map(|(text, _)| text.replace('\0', "="))
                            .collect::<String>();
                    Ok(
                        (!address.contains(part) && !readable.contains(&part.replace('&', "=")))
                            .then_some(Cause::AddressIs(address)),
                    )
                };
                self.await_truth(&format!("the address has {}", quote(part)), seen, progress)
                    .await
            }
            (Action::ExpectGone, Some(query)) => {
                // A page that is still loading, or is not the right one, lacks everything.
                let seen = || async {
                    let quiet = self.quiet().await?;
                    if !self.matches(query).await?.is_empty() {
                        return Ok(Some(Cause::StillThere));
                    }
                    let is_on_sign_in =
                        |blocker: &Failure| blocker.wants_a_person() && self.action_times.len() > 1;
                    match quiet.blocker().filter(|blocker| !is_on_sign_in(blocker)) {
                        Some(blocker) => Err(blocker),
                        None => Ok((quiet.for_ms < APPEAR_MS).then_some(Cause::Restless)),
                    }
                };
                self.await_truth(&format!("{query} is gone"), seen, progress)
                    .await
            }
            (_, Some(query)) => {
                let patience = if *action == Action::Wait {
                    f64::MAX
                } else {
                    EXPECT_MS
                };
                if !self
                    .await_matches(query, patience, progress)
                    .await?
                    .is_empty()
                {
                    return Ok(());
                }
                let failure = Failure::new(Trouble::Absent, Cause::NotThere)
                    .expecting(format!("{query} is on the page"));
                Err(self.quiet().await?.blocker().unwrap_or(failure))
            }
            (_, None) => Err(Failure::misuse("the step has no target")),
        }
    }
}

#[test]
fn an_expected_text_stands_whole() {
    assert!(
        says("Order SAVED!", "order saved")
            && says("Total: $1,200", "$1,200")
            && says("已保存成功", "保存")
    );
    assert!(
        !says("15 items", "5 items")
            && !says("Unsaved", "saved")
            && !says("1,200.50", "1,200")
            && !says("x", "")
    );
}
