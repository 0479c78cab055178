//! Steps that only look: reading a value once it has arrived, and the author's own checks.

use waymark_browser::{Element, now};
use waymark_route::check::{Arrival, Verdict, value_is_ready};
use waymark_route::syntax::{Query, quote};
use waymark_route::words::{affirms, clip, holds_text, words};
use waymark_route::{Action, Step};

use super::{Driver, Failure, Outcome, Progress, Trouble};

/// How long a quiet page is given to meet an expect.
const PATIENCE_MS: f64 = 2500.0;

/// "5" is not in "15 items", but "saved" is in "Saved!".
fn says(text: &str, expected: &str) -> bool {
    if expected.is_empty() {
        return text.is_empty();
    }
    let is_spaced = words(expected)
        .iter()
        .all(|word| word.chars().all(|c| c < '\u{2e80}' && (c.is_alphanumeric() || ".,".contains(c))));
    holds_text(text, expected) && (!is_spaced || affirms(text, expected))
}

impl Driver {
    /// When the last action was sent, or the page was opened if that came later.
    pub(super) fn baseline(&self, element: &Element) -> f64 {
        let opened = self.exchanges_of_page().first().map_or(element.document.created_at(), |page| page.started_at);
        self.acted_at().max(opened.min(element.document.created_at()))
    }

    pub(super) async fn await_value(&self, step: &Step, element: &Element, progress: &Progress) -> Outcome<Arrival> {
        loop {
            let exchanges = self.exchanges_of_page();
            let arrival = element.arrival().await?;
            // A request that began while the page was asked has not been judged yet.
            let verdict = match exchanges.len() == self.exchanges_of_page().len() || progress.elapsed().as_secs() > 2 {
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
                Verdict::Fails { fault, expected, seen } => return Err(Failure::of_check(fault, expected, seen)),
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
            let Some(instead) = seen().await? else { return Ok(()) };
            if calm.for_ms.min(now() - began + 500.0) >= PATIENCE_MS || progress.is_nearly_over() {
                return Err(calm
                    .blocker()
                    .filter(|blocker| blocker.trouble == Trouble::Site)
                    .unwrap_or_else(|| Failure::new(Trouble::Absent, instead).expecting(expected)));
            }
            progress.wait(&self.window, expected).await;
        }
    }

    pub(super) async fn expect_text(&self, element: &Element, text: &str, progress: &Progress) -> Outcome<()> {
        let seen = || async {
            let shown = element.arrival().await?.text;
            Ok((!says(&shown, text)).then(|| format!("it says {}", quote(&clip(&shown, 200)))))
        };
        self.await_truth(&format!("it says {}", quote(text)), seen, progress).await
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
                    let readable = url::form_urlencoded::parse(address.replace(['=', '&'], "\0").as_bytes())
                        .map(|(text, _)| text.replace('\0', "="))
                        .collect::<String>();
                    Ok((!address.contains(part) && !readable.contains(&part.replace('&', "=")))
                        .then(|| format!("it is {}", clip(&address, 200))))
                };
                self.await_truth(&format!("the address has {}", quote(part)), seen, progress).await
            }
            (Action::ExpectGone, Some(query)) => {
                // A page that is still loading, or is not the right one, lacks everything.
                let seen = || async {
                    let calm = self.calm().await?;
                    if !self.matches(query).await?.is_empty() {
                        return Ok(Some("it is still there".into()));
                    }
                    let is_on_sign_in =
                        |blocker: &Failure| blocker.trouble == Trouble::Person && self.action_times.len() > 1;
                    match calm.blocker().filter(|blocker| !is_on_sign_in(blocker)) {
                        Some(blocker) => Err(blocker),
                        None => Ok((calm.for_ms < 150.0).then(|| "the page has not come to rest".into())),
                    }
                };
                self.await_truth(&format!("{query} is gone"), seen, progress).await
            }
            (_, Some(query)) => {
                let patience = if *action == Action::Wait { f64::MAX } else { PATIENCE_MS };
                if !self.await_matches(query, patience, progress).await?.is_empty() {
                    return Ok(());
                }
                let failure =
                    Failure::new(Trouble::Absent, "it is not there").expecting(format!("{query} is on the page"));
                Err(self.calm().await?.blocker().unwrap_or(failure))
            }
            (_, None) => Err(Failure::new(Trouble::Usage, "the step has no target")),
        }
    }
}

#[test]
fn an_expected_text_stands_whole() {
    assert!(says("Order SAVED!", "order saved") && says("Total: $1,200", "$1,200") && says("已保存成功", "保存"));
    assert!(!says("15 items", "5 items") && !says("Unsaved", "saved") && !says("1,200.50", "1,200") && !says("x", ""));
}
