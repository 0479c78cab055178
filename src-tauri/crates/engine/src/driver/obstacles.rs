//! Gets past what is in the way: banners, closed menus, and lists that draw only what is in sight.

use std::time::Instant;

use waymark_browser::{Aim, AimFor, BrowserError, Element, Opener, Press};
use waymark_route::check::Exchange;
use waymark_route::matching::Grade;
use waymark_route::syntax::{Query, quote};
use waymark_route::template::with_inputs;
use waymark_route::view::NodeId;
use waymark_route::words::{clip, holds_words, is_consent, is_deed, is_risky, way_out};
use waymark_route::{Cause, timing};

use super::gate::{Permit, SideAction};
use super::send::ignore_gone;
use super::state::Driver;
use super::wanted::{Candidates, Match, Opened, Wanted};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

const MOST_NESTED_MENUS: usize = 4;
const MOST_GUESSES: usize = 5;
const MOST_SCREENFULS: usize = 400;

const MOST_AIMS: usize = 20;

impl Driver {
    /// Closes the banner that this element is a part of, by its least committing control.
    pub(super) async fn close_banner(&self, cover: &Element, progress: &Progress) -> Outcome<bool> {
        self.try_to_close(cover, progress)
            .await
            .or_else(ignore_gone)
    }

    async fn try_to_close(&self, cover: &Element, progress: &Progress) -> Outcome<bool> {
        let inside = self.window.body_framed_by(cover).await?;
        let cover = inside.as_ref().unwrap_or(cover);
        let overlay = cover.overlay().await?;
        // What appears after an action may be its answer.
        let came_by_itself =
            self.action_times.len() < 2 || self.acted_at() < cover.document.created_at();
        let names: Vec<_> = overlay
            .buttons
            .iter()
            .map(|button| button.name.as_str())
            .collect();
        let Some(button) =
            way_out(&overlay.text, &names, came_by_itself).map(|at| &overlay.buttons[at])
        else {
            return Ok(false);
        };
        let control = cover.document.element(button.handle);
        let closed = if is_consent(&overlay.text) {
            let is_pressed = self
                .touch(&control, SideAction::RefusesConsent, progress)
                .await?;
            // It may stay until the site has answered, and must not be pressed again meanwhile.
            if is_pressed {
                self.let_appear(progress).await?;
            }
            is_pressed
        } else {
            let timers = control.document.watch_timers(timing::LATE_WRITE_MS).await?;
            let has_settled = async || {
                Ok(self.quiet().await?.for_ms >= timing::DISMISSAL_MS
                    && !timers.are_due(false).await)
            };
            self.press_without_writes(&control, &overlay.text, has_settled, progress)
                .await?
        };
        if closed {
            progress.log(format!(
                "closed {} with {}",
                quote(&clip(&overlay.text, 40)),
                quote(&button.name)
            ));
        }
        Ok(closed)
    }

    /// Words have only nominated the control. If it tries to tell the site something, it was no mere way out or in.
    async fn press_without_writes<F: Future<Output = Outcome<bool>>>(
        &self,
        control: &Element,
        name: &str,
        has_settled: impl Fn() -> F,
        progress: &Progress,
    ) -> Outcome<bool> {
        let mut guard = self.window.guard(Exchange::is_write, true);
        guard.mute_sockets().await;
        if !self
            .touch(control, SideAction::Guarded(&guard), progress)
            .await?
        {
            return Ok(false);
        }
        let began = Instant::now();
        self.let_appear(progress).await?;
        while began.elapsed().as_millis() < timing::DISMISSAL_MS as u128
            || !has_settled().await? && !progress.is_nearly_over()
        {
            progress
                .wait(&self.window, "the page has come to rest")
                .await;
        }
        if guard
            .dropped()
            .iter()
            .any(|write| !write.is_foreign && !self.traffic().is_background(write))
        {
            return Err(Failure::unmet(Cause::DismissalWrites(name.into())));
        }
        Ok(true)
    }

    /// Clicks something that is no step's control, or only points at it. False if it cannot be reached.
    async fn touch(
        &self,
        element: &Element,
        side_action: SideAction<'_>,
        progress: &Progress,
    ) -> Outcome<bool> {
        let purpose = if matches!(side_action, SideAction::Reads) {
            AimFor::Hover
        } else {
            AimFor::Press
        };
        let mut input = Permit::for_side_action(side_action).into_input(&self.window, progress);
        for _ in 0..MOST_AIMS {
            match BrowserError::unless_gone(self.window.aim(element, purpose).await)? {
                Some(Aim::Ready { point, .. }) if purpose == AimFor::Hover => {
                    return Ok(input.point_at(point).await.is_ok());
                }
                Some(Aim::Ready { point, .. }) => {
                    return Ok(input.press(element, point, Press::Left).await.is_ok());
                }
                Some(Aim::Moving) => {}
                _ => break,
            }
        }
        Ok(false)
    }

    async fn toggle(
        &self,
        opener: &Opener,
        element: &Element,
        progress: &Progress,
    ) -> Outcome<bool> {
        if opener.hover {
            return self.touch(element, SideAction::Reads, progress).await;
        }
        Ok(!is_risky(&opener.name, false)
            && self
                .press_without_writes(element, &opener.name, async || Ok(true), progress)
                .await?)
    }

    async fn let_appear(&self, progress: &Progress) -> Outcome<()> {
        tokio::time::sleep(timing::BEGIN_TO_APPEAR).await;
        while self.quiet().await?.for_ms < timing::APPEAR_MS && !progress.is_nearly_over() {
            progress
                .wait(&self.window, "what was opened has appeared")
                .await;
        }
        Ok(())
    }

    async fn open(
        &self,
        opener: &Opener,
        element: Element,
        progress: &Progress,
    ) -> Outcome<Option<Opened>> {
        let Some(found) = BrowserError::unless_gone(self.window.describe(&element, false).await)?
        else {
            return Ok(None);
        };
        if !self.toggle(opener, &element, progress).await? {
            return Ok(None);
        }
        progress.log(format!(
            "{} {}",
            if opener.hover { "pointed at" } else { "opened" },
            quote(&clip(&opener.name, 40))
        ));
        self.let_appear(progress).await?;
        Ok(Some(Opened {
            found,
            hover: opener.hover,
        }))
    }

    /// Looks where a control that is not in sight may be.
    pub(super) async fn search_behind(
        &self,
        wanted: &Wanted<'_>,
        first: &Candidates,
        least: Grade,
        progress: &Progress,
    ) -> Outcome<Option<Match>> {
        for overlay in self.window.overlays().await? {
            if self.close_banner(&overlay, progress).await? {
                self.let_appear(progress).await?;
                if let Some(found) = self.candidates(wanted, true).await?.take(least) {
                    return Ok(Some(found));
                }
            }
        }
        // What an expect looks for has to be in sight by itself.
        if wanted.strict {
            return Ok(None);
        }
        let look = || async { Ok(self.candidates(wanted, true).await?.take(least)) };
        let found = match first.hidden_one(wanted) {
            Some(hidden) => self
                .unfold(&hidden, look, progress)
                .await?
                .map(|(found, opened)| Match { opened, ..found }),
            None => self.scroll_for(look, progress).await?,
        };
        match found {
            None => self.guess_at_menus(wanted, least, progress).await,
            found => Ok(found),
        }
    }

    /// The same for a target as it was written. What an input names may be in any tab, and far down a virtual list.
    pub(super) async fn matches_behind(
        &self,
        query: &Query,
        progress: &Progress,
    ) -> Outcome<Vec<NodeId>> {
        let look =
            || async { Ok(Some(self.matches(query).await?).filter(|found| !found.is_empty())) };
        let hidden = match query.own_words() {
            Some(name) if name.contains("{{") => {
                self.window
                    .top()
                    .await?
                    .hidden_with(&with_inputs(name, &self.inputs))
                    .await?
            }
            _ => None,
        };
        let found = match hidden {
            Some(hidden) => self
                .unfold(&hidden, look, progress)
                .await?
                .map(|(found, _)| found),
            None => self.scroll_for(look, progress).await?,
        };
        Ok(found.unwrap_or_default())
    }

    /// Opens the boxes around an element that is in the page, from the outside in.
    async fn unfold<T, F: Future<Output = Outcome<Option<T>>>>(
        &self,
        hidden: &Element,
        look: impl Fn() -> F,
        progress: &Progress,
    ) -> Outcome<Option<(T, Vec<Opened>)>> {
        let (mut opened, mut tried) = (Vec::<Opened>::new(), Vec::new());
        while tried.len() < MOST_NESTED_MENUS * 2 {
            let openers = BrowserError::unless_gone(hidden.openers().await)?.unwrap_or_default();
            let Some(opener) = openers
                .into_iter()
                .find(|opener| !tried.contains(&(opener.handle, opener.hover)))
            else {
                break;
            };
            tried.push((opener.handle, opener.hover));
            // Pointing at it did nothing, if it has to be clicked as well.
            opened.retain(|earlier| earlier.found.element.handle != opener.handle);
            opened.extend(
                self.open(&opener, hidden.document.element(opener.handle), progress)
                    .await?,
            );
            if let Some(found) = look().await? {
                return Ok(Some((found, opened)));
            }
        }
        Ok(None)
    }

    /// Opens menus and tabs whose contents are not drawn until then. A row's control is looked for in its own row only.
    async fn guess_at_menus(
        &self,
        wanted: &Wanted<'_>,
        least: Grade,
        progress: &Progress,
    ) -> Outcome<Option<Match>> {
        let (top, keys) = (self.window.top().await?, wanted.keys());
        let is_for_it = |opener: &Opener| match keys.is_empty()
            || wanted.print.twins == 0 && opener.row.is_empty()
        {
            true => opener.row.len() <= opener.name.len() + 10,
            false => keys.iter().all(|key| holds_words(&opener.row, key)),
        };
        let does_something = |opener: &Opener| {
            is_deed(&opener.name) && !holds_words(wanted.print.words(), &opener.name)
        };
        let closed = top
            .closed_things()
            .await?
            .into_iter()
            .filter(|opener| is_for_it(opener) && !does_something(opener));
        for opener in closed.take(MOST_GUESSES).collect::<Vec<_>>() {
            let Some(opened) = self
                .open(&opener, top.element(opener.handle), progress)
                .await?
            else {
                continue;
            };
            if let Some(found) = self.candidates(wanted, true).await?.take(least) {
                // A tab is another place, and what is in it may be another thing of the same name.
                let is_elsewhere = opened.found.fingerprint.role == "tab"
                    && wanted.print.peers.contains(&opener.name);
                return Ok((!is_elsewhere).then(|| Match {
                    opened: vec![opened],
                    ..found
                }));
            }
            if opened.found.fingerprint.role != "tab" {
                self.toggle(&opener, &opened.found.element, progress)
                    .await?;
            }
        }
        Ok(None)
    }

    /// Pages through lists from the top, for as long as scrolling draws new rows.
    async fn scroll_for<T, F: Future<Output = Outcome<Option<T>>>>(
        &self,
        look: impl Fn() -> F,
        progress: &Progress,
    ) -> Outcome<Option<T>> {
        let top = self.window.top().await?;
        let mut idle_screenfuls = 0;
        for screenful in 0..MOST_SCREENFULS {
            let (moved, redrew) = top.scroll_lists(screenful == 0).await?;
            if screenful > 0 && !moved || idle_screenfuls > 6 || progress.is_nearly_over() {
                break;
            }
            let is_loading = self
                .window
                .exchanges_since(self.acted_at())
                .iter()
                .any(|exchange| self.traffic().holds_up(exchange, &top.url));
            if is_loading || moved && !redrew {
                self.let_appear(progress).await?;
            }
            idle_screenfuls = if redrew || is_loading {
                0
            } else {
                idle_screenfuls + 1
            };
            if let Some(found) = look().await?.filter(|_| moved) {
                progress.log("scrolled a list to it");
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
