//! Learns a step's list, and reads its rows as records.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use waymark_browser::Element;
use waymark_route::check::infer_arrival;
use waymark_route::rows::choose_key;
use waymark_route::syntax::{Pick, Query, parse_query, quote};
use waymark_route::words::clip;
use waymark_route::{Action, Cause, Step, Target};

use super::lists::{ShownList, WantedList};
use super::pages::Pages;
use super::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

impl Driver {
    /// Gives the step its list's shape, and a target that means something on a later day.
    pub async fn learn_list(
        &mut self,
        step: &mut Step,
        written: Option<&Query>,
        pointed: Option<Element>,
        progress: &Progress,
    ) -> Outcome<()> {
        let query = written
            .cloned()
            .or_else(|| parse_query(&step.target.as_ref()?.query).ok());
        self.await_aftermath(progress).await?;
        let element = match (pointed.clone(), &query) {
            (None, Some(query)) => self.point(query, progress).await?,
            (pointed, _) => pointed,
        };
        let Some(element) = element else {
            return Err(self.nothing_fits("its list".into()).await?);
        };
        let element = element.list_around().await?.ok_or_else(|| {
            Failure::misuse("that is not one table or list. Name something in one of its rows")
        })?;
        progress.set_control(&element);
        // Reading a grid scrolls it, which is no part of how its rows arrive.
        let arrival = element.arrival().await?;
        let (list, is_loop) = (
            element.list(&Default::default()).await?,
            matches!(step.action, Action::Each { .. }),
        );
        let shape = list.learned_shape();
        let Some(listing) = step.action.listing_mut() else {
            return Ok(());
        };
        listing
            .named_columns()
            .chain(&listing.dropped)
            .filter(|_| !shape.columns.is_empty())
            .try_for_each(|column| shape.place_of(column).map(drop))
            .map_err(Failure::misuse)?;
        if is_loop && shape.columns.is_empty() {
            return Err(Failure::misuse(
                "the list is empty, and a loop is learned on its first row",
            ));
        }
        if is_loop && listing.key.is_none() {
            let key = choose_key(&shape, &list.rows_in(&shape));
            listing.key = Some(key.ok_or_else(|| {
                Failure::misuse(
                    "no column tells the list's rows apart, and a loop needs one that does",
                )
            })?);
        }
        if let Some(control) = &mut step.destination {
            self.learn_pager(control, &element, &shape.item).await?;
        }
        listing.shape = Some(shape);
        if pointed.is_some() || query.is_none_or(|query| query.has_ref()) {
            let found = self.window.describe(&element, true).await?;
            let query = found.css().map_or("table".into(), |css| {
                Query::from(Pick::Css(css.into())).to_string()
            });
            step.target = Some(Target {
                query,
                locators: Vec::new(),
                fingerprint: None,
            });
        }
        let (exchanges, address) = (self.exchanges_of_page(), self.window.address());
        (step.check, step.pace.lull_ms) = infer_arrival(
            &arrival,
            &exchanges,
            self.baseline(&element),
            &address,
            &self.followed,
        );
        Ok(())
    }

    /// The records, and what their reader has to know of rows that were left out, and how its pages went.
    pub(super) async fn read_rows(
        &mut self,
        saved: &Step,
        is_learning: bool,
        progress: &Progress,
    ) -> Outcome<(Value, Option<String>, Pages)> {
        let wanted = self.wanted_list(saved, progress).await?;
        let WantedList { listing, shape, .. } = &wanted;
        let key = listing
            .key
            .as_ref()
            .and_then(|key| shape.place_of(key).ok());
        let (mut records, mut keys) = (Vec::new(), HashSet::new());
        let mut pages = if is_learning {
            Pages::while_learning()
        } else {
            Pages::default()
        };
        let mut shown = self.first_page(&wanted, progress).await?;
        let (mut fresh, mut asides) = (shown.rows.clone(), BTreeSet::new());
        loop {
            asides.extend(
                shown
                    .asides
                    .iter()
                    .filter(|_| !shown.rows.is_empty())
                    .cloned(),
            );
            // A list that shifts between two pages shows a row again.
            fresh.retain(|row| {
                listing.wants(shape, row) && key.is_none_or(|key| !keys.contains(&row[key]))
            });
            keys.extend(fresh.iter().filter_map(|row| Some(row[key?].clone())));
            for row in &fresh {
                if records.len() == listing.limit() {
                    return Ok((records.into(), Some(limit_reached(listing.limit())), pages));
                }
                let record = listing.record(shape, row, &shown.language);
                records.push(Value::from(record.map_err(|problem| {
                    Failure::unmet(Cause::NotOfItsType {
                        row: Some(records.len() + 1),
                        problem,
                    })
                })?));
            }
            let Some((next, turn)) = pages.next(self, &wanted, &shown, progress).await? else {
                break;
            };
            fresh = next.added_to(&shown, turn).to_vec();
            shown = next;
        }
        progress.log(format!("read {} rows", records.len()));
        let mut remarks = Vec::from_iter(self.pages_left_out(&wanted, &shown).await?);
        remarks.extend(asides.first().map(|first| {
            format!(
                "captions and totals are left out: {} of them, such as {}",
                asides.len(),
                quote(&clip(first, 60))
            )
        }));
        if is_learning {
            remarks.extend(pages.pager_idles.then(|| {
                "its control for further rows brought none, which is taken for the list's end"
                    .into()
            }));
            remarks.extend(
                (listing.more && !pages.has_turned()).then(|| {
                    "`more` found no further rows. If the list has some, name their control with more T".into()
                }),
            );
            remarks.extend(
                (records.is_empty() && !shown.rows.is_empty())
                    .then(|| "the list has rows, but `where` lets none through".into()),
            );
        }
        Ok((
            records.into(),
            Some(remarks.join("; ")).filter(|remarks| !remarks.is_empty()),
            pages,
        ))
    }

    /// For its author: the lists that have its columns, and that the step leaves alone.
    pub(super) async fn lists_left_out(&self, step: &Step) -> Outcome<Option<String>> {
        let Some(shape) = self
            .make_concrete(step)
            .action
            .listing()
            .and_then(|listing| listing.shape.clone())
        else {
            return Ok(None);
        };
        let lists = self.window.lists(&shape).await?;
        let other = lists.iter().find(|(_, other)| {
            other.heading != shape.heading
                && shape
                    .columns
                    .iter()
                    .all(|column| other.place_of(column).is_ok())
        });
        Ok(other.map(|(_, other)| {
            format!(
                "it takes the list under {}, and not the like one under {}",
                quote(&shape.heading),
                quote(&other.heading)
            )
        }))
    }

    pub async fn pages_left_out(
        &self,
        wanted: &WantedList,
        shown: &ShownList,
    ) -> Outcome<Option<String>> {
        let has_more = !wanted.listing.more
            && !shown.has_rows_below
            && (self.more_control(wanted, shown).await?.is_some()
                || self.rest_of(wanted, shown).await?.is_some());
        Ok(has_more.then(|| {
            "the list has further rows, which the step leaves out as it does not say `more`".into()
        }))
    }
}

pub fn limit_reached(limit: usize) -> String {
    format!("the limit of {limit} rows was reached, and the list has more")
}
