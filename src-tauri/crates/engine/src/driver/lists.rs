//! Finds a step's list, and turns its pages.

use waymark_browser::{Element, Press, now};
use waymark_route::Step;
use waymark_route::check::{ExchangeKind, same_owner};
use waymark_route::rows::{Lack, Listing, Row, Shape, Turn, choose_list, excuse};
use waymark_route::syntax::quote;
use waymark_route::words::{clip, says_not_loaded, says_working};

use super::{Driver, Failure, Outcome, Progress, Trouble};

/// Quiet after which a list's rows have all been drawn, and after which a list with none stays so.
const DRAWN_MS: f64 = 120.0;
const EMPTY_MS: f64 = 700.0;
/// Quiet after which a list, or its next page, is not coming.
const ABSENT_MS: f64 = 2000.0;

/// A list as it stands now, in its learned columns.
#[derive(Default)]
pub struct Shown {
    /// Absent where the site leaves an empty list out.
    pub element: Option<Element>,
    pub rows: Vec<Row>,
    pub asides: Vec<String>,
    pub language: String,
}

/// A step's list, with the run's inputs in it.
pub struct Sought {
    pub step: Step,
    pub listing: Listing,
    pub shape: Shape,
}

impl Driver {
    /// A list that has never been seen is learned first.
    pub async fn seek(&mut self, saved: &Step, progress: &Progress) -> Outcome<Sought> {
        let mut step = self.make_concrete(saved);
        if step
            .action
            .listing()
            .is_some_and(|listing| listing.shape.is_none())
        {
            let as_missing = |failure: Failure| match failure.trouble {
                Trouble::Usage => Failure {
                    trouble: Trouble::Missing,
                    ..failure
                },
                _ => failure,
            };
            self.learn_list(&mut step, None, None, progress)
                .await
                .map_err(as_missing)?;
        }
        let listing = step.action.listing().cloned().unwrap_or_default();
        Ok(Sought {
            shape: listing.shape.clone().unwrap_or_default(),
            listing,
            step,
        })
    }

    async fn look_at(&self, sought: &Sought) -> Outcome<Result<Shown, Lack>> {
        let (elements, shapes): (Vec<_>, Vec<_>) =
            self.window.lists(&sought.shape).await?.into_iter().unzip();
        let element = match choose_list(&sought.shape, &sought.listing, &shapes) {
            Ok(at) => elements[at].clone(),
            Err(lack) => return Ok(Err(lack)),
        };
        let list = element.list(&sought.shape.item).await?;
        Ok(Ok(Shown {
            element: Some(element),
            rows: list.rows_in(&sought.shape),
            asides: list.asides,
            language: list.language,
        }))
    }

    /// The list once the page is at rest. With `is_first`, it also waits for the answer that brought it while learning.
    pub async fn await_list(
        &self,
        sought: &Sought,
        is_first: bool,
        progress: &Progress,
    ) -> Outcome<Shown> {
        loop {
            match self.list_at_rest(sought, is_first, progress).await {
                Ok(Some(shown)) => return Ok(shown),
                Err(failure) if failure.trouble != Trouble::Gone => return Err(failure),
                _ => progress.wait(&self.window, "its list has been drawn").await,
            }
        }
    }

    async fn list_at_rest(
        &self,
        sought: &Sought,
        is_first: bool,
        progress: &Progress,
    ) -> Outcome<Option<Shown>> {
        let calm = self.calm().await?;
        let has_rested =
            |ms: f64| calm.for_ms >= ms || progress.is_nearly_over() && !calm.page.busy;
        if !has_rested(DRAWN_MS) {
            return Ok(None);
        }
        calm.broke_off.clone().map_or(Ok(()), Err)?;
        let lull = f64::from(sought.step.pace.lull_ms);
        match self.look_at(sought).await? {
            Ok(shown) if shown.rows.is_empty() && !has_rested(EMPTY_MS + lull) => Ok(None),
            Ok(shown) => {
                let error = calm.page.notes.iter().find(|note| {
                    shown.rows.is_empty() && note.is_message() && says_not_loaded(&note.text)
                });
                if let Some(said) =
                    excuse(&shown.rows, &shown.asides).or(error.map(|note| &note.text))
                {
                    let failure = Failure::new(
                        Trouble::Site,
                        format!("it says {}", quote(&clip(said, 120))),
                    )
                    .expecting("the list shows its rows");
                    return if says_working(said) && !progress.is_nearly_over() {
                        Ok(None)
                    } else {
                        Err(failure)
                    };
                }
                if let Some(failure) = calm
                    .blocker()
                    .or(calm.failed_request)
                    .filter(|_| shown.rows.is_empty())
                {
                    return Err(failure);
                }
                let Some(element) = shown
                    .element
                    .as_ref()
                    .filter(|_| is_first && !sought.step.check.is_empty())
                else {
                    return Ok(Some(shown));
                };
                self.await_value(&sought.step, element, progress).await?;
                Ok(self
                    .look_at(sought)
                    .await?
                    .ok()
                    .filter(|again| again.rows == shown.rows))
            }
            Err(_) if !has_rested(ABSENT_MS + lull) => Ok(None),
            Err(lack) => match (calm.blocker().or(calm.failed_request), lack) {
                (Some(failure), _) => Err(failure),
                (None, Lack::Doubt(why)) => Err(Failure::new(
                    Trouble::Missing,
                    format!("its list was not found; {why}"),
                )),
                _ if self.window.says_empty(&sought.shape).await? => Ok(Some(Shown::default())),
                _ => Err(Failure::new(
                    Trouble::Missing,
                    "its list was not found, and the page does not say that it is empty",
                )),
            },
        }
    }

    /// The list with further rows, or `None` at its end. `may_scroll` is false for one that is known to have a pager.
    pub async fn turn_page(
        &mut self,
        sought: &Sought,
        shown: &Shown,
        may_scroll: bool,
        progress: &Progress,
    ) -> Outcome<Option<(Shown, Turn)>> {
        progress.renew();
        let began = now();
        let turn = match (self.more_control(sought, shown).await?, &shown.element) {
            (Some(control), _) => {
                self.click(&control, Press::Left, &|| Ok(()), progress)
                    .await?;
                progress.set_sent(false);
                Turn::Click
            }
            (None, Some(list)) if may_scroll && sought.step.destination.is_none() => {
                list.scroll_on(&sought.shape.item).await?;
                self.action_times.push(began);
                Turn::Scroll
            }
            _ => return Ok(None),
        };
        let patience = if turn == Turn::Click {
            ABSENT_MS
        } else {
            EMPTY_MS
        };
        loop {
            let rested = self.calm().await?.for_ms;
            let next = self.await_list(sought, false, progress).await?;
            self.check_answers_since(began)?;
            if next.rows != shown.rows {
                return Ok(Some((next, turn)));
            }
            if rested >= patience {
                // Scrolling may have brought a button for more.
                let offers_more =
                    turn == Turn::Scroll && self.more_control(sought, &next).await?.is_some();
                return if offers_more {
                    Box::pin(self.turn_page(sought, &next, false, progress)).await
                } else {
                    Ok(None)
                };
            }
            progress
                .wait(&self.window, "the list shows further rows")
                .await;
        }
    }

    /// A page that failed to come is not the list's end.
    fn check_answers_since(&self, time: f64) -> Outcome<()> {
        let (address, traffic) = (self.window.address(), self.traffic());
        let failed = self
            .window
            .exchanges_since(time)
            .into_iter()
            .find(|exchange| {
                let is_data = matches!(exchange.kind, ExchangeKind::Data | ExchangeKind::Page);
                is_data
                    && exchange.failed()
                    && !exchange.abandoned
                    && same_owner(&exchange.url, &address)
                    && !traffic.is_background(exchange)
            });
        failed.map_or(Ok(()), |exchange| {
            let outcome = exchange.status.map_or("failed".into(), |status| {
                format!("was answered with {status}")
            });
            Err(Failure::new(
                Trouble::Site,
                format!("{} {outcome}", clip(&exchange.url, 120)),
            )
            .expecting("the list shows further rows"))
        })
    }
}
