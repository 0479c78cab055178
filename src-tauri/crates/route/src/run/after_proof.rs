//! How a run goes on from a write whose answer was lost, once a proof has found the change. The page that the
//! answer would have brought was never seen, so nothing may be read from its stand-in or sent through it.

use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::messages::{Command, Ending};
use crate::flow::open_blocks;
use crate::{Action, Stakes};

/// What the window shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bearing {
    /// The page that the steps have led to.
    Sure,
    /// Nothing, as it is new.
    Blank,
    /// The page from which the write was sent, loaded anew.
    Reopened,
}

impl Bearing {
    /// The command that has to take the place of the frame's current step, if one has.
    pub(super) fn detour(self, frame: &mut Frame) -> Option<Command> {
        let step = frame.step().filter(|_| self != Self::Sure)?;
        let leads_away = step.opens_a_page() || matches!(step.action, Action::Go { .. });
        match &step.action {
            Action::End | Action::Call { .. } => None,
            Action::Go { url } if url.contains("://") => None,
            Action::Each { .. } if !frame.is_before_loop() => Some(match frame.is_repeatable() {
                true => frame.go_back(),
                false => Command::End(Ending::Proved),
            }),
            _ if self == Self::Blank => Some(Command::Reopen),
            action if action.asserts() || *action == Action::Wait => None,
            _ if leads_away && step.stakes() == Stakes::Reads => None,
            _ => Some(Command::End(Ending::Proved)),
        }
    }
}

/// Where one route of a run can go on after a write, should the engine die before the answer comes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Onward {
    NextStep,
    /// The write is the last thing that its remembered row does.
    EndOfRow,
    /// The place in a loop or in a called route is lost with the engine.
    Nowhere,
}

impl Onward {
    /// For the first of these frames. The others are those that it is within.
    pub fn of(frames: &[Frame]) -> Self {
        let ends_with_it = |inner: &Frame| {
            !inner.is_sign_in() && innermost_loop(inner).is_none() && inner.is_at_last_step()
        };
        let Some((frame, _)) = frames
            .split_first()
            .filter(|(_, inner)| inner.iter().all(ends_with_it))
        else {
            return Self::Nowhere;
        };
        let Some(start) = innermost_loop(frame) else {
            return Self::NextStep;
        };
        let steps = &frame.route.steps;
        let rest = &steps[frame.at() + 1..=crate::flow::end_of(steps, start)];
        let remembers = matches!(steps[start].action, Action::Each { only_new: true, .. });
        if remembers && rest.iter().all(|step| step.action == Action::End) {
            Self::EndOfRow
        } else {
            Self::Nowhere
        }
    }
}

fn innermost_loop(frame: &Frame) -> Option<usize> {
    let steps = &frame.route.steps;
    open_blocks(&steps[..frame.at()])
        .into_iter()
        .rfind(|start| matches!(steps[*start].action, Action::Each { .. }))
}
