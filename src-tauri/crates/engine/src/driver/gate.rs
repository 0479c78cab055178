//! The one way from the engine to a page's input.
//!
//! A [`Gate`] gives one [`Permit`], and only once the step's mark is on disk. Sending uses the permit up, and
//! leaves a [`Sent`]. That turns back into a gate only on proof that the action had no effect. None of the
//! three can be copied, and `clippy.toml` bars the browser's input methods everywhere else.

#![allow(clippy::disallowed_methods)]

use std::time::Duration;

use waymark_browser::{Chord, Element, HeldKeys, Landing, Point, Press, Window, WriteGuard};
use waymark_route::{Aftermath, Cause, Stakes, Step, proves_no_effect};

use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

/// Stores that the step is about to be sent, or refuses it. Returns the stakes that it counts with.
type Mark<'a> = Box<dyn FnOnce(&Step) -> Outcome<Stakes> + Send + 'a>;

pub struct Gate<'a>(State<'a>);

enum State<'a> {
    Unmarked(Mark<'a>),
    Reopened(Permit),
}

impl<'a> Gate<'a> {
    pub fn new(mark: impl FnOnce(&Step) -> Outcome<Stakes> + Send + 'a) -> Self {
        Self(State::Unmarked(Box::new(mark)))
    }

    /// For a step that only looks.
    pub fn closed() -> Self {
        Self::new(|_| Err(Failure::misuse("that step would act on the page")))
    }

    /// How often the action has reached the page.
    pub(super) fn sends(&self) -> usize {
        if let State::Reopened(permit) = &self.0 {
            permit.sends
        } else {
            0
        }
    }

    pub(super) fn permit(self, step: &Step) -> Outcome<Permit> {
        match self.0 {
            State::Unmarked(mark) => Ok(Permit {
                stakes: Some(mark(step)?),
                sends: 0,
            }),
            State::Reopened(permit) => Ok(permit),
        }
    }
}

pub(super) struct Permit {
    /// Absent for what only makes way for the step's own action.
    stakes: Option<Stakes>,
    sends: usize,
}

/// What is sent besides the steps' own actions, and why it needs no mark.
pub(super) enum SideAction<'a> {
    /// Opens a page by its address, or points at something.
    Reads,
    /// Presses a list's pager. Each press asks for another page.
    TurnsPage,
    /// Closes a list that a step has chosen from, and that has stayed open.
    ClosesList,
    /// Refuses cookies, which is the one thing that Waymark tells a site of its own accord.
    RefusesConsent,
    /// Closes a banner or opens a menu, while no write can leave.
    #[expect(dead_code, reason = "to hold the guard is the proof")]
    Guarded(&'a WriteGuard),
}

impl Permit {
    pub fn for_side_action(_: SideAction) -> Self {
        Self {
            stakes: None,
            sends: 0,
        }
    }

    pub fn into_input<'a>(self, window: &'a Window, progress: &'a Progress) -> Input<'a> {
        Input {
            permit: self,
            window,
            progress,
            has_reached: false,
        }
    }
}

/// The mouse and the keyboard, for the length of one action.
pub(super) struct Input<'a> {
    permit: Permit,
    window: &'a Window,
    progress: &'a Progress,
    has_reached: bool,
}

impl Input<'_> {
    /// Said before the input leaves, as the step may be cut off at any moment after.
    fn set_reached(&mut self, has_reached: bool) {
        self.has_reached = has_reached;
        if self.permit.stakes.is_some() {
            self.progress
                .set_sent(self.permit.stakes.filter(|_| has_reached));
        }
    }

    fn window(&mut self) -> &Window {
        self.set_reached(true);
        self.window
    }

    pub async fn press(
        &mut self,
        element: &Element,
        point: Point,
        press: Press,
    ) -> Outcome<Landing> {
        self.press_with(element, point, press, "").await
    }

    /// `keys` are held meanwhile.
    pub async fn press_with(
        &mut self,
        element: &Element,
        point: Point,
        press: Press,
        keys: &str,
    ) -> Outcome<Landing> {
        let keys = HeldKeys::parse(keys).ok_or_else(|| {
            Failure::misuse("a click can be made with Control, Shift, Alt or Meta")
        })?;
        let had_reached = self.has_reached;
        let landing = self.window().press(element, point, press, &keys).await?;
        if landing == Landing::Missed {
            self.progress
                .log("the page shifted under the pointer, so the press was held back");
            self.set_reached(had_reached);
        }
        Ok(landing)
    }

    pub async fn point_at(&mut self, point: Point) -> Outcome<()> {
        Ok(self.window().point_at(point).await?)
    }

    pub async fn pick_up(&mut self, from: Point) -> Outcome<()> {
        Ok(self.window().pick_up(from).await?)
    }

    pub async fn put_down(&mut self, from: Point, to: Point) -> Outcome<()> {
        Ok(self.window().put_down(from, to).await?)
    }

    pub async fn press_key(&mut self, key: &str) -> Outcome<()> {
        let chord = Chord::parse(key).map_err(Failure::misuse)?;
        Ok(self.window().press_key(&chord).await?)
    }

    pub async fn type_text(&mut self, text: &str, pause: Option<Duration>) -> Outcome<()> {
        Ok(self.window().type_text(text, pause).await?)
    }

    pub async fn insert_text(&mut self, text: &str) -> Outcome<()> {
        Ok(self.window().insert_text(text).await?)
    }

    /// False if the editor did not take it.
    pub async fn paste(&mut self, editor: &Element, text: &str) -> Outcome<bool> {
        self.set_reached(true);
        Ok(editor.paste(text).await?)
    }

    pub async fn scroll_to_end(&mut self, element: &Element) -> Outcome<()> {
        self.set_reached(true);
        Ok(element.scroll_to_end().await.map(drop)?)
    }

    /// False if the page takes none there.
    pub async fn drop_file(&mut self, element: &Element, at: Point, path: &str) -> Outcome<bool> {
        Ok(self.window().drop_file(element, at, path).await?)
    }

    pub async fn set_value(&mut self, field: &Element, text: &str) -> Outcome<()> {
        self.set_reached(true);
        Ok(field.set_value(text).await?)
    }

    pub async fn choose(&mut self, select: &Element, index: usize, by_key: bool) -> Outcome<()> {
        self.set_reached(true);
        match select.ready_to_choose(index, by_key).await? {
            Some(key) => self.press_key(&key).await,
            None => Ok(()),
        }
    }

    pub async fn set_file(&mut self, field: &Element, path: &str) -> Outcome<()> {
        self.set_reached(true);
        Ok(field.set_file(path).await?)
    }

    /// False if no file chooser is open.
    pub async fn choose_file(&mut self, path: &str) -> Outcome<bool> {
        Ok(self.window().choose_file(path).await?)
    }

    pub async fn navigate(&mut self, url: &str) -> Outcome<()> {
        self.window()
            .navigate(url)
            .await?
            .map_or(Ok(()), |error| Err(Failure::unreachable(url, &error)))
    }

    pub async fn go_back(&mut self) -> Outcome<()> {
        self.window()
            .go_by(-1)
            .await?
            .then_some(())
            .ok_or_else(|| Failure::unmet(Cause::NoHistory))
    }

    pub async fn reload(&mut self) -> Outcome<()> {
        Ok(self.window().reload().await?)
    }

    pub fn switch_tab(&mut self, id: &str) {
        self.window().switch_to(id);
    }

    /// Gives the gate back if nothing has reached the page.
    pub fn finish(self) -> Result<Sent, Gate<'static>> {
        let Permit { stakes, sends } = self.permit;
        if self.has_reached {
            Ok(Sent {
                stakes,
                sends: sends + 1,
            })
        } else {
            Err(Gate(State::Reopened(self.permit)))
        }
    }
}

/// An action that has reached the page.
pub(super) struct Sent {
    stakes: Option<Stakes>,
    sends: usize,
}

impl Sent {
    /// For a control that was in its step's state already.
    pub fn nothing() -> Self {
        Self {
            stakes: None,
            sends: 0,
        }
    }

    /// A gate for a second try, if the aftermath proves that the first had no effect.
    pub fn again(
        self,
        step: &Step,
        aftermath: Aftermath,
        progress: &Progress,
    ) -> Option<Gate<'static>> {
        proves_no_effect(aftermath, &step.action, step.stakes(), self.sends).then(|| {
            // An undone field is set again on the way to a later step, which is not sent yet.
            let stakes = self.stakes.filter(|_| aftermath != Aftermath::Undone);
            progress.set_sent(None);
            Gate(State::Reopened(Permit {
                stakes,
                sends: self.sends,
            }))
        })
    }
}
