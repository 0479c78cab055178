//! The control that brings a list's further rows.

use waymark_browser::{Element, Found};
use waymark_route::rows::{choose_pager, pager_target};
use waymark_route::syntax::{Query, parse_query};
use waymark_route::{Cause, Fingerprint, Target, Trouble};

use super::lists::{ShownList, WantedList};
use super::state::Driver;
use crate::failure::{Failure, Outcome};

/// More than this outside the rows are no pager.
const MOST_CANDIDATES: usize = 30;

impl Driver {
    /// The control that the step names, or else the one that the list offers.
    pub async fn more_control(
        &self,
        wanted: &WantedList,
        shown: &ShownList,
    ) -> Outcome<Option<Element>> {
        let (Some(list), item) = (&shown.element, &wanted.shape.item) else {
            return Ok(None);
        };
        let named = wanted.step.destination.as_ref();
        let Some(query) = named.and_then(|control| parse_query(&control.query).ok()) else {
            return Ok(list.more_control(item).await?);
        };
        let learned = named.and_then(|control| control.fingerprint.as_ref());
        match self
            .named_pager(list, item, &query, learned, Trouble::Missing)
            .await?
        {
            Some(control) => Ok((!control.is_spent().await?).then_some(control)),
            None if list.more_control(item).await?.is_some() => Err(Failure::new(
                Trouble::Missing,
                Cause::NoPager(query.to_string()),
            )),
            None => Ok(None),
        }
    }

    /// A list of one page may lack the control, which is then known by its words alone.
    pub(super) async fn learn_pager(
        &self,
        control: &mut Target,
        list: &Element,
        item: &str,
    ) -> Outcome<()> {
        let query = parse_query(&control.query).map_err(Failure::misuse)?;
        match self
            .named_pager(list, item, &query, None, Trouble::Usage)
            .await?
        {
            Some(element) => {
                *control =
                    Self::pager_of(&self.window.describe(&element, false).await?, Some(&query))?
            }
            None if query.has_ref() => {
                return Err(Failure::misuse(format!(
                    "{query} is no control beside the list. Use look to see the page's refs"
                )));
            }
            None => {}
        }
        Ok(())
    }

    pub fn pager_of(found: &Found, written: Option<&Query>) -> Outcome<Target> {
        pager_target(&found.fingerprint, found.css().unwrap_or_default(), written)
            .map_err(Failure::misuse)
    }

    async fn named_pager(
        &self,
        list: &Element,
        item: &str,
        query: &Query,
        learned: Option<&Fingerprint>,
        doubt: Trouble,
    ) -> Outcome<Option<Element>> {
        let matches = self
            .matches(query)
            .await?
            .into_iter()
            .map(|id| self.window.element(id));
        let mut candidates = list
            .outside_rows(item, matches.collect::<Result<_, _>>()?)
            .await?;
        // Where the step and the list agree, the control may have been renamed.
        if let Some(offered) = list.more_control(item).await?
            && candidates.iter().any(|other| {
                other.document.id() == offered.document.id() && other.handle == offered.handle
            })
        {
            return Ok(Some(offered));
        }
        if candidates.len() > MOST_CANDIDATES {
            return Err(Failure::new(
                doubt,
                Cause::DoubtfulPager(format!(
                    "{query} fits {} elements. Name one",
                    candidates.len()
                )),
            ));
        }
        let mut prints = Vec::new();
        for candidate in &candidates {
            prints.push(self.window.describe(candidate, false).await?.fingerprint);
        }
        let chosen = choose_pager(query, learned, &prints)
            .map_err(|problem| Failure::new(doubt, Cause::DoubtfulPager(problem)))?;
        Ok(chosen.map(|at| candidates.swap_remove(at)))
    }
}
