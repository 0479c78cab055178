use waymark_api::{ListRuns, StepOutcome, StepState};
use waymark_route::LocatorKind;

use super::*;

const DAY: i64 = 86_400_000;

fn outcome(picture: i64) -> StepOutcome {
    StepOutcome {
        step_id: 1,
        number: 1,
        intent: "a".into(),
        state: StepState::Passed,
        took_ms: 4,
        log: vec!["found it".into()],
        expected: None,
        seen: None,
        needs_confirming: false,
        picture: Some(picture),
    }
}

#[test]
fn a_run_ends_with_its_values_outcomes_and_locator_records() {
    let store = Fixture::new();
    let route = store.learn("a.example", "Pay");
    let trial = |hit| LocatorTrial {
        step_id: 1,
        kind: LocatorKind::Css,
        value: "#a".into(),
        hit,
    };
    let ending = RunEnd {
        values: Values::from_iter([("z".into(), "1".into()), ("a".into(), "2".into())]),
        steps: vec![outcome(store.add_picture(b"jpeg").unwrap())],
        trials: [false, true, false, false].map(trial).into(),
        ..end(RunState::Done)
    };
    let run = store
        .finish_run(store.begin(&route, "default"), &ending)
        .unwrap();

    let detail = store.run(run.id).unwrap();
    assert_eq!(detail.values.keys().collect::<Vec<_>>(), ["z", "a"]);
    assert_eq!((detail.summary, detail.steps), (run, ending.steps));
    let record = &store.locator_records(route.id).unwrap()[0];
    assert_eq!(
        (
            record.hits,
            record.misses,
            record.missed_in_a_row,
            record.last_hit_at.is_some()
        ),
        (1, 3, 2, true)
    );
}

#[test]
fn runs_are_listed_and_summed_up_in_order() {
    let store = Fixture::new();
    let (route, other) = (
        store.learn("a.example", "Pay"),
        store.learn("a.example", "Other"),
    );
    let (broken, done) = (
        store.ran(&route, RunState::Broken),
        store.ran(&route, RunState::Done),
    );
    let elsewhere = store.ran(&other, RunState::Done);
    let going = store.begin(&route, "default");
    assert_eq!(
        store.route_summary(route.id).unwrap().recent,
        [RunState::Broken, RunState::Done]
    );

    let ids = |filter| {
        store
            .list_runs(&filter)
            .unwrap()
            .iter()
            .map(|run| run.id)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        ids(ListRuns {
            route: Some("pay".into()),
            before: Some(going),
            ..Default::default()
        }),
        [done, broken]
    );
    assert_eq!(
        ids(ListRuns {
            state: Some(RunState::Done),
            limit: Some(1),
            ..Default::default()
        }),
        [elsewhere]
    );
}

fn mark(store: &Store, run: i64, number: u32, intent: &str) -> Vec<NewMark> {
    let step = MarkedStep {
        run,
        number,
        intent: intent.into(),
    };
    store
        .mark(vec![NewMark {
            write: None,
            step,
            outcomes: Vec::new(),
            holds_run: true,
            row: None,
        }])
        .unwrap()
}

#[test]
fn a_risky_step_stays_in_doubt_through_a_crash() {
    let store = Fixture::new();
    let route = store.learn("a.example", "Pay");
    let run = store.begin(&route, "work");
    mark(&store, run, 2, "Order");
    let paying = mark(&store, run, 3, "Pay");

    let store = store.reopen();
    let doubt = |profile| {
        store
            .step_in_doubt(route.id, profile)
            .unwrap()
            .map(|mark| mark.intent)
    };
    assert_eq!(store.run_summary(run).unwrap().state, RunState::Stopped);
    assert_eq!(
        (doubt("work"), doubt("default")),
        (Some("Pay".into()), None)
    );
    store.unmark(&paying).unwrap();
    store
        .finish_run(store.begin(&route, "work"), &end(RunState::Rehearsed))
        .unwrap();
    assert_eq!(doubt("work").as_deref(), Some("Order"));
    store.finish_run(run, &end(RunState::Done)).unwrap();
    assert_eq!(doubt("work"), None);
}

#[test]
fn pruning_keeps_the_newest_runs_and_what_is_still_needed() {
    let store = Fixture::new();
    let (route, deleted) = (
        store.learn("a.example", "Pay"),
        store.learn("a.example", "Other"),
    );
    store.delete_route(deleted.id).unwrap();
    let doubtful = store.begin(&route, "work");
    mark(&store, doubtful, 1, "Pay");
    store.finish_run(doubtful, &end(RunState::Stopped)).unwrap();
    for _ in 0..30 {
        store.ran(&route, RunState::Done);
    }
    let (of_run, of_step) = (
        store.add_picture(b"run").unwrap(),
        store.set_step_picture(route.id, 1, b"step").unwrap(),
    );
    let last = store.begin(&route, "default");
    store
        .finish_run(
            last,
            &RunEnd {
                steps: vec![outcome(of_run)],
                ..end(RunState::Done)
            },
        )
        .unwrap();
    let kept = || store.list_runs(&ListRuns::default()).unwrap().len();

    store.prune(now() + 2 * DAY).unwrap();
    assert_eq!((kept(), store.picture(of_run).is_ok()), (32, true));
    store.prune(now() + 91 * DAY).unwrap();
    assert_eq!(
        (
            kept(),
            store.picture(of_run).is_ok(),
            store.picture(of_step).is_ok()
        ),
        (21, false, true)
    );
    assert_eq!(store.run(last).unwrap().steps[0].picture, None);
    assert!(store.step_in_doubt(route.id, "work").unwrap().is_some());
    assert!(store.undelete_route(deleted.id).is_err());
}
