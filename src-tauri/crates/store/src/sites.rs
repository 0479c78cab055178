//! What is known about each site, and what the home notes about itself.

use waymark_api::SiteSummary;

use crate::columns::{Columns, Queries, only};
use crate::{Result, SavedRoute, Store, now};

impl Store {
    /// False if it was known already.
    pub fn add_site_fact(&self, site: &str, fact: &str) -> Result<bool> {
        Ok(self.db.lock().run(
            "INSERT OR IGNORE INTO site_facts VALUES (?, ?)",
            (site, fact),
        )? > 0)
    }

    pub fn site_facts(&self, site: &str) -> Result<Vec<String>> {
        self.db.lock().all(
            "SELECT fact FROM site_facts WHERE site = ? ORDER BY fact",
            [site],
            only,
        )
    }

    /// Puts `fact` in the place of `was`. Either may be absent.
    pub fn set_site_fact(&self, site: &str, was: Option<&str>, fact: Option<&str>) -> Result<()> {
        self.write(|db| {
            db.run(
                "DELETE FROM site_facts WHERE site = ? AND fact = ?",
                (site, was),
            )?;
            let sql = "INSERT OR IGNORE INTO site_facts SELECT ?1, ?2 WHERE ?2 IS NOT NULL";
            db.run(sql, (site, fact)).map(drop)
        })
    }

    pub fn add_site(&self, site: &str) -> Result<()> {
        self.db
            .lock()
            .run("INSERT OR IGNORE INTO added_sites VALUES (?)", [site])
            .map(drop)
    }

    pub fn forget_site(&self, site: &str) -> Result<()> {
        self.write(|db| {
            for table in ["added_sites", "site_facts", "sign_ins"] {
                db.run(&format!("DELETE FROM {table} WHERE site = ?"), [site])?;
            }
            Ok(())
        })
    }

    /// Every site that has a route, a secret or a fact, or that a person has added.
    pub fn list_sites(&self) -> Result<Vec<SiteSummary>> {
        let sql = "SELECT site, sum(routes) AS routes,
            (SELECT json_group_array(fact ORDER BY fact) FROM site_facts f WHERE f.site = known.site) AS facts,
            (SELECT json_group_array(name ORDER BY name) FROM (SELECT site, name FROM secrets
                UNION SELECT site, name FROM secret_commands) s WHERE s.site = known.site) AS secrets,
            (SELECT name FROM sign_in_routes i JOIN routes r ON r.id = i.route_id
                WHERE i.site = known.site AND r.deleted_at IS NULL) AS sign_in_route,
            (SELECT json_group_array(json_object('profile', profile, 'seen_at', seen_at,
                'signed_in', json(iif(signed_in, 'true', 'false'))) ORDER BY profile)
                FROM sign_ins p WHERE p.site = known.site) AS sign_ins
            FROM (SELECT site, NOT retired AS routes FROM routes WHERE deleted_at IS NULL
                UNION ALL SELECT site, 0 FROM secrets UNION ALL SELECT site, 0 FROM site_facts
                UNION ALL SELECT site, 0 FROM secret_commands UNION ALL SELECT site, 0 FROM added_sites) known
            GROUP BY site ORDER BY site";
        self.db.lock().all(sql, [], |row| {
            Ok(SiteSummary {
                site: row.get("site")?,
                routes: row.get("routes")?,
                facts: row.json("facts")?,
                secrets: row.json("secrets")?,
                sign_in_route: row.get("sign_in_route")?,
                sign_ins: row.json("sign_ins")?,
            })
        })
    }

    pub fn set_sign_in_route(&self, site: &str, route_id: Option<i64>) -> Result<()> {
        match route_id {
            Some(id) => self.db.lock().run(
                "INSERT OR REPLACE INTO sign_in_routes VALUES (?, ?)",
                (site, id),
            ),
            None => self
                .db
                .lock()
                .run("DELETE FROM sign_in_routes WHERE site = ?", [site]),
        }
        .map(drop)
    }

    /// Nothing if that route has been deleted or retired.
    pub fn sign_in_route(&self, site: &str) -> Result<Option<SavedRoute>> {
        let id = self.db.lock().one(
            "SELECT route_id FROM sign_in_routes WHERE site = ?",
            [site],
            only,
        )?;
        Ok(id
            .and_then(|id| self.route(id).ok())
            .filter(|route| !route.retired))
    }

    /// Unless `is_news`, it only corrects what is noted. Returns whether anything changed.
    pub fn note_sign_in(
        &self,
        site: &str,
        profile: &str,
        signed_in: bool,
        is_news: bool,
    ) -> Result<bool> {
        let sql = match is_news {
            true => "INSERT OR REPLACE INTO sign_ins VALUES (?1, ?2, ?3, ?4)",
            false => {
                "UPDATE sign_ins SET signed_in = ?3, seen_at = ?4 WHERE site = ?1 AND profile = ?2 AND signed_in != ?3"
            }
        };
        Ok(self.db.lock().run(sql, (site, profile, signed_in, now()))? > 0)
    }

    /// Whom a route last signed the profile in as, unless someone else may have signed in since.
    pub fn account(&self, site: &str, profile: &str) -> Result<Option<String>> {
        self.db.lock().one(
            "SELECT account FROM accounts WHERE site = ? AND profile = ?",
            (site, profile),
            only,
        )
    }

    pub fn set_account(&self, site: &str, profile: &str, account: Option<&str>) -> Result<()> {
        match account {
            Some(account) => self.db.lock().run(
                "INSERT OR REPLACE INTO accounts VALUES (?, ?, ?)",
                (site, profile, account),
            ),
            None => self.db.lock().run(
                "DELETE FROM accounts WHERE site = ? AND profile = ?",
                (site, profile),
            ),
        }
        .map(drop)
    }

    /// Whether the site's secrets are for https, if that is known.
    pub fn uses_https(&self, site: &str) -> Result<Option<bool>> {
        Ok(self
            .note(&format!("scheme {site}"))?
            .map(|scheme| scheme == "https"))
    }

    pub fn set_uses_https(&self, site: &str, uses_https: bool) -> Result<()> {
        self.set_note(
            &format!("scheme {site}"),
            if uses_https { "https" } else { "http" },
        )
    }

    pub fn note(&self, name: &str) -> Result<Option<String>> {
        self.db
            .lock()
            .one("SELECT value FROM notes WHERE name = ?", [name], only)
    }

    pub fn set_note(&self, name: &str, value: &str) -> Result<()> {
        self.db
            .lock()
            .run("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value))
            .map(drop)
    }
}
