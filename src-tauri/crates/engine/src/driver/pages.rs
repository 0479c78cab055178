//! A walk through a list's pages.

use std::collections::HashSet;

use waymark_browser::{BrowserError, now};
use waymark_route::check::{Exchange, ExchangeKind, same_owner};
use waymark_route::rows::{Paging, Row, Shape, Turn};
use waymark_route::{Cause, Trouble, timing};

use super::gate::{Permit, SideAction};
use super::lists::{ShownList, WantedList};
use super::state::{Driver, Turned};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// A list whose pages never end, and hold none of the wanted rows, is given up after this many.
const MOST_PAGES: usize = 2000;

#[derive(Default)]
pub struct Pages {
    seen: HashSet<Vec<Row>>,
    has_pager: bool,
    paging: Paging,
    /// While learning, a pager that brings nothing is believed, and the author is told.
    is_learning: bool,
    pub(super) pager_idles: bool,
}

/// What asking a list for further rows has brought.
enum Further {
    Rows(Box<ShownList>, Turn),
    /// Nothing offers any, or the site has answered that there are none and taken the offer back.
    End,
    /// Its pager was pressed, and nothing shows why no rows came.
    Nothing,
}

impl Pages {
    pub fn while_learning() -> Self {
        Self {
            is_learning: true,
            ..Self::default()
        }
    }

    pub(super) fn has_turned(&self) -> bool {
        self.paging.sizes.len() > 1
    }

    pub(super) fn teach(&self, shape: &mut Shape) {
        self.paging.teach(shape, self.pager_idles);
    }

    /// `None` at the list's end. A pager that leads back to an earlier page has reached it too.
    pub async fn next(
        &mut self,
        driver: &mut Driver,
        list: &WantedList,
        shown: &ShownList,
        progress: &Progress,
    ) -> Outcome<Option<(ShownList, Turn)>> {
        if !list.listing.more && !shown.has_rows_below {
            return Ok(None);
        }
        if self.seen.len() >= MOST_PAGES {
            return Err(Failure::unmet(Cause::TooManyPages(MOST_PAGES)));
        }
        self.paging
            .sizes
            .extend(self.seen.is_empty().then_some(shown.rows.len()));
        // Its two ends tell a page from others, and a growing list from itself.
        let ends = |shown: &ShownList| {
            shown
                .rows
                .first()
                .into_iter()
                .chain(shown.rows.last())
                .cloned()
                .collect::<Vec<_>>()
        };
        self.seen.insert(ends(shown));
        let address = driver.window.address();
        let further = driver
            .turn_page(list, shown, !self.has_pager, progress)
            .await?;
        if let Further::Rows(next, turn) = further {
            let added = next.added_to(shown, turn).len();
            // A virtual list is one page, however often it is scrolled.
            if shown.has_rows_below {
                self.paging
                    .sizes
                    .last_mut()
                    .into_iter()
                    .for_each(|size| *size += added);
                return Ok(Some((*next, turn)));
            }
            self.paging.sizes.push(added);
            self.has_pager |= turn == Turn::Click;
            driver.note_turn(list, (address, &shown.rows), &next.rows);
            return Ok(
                (next.rows.len() > shown.rows.len() || !self.seen.contains(&ends(&next)))
                    .then_some((*next, turn)),
            );
        }
        if !list.listing.more && shown.places.is_empty() {
            return Ok(None);
        }
        if let Some(words) = driver.rest_of(list, shown).await? {
            return Err(Failure::new(Trouble::Missing, Cause::GoesOn(words)));
        }
        self.pager_idles = matches!(further, Further::Nothing);
        if self.pager_idles
            && !self.is_learning
            && !shown.rows.is_empty()
            && !self.paging.has_ended(&list.shape)
        {
            return Err(Failure::unmet(Cause::DeadPager));
        }
        Ok(None)
    }
}

impl Driver {
    /// `may_scroll` is false for a list that is known to have a pager.
    async fn turn_page(
        &mut self,
        list: &WantedList,
        shown: &ShownList,
        may_scroll: bool,
        progress: &Progress,
    ) -> Outcome<Further> {
        progress.renew();
        let began = now();
        let control = if shown.has_rows_below {
            None
        } else {
            self.more_control(list, shown).await?
        };
        let turn = match (control, &shown.element) {
            (Some(control), _) => {
                let mut input = Permit::for_side_action(SideAction::TurnsPage)
                    .into_input(&self.window, progress);
                self.click_with(&mut input, &control, progress).await?;
                Turn::Click
            }
            (None, Some(element))
                if shown.has_rows_below || may_scroll && list.step.destination.is_none() =>
            {
                element.scroll_on(&list.shape.item).await?;
                Turn::Scroll
            }
            _ => return Ok(Further::End),
        };
        self.action_times.push(began);
        let patience = if turn == Turn::Click {
            timing::ABSENT_MS
        } else {
            timing::NO_ROWS_MS
        };
        loop {
            let rested = self.quiet().await?.for_ms;
            let next = self.await_list(list, false, progress).await?;
            let answers = self.answers_since(began)?;
            if turn == Turn::Click && next.rows != shown.rows && !next.rows.starts_with(&shown.rows)
            {
                return Ok(Further::Rows(
                    self.at_its_top(list, next, progress).await?.into(),
                    turn,
                ));
            }
            if next.rows != shown.rows || next.places.last() > shown.places.last() {
                return Ok(Further::Rows(next.into(), turn));
            }
            if rested >= patience {
                return match (turn, self.more_control(list, &next).await?) {
                    // Scrolling has brought a button for more.
                    (Turn::Scroll, Some(_)) if list.listing.more => {
                        let next = ShownList {
                            has_rows_below: false,
                            ..next
                        };
                        Box::pin(self.turn_page(list, &next, false, progress)).await
                    }
                    (Turn::Scroll, _) => Ok(Further::End),
                    (Turn::Click, None) if answers > 0 => Ok(Further::End),
                    (Turn::Click, _) => Ok(Further::Nothing),
                };
            }
            progress
                .wait(&self.window, "the list shows further rows")
                .await;
        }
    }

    /// How many the site has given. A page that failed to come is not the list's end.
    fn answers_since(&self, time: f64) -> Outcome<usize> {
        let (address, mut exchanges) = (self.window.address(), self.window.exchanges_since(time));
        exchanges.retain(|exchange| {
            matches!(exchange.kind, ExchangeKind::Data | ExchangeKind::Page)
                && !exchange.abandoned
                && same_owner(&exchange.url, &address)
                && !self.traffic().is_background(exchange)
        });
        match exchanges.iter().find(|exchange| exchange.failed()) {
            Some(Exchange { url, status, .. }) => {
                Err(Failure::request_failed(url, *status).expecting("the list shows further rows"))
            }
            None => Ok(exchanges.len()),
        }
    }

    pub(super) async fn rest_of(
        &self,
        list: &WantedList,
        shown: &ShownList,
    ) -> Outcome<Option<String>> {
        let Some(element) = &shown.element else {
            return Ok(None);
        };
        Ok(BrowserError::unless_gone(element.rest(&list.shape.item).await)?.flatten())
    }

    fn note_turn(&mut self, list: &WantedList, (address, before): (String, &[Row]), now: &[Row]) {
        if !self
            .turned
            .iter()
            .any(|turned| turned.columns == list.shape.columns)
        {
            let columns = list.shape.columns.clone();
            self.turned.push(Turned {
                columns,
                first_address: address,
                first_rows: before.to_vec(),
                rows: Vec::new(),
            });
        }
        self.note_rows(list, now);
    }

    /// Tells it what a list whose pages are being turned shows now.
    pub fn note_rows(&mut self, list: &WantedList, rows: &[Row]) {
        let own = self
            .turned
            .iter_mut()
            .filter(|turned| turned.columns == list.shape.columns);
        own.for_each(|turned| turned.rows = rows.to_vec());
    }

    /// A virtual list that was left scrolled does not draw its first rows.
    pub async fn at_its_top(
        &self,
        list: &WantedList,
        shown: ShownList,
        progress: &Progress,
    ) -> Outcome<ShownList> {
        match shown.element.as_ref().filter(|_| shown.has_rows_above) {
            Some(element) if element.rewind(&list.shape.item).await? => {
                self.await_list(list, false, progress).await
            }
            _ => Ok(shown),
        }
    }

    /// The list as a step begins with it. An earlier step may have left it on its last page.
    pub async fn first_page(
        &mut self,
        list: &WantedList,
        progress: &Progress,
    ) -> Outcome<ShownList> {
        let shown = self.await_list(list, true, progress).await?;
        let shown = self.at_its_top(list, shown, progress).await?;
        let turned = self
            .turned
            .extract_if(.., |turned| turned.columns == list.shape.columns)
            .next();
        let is_left_there = |turned: &Turned| {
            turned.rows == shown.rows && shown.rows.first() != turned.first_rows.first()
        };
        let Some(Turned {
            first_address,
            first_rows,
            ..
        }) = turned.filter(is_left_there)
        else {
            return Ok(shown);
        };
        // An address that has not changed may bring another list, if a filter was set by hand.
        let has_own_address = first_address != self.window.address();
        progress.log("opened the list's first page again");
        self.open_page(&first_address, progress).await?;
        let again = self.await_list(list, true, progress).await?;
        if has_own_address || again.rows == first_rows {
            Ok(again)
        } else {
            Err(Failure::unmet(Cause::OnLastPage))
        }
    }
}
