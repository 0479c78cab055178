//! The pages that jobs have visited, which tell a new task its way around a site.

use waymark_api::KnownPage;

use crate::columns::Queries;
use crate::{Result, Store, now};

pub(crate) const MOST_PAGES_OF_A_SITE: i64 = 200;
const LONGEST_PATH: usize = 300;
const LONGEST_TITLE: usize = 100;

impl Store {
    /// Counts a visit. A path that is too long to be worth showing is left out, as a cut one would lead nowhere.
    pub fn note_page(&self, site: &str, path: &str, title: &str) -> Result<()> {
        if path.len() > LONGEST_PATH {
            return Ok(());
        }
        let title: String = title.trim().chars().take(LONGEST_TITLE).collect();
        self.write(|db| {
            db.run(
                "INSERT INTO pages VALUES (?1, ?2, ?3, 1, ?4)
                ON CONFLICT DO UPDATE SET title = ?3, visits = visits + 1, seen_at = ?4",
                (site, path, title, now()),
            )?;
            // The newcomer is spared, or a full list would never change.
            db.run(
                "DELETE FROM pages WHERE site = ?1 AND path IN (
                    SELECT path FROM pages WHERE site = ?1
                    ORDER BY path = ?2 DESC, visits DESC, seen_at DESC LIMIT -1 OFFSET ?3
                )",
                (site, path, MOST_PAGES_OF_A_SITE),
            )
            .map(drop)
        })
    }

    /// The most visited first.
    pub fn known_pages(&self, site: &str, limit: usize) -> Result<Vec<KnownPage>> {
        let sql = "SELECT path, title FROM pages WHERE site = ? ORDER BY visits DESC, path LIMIT ?";
        let limit = i64::try_from(limit).unwrap_or(i64::MAX);
        self.db.lock().all(sql, (site, limit), |row| {
            Ok(KnownPage {
                path: row.get(0)?,
                title: row.get(1)?,
            })
        })
    }
}
