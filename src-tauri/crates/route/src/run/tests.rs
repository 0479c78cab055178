//! Tables of events, each with the command that has to follow it.

use super::Command as C;
use super::*;
use crate::check::Need;
use crate::sign_in::tests::form;
use crate::{Change, Effect, RepairKind, Route, Stakes, Trouble};

/// A step on "Save" writes, and one on "Open" opens a page. All have been tried.
pub fn route(lines: &str) -> Route {
    let mut route = Route::written(lines);
    for step in route
        .steps
        .iter_mut()
        .filter(|step| !step.action.observes() && !step.action.steers())
    {
        step.contract = Some(Default::default());
        step.target
            .iter_mut()
            .for_each(|target| target.fingerprint = Some(Default::default()));
        step.check = vec![match step.line() {
            line if line.contains("Save") => Effect::Request {
                method: "POST".into(),
                pattern: "/".into(),
                page: false,
            },
            line if line.contains("Open") => Effect::Address {
                pattern: "/page".into(),
            },
            _ => Effect::Changed,
        }];
    }
    route
}

/// Opens the start, and plays the table.
#[track_caller]
fn check(route: Route, mode: Mode, first: Command, table: Vec<(Event, Command)>) -> Run {
    let mut run = Run::new(route, false, mode);
    assert_eq!(run.on(Event::Start), C::OpenStart { again: false });
    assert_eq!(run.on(Event::Done), first);
    for (line, (event, command)) in table.into_iter().enumerate() {
        assert_eq!(run.on(event), command, "line {line}");
    }
    run
}

fn passed(stakes: Stakes) -> Event {
    Event::Passed(Passed {
        sent: Some(stakes),
        opened: None,
    })
}

fn opened() -> Event {
    Event::Passed(Passed {
        sent: Some(Stakes::Reads),
        opened: Some("/page".into()),
    })
}

fn failed(trouble: Trouble, sent: Option<Stakes>) -> Event {
    Event::Failed(Halt { trouble, sent })
}

fn signed_out(sent: Option<Stakes>) -> Event {
    failed(Trouble::Person(Need::SignIn), sent)
}

fn entered(lines: &str) -> Event {
    Event::Entered {
        route: route(lines),
        is_named_sign_in: false,
    }
}

fn row(key: &str) -> Event {
    Event::Row(Some(key.into()))
}

const START: Command = C::OpenStart { again: false };

#[test]
fn blocks_and_calls_decide_which_steps_run() {
    let lines = "each row in table as a\nif \"x\"\nclick \"Save {{a}}\"\nend\nend\ncall other";
    let table = vec![
        (row("1"), C::Decide),
        (Event::Answer(false), C::Skip(2..4)),
        (Event::Done, C::EndBlock { ends_row: true }),
        (Event::Done, C::NextRow { is_first: false }),
        (row("2"), C::Decide),
        (Event::Answer(true), C::Step),
        (passed(Stakes::Writes), C::EndBlock { ends_row: false }),
        (Event::Done, C::EndBlock { ends_row: true }),
        (Event::Done, C::NextRow { is_first: false }),
        (Event::Row(None), C::Call),
        (entered("reload"), START),
        (Event::Done, C::Step),
        (passed(Stakes::Reads), C::Return),
        (Event::Done, C::End(Ending::Done)),
    ];
    check(
        route(lines),
        Mode::Usual,
        C::NextRow { is_first: true },
        table,
    );
}

#[test]
fn a_dry_run_stops_at_a_click_without_a_contract_and_a_rehearsal_tries_it() {
    let mut old = route("click \"Next\"\nclick \"Save\"");
    old.steps[0].contract = None;
    let end = || vec![(Event::Done, C::End(Ending::Dry))];
    check(old.clone(), Mode::Dry, C::Rehearse, end());
    check(old.clone(), Mode::Rehearsal, C::Step, end());
    check(
        old,
        Mode::Rehearsal,
        C::Step,
        vec![(passed(Stakes::Reads), C::Rehearse)],
    );
}

#[test]
fn a_dry_run_signs_in_and_ends_before_the_first_write_of_any_route() {
    let mut signs_in = form("Sign in", "ada", "Sign in", "/login");
    signs_in
        .steps
        .extend(route("reload\nreload\nreload\ncall other").steps.pop());
    let table = vec![
        (Event::Answer(false), C::Step),
        (passed(Stakes::Reads), C::Step),
        (passed(Stakes::Reads), C::Step),
        (passed(Stakes::Reads), C::Call),
        (entered("click \"Save\""), START),
        (Event::Done, C::Rehearse),
        (Event::Done, C::End(Ending::Dry)),
    ];
    let run = check(signs_in, Mode::Dry, C::CheckSignIn, table);
    assert_eq!(run.marks(Stakes::Writes), None);

    let table = vec![
        (passed(Stakes::Reads), C::Step),
        (passed(Stakes::Reads), C::End(Ending::Dry)),
    ];
    check(
        form("Top up", "40", "Continue", "/pay"),
        Mode::Dry,
        C::Step,
        table,
    );
}

#[test]
fn after_a_sign_in_a_run_goes_back_no_further_than_its_last_write() {
    let sign_in = |back: Command| {
        vec![
            (signed_out(None), C::SignIn),
            (entered("click \"Save\""), START),
            (Event::Done, C::Step),
            (passed(Stakes::Reads), C::Return),
            (Event::Done, back),
            (Event::Done, C::Step),
        ]
    };
    let table = [
        sign_in(C::OpenStart { again: true }),
        vec![(passed(Stakes::Writes), C::Step), (opened(), C::Step)],
        sign_in(C::OpenPage("/page".into())),
        // A second sign-in at the same place would not help.
        vec![(signed_out(None), C::Park)],
    ];
    let run = check(
        route("click \"Save\"\nclick \"Open\"\nclick \"Next\""),
        Mode::Usual,
        C::Step,
        table.concat(),
    );
    assert_eq!(run.frame().at(), 2);
}

#[test]
fn a_write_that_ends_at_a_sign_in_waits_for_evidence() {
    let table = vec![
        (signed_out(Some(Stakes::Writes)), C::Park),
        (Event::Resume(Vec::new()), C::FindPlace),
        (Event::Found(Place::AtStep), C::Park),
        (Event::Resume(Vec::new()), C::FindPlace),
        (Event::Found(Place::PastStep), C::TakenOver),
        (passed(Stakes::Writes), C::End(Ending::Done)),
    ];
    check(route("click \"Save\""), Mode::Usual, C::Step, table);
}

#[test]
fn a_broken_step_that_was_sent_is_not_sent_again_by_resuming() {
    let saved = route("click \"Save\"\nreload");
    let change = |kind, after: Option<usize>| Change {
        kind,
        before: saved.steps[0].clone(),
        after: after.map(|at| crate::Step {
            id: 9,
            ..saved.steps[at].clone()
        }),
    };
    let insert = Event::Repaired {
        change: change(RepairKind::Insert, Some(1)).into(),
        done: Some(Passed::default()),
    };
    let table = vec![
        (failed(Trouble::Unmet, Some(Stakes::Writes)), C::Park),
        (Event::Resume(Vec::new()), C::Park),
        (insert, C::Park),
        (failed(Trouble::Approval, None), C::Park),
        (
            Event::Resume(vec![change(RepairKind::Insert, Some(1))]),
            C::Park,
        ),
        (Event::Resume(vec![change(RepairKind::Drop, None)]), C::Step),
        (Event::Cancel, C::End(Ending::Failed)),
        (passed(Stakes::Reads), C::End(Ending::Failed)),
    ];
    assert!(check(saved.clone(), Mode::Usual, C::Step, table).is_half_way());
}

#[test]
fn a_dead_window_is_replaced_only_before_anything_was_sent() {
    let lost = |sent| {
        Event::WindowLost(Halt {
            trouble: Trouble::Site,
            sent,
        })
    };
    let table = vec![
        (lost(None), C::NewWindow),
        (Event::Done, START),
        (Event::Done, C::Step),
        (Event::Pause, C::AwaitResume),
        (Event::Resume(Vec::new()), C::Step),
        (lost(Some(Stakes::Writes)), C::End(Ending::Failed)),
    ];
    check(route("click \"Save\""), Mode::Usual, C::Step, table);
}

#[test]
fn a_write_marks_the_row_that_it_is_for_or_else_a_risky_run() {
    let marks = |each: &str, mode, stakes| {
        let table = vec![(row("1"), C::Call), (entered("click \"Save\""), START)];
        let lines = format!("{each} row in table as a\ncall pay with n \"{{{{a}}}}\"\nend");
        let marks = check(route(&lines), mode, C::NextRow { is_first: true }, table)
            .marks(stakes)
            .unwrap();
        marks
            .iter()
            .map(|mark| (mark.run, mark.row))
            .collect::<Vec<_>>()
    };
    assert_eq!(marks("each new", Mode::Usual, Stakes::Reads), []);
    assert_eq!(
        marks("each new", Mode::Usual, Stakes::Writes),
        [(false, Some(0)), (false, None)]
    );
    assert_eq!(
        marks("each new", Mode::Usual, Stakes::Risky),
        [(false, Some(0)), (true, None)]
    );
    assert_eq!(
        marks("each", Mode::Usual, Stakes::Risky),
        [(true, None), (true, None)]
    );
    assert_eq!(
        marks("each", Mode::BatchRow, Stakes::Writes),
        [(true, None), (true, None)]
    );
}
