//! What is known about each site, and what the home notes about itself.

use waymark_api::SiteSummary;

use crate::columns::{Columns, Queries, only};
use crate::{Result, Store};

impl Store {
    /// False if it was known already.
    pub fn add_site_fact(&self, site: &str, fact: &str) -> Result<bool> {
        Ok(self.db.lock().run("INSERT OR IGNORE INTO site_facts VALUES (?, ?)", (site, fact))? > 0)
    }

    pub fn site_facts(&self, site: &str) -> Result<Vec<String>> {
        self.db.lock().all("SELECT fact FROM site_facts WHERE site = ? ORDER BY fact", [site], only)
    }

    /// Every site that has a route, a secret or a fact.
    pub fn list_sites(&self) -> Result<Vec<SiteSummary>> {
        let sql = "SELECT site, sum(routes) AS routes,
            (SELECT json_group_array(fact ORDER BY fact) FROM site_facts f WHERE f.site = known.site) AS facts,
            (SELECT json_group_array(name ORDER BY name) FROM secrets s WHERE s.site = known.site) AS secrets
            FROM (SELECT site, NOT retired AS routes FROM routes WHERE deleted_at IS NULL
                UNION ALL SELECT site, 0 FROM secrets UNION ALL SELECT site, 0 FROM site_facts) known
            GROUP BY site ORDER BY site";
        self.db.lock().all(sql, [], |row| {
            Ok(SiteSummary {
                site: row.get("site")?,
                routes: row.get("routes")?,
                facts: row.json("facts")?,
                secrets: row.json("secrets")?,
            })
        })
    }

    pub fn note(&self, name: &str) -> Result<Option<String>> {
        self.db.lock().one("SELECT value FROM notes WHERE name = ?", [name], only)
    }

    pub fn set_note(&self, name: &str, value: &str) -> Result<()> {
        self.db.lock().run("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value)).map(drop)
    }
}
