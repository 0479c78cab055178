use std::fs;
use std::time::{Duration, Instant};

use super::*;

#[test]
fn a_damaged_file_is_left_as_it_is() {
    let Fixture {
        store,
        home,
        folder: _folder,
    } = Fixture::new();
    drop(store);
    let rubbish = "not a database ".repeat(100);
    fs::write(home.database(), &rubbish).unwrap();
    assert!(message(Store::open(&home).map(drop)).contains("waymark.db is damaged"));
    assert_eq!(fs::read_to_string(home.database()).unwrap(), rubbish);
}

#[test]
fn a_newer_schema_is_refused_by_name() {
    let store = Fixture::new();
    store
        .db
        .lock()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    assert!(message(Store::open(&store.home).map(drop)).contains("schema version 99"));
}

#[test]
fn a_thousand_routes_and_fifty_thousand_runs_are_read_quickly() {
    let store = Fixture::new();
    for number in 0..1000 {
        store.learn("shop.example", &format!("Task {number}"));
    }
    let runs = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 50000)
        INSERT INTO runs (route_id, version, profile, origin, state, started_at)
        SELECT 1 + i % 1000, 1, 'default', 'cli', 'done', i FROM n";
    store.db.lock().execute_batch(runs).unwrap();

    let read = || {
        let began = Instant::now();
        assert_eq!(store.list_routes().unwrap().len(), 1000);
        assert_eq!(
            store
                .route_summary(store.find_route("task 500").unwrap().id)
                .unwrap()
                .recent
                .len(),
            8
        );
        assert_eq!(store.list_runs(&Default::default()).unwrap().len(), 100);
        began.elapsed()
    };
    let best = (0..5).map(|_| read()).min().unwrap();
    println!("read in {best:?}");
    // Wide enough for an unoptimised build on a busy machine; a lost index costs seconds.
    assert!(best < Duration::from_millis(400), "{best:?}");
    store.check_integrity().unwrap();
}
