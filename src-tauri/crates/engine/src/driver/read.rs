//! Steps that only look: reading a value once it has arrived, and the author's own checks.

use serde_json::Value;
use waymark_browser::{Element, now};
use waymark_route::check::{Arrival, Verdict, value_is_ready};
use waymark_route::syntax::{Query, parse_query, quote};
use waymark_route::typed::Form;
use waymark_route::words::{affirms, clip, holds_text, words};
use waymark_route::{Action, Step};

use super::find::Wanted;
use super::{Driver, Failure, Outcome, Progress, Trouble};

/// How long a quiet page is given to meet an expect.
const PATIENCE_MS: f64 = 2500.0;
/// The same for what an `if` asks about, which is often not there.
const CONDITION_MS: f64 = 700.0;

/// "5" is not in "15 items", but "saved" is in "Saved!".
fn says(text: &str, expected: &str) -> bool {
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
    let unmet = |problem: String| Failure::new(Trouble::Unmet, problem);
    match &step.action {
        Action::Read {
            form: Some(Form::Attribute { name }),
            ..
        } => {
            let value = element.attribute(name).await?;
            value
                .map(Value::from)
                .ok_or_else(|| unmet(format!("it has no attribute {}", quote(name))))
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
            return Err(Failure::new(Trouble::Usage, "the step has no target"));
        };
        // What an earlier action is about to remove must not count as there.
        while self.calm().await?.for_ms < 150.0 && !progress.is_nearly_over() {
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
                let query = parse_query(written)
                    .map_err(|problem| Failure::new(Trouble::Usage, problem))?;
                !self
                    .await_matches(&query, CONDITION_MS, progress)
                    .await?
                    .is_empty()
                    || !self.matches_loosely(&query).await?.is_empty()
            }
        };
        if !is_there {
            let calm = self.calm().await?;
            calm.blocker().or(calm.failed_request).map_or(Ok(()), Err)?;
        }
        progress.log(if is_there {
            "it is there"
        } else {
            "it is not there"
        });
        Ok(is_there != (step.action == Action::If { gone: true }))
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
        loop {
            let exchanges = self.exchanges_of_page();
            let arrival = element.arrival().await?;
            // A request that began while the page was asked has not been judged yet.
            let verdict = match exchanges.len() == self.exchanges_of_page().len()
                || progress.elapsed().as_secs() > 2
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
                } => return Err(Failure::of_check(fault, expected, seen)),
                _ => return Ok(arrival),
            }
        }
    }

    /// Waits for something that the author expects, for as long as the page is at work and a little more.
    async fn await_truth<F: Future<Output = Outcome<Option<String>>>>(
        &self,
        expected: &str,
        seen: impl Fn() -> F,
        progress: &Progress,
    ) -> Outcome<()> {
        let began = now();
        loop {
            let calm = self.calm().await?;
            let Some(instead) = seen().await? else {
                return Ok(());
            };
            if calm.for_ms.min(now() - began + 500.0) >= PATIENCE_MS || progress.is_nearly_over() {
                return Err(calm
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
            Ok((!says(&shown, text)).then(|| format!("it says {}", quote(&clip(&shown, 200)))))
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
                            .then(|| format!("it is {}", clip(&address, 200))),
                    )
                };
                self.await_truth(&format!("the address has {}", quote(part)), seen, progress)
                    .await
            }
            (Action::ExpectGone, Some(query)) => {
                // A page that is still loading, or is not the right one, lacks everything.
                let seen = || async {
                    let calm = self.calm().await?;
                    if !self.matches(query).await?.is_empty() {
                        return Ok(Some("it is still there".into()));
                    }
                    let is_on_sign_in =
                        |blocker: &Failure| blocker.wants_a_person() && self.action_times.len() > 1;
                    match calm.blocker().filter(|blocker| !is_on_sign_in(blocker)) {
                        Some(blocker) => Err(blocker),
                        None => {
                            Ok((calm.for_ms < 150.0)
                                .then(|| "the page has not come to rest".into()))
                        }
                    }
                };
                self.await_truth(&format!("{query} is gone"), seen, progress)
                    .await
            }
            (_, Some(query)) => {
                let patience = if *action == Action::Wait {
                    f64::MAX
                } else {
                    PATIENCE_MS
                };
                if !self
                    .await_matches(query, patience, progress)
                    .await?
                    .is_empty()
                {
                    return Ok(());
                }
                let failure = Failure::new(Trouble::Absent, "it is not there")
                    .expecting(format!("{query} is on the page"));
                Err(self.calm().await?.blocker().unwrap_or(failure))
            }
            (_, None) => Err(Failure::new(Trouble::Usage, "the step has no target")),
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
