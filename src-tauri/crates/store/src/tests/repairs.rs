use waymark_api::RepairState::{self, Approved, Pending, Rejected, Superseded};
use waymark_route::RepairKind::{self, Check, Drop, Insert, Replace};
use waymark_route::{Change, Policy};

use super::*;

struct Case {
    store: Fixture,
    route: SavedRoute,
}

impl Case {
    fn new() -> Self {
        let store = Fixture::new();
        Self {
            route: store.learn("a.example", "Pay"),
            store,
        }
    }

    fn repair(&self, kind: RepairKind, at: usize, intent: &str) -> i64 {
        self.repair_step(kind, self.route.route.steps[at].clone(), step(intent))
    }

    fn repair_step(&self, kind: RepairKind, before: Step, after: Step) -> i64 {
        let id = if kind == Insert {
            self.store.next_step_id(self.route.id).unwrap()
        } else {
            before.id
        };
        let repair = NewRepair {
            shared_from: None,
            route_id: self.route.id,
            change: Change {
                kind,
                before,
                after: (kind != Drop).then_some(Step { id, ..after }),
            },
            reason: "It moved.".into(),
            agrees: Vec::new(),
            differs: Vec::new(),
            author: Author::Waymark,
            check_result: None,
            after_picture: Some(self.store.add_picture(b"after").unwrap()),
            run: None,
        };
        self.store.add_repair(repair).unwrap().id
    }

    fn states<const N: usize>(&self, ids: [i64; N]) -> [RepairState; N] {
        ids.map(|id| self.store.repair(id).unwrap().state)
    }

    fn intents(&self) -> String {
        self.store.intents(&self.route)
    }
}

#[test]
fn approval_makes_a_version_and_moves_the_picture_on() {
    let case = Case::new();
    let learned = case
        .store
        .set_step_picture(case.route.id, 2, b"before")
        .unwrap();
    let (first, second) = (case.repair(Replace, 1, "x"), case.repair(Replace, 1, "y"));
    assert_eq!(
        (case.states([first, second]), case.intents()),
        ([Superseded, Pending], "abc".into())
    );

    let approved = case.store.approve_repair(second).unwrap();
    assert_eq!(
        (approved.step, approved.before_picture, case.intents()),
        (2, Some(learned), "ayc".into())
    );
    assert_eq!(
        case.store.step_picture(case.route.id, 2).unwrap(),
        approved.after_picture
    );
    assert_eq!(
        case.store.versions(case.route.id).unwrap()[0].note,
        format!("Repair {second} approved")
    );
    assert!(message(case.store.approve_repair(second)).contains("has been approved"));
}

#[test]
fn a_rejection_is_remembered_and_takes_what_was_built_on_it() {
    let case = Case::new();
    let (replaced, checked, inserted) = (
        case.repair(Replace, 0, "x"),
        case.repair(Check, 0, "x"),
        case.repair(Insert, 2, "y"),
    );
    let new_step = case.store.repair(inserted).unwrap().change.after.unwrap();
    let of_new_step = case.repair_step(Replace, new_step, step("z"));
    case.store.reject_repair(replaced).unwrap();
    case.store.reject_repair(inserted).unwrap();
    assert_eq!(
        case.states([replaced, checked, inserted, of_new_step]),
        [Rejected, Superseded, Rejected, Superseded]
    );
    assert_eq!(
        case.store.rejected_repairs(case.route.id, 1).unwrap()[0].id,
        replaced
    );
    assert_eq!(case.intents(), "abc");
}

#[test]
fn several_insertions_keep_their_order() {
    let case = Case::new();
    let ids = [
        case.repair(Insert, 1, "x"),
        case.repair(Insert, 1, "y"),
        case.repair(Drop, 1, ""),
    ];
    assert!(
        message(case.store.approve_repair(ids[1]))
            .contains(&format!("builds on repair {}", ids[0]))
    );
    for id in ids {
        case.store.approve_repair(id).unwrap();
    }
    assert_eq!(case.intents(), "axyc");
}

#[test]
fn three_clean_runs_approve_under_auto_unless_it_is_risky() {
    let case = Case::new();
    let risky = case.repair_step(
        Replace,
        case.route.route.steps[2].clone(),
        Step {
            risky: true,
            ..step("y")
        },
    );
    let ids = [case.repair(Replace, 0, "x"), risky];
    let clean_run = || {
        case.store
            .count_clean_run(case.route.id, &ids)
            .unwrap()
            .len()
    };
    case.store.set_policy(case.route.id, Policy::Auto).unwrap();
    assert_eq!(
        [clean_run(), clean_run(), clean_run(), clean_run()],
        [0, 0, 1, 0]
    );
    assert_eq!(
        (case.states(ids), case.intents()),
        ([Approved, Pending], "xbc".into())
    );

    case.store.set_policy(case.route.id, Policy::Try).unwrap();
    let tried = [case.repair(Replace, 1, "z")];
    assert!((0..4).all(|_| {
        case.store
            .count_clean_run(case.route.id, &tried)
            .unwrap()
            .is_empty()
    }));
}

#[test]
fn an_edit_overrules_only_the_repairs_of_the_steps_that_it_touches() {
    let case = Case::new();
    let ids = [
        case.repair(Replace, 0, "x"),
        case.repair(Replace, 1, "y"),
        case.repair(Replace, 2, "z"),
    ];
    let mut steps = case.route.route.steps[..2].to_vec();
    steps[0].optional = true;
    case.store
        .save_edit(
            case.route.id,
            1,
            waymark_route::Route {
                steps,
                ..case.route.route.clone()
            },
        )
        .unwrap();
    assert_eq!(case.states(ids), [Superseded, Pending, Superseded]);
    case.store.learn("a.example", "Pay");
    assert_eq!(case.states(ids), [Superseded; 3]);
}
