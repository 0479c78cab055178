//! Sends one action, once, when its control can take it.

use waymark_browser::{Aim, AimFor, Armed, Chord, Element, Landing, Point, Press, now};
use waymark_route::Action;
use waymark_route::check::ExchangeKind;
use waymark_route::syntax::quote;
use waymark_route::words::{clip, holds_text};

use super::failure::unreachable;
use super::{Driver, Failure, Outcome, Progress, Trouble};

/// How long a quiet page is given to enable, show or uncover a control.
const PATIENCE_MS: f64 = 2500.0;
const MOST_NOTICES: usize = 3;

/// Runs when the action is about to leave, and may still stop it.
pub type BeforeSending<'a> = &'a (dyn Fn() -> Outcome<()> + Sync);

impl Driver {
    /// Waits until the element is visible, enabled, still and on top.
    pub(super) async fn ready(
        &self,
        element: &Element,
        purpose: AimFor,
        progress: &Progress,
    ) -> Outcome<(Point, Armed)> {
        let (mut closed, mut has_left_field, began) = (0, false, now());
        loop {
            let (until, problem) = match self.window.aim(element, purpose).await? {
                Aim::Ready { point, armed } => return Ok((point, *armed)),
                Aim::Hidden => ("its control is in sight", "it is hidden".into()),
                Aim::Disabled => ("its control is enabled", "it stays disabled".into()),
                Aim::Moving => ("its control is still", "it keeps moving".into()),
                Aim::Covered { by }
                    if closed < MOST_NOTICES
                        && self.close_notice(&by, progress).await.unwrap_or(false) =>
                {
                    closed += 1;
                    continue;
                }
                // A calendar or a list of hints goes away when its field is left.
                Aim::Covered { .. }
                    if !self.typed.is_empty() && !std::mem::replace(&mut has_left_field, true) =>
                {
                    element.focus().await?;
                    continue;
                }
                Aim::Covered { by } => {
                    let text = by
                        .overlay()
                        .await
                        .map(|overlay| overlay.text)
                        .unwrap_or_default();
                    (
                        "its control is on top",
                        if text.is_empty() {
                            "an overlay covers it".into()
                        } else {
                            format!("{} covers it", quote(&clip(&text, 100)))
                        },
                    )
                }
            };
            let calm = self.calm().await?;
            if calm.for_ms.min(now() - began) >= PATIENCE_MS || progress.is_nearly_over() {
                return Err(calm
                    .blocker()
                    .unwrap_or_else(|| Failure::new(Trouble::Unmet, problem).expecting(until)));
            }
            progress.wait(&self.window, until).await;
        }
    }

    pub(super) fn sending(&mut self, armed: &Armed, progress: &Progress) {
        progress.set_sent(true);
        self.action_times.push(armed.at());
    }

    pub(super) async fn click(
        &mut self,
        element: &Element,
        press: Press,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        loop {
            let (point, armed) = self.ready(element, AimFor::Press, progress).await?;
            before()?;
            self.sending(&armed, progress);
            progress.expect("the page answers the click");
            match self.window.press(element, point, press).await? {
                Landing::Delivered => return Ok(armed),
                Landing::Missed => {
                    progress.log("the page shifted under the pointer, so the press was held back")
                }
                // The page may have acted on the press alone, and then it must not get another.
                Landing::Redrawn
                    if press == Press::Left
                        && self
                            .traffic()
                            .caused(&self.window.observe(&armed).await?)
                            .is_empty() =>
                {
                    progress
                        .log("the control was redrawn under the pointer, so there was no click");
                }
                Landing::Redrawn => return Ok(armed),
            }
            progress.set_sent(false);
        }
    }

    /// `elements` are the step's target and its destination, as far as it has them.
    pub(super) async fn act(
        &mut self,
        action: &Action,
        elements: &[Element],
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        self.just_set = None;
        let target = || {
            elements
                .first()
                .ok_or_else(|| Failure::new(Trouble::Usage, "the step has no control"))
        };
        match action {
            Action::Click => self.click(target()?, Press::Left, before, progress).await,
            Action::DoubleClick => self.click(target()?, Press::Double, before, progress).await,
            Action::RightClick => self.click(target()?, Press::Right, before, progress).await,
            Action::Hover => {
                let (point, armed) = self.ready(target()?, AimFor::Hover, progress).await?;
                self.sending(&armed, progress);
                self.window.point_at(point).await?;
                Ok(armed)
            }
            Action::Drag => {
                self.drag(
                    target()?,
                    elements.last().unwrap_or(target()?),
                    before,
                    progress,
                )
                .await
            }
            Action::Press { key } => {
                let chord =
                    Chord::parse(key).map_err(|problem| Failure::new(Trouble::Usage, problem))?;
                let armed = self.window.arm(elements.first()).await?;
                before()?;
                self.sending(&armed, progress);
                self.window.press_key(&chord).await?;
                Ok(armed)
            }
            Action::Go { .. } | Action::Back | Action::Reload => {
                before()?;
                self.go(action, progress).await
            }
            Action::Tab { words } => self.switch_tab(words, progress).await,
            _ => self.set(action, target()?, before, progress).await,
        }
    }

    async fn drag(
        &mut self,
        from: &Element,
        to: &Element,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        self.ready(to, AimFor::Look, progress).await?;
        let (start, armed) = self.ready(from, AimFor::Hover, progress).await?;
        before()?;
        self.sending(&armed, progress);
        self.window.pick_up(start).await?;
        // What is dragged may lie over the place to drop it, so that place is not asked to be on top.
        self.window.aim(to, AimFor::Look).await?;
        let place = self.window.bounds_of(to).await?;
        self.window
            .put_down(
                start,
                Point {
                    x: place.x + place.width / 2.0,
                    y: place.y + place.height / 2.0,
                },
            )
            .await?;
        Ok(armed)
    }

    async fn go(&mut self, action: &Action, progress: &Progress) -> Outcome<Armed> {
        progress.expect("the site answers");
        self.typed.clear();
        let armed = self.window.arm_to_leave()?;
        self.sending(&armed, progress);
        match action {
            Action::Go { url } => {
                let here = url::Url::parse(&self.window.address())
                    .ok()
                    .filter(|_| url.starts_with(['/', '?', '#']));
                let absolute = here
                    .and_then(|here| here.join(url).ok())
                    .map_or_else(|| url.clone(), String::from);
                let url = self
                    .shared
                    .settings
                    .check_url(&absolute)
                    .map_err(|problem| Failure::new(Trouble::Usage, problem))?;
                if let Some(error) = self.window.navigate(url.as_str()).await? {
                    return Err(unreachable(url.as_str(), &error));
                }
            }
            Action::Back if !self.window.go_by(-1).await? => {
                return Err(Failure::new(
                    Trouble::Unmet,
                    "there is no page to go back to",
                ));
            }
            Action::Back => {}
            _ => self.window.reload().await?,
        }
        Ok(armed)
    }

    /// Opens the page that a job starts on.
    pub async fn open_page(&mut self, url: &str, progress: &Progress) -> Outcome<Armed> {
        self.vault
            .open(&waymark_route::site_of(url).unwrap_or_default())
            .await?;
        // An address that differs only after its # would leave the old page in place.
        if url.contains('#') && self.window.address().starts_with("http") {
            self.window.navigate("about:blank").await?;
        }
        let old = self.window.top().await?.id();
        let armed = self.go(&Action::Go { url: url.into() }, progress).await?;
        progress.set_sent(false);
        loop {
            let page = self
                .window
                .exchanges_since(armed.at())
                .into_iter()
                .rfind(|exchange| exchange.kind == ExchangeKind::Page);
            // A sign-in form may well come with 401 or 403.
            if let Some(status) = page
                .as_ref()
                .and_then(|page| page.status)
                .filter(|status| *status >= 404)
            {
                let advice = if status < 500 && status != 429 {
                    "Check the address"
                } else {
                    "Try again later"
                };
                return Err(Failure::new(
                    Trouble::Site,
                    format!("{url} was answered with {status}. {advice}"),
                ));
            }
            if page.is_some_and(|page| page.abandoned) || self.window.top().await?.id() != old {
                return Ok(armed);
            }
            progress.wait(&self.window, "the page begins").await;
        }
    }

    async fn switch_tab(&mut self, words: &str, progress: &Progress) -> Outcome<Armed> {
        let tabs = self.window.tabs().await?;
        let fitting: Vec<_> = tabs
            .iter()
            .filter(|tab| holds_text(&tab.title, words) || holds_text(&tab.url, words))
            .collect();
        let other: Vec<_> = fitting
            .iter()
            .filter(|tab| !tab.is_current || fitting.len() == 1)
            .collect();
        let [tab] = other.as_slice() else {
            let listed: Vec<_> = tabs
                .iter()
                .map(|tab| format!("{} {}", quote(&clip(&tab.title, 50)), clip(&tab.url, 80)))
                .collect();
            return Err(Failure::new(
                Trouble::Unmet,
                format!(
                    "{} tabs have those words. Open are: {}",
                    other.len(),
                    listed.join(", ")
                ),
            ));
        };
        self.window.switch_to(&tab.id);
        let armed = self.window.arm(None).await?;
        self.sending(&armed, progress);
        Ok(armed)
    }
}
