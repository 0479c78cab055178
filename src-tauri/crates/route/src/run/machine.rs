//! The transitions of a run.

use super::after_proof::Bearing;
use super::frame::Frame;
use super::messages::{Command, Ending, Event, Halt, Mark, Mode, Passed, Place};
use crate::flow::end_of;
use crate::{Action, Change, RepairKind, Route, Stakes, Step, Trouble};

/// Each warm window may have died unnoticed.
const MOST_NEW_WINDOWS: usize = 4;

#[derive(Debug, Clone)]
pub struct Run {
    mode: Mode,
    /// The route that was asked for, then those that it is within. There is always one.
    frames: Vec<Frame>,
    /// The command that the next event answers.
    command: Command,
    /// Why the current step has not passed, for as long as it has not.
    halt: Option<Halt>,
    new_windows: usize,
    bearing: Bearing,
}

impl Run {
    pub fn new(route: Route, is_named_sign_in: bool, mode: Mode) -> Self {
        let frames = vec![Frame::new(route, is_named_sign_in, false)];
        Self {
            mode,
            frames,
            command: Command::OpenStart { again: false },
            halt: None,
            new_windows: 0,
            bearing: Bearing::Sure,
        }
    }

    /// Begins after the step at this place, whose write an earlier try at this run has sent and a proof has found.
    pub fn take_up(&mut self, at: usize) {
        self.frame_mut().at = at;
        self.pass_proved();
        self.command = self.next();
    }

    fn pass_proved(&mut self) {
        (self.bearing, self.halt) = (Bearing::Blank, None);
        self.frame_mut().pass(Passed {
            sent: Some(Stakes::Writes),
            opened: None,
        });
    }

    /// It has not seen a page of its route since a write was proved, so a failure says nothing of the route.
    pub fn is_astray(&self) -> bool {
        self.bearing != Bearing::Sure
    }

    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    pub fn frame(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    pub fn frame_mut(&mut self) -> &mut Frame {
        let innermost = self.frames.len() - 1;
        &mut self.frames[innermost]
    }

    pub fn halt(&self) -> Option<Halt> {
        self.halt
    }

    pub fn is_parked(&self) -> bool {
        self.command == Command::Park
    }

    /// To start it anew would repeat something, or lose the results of finished rows.
    pub fn is_half_way(&self) -> bool {
        self.halt.is_some_and(Halt::is_in_doubt)
            || self
                .frames
                .iter()
                .any(|frame| frame.has_written() || frame.rows_done() > 0)
    }

    /// The stakes of this step, were it sent in the place of the current one.
    pub fn stakes_of(&self, step: &Step) -> Stakes {
        let signs_in = self.is_signing_in();
        match step.stakes() {
            Stakes::Writes if signs_in => Stakes::Reads,
            // A rehearsal can try it, as its profile is thrown away.
            Stakes::Reads
                if !signs_in && self.mode != Mode::Rehearsal && step.may_write_unseen() =>
            {
                Stakes::Writes
            }
            stakes => stakes,
        }
    }

    /// The current step is a part of a sign-in, which changes no data.
    pub fn is_signing_in(&self) -> bool {
        self.frame().sign_in().is_named
            || self.frame().is_signing_in()
            || self.frames.iter().any(Frame::is_sign_in)
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// What to store for each frame before a write of these stakes is sent. `None` forbids it.
    pub fn marks(&self, stakes: Stakes) -> Option<Vec<Mark>> {
        match (stakes, self.mode) {
            (Stakes::Reads, _) => Some(Vec::new()),
            (_, Mode::Dry | Mode::Rehearsal) => None,
            _ => Some(
                self.frames
                    .iter()
                    .map(|frame| frame.mark(stakes, self.mode))
                    .collect(),
            ),
        }
    }

    pub fn on(&mut self, event: Event) -> Command {
        if self.has_opened_a_page(&event) {
            self.bearing = Bearing::Sure;
        }
        self.command = self.answer(event);
        self.command.clone()
    }

    fn has_opened_a_page(&self, event: &Event) -> bool {
        match (&self.command, event) {
            (Command::OpenStart { .. }, Event::Done) => true,
            (Command::Step, Event::Passed(Passed { opened, sent })) => {
                let goes = |step: &Step| matches!(step.action, Action::Go { .. });
                opened.is_some() || sent.is_some() && self.frame().step().is_some_and(goes)
            }
            _ => false,
        }
    }

    /// The answer to a write was lost.
    fn may_prove(&self, halt: Halt) -> bool {
        halt.is_in_doubt()
            && halt.trouble == Trouble::Site
            && matches!(self.mode, Mode::Usual | Mode::BatchRow)
    }

    fn answer(&mut self, event: Event) -> Command {
        use Command as C;
        match (self.command.clone(), event) {
            (ended @ C::End(_), _) | (ended, Event::Start) => ended,
            (_, Event::Cancel) => self.fail(Halt {
                trouble: Trouble::Cancelled,
                sent: None,
            }),
            (_, Event::WindowLost(halt)) if self.may_change_window(halt) => {
                self.new_windows += 1;
                C::NewWindow
            }
            (C::Park | C::SignIn | C::FindPlace, Event::Failed(halt) | Event::WindowLost(halt)) => {
                self.halt_at(halt)
            }
            (C::Step, Event::Failed(halt) | Event::WindowLost(halt)) if self.may_prove(halt) => {
                self.halt = Some(halt);
                C::Prove
            }
            (_, Event::Failed(halt) | Event::WindowLost(halt)) => self.fail(halt),

            (C::Prove, Event::Answer(false)) => C::End(Ending::Failed),
            (C::Prove, Event::Passed(_)) => {
                self.pass_proved();
                // The old page may send its write again by itself.
                C::NewWindow
            }
            (C::NewWindow, Event::Done) if self.is_astray() => self.next(),
            (C::Reopen, Event::Answer(has_arrived)) => {
                self.bearing = if has_arrived {
                    Bearing::Sure
                } else {
                    Bearing::Reopened
                };
                self.next()
            }

            (C::NewWindow, Event::Done) => C::OpenStart { again: false },
            (C::OpenStart { .. }, Event::Done) | (C::AwaitResume, Event::Resume(_)) => {
                self.check_sign_in()
            }
            (C::CheckSignIn, Event::Answer(true)) => {
                C::Skip(self.frame().at..self.frame().sign_in().length)
            }
            (C::CheckSignIn, Event::Answer(false)) | (C::OpenPage(_), Event::Done) => self.next(),
            (C::Skip(steps), Event::Done) => self.go_on(|frame| frame.at = steps.end),

            (
                C::Step
                | C::Rehearse
                | C::Decide
                | C::NextRow { .. }
                | C::EndBlock { .. }
                | C::Call,
                Event::Pause,
            ) => C::AwaitResume,
            (C::Step | C::Rehearse, Event::Done) if self.mode.sends_nothing() => {
                C::End(Ending::Dry)
            }
            (C::Step | C::Rehearse | C::TakenOver, Event::Passed(passed)) => {
                self.go_on(|frame| frame.pass(passed))
            }
            (C::Decide, Event::Answer(true)) => self.go_on(|frame| frame.at += 1),
            (C::Decide, Event::Answer(false)) => {
                let Frame { route, at, .. } = self.frame();
                C::Skip(at + 1..end_of(&route.steps, *at) + 1)
            }
            (C::NextRow { is_first }, Event::Row(key)) => self.go_on(|frame| {
                if is_first {
                    frame.open_loop();
                }
                frame.enter_row(key);
            }),
            (C::EndBlock { .. }, Event::Done) => self.go_on(Frame::end_block),

            (
                command @ (C::Call | C::Rehearse | C::SignIn),
                Event::Entered {
                    route,
                    is_named_sign_in,
                },
            ) => {
                self.halt = None;
                self.frames
                    .push(Frame::new(route, is_named_sign_in, command == C::SignIn));
                C::OpenStart { again: false }
            }
            (C::SignIn, Event::Answer(true)) => {
                // Another run has done it, and this one may still try for itself.
                self.frame_mut().signed_in_at.pop();
                self.go_back()
            }
            (C::SignIn, Event::Answer(false)) => C::Park,
            (C::Return, Event::Done) => self.return_to_caller(),

            (C::Park, Event::Resume(approved)) => self.resume(&approved),
            (C::Park, Event::Repaired { change, done }) => self.repair(&change, done),
            (C::FindPlace, Event::Found(place)) => self.go_on_from(place),

            // An answer to another question says nothing of where the run stands.
            _ => self.fail(Halt {
                trouble: Trouble::Site,
                sent: None,
            }),
        }
    }

    fn go_on(&mut self, change: impl FnOnce(&mut Frame)) -> Command {
        change(self.frame_mut());
        self.next()
    }

    /// The command for the current step.
    fn next(&mut self) -> Command {
        self.halt = None;
        if let Some(detour) = self.bearing.detour(self.frame_mut()) {
            return detour;
        }
        let frame = self.frame();
        let Some(step) = frame.step() else {
            return if self.frames.len() > 1 {
                Command::Return
            } else {
                Command::End(Ending::Done)
            };
        };
        match step.action {
            _ if self.marks(self.stakes_of(step)).is_none() => match step.closes_a_banner() {
                // A choice of cookies is no part of the job.
                true => Command::Skip(frame.at..frame.at + 1),
                false => Command::Rehearse,
            },
            Action::Each { .. } => Command::NextRow {
                is_first: frame.is_before_loop(),
            },
            Action::If { .. } => Command::Decide,
            Action::End => Command::EndBlock {
                ends_row: frame.start_of_row().is_some(),
            },
            Action::Call { .. } => Command::Call,
            _ => Command::Step,
        }
    }

    fn check_sign_in(&mut self) -> Command {
        if self.frame().is_signing_in() {
            Command::CheckSignIn
        } else {
            self.next()
        }
    }

    fn go_back(&mut self) -> Command {
        self.halt = None;
        self.frame_mut().go_back()
    }

    fn return_to_caller(&mut self) -> Command {
        let Some(inner) = self.frames.pop() else {
            return Command::End(Ending::Failed);
        };
        self.frame_mut().take_in(&inner);
        if inner.is_sign_in {
            self.go_back()
        } else {
            self.next()
        }
    }

    fn may_change_window(&self, halt: Halt) -> bool {
        let is_at_start = self.frames.len() == 1 && self.frame().at == 0 && !self.is_half_way();
        is_at_start
            && halt.sent.is_none()
            && !self.is_parked()
            && self.new_windows < MOST_NEW_WINDOWS
    }

    fn fail(&mut self, halt: Halt) -> Command {
        let command = self.halt_at(halt);
        if self.is_astray() {
            return Command::End(Ending::Proved);
        }
        let frame = self.frame();
        let place = (frame.at, frame.rows_done());
        let is_signing_in = frame.is_signing_in() || self.frames.iter().any(Frame::is_sign_in);
        // A sign-in that did not help would not help the second time.
        let may_help =
            !is_signing_in && frame.can_go_back(halt) && !frame.signed_in_at.contains(&place);
        if matches!(halt.trouble, Trouble::Person(_)) && may_help {
            self.frame_mut().signed_in_at.push(place);
            return Command::SignIn;
        }
        command
    }

    /// What has been sent for the current step stays sent, whatever fails next.
    fn halt_at(&mut self, Halt { trouble, sent }: Halt) -> Command {
        self.halt = Some(Halt {
            trouble,
            sent: sent.max(self.halt.and_then(|earlier| earlier.sent)),
        });
        let can_go_on =
            (trouble.is_drift() || trouble.awaits_a_person()) && self.frame().step().is_some();
        if can_go_on {
            Command::Park
        } else {
            Command::End(Ending::Failed)
        }
    }

    fn resume(&mut self, approved: &[Change]) -> Command {
        let (Some(halt), frame) = (self.halt, self.frame_mut()) else {
            return Command::Park;
        };
        let id = frame.step().map(|step| step.id);
        for change in approved {
            let place = frame
                .route
                .steps
                .iter()
                .position(|step| step.id == change.before.id);
            // To put a step in front of one that has left would make the run forget that it has.
            let hides_a_send =
                place == Some(frame.at) && change.kind == RepairKind::Insert && halt.sent.is_some();
            if place >= Some(frame.at) && !hides_a_send {
                change.apply(&mut frame.route);
            }
        }
        let is_same_step = frame.step().map(|step| step.id) == id;
        if !is_same_step {
            frame.note_sent(halt.sent);
            self.halt = None;
        }
        match halt.trouble {
            Trouble::Person(_) if is_same_step => Command::FindPlace,
            _ if is_same_step && halt.sent.is_some() => Command::Park,
            _ => self.check_sign_in(),
        }
    }

    fn go_on_from(&mut self, place: Place) -> Command {
        let Some(halt) = self.halt else {
            return Command::Park;
        };
        match (place, halt.sent) {
            (Place::PastStep, Some(_)) => Command::TakenOver,
            (Place::AtStep, None) => self.check_sign_in(),
            (Place::Blocked, Some(_)) if self.frame().is_signing_in() => Command::Park,
            _ if self.frame().can_go_back(halt) => self.go_back(),
            (_, None) => self.check_sign_in(),
            _ => Command::Park,
        }
    }

    fn repair(&mut self, change: &Change, done: Option<Passed>) -> Command {
        let (sent, frame) = (self.halt.and_then(|halt| halt.sent), self.frame_mut());
        change.apply(&mut frame.route);
        frame.note_sent(sent);
        done.into_iter().for_each(|passed| frame.pass(passed));
        // More lines may follow an inserted step, and the broken one is tried when the run is resumed.
        if change.kind == RepairKind::Insert {
            Command::Park
        } else {
            self.next()
        }
    }
}
