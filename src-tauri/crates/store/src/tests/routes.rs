use super::*;

#[test]
fn a_route_is_found_by_name_or_by_its_only_task() {
    let store = Fixture::new();
    let first = store.learn("a.example", "Count the refunds");
    assert_eq!(store.find_route("count  the REFUNDS?").unwrap(), first);
    assert!(message(store.find_route("count refunds")).contains("The nearest: count-the-refunds."));
    assert!(message(store.find_route("water plants")).contains("waymark list"));

    let second = store.learn("b.example", "Count the refunds");
    assert_eq!(store.find_route("count-the-refunds-2").unwrap(), second);
    assert!(
        message(store.find_route("Count the refunds")).contains("count-the-refunds-2 (b.example)")
    );
    store.retire_route(first.id).unwrap();
    assert_eq!(store.find_route("Count the refunds").unwrap(), second);
}

#[test]
fn learning_again_revives_a_route_with_fresh_step_ids() {
    let store = Fixture::new();
    let old = store.learn("a.example", "Pay");
    store.retire_route(old.id).unwrap();
    assert_eq!(store.list_routes().unwrap(), []);
    store.add_broken_step(old.id, 2).unwrap();
    assert_eq!(store.broken_steps(old.id).unwrap(), [2]);

    let new = store.learn("a.example", "pay!");
    assert_eq!((new.id, new.version, new.retired), (old.id, 2, false));
    assert_eq!(
        new.route
            .steps
            .iter()
            .map(|step| step.id)
            .collect::<Vec<_>>(),
        [4, 5, 6]
    );
    assert!(store.broken_steps(old.id).unwrap().is_empty());
    assert_eq!(store.version(old.id, 1).unwrap().route, old.route);
}

#[test]
fn edits_are_versions_that_can_be_restored() {
    let store = Fixture::new();
    let route = store.learn("a.example", "Pay");
    let (with, first) = (
        |steps| waymark_route::Route {
            steps,
            ..route.route.clone()
        },
        route.route.steps[0].clone(),
    );
    let edited = store
        .save_edit(route.id, 1, with(vec![first.clone(), step("{{d}}")]))
        .unwrap();
    assert_eq!(edited.route.steps[1].id, 4);
    assert_eq!(store.route_summary(route.id).unwrap().inputs, ["d"]);
    assert!(message(store.save_edit(route.id, 1, with(vec![]))).contains("now at version 2"));
    assert!(
        message(store.save_edit(route.id, 2, with(vec![first.clone(), first]))).contains("Step 2")
    );

    assert_eq!(store.restore_version(route.id, 1).unwrap().version, 3);
    assert_eq!(store.intents(&route), "abc");
    assert_eq!(store.next_step_id(route.id).unwrap(), 5);
    assert!(message(store.restore_version(route.id, 9)).contains("newest is 3"));
}

#[test]
fn a_deletion_frees_the_name_and_can_be_taken_back() {
    let store = Fixture::new();
    let route = store.learn("a.example", "Pay");
    store.delete_route(route.id).unwrap();
    assert!(store.find_route("pay").is_err());
    assert_eq!(store.learn("b.example", "Pay").name, "pay");

    let rival = store.learn("a.example", "Pay");
    assert!(message(store.undelete_route(route.id)).contains("already has the task"));
    store.delete_route(rival.id).unwrap();
    assert_eq!(store.undelete_route(route.id).unwrap().name, "pay-2");
}

#[test]
fn copies_and_new_names_never_collide() {
    let store = Fixture::new();
    let route = store.learn("a.example", "Pay");
    store.duplicate_route(route.id).unwrap();
    let copy = store.duplicate_route(route.id).unwrap();
    assert_eq!(
        (copy.name.as_str(), copy.task.as_str(), copy.steps),
        ("pay-copy-2", "Pay (copy 2)", 3)
    );
    assert!(message(store.rename_route(copy.id, "pay", "Other")).contains("Another route"));
    assert!(message(store.rename_route(copy.id, "other", "pay")).contains("already has the task"));
    assert!(message(store.rename_route(copy.id, "two words", "Other")).contains("two-words"));
    assert_eq!(
        store
            .rename_route(copy.id, "Other", "Other task")
            .unwrap()
            .name,
        "other"
    );
}
