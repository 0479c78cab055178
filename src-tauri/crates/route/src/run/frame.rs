//! Where a run stands in one route: the one that was asked for, one that it calls, or the site's sign-in.

use super::messages::{Command, Halt, Mark, Mode, Passed};
use crate::flow::{end_of, open_blocks};
use crate::{Action, Route, SignInSteps, Stakes, Step};

#[derive(Debug, Clone)]
struct Loop {
    step_id: u32,
    /// It takes only new rows, so each row has a state on disk.
    remembers: bool,
    row: Option<String>,
    rows_done: usize,
    was_repeatable: bool,
}

#[derive(Debug, Clone)]
pub struct Frame {
    /// With the repairs that the run uses, and the steps that it has learned.
    pub route: Route,
    /// The place of the current step.
    pub(super) at: usize,
    /// It signs in for its caller, and is no step of it.
    pub(super) is_sign_in: bool,
    is_named_sign_in: bool,
    /// Outermost first.
    loops: Vec<Loop>,
    /// The outermost loop, while the run makes its way back to it from the start.
    interrupted: Option<Loop>,
    has_written: bool,
    /// To begin again would do nothing twice.
    is_repeatable: bool,
    /// The place after the last step that opened a page, and that page, while nothing since has changed data.
    way_back: Option<(usize, String)>,
    /// The steps, with the count of finished rows, at which the site's route has signed in.
    pub(super) signed_in_at: Vec<(usize, usize)>,
}

impl Frame {
    pub(super) fn new(route: Route, is_named_sign_in: bool, is_sign_in: bool) -> Self {
        let (loops, interrupted, way_back, signed_in_at) = Default::default();
        Self {
            route,
            at: 0,
            is_sign_in,
            is_named_sign_in,
            loops,
            interrupted,
            has_written: false,
            is_repeatable: true,
            way_back,
            signed_in_at,
        }
    }

    pub fn at(&self) -> usize {
        self.at
    }

    pub fn step(&self) -> Option<&Step> {
        self.route.steps.get(self.at)
    }

    pub fn is_at_last_step(&self) -> bool {
        let mut rest = self.route.steps.iter().skip(self.at + 1);
        rest.all(|step| step.action == Action::End)
    }

    pub fn is_sign_in(&self) -> bool {
        self.is_sign_in
    }

    pub fn has_written(&self) -> bool {
        self.has_written
    }

    /// The site's sign-in route has been asked to sign in for it.
    pub fn has_signed_in(&self) -> bool {
        !self.signed_in_at.is_empty()
    }

    pub fn sign_in(&self) -> SignInSteps {
        SignInSteps::of(&self.route, self.is_named_sign_in)
    }

    /// The current step is one of the route's own sign-in.
    pub fn is_signing_in(&self) -> bool {
        self.at < self.sign_in().length
    }

    pub fn rows_done(&self) -> usize {
        self.loops
            .iter()
            .chain(&self.interrupted)
            .map(|open| open.rows_done)
            .sum()
    }

    pub(super) fn mark(&self, stakes: Stakes, mode: Mode) -> Mark {
        let row = self
            .loops
            .iter()
            .rposition(|open| open.remembers && open.row.is_some());
        Mark {
            run: mode == Mode::BatchRow || stakes == Stakes::Risky && row.is_none(),
            row,
        }
    }

    pub(super) fn pass(&mut self, passed: Passed) {
        self.note_sent(passed.sent);
        self.at += 1;
        if let Some(address) = passed.opened {
            self.way_back = Some((self.at, address));
        }
    }

    pub(super) fn note_sent(&mut self, sent: Option<Stakes>) {
        if sent > Some(Stakes::Reads) {
            (self.has_written, self.is_repeatable, self.way_back) = (true, false, None);
        }
    }

    pub(super) fn take_in(&mut self, inner: &Self) {
        self.has_written |= inner.has_written;
        if !inner.is_sign_in {
            self.is_repeatable &= inner.is_repeatable && !inner.has_written;
            (self.at, self.way_back) = (self.at + 1, None);
        }
    }

    pub(super) fn is_repeatable(&self) -> bool {
        self.is_repeatable
    }

    pub(super) fn can_go_back(&self, halt: Halt) -> bool {
        !halt.is_in_doubt() && (self.is_repeatable || self.way_back.is_some())
    }

    /// To the start, or else to the last page since which nothing has changed data.
    pub(super) fn go_back(&mut self) -> Command {
        if let Some((at, address)) = self.way_back.clone().filter(|_| !self.is_repeatable) {
            self.at = at;
            return Command::OpenPage(address);
        }
        let outermost = self.loops.drain(..).next();
        (self.at, self.way_back, self.interrupted) =
            (0, None, outermost.or(self.interrupted.take()));
        Command::OpenStart { again: true }
    }

    /// The current step is an `each` whose loop has not been opened.
    pub(super) fn is_before_loop(&self) -> bool {
        self.loops.last().map(|open| open.step_id) != self.step().map(|step| step.id)
    }

    pub(super) fn open_loop(&mut self) {
        let Some(Step {
            id,
            action: Action::Each { only_new, .. },
            ..
        }) = self.route.steps.get(self.at)
        else {
            return;
        };
        let rows_done = self
            .interrupted
            .take_if(|open| open.step_id == *id)
            .map_or(0, |open| open.rows_done);
        let was_repeatable = self.is_repeatable;
        self.loops.push(Loop {
            step_id: *id,
            remembers: *only_new,
            row: None,
            rows_done,
            was_repeatable,
        });
    }

    pub(super) fn enter_row(&mut self, key: Option<String>) {
        self.way_back = None;
        match (key, self.loops.last_mut()) {
            (Some(key), Some(open)) => (open.row, self.at) = (Some(key), self.at + 1),
            _ => {
                // To begin again would lose the rows' results, or do them twice.
                self.is_repeatable &= self.loops.pop().is_none_or(|closed| closed.rows_done == 0);
                self.at = end_of(&self.route.steps, self.at) + 1;
            }
        }
    }

    /// The place of the `each` whose row the current step ends.
    pub(super) fn start_of_row(&self) -> Option<usize> {
        let start = open_blocks(&self.route.steps[..self.at]).pop()?;
        (self.loops.last()?.step_id == self.route.steps[start].id).then_some(start)
    }

    pub(super) fn end_block(&mut self) {
        let (start, is_outermost) = (self.start_of_row(), self.loops.len() == 1);
        let Some((start, open)) = start.zip(self.loops.last_mut()) else {
            return self.at += 1;
        };
        (open.row, open.rows_done) = (None, open.rows_done + 1);
        // Only the outermost loop keeps its finished rows when the run begins again.
        if is_outermost {
            self.is_repeatable = open.was_repeatable;
        }
        self.way_back.iter_mut().for_each(|(at, _)| *at = start);
        self.at = start;
    }
}
