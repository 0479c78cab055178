//! Aims a step's action, and sends it through the gate.

use std::time::Instant;

use waymark_browser::{AimFor, Armed, Element, Glance, Landing, Point, Press};
use waymark_route::check::ExchangeKind;
use waymark_route::words::holds_text;
use waymark_route::{Action, Aftermath, Cause, Step, Trouble, timing};

use super::aim::PRESS_EVENTS;
use super::gate::{Gate, Input, Permit, Sent, SideAction};
use super::state::Driver;
use super::widgets::{Choice, Drag, ReadBack, Setter, Toggle, Typing, Upload};
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// A step's elements, as the first stage has found them.
#[derive(Default)]
pub(super) struct Controls {
    /// Its target and its destination, as far as it has them.
    pub elements: Vec<Element>,
    /// What the search saw of the target in passing, and when.
    pub glance: Option<(Instant, Glance)>,
    /// Which writes may leave. Absent where the guard of the step that it is a part of stays.
    pub scrutiny: Option<waymark_route::check::Scrutiny>,
}

/// An action whose control is ready for it.
enum Aimed {
    /// With the keys that are held.
    Press(Element, Point, Press, String),
    Hover(Point),
    Scroll(Element),
    Drag(Drag),
    Key(String),
    Go(String),
    Back,
    Reload,
    Tab(String),
    Type(Typing),
    Choose(Choice),
    Toggle(Toggle),
    Upload(Upload),
}

/// An action that has reached the page, or that was not needed.
pub(super) struct Delivered {
    pub armed: Armed,
    /// Absent if its control was in that state already.
    pub sent: Option<Sent>,
    pub read_back: ReadBack,
    /// The control was redrawn or moved between the press and the release, so there was no click.
    pub has_slipped: bool,
}

/// The end of one pass through a step's stages.
pub(super) enum Try<'a, T> {
    Done(T),
    /// Nothing has had an effect, and the control is to be looked for again.
    Again(Gate<'a>),
}

impl Driver {
    pub(super) async fn send<'a>(
        &mut self,
        step: &Step,
        controls: &Controls,
        gate: Gate<'a>,
        progress: &Progress,
    ) -> Outcome<Try<'a, Delivered>> {
        let (aimed, mut armed) =
            match Box::pin(self.aim(step, controls, gate.sends() > 0, progress)).await {
                Ok((Some(aimed), armed)) => (aimed, armed),
                Ok((None, armed)) => {
                    return Ok(Try::Done(Delivered {
                        armed,
                        sent: None,
                        read_back: ReadBack::Nothing,
                        has_slipped: false,
                    }));
                }
                Err(failure) if failure.trouble == Trouble::Gone && !progress.is_nearly_over() => {
                    return Ok(Try::Again(gate));
                }
                Err(failure) => return Err(failure),
            };
        if let Some(element) = controls.elements.first() {
            self.note_worked(step, element).await;
        }
        if let Some(scrutiny) = controls.scrutiny {
            self.guard_writes(step, scrutiny).await;
        }
        let (permit, window) = (gate.permit(step)?, self.window.clone());
        self.action_times.push(armed.at());
        let mut input = permit.into_input(&window, progress);
        window.answer_prompt(step.answer.clone());
        let outcome = Box::pin(self.dispatch(aimed, &mut input, progress)).await;
        let sent = match input.finish() {
            Ok(sent) => sent,
            Err(gate) => {
                return match outcome.or_else(ignore_gone)? {
                    (read_back @ ReadBack::Holds(_), _) => Ok(Try::Done(Delivered {
                        armed,
                        sent: None,
                        read_back,
                        has_slipped: false,
                    })),
                    _ => Ok(Try::Again(gate)),
                };
            }
        };
        if matches!(step.action, Action::Tab { .. }) {
            armed = self.window.arm(None).await?;
        }
        self.mask_secret_fields().await;
        let (failure, aftermath) = match outcome {
            Err(failure) if failure.trouble == Trouble::Gone => (
                Failure::unmet(Cause::ControlLeft),
                self.not_held(&armed).await?,
            ),
            Err(failure) => {
                // A list or a calendar was only opened.
                if failure.trouble == Trouble::Absent && self.not_held(&armed).await?.is_some() {
                    progress.set_sent(None);
                }
                return Err(failure);
            }
            Ok((ReadBack::Differs(failure), _)) if matches!(step.action, Action::Fill { .. }) => {
                progress.log("the field did not hold the text");
                (failure, self.not_held(&armed).await?)
            }
            Ok((_, true)) if self.went_unheard(&armed, controls).await? => {
                progress.log("the control left the pointer, so there was no click");
                (
                    Failure::unmet(Cause::ControlLeft),
                    Some(Aftermath::NoClick {
                        press_was_heard: false,
                    }),
                )
            }
            Ok((read_back, has_slipped)) => {
                return Ok(Try::Done(Delivered {
                    armed,
                    sent: Some(sent),
                    read_back,
                    has_slipped,
                }));
            }
        };
        aftermath
            .and_then(|aftermath| sent.again(step, aftermath, progress))
            .map(Try::Again)
            .ok_or(failure)
    }

    /// The aftermath of a field that does not hold its value. There is none to go by if a write has left.
    pub(super) async fn not_held(&self, armed: &Armed) -> Outcome<Option<Aftermath>> {
        let seen = self.window.observe(armed).await?;
        let caused = self.traffic().caused(&seen);
        let page_changed =
            seen.page.changed_at >= seen.acted_at || seen.new_document || !caused.is_empty();
        let wrote = caused.iter().any(|exchange| exchange.is_write());
        Ok((!wrote).then_some(Aftermath::NotHeld { page_changed }))
    }

    /// A page that listens for the press alone may have acted on it, now or on a timer.
    async fn went_unheard(&self, armed: &Armed, controls: &Controls) -> Outcome<bool> {
        let Some(element) = controls.elements.first() else {
            return Ok(false);
        };
        let is_deaf = element
            .listening(&PRESS_EVENTS)
            .await
            .is_ok_and(|listening| listening.count == 0);
        Ok(is_deaf
            && self
                .traffic()
                .caused(&self.window.observe(armed).await?)
                .is_empty())
    }

    /// There is nothing to send if the control is in the step's state already.
    async fn aim(
        &mut self,
        step: &Step,
        controls: &Controls,
        is_retry: bool,
        progress: &Progress,
    ) -> Outcome<(Option<Aimed>, Armed)> {
        let target = || {
            controls
                .elements
                .first()
                .ok_or_else(|| Failure::misuse("the step has no control"))
        };
        let fresh = controls
            .glance
            .clone()
            .filter(|(at, _)| at.elapsed() < timing::GLANCE_IS_FRESH);
        let glance = fresh.map(|(_, glance)| glance).unwrap_or_default();
        let (aimed, armed) = match &step.action {
            Action::Click | Action::DoubleClick | Action::RightClick => {
                let press = match step.action {
                    Action::DoubleClick => Press::Double,
                    Action::RightClick => Press::Right,
                    _ => Press::Left,
                };
                let (point, armed) = self.ready(target()?, AimFor::Press, progress).await?;
                (
                    Aimed::Press(
                        target()?.clone(),
                        point,
                        press,
                        step.held_keys.clone().unwrap_or_default(),
                    ),
                    armed,
                )
            }
            Action::Hover => {
                let (point, armed) = self.ready(target()?, AimFor::Hover, progress).await?;
                (Aimed::Hover(point), armed)
            }
            Action::Scroll => (
                Aimed::Scroll(target()?.clone()),
                self.window.arm(Some(target()?)).await?,
            ),
            Action::Drag => {
                let to = controls.elements.last().unwrap_or(target()?);
                let (drag, armed) = Drag::aim(self, step, target()?, to, progress).await?;
                return Ok((drag.map(Aimed::Drag), armed));
            }
            Action::Press { key } => (
                Aimed::Key(key.clone()),
                self.window.arm(controls.elements.first()).await?,
            ),
            Action::Go { url } => (Aimed::Go(self.address_to_open(url)?), self.leave(progress)?),
            Action::Back => (Aimed::Back, self.leave(progress)?),
            Action::Reload => (Aimed::Reload, self.leave(progress)?),
            Action::Tab { words } => (
                Aimed::Tab(self.tab_with(words).await?),
                self.window.arm_to_leave()?,
            ),
            Action::Fill { text } => {
                let (typing, armed) =
                    Typing::aim(self, target()?, text, is_retry, progress).await?;
                (Aimed::Type(typing), armed)
            }
            Action::Select { label } => {
                let (choice, armed) =
                    Choice::aim(self, target()?, label, glance.options, !is_retry, progress)
                        .await?;
                return Ok((choice.map(Aimed::Choose), armed));
            }
            Action::Upload { path } => {
                let (upload, armed) = Upload::aim(self, target()?, path, progress).await?;
                (Aimed::Upload(upload), armed)
            }
            _ => {
                let (toggle, armed) =
                    Toggle::aim(self, target()?, step, glance.checked, progress).await?;
                return Ok((toggle.map(Aimed::Toggle), armed));
            }
        };
        Ok((Some(aimed), armed))
    }

    /// Returns what the control holds, and whether it slipped from under a click.
    async fn dispatch(
        &self,
        aimed: Aimed,
        input: &mut Input<'_>,
        progress: &Progress,
    ) -> Outcome<(ReadBack, bool)> {
        let setter = &mut Setter {
            driver: self,
            input,
            progress,
        };
        let input = &mut *setter.input;
        match aimed {
            Aimed::Press(element, point, press, keys) => {
                progress.expect("the page answers the click");
                let landing = input.press_with(&element, point, press, &keys).await?;
                return Ok((
                    ReadBack::Nothing,
                    landing == Landing::Slipped && press == Press::Left,
                ));
            }
            Aimed::Type(typing) => return Ok((typing.set(setter).await?, false)),
            Aimed::Choose(choice) => return Ok((choice.set(setter).await?, false)),
            Aimed::Toggle(toggle) => return Ok((toggle.set(setter).await?, false)),
            Aimed::Drag(drag) => return Ok((drag.set(setter).await?, false)),
            Aimed::Upload(upload) => upload.set(setter).await?,
            Aimed::Hover(point) => input.point_at(point).await?,
            Aimed::Scroll(element) => input.scroll_to_end(&element).await?,
            Aimed::Key(key) => input.press_key(&key).await?,
            Aimed::Go(url) => input.navigate(&url).await?,
            Aimed::Back => input.go_back().await?,
            Aimed::Reload => input.reload().await?,
            Aimed::Tab(id) => input.switch_tab(&id),
        }
        Ok((ReadBack::Nothing, false))
    }

    fn leave(&mut self, progress: &Progress) -> Outcome<Armed> {
        progress.expect("the site answers");
        self.typed.clear();
        Ok(self.window.arm_to_leave()?)
    }

    fn address_to_open(&self, url: &str) -> Outcome<String> {
        let here = url::Url::parse(&self.window.address())
            .ok()
            .filter(|_| url.starts_with(['/', '?', '#']));
        let absolute = here
            .and_then(|here| here.join(url).ok())
            .map_or_else(|| url.into(), String::from);
        Ok(self
            .shared
            .settings()
            .check_url(&absolute)
            .map_err(Failure::misuse)?
            .into())
    }

    async fn tab_with(&self, words: &str) -> Outcome<String> {
        let tabs = self.window.tabs().await?;
        let mut fitting: Vec<_> = tabs
            .iter()
            .filter(|tab| holds_text(&tab.title, words) || holds_text(&tab.url, words))
            .collect();
        if fitting.len() > 1 {
            fitting.retain(|tab| !tab.is_current);
        }
        let [tab] = fitting[..] else {
            let open = tabs
                .iter()
                .map(|tab| (tab.title.clone(), tab.url.clone()))
                .collect();
            return Err(Failure::unmet(Cause::Tabs {
                fitting: fitting.len(),
                open,
            }));
        };
        Ok(tab.id.clone())
    }

    /// Opens the page that a job starts on, or goes back to.
    pub async fn open_page(&mut self, url: &str, progress: &Progress) -> Outcome<Armed> {
        self.guard = None;
        self.vault.open_start(url).await?;
        let (address, window) = (self.address_to_open(url)?, self.window.clone());
        let mut input = Permit::for_side_action(SideAction::Reads).into_input(&window, progress);
        // An address that differs only after its # would leave the old page in place.
        if url.contains('#') && window.address().starts_with("http") {
            input.navigate("about:blank").await?;
        }
        let (old, armed) = (window.top().await?.id(), self.leave(progress)?);
        self.action_times.push(armed.at());
        input.navigate(&address).await?;
        loop {
            let page = window
                .exchanges_since(armed.at())
                .into_iter()
                .rfind(|exchange| exchange.kind == ExchangeKind::Page);
            // A sign-in form may well come with 401 or 403.
            if let Some(status) = page
                .as_ref()
                .and_then(|page| page.status)
                .filter(|status| *status >= 404)
            {
                return Err(Failure::new(
                    Trouble::Site,
                    Cause::StartFailed {
                        url: url.into(),
                        status,
                    },
                ));
            }
            if page.is_some_and(|page| page.abandoned) || window.top().await?.id() != old {
                return Ok(armed);
            }
            progress.wait(&window, "the page begins").await;
        }
    }
}

/// An element that has left the page is looked for again.
pub(super) fn ignore_gone<T: Default>(failure: Failure) -> Outcome<T> {
    if failure.trouble == Trouble::Gone {
        Ok(T::default())
    } else {
        Err(failure)
    }
}
