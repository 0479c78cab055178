//! What a run is told, and what it asks for.

use std::ops::Range;

use crate::{Change, Route, Stakes, Trouble};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Usual,
    /// It ends in front of the first step that changes data.
    Dry,
    /// It ends at that step, whose write is looked at and dropped.
    Rehearsal,
    /// It is a row of a batch, which must not be entered twice. Every write is marked.
    BatchRow,
}

impl Mode {
    pub fn sends_nothing(self) -> bool {
        matches!(self, Self::Dry | Self::Rehearsal)
    }
}

/// Each command names the events that answer it. Any can also be answered with [`Event::Failed`].
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    /// Open the route's start. With `again`, first forget the values, and all loops but the outermost. `Done`.
    OpenStart {
        again: bool,
    },
    /// `Done`.
    OpenPage(String),
    /// Replace the window, which died before anything was sent, or whose write has been proved. `Done`.
    NewWindow,
    /// Is the site past the sign-in, as the route's account? `Answer`.
    CheckSignIn,
    /// Record these steps as skipped. `Done`.
    Skip(Range<usize>),
    /// Do the current step. `Passed` or `Pause`, as for the next four.
    Step,
    /// Does the `if` apply? `Answer`.
    Decide,
    /// Bring the loop's next row into the page. `Row`.
    NextRow {
        is_first: bool,
    },
    /// Close a block, and store the loop's row as done if it ends one. `Done`.
    EndBlock {
        ends_row: bool,
    },
    /// Load the route that the step calls. `Entered`.
    Call,
    /// Load the site's sign-in route: `Entered`. `Answer(true)` if another run has just signed in, and
    /// `Answer(false)` if there is no such route or this is no sign-in page.
    SignIn,
    /// The step may not be sent: find its control, or rehearse it. `Done` ends the run, as it does after a
    /// `Step` that tried to write. `Passed` if it is skipped, `Entered` for a call.
    Rehearse,
    /// Store the inner route's end, and hand its values to its caller. `Done`.
    Return,
    /// Wait until the pause is over. `Resume`.
    AwaitResume,
    /// Look where a person has left the page. `Found`.
    FindPlace,
    /// Record that the step was sent, and a person took it from there. `Passed`.
    TakenOver,
    /// Run the proof of the step's write: `Passed` if it finds the change, and else `Answer(false)`.
    Prove,
    /// Open the page that the proved write should have led to, `Answer(true)`, or else the one that it was sent
    /// from, `Answer(false)`.
    Reopen,
    /// Keep the window, and tell the caller. `Resume`, `Repaired` or `Cancel` may follow.
    Park,
    End(Ending),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Done,
    /// A dry run or a rehearsal has come to a step that changes data.
    Dry,
    /// A write has been proved, and the steps after it cannot be done.
    Proved,
    Failed,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Start,
    Done,
    Answer(bool),
    Passed(Passed),
    /// The key of the next row, or `None` after the last.
    Row(Option<String>),
    Entered {
        route: Route,
        is_named_sign_in: bool,
    },
    Found(Place),
    Failed(Halt),
    /// The same, where the window is no longer there.
    WindowLost(Halt),
    /// In place of doing a step.
    Pause,
    /// With the repairs that a person has approved meanwhile.
    Resume(Vec<Change>),
    /// The broken step has a repair. `done` is there if the repair's own step has been done.
    Repaired {
        change: Box<Change>,
        done: Option<Passed>,
    },
    Cancel,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Passed {
    /// The stakes of the action that left, if one did.
    pub sent: Option<Stakes>,
    /// The page that the step opened.
    pub opened: Option<String>,
}

/// Why a run cannot go on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Halt {
    pub trouble: Trouble,
    /// The stakes of the step's action, if that has left.
    pub sent: Option<Stakes>,
}

impl Halt {
    /// A write has left, and nobody knows what became of it.
    pub fn is_in_doubt(self) -> bool {
        self.sent > Some(Stakes::Reads)
    }
}

/// Where a person has left the page.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// The site still wants them.
    Blocked,
    /// It shows the step's control.
    AtStep,
    /// It shows what the step should have led to.
    PastStep,
    Elsewhere,
}

/// What has to be on disk for one route of a run before a write is sent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    /// The run is in doubt until it is done.
    pub run: bool,
    /// The row of the open loop at this depth is unknown until it is done.
    pub row: Option<usize>,
}
