-- A mark holds until someone restarts its route. Those that a later real run had lifted go.
DELETE FROM risky_marks WHERE run_id IN (
    SELECT id FROM runs u WHERE origin != 'batch' AND EXISTS (
        SELECT 1 FROM runs later WHERE later.route_id = u.route_id AND later.profile = u.profile
            AND later.id > u.id AND later.origin != 'batch' AND later.state != 'rehearsed'
    )
);
ALTER TABLE risky_marks RENAME TO marks;

-- The rows of loops over new rows for which a write has left, and which have not been finished.
CREATE TABLE unknown_rows (
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    scope    TEXT NOT NULL,
    key      TEXT NOT NULL,
    profile  TEXT NOT NULL,
    -- The key as the page wrote it.
    shown    TEXT NOT NULL,
    version  TEXT NOT NULL,
    PRIMARY KEY (route_id, scope, key)
) STRICT, WITHOUT ROWID;

-- Whom a route last signed a profile in as.
CREATE TABLE accounts (
    site    TEXT NOT NULL,
    profile TEXT NOT NULL,
    -- A hash, as a name may be a secret.
    account TEXT NOT NULL,
    PRIMARY KEY (site, profile)
) STRICT, WITHOUT ROWID;

-- Whether a site's secrets are for https or for http. Its routes tell, and https wins.
INSERT INTO notes
SELECT 'scheme ' || site, iif(max(v.route ->> 'url' LIKE 'https:%'), 'https', 'http')
FROM routes r JOIN versions v ON v.route_id = r.id AND v.version = r.version GROUP BY site;
