//! Aliases, saved jobs and known pages.

use super::*;

#[test]
fn an_alias_names_its_route_on_that_site_alone() {
    let store = Fixture::new();
    let (pay, refund) = (
        store.learn("a.example", "Pay"),
        store.learn("a.example", "Refund"),
    );
    store.add_alias(pay.id, "Settle the bill").unwrap();
    assert_eq!(
        store.route_for("a.example", "settle the  bill!").unwrap(),
        Some(pay.clone())
    );
    assert_eq!(
        store.route_for("b.example", "Settle the bill").unwrap(),
        None
    );
    assert_eq!(store.find_route("Settle the bill").unwrap(), pay);
    assert_eq!(
        store.nearest_routes("settle that bill", None, 3).unwrap()[0].aliases,
        ["Settle the bill"]
    );
    assert!(message(store.add_alias(pay.id, "refund")).contains("is the task of the route refund"));

    store.add_alias(refund.id, "Settle the bill").unwrap();
    assert_eq!(
        store.routes_for_task("Settle the bill").unwrap(),
        std::slice::from_ref(&refund)
    );
    assert!(message(store.remove_alias(pay.id, "Settle the bill")).contains("has no alias"));
    store.remove_alias(refund.id, "settle the bill").unwrap();
    assert!(store.find_route("Settle the bill").is_err());
}

#[test]
fn a_routes_own_task_wins_over_an_alias_that_comes_back() {
    let store = Fixture::new();
    let pay = store.learn("a.example", "Pay");
    store.add_alias(pay.id, "Settle").unwrap();
    store.delete_route(pay.id).unwrap();
    let settle = store.learn("a.example", "Settle");
    store.undelete_route(pay.id).unwrap();
    assert_eq!(
        store.route_for("a.example", "Settle").unwrap(),
        Some(settle.clone())
    );
    assert_eq!(store.routes_for_task("Settle").unwrap(), [settle]);
}

#[test]
fn a_job_outlives_the_engine_for_a_month() {
    let key = |task: &str| JobKey {
        profile: "work".into(),
        site: "a.example".into(),
        task: task.into(),
    };
    let store = Fixture::new();
    for (task, json) in [("pay", "1"), ("Pay.", "2"), ("Refund", "3")] {
        store.save_job(&key(task), json).unwrap();
    }
    let store = store.reopen();
    store.delete_job(&key("refund")).unwrap();
    store.prune(now()).unwrap();
    assert_eq!(store.load_job(&key("PAY")).unwrap().as_deref(), Some("2"));
    assert_eq!(
        store
            .list_jobs()
            .unwrap()
            .into_iter()
            .map(|job| job.key)
            .collect::<Vec<_>>(),
        [key("Pay.")]
    );
    store.prune(now() + 31 * 24 * 60 * 60 * 1000).unwrap();
    assert_eq!(store.list_jobs().unwrap(), []);
}

#[test]
fn known_pages_are_ranked_by_visits_and_bounded() {
    let store = Fixture::new();
    store.note_page("a.example", "/orders", "Old").unwrap();
    store.note_page("a.example", "/orders", "Orders").unwrap();
    for number in 0..pages::MOST_PAGES_OF_A_SITE + 5 {
        store
            .note_page("a.example", &format!("/item/{number}"), "Item")
            .unwrap();
    }
    let pages = store.known_pages("a.example", usize::MAX).unwrap();
    assert_eq!(
        (pages.len() as i64, pages[0].title.as_str()),
        (pages::MOST_PAGES_OF_A_SITE, "Orders")
    );
    assert_eq!(store.known_pages("b.example", 5).unwrap(), []);
}

#[test]
fn the_most_used_routes_come_first() {
    let store = Fixture::new();
    let routes = ["A", "B", "C"].map(|task| store.learn("a.example", task));
    store.ran(&routes[1], RunState::Done);
    let names: Vec<_> = store
        .most_used_routes(2)
        .unwrap()
        .into_iter()
        .map(|route| route.name)
        .collect();
    assert_eq!(names, ["b", "c"]);
}
