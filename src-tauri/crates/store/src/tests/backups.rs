use std::fs;

use tempfile::TempDir;
use waymark_api::{Author, Home};
use waymark_route::Route;

use crate::{KeyPlace, Store, back_up, recover, schema};

fn home_with_a_route() -> (TempDir, Home, Store) {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path()).unwrap();
    let store = Store::open_with(&home, KeyPlace::File).unwrap();
    learn(&store, "Pay").unwrap();
    (folder, home, store)
}

fn learn(store: &Store, task: &str) -> crate::Result<crate::SavedRoute> {
    let route = Route {
        url: format!("https://a.example/{}", "x".repeat(9000)),
        ..Route::default()
    };
    store.save_learned(task, route, Author::Person)
}

#[test]
fn a_damaged_database_is_set_aside_for_its_newest_sound_backup() {
    for damage in [&b""[..], &[7; 9000]] {
        let (_folder, home, store) = home_with_a_route();
        (1..=9).for_each(|day| back_up(&home, &format!("2026-01-0{day}")).unwrap());
        assert_eq!(
            fs::read_dir(home.root().join("backups")).unwrap().count(),
            7
        );
        assert!(recover(&home).is_err_and(|error| error.to_string().contains("not damaged")));
        drop(store);
        fs::write(home.root().join("backups/day-2026-01-09.db"), "torn").unwrap();
        fs::write(home.database(), damage).unwrap();
        assert!(
            Store::open(&home).is_err_and(|error| error.to_string().contains("`waymark recover`"))
        );
        assert!(back_up(&home, "2026-01-08").is_err());

        let recovery = recover(&home).unwrap();
        assert!(recovery.backup.ends_with("day-2026-01-08.db"));
        assert_eq!(fs::read(recovery.set_aside.unwrap()).unwrap(), damage);
        assert_eq!(
            Store::open(&home).unwrap().list_routes().unwrap()[0].name,
            "pay"
        );
    }
}

#[test]
fn a_migration_is_whole_or_nothing_and_has_a_backup() {
    let (_folder, home, store) = home_with_a_route();
    drop(store);
    let migrations = [
        schema::MIGRATIONS,
        &["DELETE FROM routes; SELECT no_such_thing"],
    ]
    .concat();
    assert!(schema::open_with(&home.database(), &migrations).is_err());
    assert!(
        home.root()
            .join(format!("backups/schema-{}.db", schema::MIGRATIONS.len()))
            .exists()
    );
    assert_eq!(Store::open(&home).unwrap().list_routes().unwrap().len(), 1);
}

#[test]
fn a_full_disk_refuses_a_route_whole() {
    let (_folder, _home, store) = home_with_a_route();
    store
        .db
        .lock()
        .execute_batch("PRAGMA max_page_count = 1")
        .unwrap();
    assert!(
        learn(&store, "Sell")
            .unwrap_err()
            .to_string()
            .contains("disk has room")
    );
    store
        .db
        .lock()
        .execute_batch("PRAGMA max_page_count = 100000")
        .unwrap();
    assert_eq!(store.list_routes().unwrap().len(), 1);
    assert_eq!(learn(&store, "Sell").unwrap().version, 1);
}
