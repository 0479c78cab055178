//! A short-lived store that types another home's secrets.

use waymark_api::Home;

use crate::key::Key;
use crate::{KeyPlace, Result, Store};

impl Store {
    /// A new store in `home`. It copies the ciphertexts of `owner`, and reads the key from where `owner` keeps it.
    ///
    /// It needs no lock on `owner`, and changes nothing there.
    pub fn open_borrowing(home: &Home, owner: &Home) -> Result<Self> {
        let mut store = Self::open_with(home, KeyPlace::File)?;
        if !owner
            .database()
            .metadata()
            .is_ok_and(|found| found.len() > 0)
        {
            return Ok(store);
        }
        let db = store.db.get_mut();
        db.execute("ATTACH ? AS owner", [owner.database().to_string_lossy()])?;
        if db.execute("INSERT INTO secrets SELECT * FROM owner.secrets", [])? > 0 {
            db.execute("INSERT INTO notes SELECT * FROM owner.notes WHERE name = 'key' OR name LIKE 'scheme %'", [])?;
            store.key = Key::new(owner.key_file(), KeyPlace::File);
        }
        // The owner may not have been migrated yet.
        if db.table_exists(Some("owner"), "secret_commands")? {
            db.execute(
                "INSERT INTO secret_commands SELECT * FROM owner.secret_commands",
                [],
            )?;
        }
        db.execute_batch("DETACH owner")?;
        Ok(store)
    }
}
