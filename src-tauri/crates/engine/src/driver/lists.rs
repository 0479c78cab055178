//! Finds a step's list.

use waymark_browser::Element;
use waymark_route::rows::{Lack, Listing, Row, Shape, Turn, added, choose_list, excuse};
use waymark_route::timing::{ABSENT_MS, NO_ROWS_MS, ROWS_DRAWN_MS};
use waymark_route::words::{says_not_loaded, says_working};
use waymark_route::{Cause, Step, Trouble};

use super::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// A list as it stands now, in its learned columns.
#[derive(Default)]
pub struct ShownList {
    /// Absent where the site leaves an empty list out.
    pub element: Option<Element>,
    pub rows: Vec<Row>,
    /// As in `List`.
    pub places: Vec<i64>,
    pub has_rows_above: bool,
    pub has_rows_below: bool,
    pub asides: Vec<String>,
    pub language: String,
}

impl ShownList {
    /// Its rows that were not yet there `before`.
    pub fn added_to(&self, before: &Self, turn: Turn) -> &[Row] {
        match before
            .places
            .last()
            .filter(|_| turn == Turn::Scroll && self.places.len() == self.rows.len())
        {
            Some(last) => &self.rows[self.places.partition_point(|place| place <= last)..],
            None => added(&before.rows, &self.rows, turn),
        }
    }
}

/// A step's list, with the run's inputs in it.
pub struct WantedList {
    pub step: Step,
    pub listing: Listing,
    pub shape: Shape,
}

impl Driver {
    /// A list that has never been seen is learned first.
    pub async fn wanted_list(&mut self, saved: &Step, progress: &Progress) -> Outcome<WantedList> {
        let mut step = self.make_concrete(saved);
        if step.action.listing().is_some_and(|listing| {
            listing
                .shape
                .as_ref()
                .is_none_or(|shape| shape.columns.is_empty())
        }) {
            self.learn_list(&mut step, None, None, progress)
                .await
                .map_err(|failure| failure.misuse_as(Trouble::Missing))?;
        }
        let listing = step.action.listing().cloned().unwrap_or_default();
        Ok(WantedList {
            shape: listing.shape.clone().unwrap_or_default(),
            listing,
            step,
        })
    }

    async fn look_at(&self, wanted: &WantedList) -> Outcome<Result<ShownList, Lack>> {
        // It has just been seen with no row to tell its columns by.
        if wanted.shape.columns.is_empty() {
            return Ok(Ok(ShownList::default()));
        }
        let (elements, shapes): (Vec<_>, Vec<_>) =
            self.window.lists(&wanted.shape).await?.into_iter().unzip();
        let element = match choose_list(&wanted.shape, &wanted.listing, &shapes) {
            Ok(at) => elements[at].clone(),
            Err(lack) => return Ok(Err(lack)),
        };
        let list = element.list(&wanted.shape).await?;
        if let Some(column) = list.shape.newly_joined(&wanted.shape, &wanted.listing) {
            return Ok(Err(Lack::Doubt(format!(
                "some of its rows now have several texts as {column:?}"
            ))));
        }
        Ok(Ok(ShownList {
            element: Some(element),
            rows: list.rows_in(&wanted.shape),
            places: list.places,
            has_rows_above: list.has_rows_above,
            has_rows_below: list.has_rows_below,
            asides: list.asides,
            language: list.language,
        }))
    }

    /// The list once the page is at rest. With `is_first`, it also waits for the answer that brought it while learning.
    pub async fn await_list(
        &self,
        wanted: &WantedList,
        is_first: bool,
        progress: &Progress,
    ) -> Outcome<ShownList> {
        loop {
            match self.list_at_rest(wanted, is_first, progress).await {
                Ok(Some(shown)) => return Ok(shown),
                Err(failure) if failure.trouble != Trouble::Gone => return Err(failure),
                _ => progress.wait(&self.window, "its list has been drawn").await,
            }
        }
    }

    async fn list_at_rest(
        &self,
        wanted: &WantedList,
        is_first: bool,
        progress: &Progress,
    ) -> Outcome<Option<ShownList>> {
        let quiet = self.quiet().await?;
        let has_rested =
            |ms: f64| quiet.for_ms >= ms || progress.is_nearly_over() && !quiet.page.busy;
        if !has_rested(ROWS_DRAWN_MS) {
            return Ok(None);
        }
        quiet.broke_off.clone().map_or(Ok(()), Err)?;
        let lull = f64::from(wanted.step.pace.lull_ms);
        match self.look_at(wanted).await? {
            Ok(shown) if shown.rows.is_empty() && !has_rested(NO_ROWS_MS + lull) => Ok(None),
            Ok(shown) => {
                let error = quiet.page.notes.iter().find(|note| {
                    shown.rows.is_empty() && note.is_message() && says_not_loaded(&note.text)
                });
                if let Some(said) =
                    excuse(&shown.rows, &shown.asides).or(error.map(|note| &note.text))
                {
                    let failure = Failure::new(Trouble::Site, Cause::Says(said.clone()))
                        .expecting("the list shows its rows");
                    return if says_working(said) && !progress.is_nearly_over() {
                        Ok(None)
                    } else {
                        Err(failure)
                    };
                }
                if let Some(failure) = quiet
                    .blocker()
                    .or(quiet.failed_request)
                    .filter(|_| shown.rows.is_empty())
                {
                    return Err(failure);
                }
                let Some(element) = shown
                    .element
                    .as_ref()
                    .filter(|_| is_first && !wanted.step.check.is_empty())
                else {
                    return Ok(Some(shown));
                };
                self.await_value(&wanted.step, element, progress).await?;
                Ok(self
                    .look_at(wanted)
                    .await?
                    .ok()
                    .filter(|again| again.rows == shown.rows))
            }
            Err(_) if !has_rested(ABSENT_MS + lull) => Ok(None),
            Err(lack) => match (quiet.blocker().or(quiet.failed_request), lack) {
                (Some(failure), _) => Err(failure),
                (None, Lack::Doubt(why)) => Err(Failure::new(
                    Trouble::Missing,
                    Cause::NotFound {
                        what: "list",
                        doubt: why,
                    },
                )),
                _ if self.window.says_empty(&wanted.shape).await? => Ok(Some(ShownList::default())),
                _ => Err(Failure::new(Trouble::Missing, Cause::NoList)),
            },
        }
    }
}
