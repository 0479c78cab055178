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
        (passed(Stakes::Reads), C::Rehearse),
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
        (lost(Some(Stakes::Writes)), C::Prove),
        (Event::Answer(false), C::End(Ending::Failed)),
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

/// The current step's answer is lost, its proof finds the change, and this command follows.
fn proved(next: Command) -> Vec<(Event, Command)> {
    vec![
        (failed(Trouble::Site, Some(Stakes::Writes)), C::Prove),
        (passed(Stakes::Writes), C::NewWindow),
        (Event::Done, next),
    ]
}

#[test]
fn after_a_proved_write_nothing_is_read_or_sent_before_a_page_has_been_opened() {
    const LEFT: Command = C::End(Ending::Proved);
    const DONE: Command = C::End(Ending::Done);
    let (arrived, reopened) = (Event::Answer(true), Event::Answer(false));
    let read = || passed(Stakes::Reads);
    for (rest, next, table) in [
        ("", DONE, vec![]),
        (
            "read \"Id\" as id",
            C::Reopen,
            vec![(reopened.clone(), LEFT)],
        ),
        ("read \"Id\" as id", C::Reopen, vec![(arrived, C::Step)]),
        (
            "click \"Save and Open\"",
            C::Reopen,
            vec![(reopened.clone(), LEFT)],
        ),
        (
            "if \"x\"\nreload\nend",
            C::Reopen,
            vec![(reopened.clone(), LEFT)],
        ),
        (
            "expect \"Saved\"",
            C::Reopen,
            vec![(reopened.clone(), C::Step), (read(), DONE)],
        ),
        (
            "expect \"Saved\"",
            C::Reopen,
            vec![
                (reopened.clone(), C::Step),
                (failed(Trouble::Unmet, None), LEFT),
            ],
        ),
        (
            "click \"Open\"\nclick \"Save\"",
            C::Reopen,
            vec![(reopened, C::Step), (opened(), C::Step)],
        ),
        (
            "go http://a.test/\nread \"Id\" as id",
            C::Step,
            vec![(read(), C::Step)],
        ),
        (
            "call other",
            C::Call,
            vec![(entered("click \"Save\""), START), (Event::Done, C::Step)],
        ),
    ] {
        let route = route(&format!("click \"Save\"\n{rest}"));
        let mut taken_up = Run::new(route.clone(), false, Mode::Usual);
        taken_up.take_up(0);
        assert_eq!(taken_up.on(Event::Start), next, "{rest}");
        check(route, Mode::Usual, C::Step, [proved(next), table].concat());
    }
}

#[test]
fn after_a_proved_row_a_loop_begins_again_unless_that_repeats_a_write() {
    let each = "each row in table as a\nclick \"Save {{a}}\"\nend";
    let first = C::NextRow { is_first: true };
    let rows = |next| {
        let end = C::EndBlock { ends_row: true };
        [
            vec![(row("1"), C::Step)],
            proved(end),
            vec![(Event::Done, next)],
        ]
        .concat()
    };
    let again = rows(C::OpenStart { again: true });
    check(route(each), Mode::Usual, first.clone(), again);
    let table = [
        vec![(passed(Stakes::Writes), first)],
        rows(C::End(Ending::Proved)),
    ];
    let after_a_write = route(&format!("click \"Save\"\n{each}"));
    check(after_a_write, Mode::Usual, C::Step, table.concat());
}

#[test]
fn a_write_that_was_refused_or_cancelled_is_not_proved() {
    for (trouble, next) in [
        (Trouble::Unmet, C::Park),
        (Trouble::Cancelled, C::End(Ending::Failed)),
    ] {
        let table = vec![(failed(trouble, Some(Stakes::Writes)), next)];
        check(route("click \"Save\""), Mode::Usual, C::Step, table);
    }
}

#[test]
fn a_crash_loses_the_place_in_loops_and_called_routes() {
    let onward = |lines: &str, called: &str| {
        let mut run = Run::new(route(lines), false, Mode::Usual);
        loop {
            let event = match run.on(Event::Start) {
                C::Step => return Onward::of(run.frames()),
                C::NextRow { .. } => row("1"),
                C::Call => entered(called),
                C::Decide => Event::Answer(true),
                _ => Event::Done,
            };
            run.on(event);
        }
    };
    let save = "click \"Save\"";
    let each = |head: &str, body: &str| format!("{head} row in table as a\n{body}\nend");
    for (lines, called, expected) in [
        (format!("{save}\nreload"), "", Onward::NextStep),
        ("call other\nreload".into(), save, Onward::NextStep),
        (
            "call other".into(),
            &format!("{save}\nreload"),
            Onward::Nowhere,
        ),
        (
            "call other".into(),
            &each("each new", save),
            Onward::Nowhere,
        ),
        (each("each", save), "", Onward::Nowhere),
        (
            each("each new", "if \"x\"\ncall other\nend"),
            save,
            Onward::EndOfRow,
        ),
        (
            each("each new", &format!("{save}\nreload")),
            "",
            Onward::Nowhere,
        ),
        (each("each new", &each("each", save)), "", Onward::Nowhere),
    ] {
        assert_eq!(onward(&lines, called), expected, "{lines}");
    }
}
