//! Lists that a page draws: opened, then looked through, searched or scrolled.

use waymark_browser::{AimFor, BrowserError, Contents, Element, Landing, Offer, Point, Press, now};
use waymark_route::syntax::quote;
use waymark_route::widgets::{Offered, offered_as, shows_choice};
use waymark_route::words::{holds_text, same_key};
use waymark_route::{Cause, Trouble, timing};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::driver::send::ignore_gone;
use crate::failure::{Failure, Outcome};

const MOST_SCREENFULS: usize = 1000;

pub fn not_chosen(label: &str, cause: Cause) -> Failure {
    Failure::unmet(cause).expecting(format!("{} is chosen", quote(label)))
}

/// The options that are most like the label come first.
pub fn lacks(label: &str, mut options: Vec<String>) -> Failure {
    options.retain(|option| !option.is_empty());
    options.sort_by_key(|option| !holds_text(option, label));
    let cause = if options.is_empty() {
        Cause::NoOptions
    } else {
        Cause::HasOptions(options)
    };
    // A list that offers nothing at all may as well have been rebuilt.
    let trouble = if cause == Cause::NoOptions {
        Trouble::Unmet
    } else {
        Trouble::Absent
    };
    Failure::new(trouble, cause).expecting(format!("it has one option {}", quote(label)))
}

/// A look for one option.
struct Lookup<'a> {
    list: &'a Element,
    label: &'a str,
    /// The labels of all that the list has offered.
    seen: Vec<String>,
    last: Offer,
}

impl Lookup<'_> {
    async fn look(&mut self, by_lead: bool) -> Outcome<Option<Offered>> {
        self.last = self.list.offer().await?;
        let known: std::collections::HashSet<_> = self.seen.iter().collect();
        let fresh: Vec<_> = self
            .last
            .options
            .iter()
            .map(|option| &option.label)
            .filter(|label| !known.contains(label))
            .cloned()
            .collect();
        self.seen.extend(fresh);
        Ok(offered_as(&self.last.options, self.label, by_lead).cloned())
    }
}

impl Setter<'_, '_> {
    /// `before` is what the list showed as chosen.
    pub(super) async fn choose_drawn(
        &mut self,
        list: &Element,
        label: &str,
        opener: Option<Point>,
        before: &[String],
    ) -> Outcome<ReadBack> {
        let was_beside = list.shows_beside(label).await?;
        if let Some(point) = opener
            && self.input.press(list, point, Press::Left).await? == Landing::Missed
        {
            return Ok(ReadBack::Nothing);
        }
        let mut lookup = Lookup {
            list,
            label,
            seen: Vec::new(),
            last: Offer::default(),
        };
        let option = loop {
            let Some(option) = self.find_option(&mut lookup).await? else {
                return Err(lacks(label, lookup.seen));
            };
            if option.is_disabled {
                return Err(Failure {
                    trouble: Trouble::Absent,
                    ..not_chosen(label, Cause::OptionDisabled)
                });
            }
            if option.is_ticked
                || self
                    .press_option(&mut lookup, &option)
                    .await
                    .or_else(ignore_gone)?
            {
                break option;
            }
        };
        let is_a_field = self
            .driver
            .window
            .describe(list, false)
            .await
            .is_ok_and(|found| found.fingerprint.is_field());
        // A menu's button does not show what was chosen.
        let tells = is_a_field
            || before
                .iter()
                .any(|text| lookup.seen.iter().any(|other| same_key(other, text)));
        let others = [&lookup.seen[..], before].concat();
        let differs = |contents: &Contents| {
            let shown = contents.choices.as_ref().unwrap_or(&contents.shown);
            (tells && !shows_choice(shown, &option, &others))
                .then(|| not_chosen(label, Cause::Shows(shown.join(", "))))
        };
        loop {
            // One of several choices may be shown only by a mark in the list, or as a chip outside the box.
            let is_marked = async || {
                let is_ticked = list
                    .offer()
                    .await?
                    .options
                    .iter()
                    .any(|own| own.label == option.label && own.is_ticked);
                Ok::<_, BrowserError>(
                    is_ticked
                        || !was_beside
                            && !list.is_open().await?
                            && list.shows_beside(&option.label).await?,
                )
            };
            match self.driver.read_back(list, differs, self.progress).await? {
                ReadBack::Differs(_) if is_marked().await? => {
                    return Ok(ReadBack::Holds(list.contents().await?));
                }
                // It may wait for its server, or for its list to fade, before it shows the choice.
                ReadBack::Differs(_)
                    if self
                        .may_yet("the list shows its choice", 0.0, timing::SWITCH_MS)
                        .await? => {}
                read_back => return Ok(read_back),
            }
        }
    }

    /// False if it has to be looked for again. A virtual list gives its rows to other options as it scrolls.
    async fn press_option(&mut self, lookup: &mut Lookup<'_>, option: &Offered) -> Outcome<bool> {
        let element = lookup.list.document.element(option.handle);
        let (point, _) = self
            .driver
            .ready(&element, AimFor::Press, self.progress)
            .await?;
        let is_the_same =
            |now: Offered| (now.handle, now.label) == (option.handle, option.label.clone());
        Ok(lookup.look(true).await?.is_some_and(is_the_same)
            && self.input.press(&element, point, Press::Left).await? != Landing::Missed)
    }

    async fn find_option(&mut self, lookup: &mut Lookup<'_>) -> Outcome<Option<Offered>> {
        let began = now();
        while lookup.last.options.is_empty()
            || self.driver.quiet().await?.for_ms < timing::USE_ANSWER_MS
        {
            if let Some(option) = lookup.look(false).await? {
                return Ok(Some(option));
            }
            let patience = if lookup.last.search_field.is_some() {
                timing::APPEAR_MS
            } else {
                timing::OPTION_MS
            };
            if !self.may_yet("the list is open", began, patience).await? {
                break;
            }
        }
        if let Some(option) = lookup.look(false).await? {
            return Ok(Some(option));
        }
        let Some(field) = lookup
            .last
            .search_field
            .map(|handle| lookup.list.document.element(handle))
        else {
            return self.scroll_for(lookup).await;
        };
        // A site may search by less than it shows, such as a name without its address.
        let mut searches = vec![
            lookup.label,
            lookup
                .label
                .split([' ', ',', '('])
                .next()
                .unwrap_or_default(),
        ];
        searches.dedup();
        for words in searches {
            field.ready_to_type(words).await?;
            self.input.type_text(words, None).await?;
            if let Some(option) = self.scroll_for(lookup).await? {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    /// Goes through the list from its top, for as long as it draws or loads further options.
    async fn scroll_for(&mut self, lookup: &mut Lookup<'_>) -> Outcome<Option<Offered>> {
        let (mut moved_at, mut is_first) = (now(), true);
        for _ in 0..MOST_SCREENFULS {
            if let Some(option) = lookup.look(false).await? {
                return Ok(Some(option));
            }
            let has_lead = offered_as(&lookup.last.options, lookup.label, true).is_some();
            let to_top = std::mem::take(&mut is_first);
            let patience = if has_lead {
                timing::SWITCH_MS
            } else {
                timing::OPTION_MS
            };
            if lookup.list.scroll_offer(to_top).await? || to_top {
                moved_at = now();
            } else if !self
                .may_yet("the option is there", moved_at, patience)
                .await?
            {
                break;
            }
        }
        lookup.look(true).await
    }
}
