//! Random routes against a model of the site and the disk, with crashes, sign-ins, repairs, proofs, pauses and cancels.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::tests::route;
use super::*;
use crate::check::Need;
use crate::{Action, Change, RepairKind, Route, Stakes, Trouble};

const ROWS: [&str; 2] = ["a", "b"];
const CALLED: &str = "click \"Open\"\nclick! \"Save\"\nclick \"Next\"";

/// One doing of a step: the ids of the steps that lead to it, and the rows that it is for.
type Deed = (Vec<u32>, Vec<String>);
/// A row of a loop, under the ids of the steps that lead to the loop and the rows around it.
type RowKey = (Deed, String);

fn lines(depth: u32) -> BoxedStrategy<String> {
    let plain = [
        "click \"Save\"",
        "click! \"Save\"",
        "click \"Open\"",
        "click \"Next\"",
        "call other",
    ];
    let plain = prop::sample::select(plain.to_vec())
        .prop_map(String::from)
        .boxed();
    let line = match depth {
        0 => plain,
        _ => {
            let head = prop::sample::select(vec![
                "each row in table as r",
                "each new row in table as r",
                "if \"x\"",
            ]);
            let block =
                (head, lines(depth - 1)).prop_map(|(head, body)| format!("{head}\n{body}\nend"));
            prop_oneof![2 => plain, 1 => block].boxed()
        }
    };
    prop::collection::vec(line, 1..4)
        .prop_map(|lines| lines.join("\n"))
        .boxed()
}

/// What outlives a crash.
#[derive(Default)]
struct World {
    dice: Vec<u8>,
    is_in_doubt: bool,
    /// True for a row that is done, false for one that is unknown.
    rows: BTreeMap<RowKey, bool>,
    /// The writes that no later run may repeat unasked: the risky ones, and those for a remembered row.
    protected: BTreeSet<Deed>,
    done_runs: usize,
}

/// What the engine holds for one run.
#[derive(Default)]
struct Memory {
    /// For each frame its open loops: the loop, whether it remembers, and the current row.
    loops: Vec<Vec<(Deed, bool, Option<String>)>>,
    finished: BTreeSet<RowKey>,
    /// The finished rows that an earlier run did.
    earlier: BTreeSet<RowKey>,
    written: BTreeSet<Deed>,
    passed: BTreeSet<Deed>,
}

impl Memory {
    fn deed(&self, run: &Run) -> Deed {
        let ids = run
            .frames()
            .iter()
            .filter_map(|frame| Some(frame.step()?.id));
        (
            ids.collect(),
            self.loops
                .iter()
                .flatten()
                .filter_map(|(.., row)| row.clone())
                .collect(),
        )
    }

    fn own_loops(&mut self) -> &mut Vec<(Deed, bool, Option<String>)> {
        self.loops.last_mut().unwrap()
    }

    /// Every step that a finished run should have done, has been.
    fn assert_whole(&self, route: &Route, steps: std::ops::Range<usize>, (ids, rows): &Deed) {
        let mut at = steps.start;
        while at < steps.end {
            let step = &route.steps[at];
            let deed = ([ids.as_slice(), &[step.id]].concat(), rows.clone());
            match step.action {
                Action::Each { .. } => {
                    let end = crate::flow::end_of(&route.steps, at);
                    for key in ROWS
                        .into_iter()
                        .filter(|key| !self.earlier.contains(&(deed.clone(), key.to_string())))
                    {
                        self.assert_whole(
                            route,
                            at + 1..end,
                            &(ids.clone(), [rows.clone(), vec![key.into()]].concat()),
                        );
                    }
                    at = end;
                }
                Action::If { .. } if step.id % 2 == 1 => at = crate::flow::end_of(&route.steps, at),
                Action::Call { .. } => self.assert_whole(&super::tests::route(CALLED), 0..3, &deed),
                Action::If { .. } | Action::End => {}
                _ => assert!(
                    self.passed.contains(&deed),
                    "done, but {deed:?} never passed"
                ),
            }
            at += 1;
        }
    }
}

impl World {
    /// When the dice run out, all goes well.
    fn roll(&mut self, sides: u8) -> u8 {
        self.dice.pop().map_or(sides - 1, |die| die % sides)
    }

    fn trouble(&mut self) -> Trouble {
        [
            Trouble::Site,
            Trouble::Unmet,
            Trouble::Person(Need::SignIn),
            Trouble::Person(Need::SignIn),
        ][usize::from(self.roll(4))]
    }

    /// Marks and sends the current step, as the gate does. With `is_asked`, a person has said to.
    fn send(&mut self, run: &Run, memory: &mut Memory, is_asked: bool) -> Stakes {
        let is_harmless = run.frame().step().unwrap().stakes() == Stakes::Reads;
        assert!(
            is_harmless || !run.is_astray(),
            "a write left from a stand-in page"
        );
        let (stakes, deed) = (run.stakes_of(run.frame().step().unwrap()), memory.deed(run));
        for (mark, loops) in run
            .marks(stakes)
            .expect("a dry run came to a write")
            .iter()
            .zip(&memory.loops)
        {
            self.is_in_doubt |= mark.run;
            if let Some((each, _, Some(row))) = mark.row.map(|depth| loops[depth].clone()) {
                self.rows.insert((each, row), false);
            }
        }
        if stakes > Stakes::Reads {
            assert!(
                memory.written.insert(deed.clone()) || is_asked,
                "{deed:?} was sent twice in one run"
            );
            let is_remembered = memory
                .loops
                .iter()
                .flatten()
                .any(|(_, remembers, row)| *remembers && row.is_some());
            let is_protected = stakes == Stakes::Risky || is_remembered;
            assert!(
                !is_protected || self.protected.insert(deed.clone()) || is_asked,
                "{deed:?} was sent by two runs"
            );
        }
        stakes
    }

    fn pass(&mut self, run: &Run, memory: &mut Memory, sent: Option<Stakes>) -> Passed {
        memory.passed.insert(memory.deed(run));
        Passed {
            sent,
            opened: run
                .frame()
                .step()
                .unwrap()
                .opens_a_page()
                .then(|| "/page".into()),
        }
    }

    fn next_row(&mut self, run: &Run, memory: &mut Memory, is_first: bool) -> Event {
        let (each, remembers) = (
            memory.deed(run),
            matches!(
                run.frame().step().unwrap().action,
                Action::Each { only_new: true, .. }
            ),
        );
        if is_first {
            memory.own_loops().push((each.clone(), remembers, None));
        }
        let mut keys = ROWS.map(|key| (each.clone(), key.to_owned())).into_iter();
        let next = keys
            .clone()
            .find(|key| !memory.finished.contains(key) && !self.rows.contains_key(key));
        if next.is_none() && keys.any(|key| self.rows.get(&key) == Some(&false)) {
            return Event::Failed(Halt {
                trouble: Trouble::Doubt,
                sent: None,
            });
        }
        match next.clone() {
            Some((_, key)) => memory.own_loops().last_mut().unwrap().2 = Some(key),
            None => drop(memory.own_loops().pop()),
        }
        Event::Row(next.map(|(_, key)| key))
    }

    /// `None` is a crash.
    fn carry_out(&mut self, command: Command, run: &Run, memory: &mut Memory) -> Option<Event> {
        let is_step = matches!(
            command,
            Command::Step | Command::Decide | Command::NextRow { .. } | Command::Call
        );
        match self.roll(40) {
            0 => return None,
            1 => return Some(Event::Cancel),
            2 | 3 if is_step => return Some(Event::Pause),
            4..8 if is_step => {
                return Some(Event::Failed(Halt {
                    trouble: self.trouble(),
                    sent: None,
                }));
            }
            _ => {}
        }
        Some(match command {
            Command::Step => {
                let sent = Some(self.send(run, memory, false));
                match self.roll(16) {
                    0 => return None,
                    3 | 4 => Event::Failed(Halt {
                        trouble: Trouble::Site,
                        sent,
                    }),
                    1 | 2 => Event::Failed(Halt {
                        trouble: self.trouble(),
                        sent,
                    }),
                    _ => Event::Passed(self.pass(run, memory, sent)),
                }
            }
            Command::OpenStart { again: true } => {
                // The outermost loop keeps its finished rows, and all else is done anew.
                let (depth, rows) = (
                    run.frames().len(),
                    memory.loops.iter().rev().skip(1).flatten().count(),
                );
                memory
                    .finished
                    .retain(|((ids, outer), _)| ids.len() < depth || outer.len() <= rows);
                memory.own_loops().clear();
                Event::Done
            }
            Command::Decide => Event::Answer(run.frame().step().unwrap().id.is_multiple_of(2)),
            Command::NextRow { is_first } => self.next_row(run, memory, is_first),
            Command::EndBlock { ends_row: true } => {
                let (each, remembers, row) = memory.own_loops().last_mut().unwrap();
                let key = (each.clone(), row.take().unwrap());
                self.rows.extend(remembers.then(|| (key.clone(), true)));
                memory.finished.insert(key);
                Event::Done
            }
            Command::SignIn if self.roll(3) < 2 => Event::Answer(self.roll(2) == 0),
            Command::Call | Command::SignIn => {
                memory.loops.push(Vec::new());
                let lines = if command == Command::Call {
                    CALLED
                } else {
                    "\n\n\n\nclick \"Save\""
                };
                Event::Entered {
                    route: route(lines),
                    is_named_sign_in: command == Command::SignIn,
                }
            }
            Command::Return => {
                memory.loops.pop();
                Event::Done
            }
            Command::FindPlace => Event::Found(
                [
                    Place::Blocked,
                    Place::AtStep,
                    Place::Elsewhere,
                    Place::PastStep,
                ][usize::from(self.roll(4))],
            ),
            Command::TakenOver => Event::Passed(self.pass(run, memory, run.halt().unwrap().sent)),
            Command::Prove if self.roll(4) == 0 => Event::Answer(false),
            Command::Prove => Event::Passed(self.pass(run, memory, run.halt().unwrap().sent)),
            Command::Reopen => Event::Answer(self.roll(2) == 0),
            Command::Park => self.deal_with(run, memory),
            Command::AwaitResume => Event::Resume(Vec::new()),
            _ => Event::Done,
        })
    }

    fn deal_with(&mut self, run: &Run, memory: &mut Memory) -> Event {
        let step = run.frame().step().unwrap().clone();
        if !run.halt().unwrap().trouble.is_drift() || step.action.steers() || self.roll(3) == 0 {
            return Event::Resume(Vec::new());
        }
        let sent = Some(self.send(run, memory, true));
        let change = Change {
            kind: RepairKind::Replace,
            before: step.clone(),
            after: Some(step),
        };
        Event::Repaired {
            change: change.into(),
            done: Some(self.pass(run, memory, sent)),
        }
    }

    /// One call, with no `restart` and no word on unknown rows.
    fn call(&mut self, saved: &Route, mode: Mode) {
        if self.is_in_doubt || self.rows.values().any(|is_done| !is_done) {
            return;
        }
        let mut memory = Memory {
            loops: vec![Vec::new()],
            earlier: self.rows.keys().cloned().collect(),
            ..Memory::default()
        };
        let (mut run, rows_before) = (Run::new(saved.clone(), false, mode), self.rows.clone());
        let mut command = run.on(Event::Start);
        while !matches!(command, Command::End(_)) {
            let Some(event) = self.carry_out(command, &run, &mut memory) else {
                break;
            };
            command = run.on(event);
            if command == Command::End(Ending::Done) {
                memory.assert_whole(saved, 0..saved.steps.len(), &Deed::default());
                // The next call asks for the job anew.
                (self.is_in_doubt, self.done_runs) = (false, self.done_runs + 1);
                self.protected.clear();
            }
        }
        if mode.sends_nothing() {
            assert!(memory.written.is_empty());
            self.rows = rows_before;
        }
    }
}

#[test]
fn no_write_is_sent_twice_unasked_and_no_done_lacks_a_step() {
    let modes = prop::collection::vec(
        prop::sample::select(vec![
            Mode::Usual,
            Mode::Usual,
            Mode::Dry,
            Mode::Rehearsal,
            Mode::BatchRow,
        ]),
        3,
    );
    let done_runs = std::cell::Cell::new(0);
    let cases = (lines(2), prop::collection::vec(any::<u8>(), 0..200), modes);
    let outcome = crate::seeded().run(&cases, |(lines, dice, modes)| {
        let mut world = World {
            dice,
            ..World::default()
        };
        modes
            .into_iter()
            .for_each(|mode| world.call(&route(&lines), mode));
        done_runs.set(done_runs.get() + world.done_runs);
        Ok(())
    });
    outcome.unwrap();
    assert!(
        done_runs.get() > 200,
        "only {} runs came to their end",
        done_runs.get()
    );
}
