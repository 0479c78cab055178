use std::fs;

use super::*;

#[test]
fn a_secret_is_kept_only_as_ciphertext_and_only_for_its_site() {
    let store = Fixture::new();
    assert_eq!(
        (
            store.secrets("a.example").unwrap(),
            store.check_key().unwrap()
        ),
        (vec![], None)
    );
    assert!(!store.home.key_file().exists());
    store
        .set_secret("a.example", "password", "hunter-in-the-dark")
        .unwrap();

    let store = store.reopen();
    assert_eq!(
        store.secrets("a.example").unwrap(),
        [("password".into(), "hunter-in-the-dark".into())]
    );
    assert_eq!(store.secret("b.example", "password").unwrap(), None);
    assert_eq!(store.check_key().unwrap(), Some(KeyPlace::File));
    assert!(!String::from_utf8_lossy(&fs::read(store.home.database()).unwrap()).contains("hunter"));
    #[cfg(unix)]
    for file in [store.home.key_file(), store.home.database()] {
        assert_eq!(
            std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o777,
            0o600
        );
    }

    store
        .db
        .lock()
        .execute_batch("UPDATE secrets SET site = 'b.example'")
        .unwrap();
    assert!(message(store.secret("b.example", "password")).contains("cannot be decrypted"));
}

#[test]
fn a_lost_key_is_replaced_only_when_no_secret_needs_it() {
    let store = Fixture::new();
    store.set_secret("a.example", "pin", "1234").unwrap();
    fs::remove_file(store.home.key_file()).unwrap();
    let store = store.reopen();
    assert!(message(store.set_secret("a.example", "other", "x")).contains("cannot be read"));
    assert!(store.delete_secret("a.example", "pin").unwrap());
    store.set_secret("a.example", "pin", "5678").unwrap();
    assert_eq!(
        store.secret("a.example", "pin").unwrap().as_deref(),
        Some("5678")
    );
}

#[test]
fn sites_list_their_facts_and_the_names_of_their_secrets() {
    let store = Fixture::new();
    store.learn("a.example", "Pay");
    store.set_secret("a.example", "pin", "1234").unwrap();
    assert!(store.add_site_fact("a.example", "needs a sign-in").unwrap());
    assert!(!store.add_site_fact("a.example", "needs a sign-in").unwrap());
    let [site] = store.list_sites().unwrap().try_into().unwrap();
    assert_eq!(
        (site.routes, site.facts, site.secrets),
        (1, vec!["needs a sign-in".into()], vec!["pin".into()])
    );
}
