//! Picking elements by pointing. Nothing is sent to the page.

use futures::future::join_all;
use waymark_api::{
    Aim, ApiError, Author, Event, FindLocator, Inspected, PickForStep, Pointing, RedirectRepair,
    Repair, RepairState, Result,
};
use waymark_browser::{BrowserError, Element, Point, Search};
use waymark_route::flow::open_blocks;
use waymark_route::matching::{Purpose, judge};
use waymark_route::rows::Listing;
use waymark_route::syntax::{Instruction, quote};
use waymark_route::template::with_inputs;
use waymark_route::timing::PAGE_LIMIT;
use waymark_route::words::clip;
use waymark_route::{Action, Change, Locator, Rect, RepairKind, Step, Trouble, site_of};
use waymark_store::NewRepair;

use super::relay::in_time;
use super::screen::LiveScreen;
use super::screens::Live;
use crate::driver::Driver;
use crate::failure::{Failure, Outcome};
use crate::file_access::FileAccess;
use crate::pictures::{Cut, Screenshot};
use crate::progress::Progress;
use crate::shared_repairs::share;

impl LiveScreen {
    async fn meant_by(&self, Pointing { x, y, aim, .. }: Pointing) -> Outcome<Option<Element>> {
        Ok(self
            .window
            .meant_at(Point { x, y }, aim == Aim::Value)
            .await?)
    }

    pub async fn picked_by(&self, at: Pointing) -> Outcome<Element> {
        let nothing =
            || Failure::misuse("there is nothing to pick there. Point at a control or a text");
        self.meant_by(at).await?.ok_or_else(nothing)
    }

    /// As a page view writes it.
    pub async fn words_for(&self, element: &Element) -> Outcome<String> {
        let (role, words) = element.role_and_words().await?;
        let words = clip(&self.onlooker().await?.vault.mask(&words), 60);
        Ok(if words.is_empty() {
            role
        } else {
            format!("{role} {}", quote(&words))
        })
    }

    /// A driver that only looks. The job's own may be at work.
    async fn onlooker(&self) -> Outcome<Driver> {
        let mut driver = Driver::new(
            self.shared.clone(),
            self.window.clone(),
            self.inputs(),
            FileAccess::default(),
        );
        driver.followed = driver.inputs.clone();
        driver
            .vault
            .open(&site_of(&self.window.address()).unwrap_or_default())
            .await?;
        Ok(driver)
    }
}

/// Gives the step the element as its control, or as its destination. `after` are the steps before it.
async fn point_step(
    driver: &mut Driver,
    element: &Element,
    aim: Aim,
    step: &mut Step,
    after: &[Step],
    is_destination: bool,
) -> Outcome<()> {
    let mut loops = Vec::new();
    for start in open_blocks(after) {
        if let Action::Each { name, listing, .. } = &after[start].action
            && let Some(key) = key_of_row(driver, element, listing).await?
        {
            driver.enter_row(name, &key);
            loops.push(name);
        }
    }
    if step.action.listing().is_some() && !is_destination {
        let progress = Progress::new(PAGE_LIMIT, Default::default());
        driver
            .learn_list(step, None, Some(element.clone()), &progress)
            .await?;
        // Which answer brought the list depends on how the person came here, and not on the route.
        (step.check, step.sketch) = (Vec::new(), None);
        driver.make_lasting(step);
        return Ok(());
    }
    let found = driver.window.describe(element, aim == Aim::Value).await?;
    let target = match aim {
        Aim::Pager => Driver::pager_of(&found, None)?,
        _ => Driver::target_of(&found, None, aim == Aim::Value),
    };
    let mut seen = Step {
        target: Some(target),
        ..Step::unseen(0, &Instruction::new(step.action.clone(), None))
    };
    driver.make_lasting(&mut seen);
    loops.into_iter().for_each(|name| seen.bind_to_row(name));
    let old = step.clone();
    *(if is_destination {
        &mut step.destination
    } else {
        &mut step.target
    }) = seen.target;
    if step.action.listing().is_none() {
        step.unlearn(Some(&old));
    }
    Ok(())
}

/// Nothing if the element lies in no row of that list.
async fn key_of_row(
    driver: &Driver,
    element: &Element,
    listing: &Listing,
) -> Outcome<Option<String>> {
    let Some(list) = element.list_around().await? else {
        return Ok(None);
    };
    let (list, print) = (
        list.list(&Default::default()).await?,
        driver.window.describe(element, false).await?.fingerprint,
    );
    let Some(at) = listing
        .key
        .as_ref()
        .and_then(|key| list.shape.place_of(key).ok())
    else {
        return Ok(None);
    };
    let cells = print
        .records
        .iter()
        .flat_map(|record| &record.cells)
        .map(|cell| &cell.text);
    let texts: Vec<_> = cells.chain([&print.text]).collect();
    // Its own row has the most of those texts. Another may have one of them as its key.
    let likeness = |row: &&Vec<String>| row.iter().filter(|cell| texts.contains(cell)).count();
    Ok(list
        .rows
        .iter()
        .filter(|row| texts.contains(&&row[at]))
        .max_by_key(likeness)
        .map(|row| row[at].clone()))
}

impl Live {
    pub async fn inspect_point(&self, at: Pointing) -> Result<Option<Inspected>> {
        let live = self.screen(at.screen)?;
        in_time(async {
            let inspected = async {
                let Some(element) = live.meant_by(at).await? else {
                    return Ok(None);
                };
                let words = live.words_for(&element).await?;
                Outcome::Ok(Some(Inspected {
                    bounds: live.window.bounds_of(&element).await?,
                    words,
                }))
            };
            inspected.await.or_else(|failure| {
                if failure.trouble == Trouble::Gone {
                    Ok(None)
                } else {
                    Err(failure)
                }
            })
        })
        .await
    }

    pub async fn pick_for_step(
        &self,
        PickForStep {
            at,
            mut step,
            after,
            is_destination,
        }: PickForStep,
    ) -> Result<Step> {
        let live = self.screen(at.screen)?;
        in_time(async {
            let (mut driver, element) = (live.onlooker().await?, live.picked_by(at).await?);
            point_step(
                &mut driver,
                &element,
                at.aim,
                &mut step,
                &after,
                is_destination,
            )
            .await?;
            Ok(*step)
        })
        .await
    }

    pub async fn find_locator(
        &self,
        FindLocator { screen, locator }: FindLocator,
    ) -> Result<Vec<Rect>> {
        let live = self.screen(screen)?;
        in_time(async {
            let driver = live.onlooker().await?;
            let value = with_inputs(&driver.vault.reveal(&locator.value), &driver.inputs);
            let locators = vec![Locator::new(locator.kind, value)];
            let search = Search {
                locators,
                in_frames: true,
                in_closed_roots: true,
                ..Search::default()
            };
            let mut found = live.window.search(&search).await?;
            found.retain(|candidate| candidate.shown);
            let boxes = join_all(
                found
                    .iter()
                    .map(|candidate| live.window.bounds_of(&candidate.element)),
            )
            .await;
            Ok(boxes
                .into_iter()
                .filter_map(|bounds| BrowserError::unless_gone(bounds).ok()?)
                .collect())
        })
        .await
    }

    pub async fn redirect_repair(
        &self,
        RedirectRepair { repair, at }: RedirectRepair,
    ) -> Result<Repair> {
        let (live, store) = (self.screen(at.screen)?, &self.jobs.shared.store);
        let old = store.repair(repair)?;
        if old.state != RepairState::Pending {
            return Err(ApiError::conflict(format!(
                "Repair {repair} is no longer pending. Edit the step instead."
            )));
        }
        let Change {
            kind,
            before,
            after,
        } = old.change;
        let (saved, inserts) = (store.find_route(&old.route)?, kind == RepairKind::Insert);
        let mut after = after.unwrap_or_else(|| before.clone());
        if after.target.is_none() {
            return Err(ApiError::invalid(
                "That step has no control. Approve the repair, or reject it.",
            ));
        }
        if inserts {
            after.id = store.next_step_id(saved.id)?;
        }
        let earlier: Vec<_> = saved
            .route
            .steps
            .into_iter()
            .take_while(|step| step.id != before.id)
            .collect();
        let shot = in_time(async {
            let (mut driver, element) = (live.onlooker().await?, live.picked_by(at).await?);
            point_step(&mut driver, &element, at.aim, &mut after, &earlier, false).await?;
            Ok(Screenshot::take(&live.window, &driver.vault, Some(&element)).await)
        })
        .await?;
        if !inserts {
            if let Some(input) = after.lost_input(&before) {
                return Err(ApiError::invalid(format!(
                    "The step follows {input}, and this control does not. Point at one that belongs to it."
                )));
            }
            // It has to prove that it sends the same.
            after.contract = before
                .contract
                .clone()
                .filter(|contract| !contract.writes.is_empty());
        }
        let (agrees, differs) = match before
            .fingerprint()
            .zip(after.fingerprint())
            .filter(|_| !inserts)
        {
            Some((was, is)) => {
                judge(was, is, Purpose::of(&before.action, false, was)).explain(was, is)
            }
            None => Default::default(),
        };
        let jpeg = match shot {
            Some(shot) => shot.develop(Cut::AroundControl).await,
            None => None,
        };
        let change = Change {
            kind: if inserts { kind } else { RepairKind::Replace },
            before,
            after: Some(after),
        };
        let redirected = store.add_repair(NewRepair {
            route_id: saved.id,
            change,
            reason: "A person pointed at this control instead.".into(),
            agrees,
            differs,
            author: Author::Person,
            check_result: None,
            after_picture: jpeg.map(|jpeg| store.add_picture(&jpeg)).transpose()?,
            run: old.run,
            shared_from: None,
        })?;
        // A repair of another kind, or another insertion, is not superseded by itself.
        if store.repair(repair)?.state == RepairState::Pending {
            store.reject_repair(repair)?;
        }
        share(store, &redirected)?;
        [Event::Repairs, Event::Routes]
            .into_iter()
            .for_each(|event| self.jobs.shared.emit(event));
        Ok(store.repair(redirected.id)?)
    }
}
