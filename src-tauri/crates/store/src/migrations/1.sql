-- Every `…_at` is in milliseconds since the Unix epoch.
-- AUTOINCREMENT keeps an id that someone has been told from ever naming something else.

CREATE TABLE routes (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    name         TEXT NOT NULL,
    task         TEXT NOT NULL,
    task_key     TEXT NOT NULL,
    site         TEXT NOT NULL,
    policy       TEXT NOT NULL DEFAULT 'try',
    retired      INTEGER NOT NULL DEFAULT 0,
    published    INTEGER NOT NULL DEFAULT 0,
    deleted_at   INTEGER,
    next_step_id INTEGER NOT NULL DEFAULT 1,
    -- Of the newest version, so that a list parses no route.
    version      INTEGER NOT NULL DEFAULT 0,
    steps        INTEGER NOT NULL DEFAULT 0,
    inputs       TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE UNIQUE INDEX routes_by_name ON routes (name) WHERE deleted_at IS NULL;
CREATE UNIQUE INDEX routes_by_task ON routes (task_key, site) WHERE deleted_at IS NULL;

CREATE TABLE aliases (
    task_key TEXT NOT NULL,
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    wording  TEXT NOT NULL,
    PRIMARY KEY (task_key, route_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX aliases_by_route ON aliases (route_id);

CREATE TABLE versions (
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    version  INTEGER NOT NULL,
    author   TEXT NOT NULL,
    note     TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    route    TEXT NOT NULL,
    PRIMARY KEY (route_id, version)
) STRICT;

CREATE TABLE runs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    route_id   INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    version    INTEGER NOT NULL,
    profile    TEXT NOT NULL,
    origin     TEXT NOT NULL,
    state      TEXT NOT NULL,
    cause      TEXT,
    started_at INTEGER NOT NULL,
    took_ms    INTEGER
) STRICT;
CREATE INDEX runs_by_route ON runs (route_id, id, state, started_at);
CREATE INDEX runs_going ON runs (id) WHERE state IN ('running', 'paused');

-- Apart from `runs`, whose rows stay small for lists.
CREATE TABLE run_details (
    run_id    INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    inputs    TEXT NOT NULL,
    results   TEXT NOT NULL DEFAULT '{}',
    downloads TEXT NOT NULL DEFAULT '[]',
    outcomes  TEXT NOT NULL DEFAULT '[]',
    reply     TEXT
) STRICT;

CREATE TABLE risky_marks (
    run_id    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    number    INTEGER NOT NULL,
    intent    TEXT NOT NULL,
    marked_at INTEGER NOT NULL,
    PRIMARY KEY (run_id, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE batches (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    route_id   INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    profile    TEXT NOT NULL,
    file       TEXT NOT NULL,
    dry_run    INTEGER NOT NULL,
    -- How it was last started, to resume it so.
    options    TEXT NOT NULL,
    -- 'running' or 'waiting'. Any other state follows from its rows.
    standing   TEXT,
    cause      TEXT,
    kept       INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER NOT NULL
) STRICT;

CREATE TABLE batch_rows (
    batch_id INTEGER NOT NULL REFERENCES batches ON DELETE CASCADE,
    number   INTEGER NOT NULL,
    inputs   TEXT NOT NULL,
    state    TEXT NOT NULL,
    cause    TEXT,
    run_id   INTEGER REFERENCES runs ON DELETE SET NULL,
    -- A copy, as a long batch has more rows than a route keeps runs.
    results  TEXT NOT NULL,
    PRIMARY KEY (batch_id, number)
) STRICT;
CREATE INDEX batch_rows_by_state ON batch_rows (batch_id, state);
CREATE INDEX batch_rows_by_run ON batch_rows (run_id);

CREATE TABLE schedules (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    route_id    INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    pattern     TEXT NOT NULL,
    in_words    TEXT NOT NULL,
    inputs      TEXT NOT NULL,
    profile     TEXT NOT NULL,
    skip_missed INTEGER NOT NULL,
    folder      TEXT,
    -- Null while it is paused.
    next_at     INTEGER,
    last        TEXT NOT NULL DEFAULT 'null',
    -- Of its last run that was done, to tell what has changed.
    results     TEXT NOT NULL DEFAULT 'null'
) STRICT;

CREATE TABLE undelivered (
    run_id   INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    -- A hash, as a call may hold a password.
    call     INTEGER NOT NULL,
    ended_at INTEGER NOT NULL
) STRICT;

CREATE TABLE locator_records (
    route_id        INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    step_id         INTEGER NOT NULL,
    kind            TEXT NOT NULL,
    value           TEXT NOT NULL,
    hits            INTEGER NOT NULL,
    misses          INTEGER NOT NULL,
    missed_in_a_row INTEGER NOT NULL,
    last_hit_at     INTEGER,
    PRIMARY KEY (route_id, step_id, kind, value)
) STRICT, WITHOUT ROWID;

CREATE TABLE pictures (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id  INTEGER REFERENCES runs ON DELETE SET NULL,
    made_at INTEGER NOT NULL,
    jpeg    BLOB NOT NULL
) STRICT;
CREATE INDEX pictures_by_run ON pictures (run_id);

CREATE TABLE step_pictures (
    route_id   INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    step_id    INTEGER NOT NULL,
    picture_id INTEGER NOT NULL,
    PRIMARY KEY (route_id, step_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE repairs (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    route_id       INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    step_id        INTEGER NOT NULL,
    number         INTEGER NOT NULL,
    state          TEXT NOT NULL,
    change         TEXT NOT NULL,
    reason         TEXT NOT NULL,
    agrees         TEXT NOT NULL,
    differs        TEXT NOT NULL,
    author         TEXT NOT NULL,
    check_result   TEXT,
    before_picture INTEGER,
    after_picture  INTEGER,
    clean_runs     INTEGER NOT NULL DEFAULT 0,
    run_id         INTEGER REFERENCES runs ON DELETE SET NULL,
    made_at        INTEGER NOT NULL,
    decided_at     INTEGER
) STRICT;
CREATE INDEX repairs_by_route ON repairs (route_id, state);
CREATE INDEX repairs_by_run ON repairs (run_id);

CREATE TABLE broken_steps (
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    step_id  INTEGER NOT NULL,
    PRIMARY KEY (route_id, step_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE site_facts (
    site TEXT NOT NULL,
    fact TEXT NOT NULL,
    PRIMARY KEY (site, fact)
) STRICT, WITHOUT ROWID;

CREATE TABLE sign_in_routes (
    site     TEXT PRIMARY KEY,
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE sign_ins (
    site      TEXT NOT NULL,
    profile   TEXT NOT NULL,
    signed_in INTEGER NOT NULL,
    seen_at   INTEGER NOT NULL,
    PRIMARY KEY (site, profile)
) STRICT, WITHOUT ROWID;

-- The rows that loops over new rows have finished.
CREATE TABLE done_rows (
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    scope    TEXT NOT NULL,
    key      TEXT NOT NULL,
    PRIMARY KEY (route_id, scope, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE pages (
    site    TEXT NOT NULL,
    path    TEXT NOT NULL,
    title   TEXT NOT NULL,
    visits  INTEGER NOT NULL,
    seen_at INTEGER NOT NULL,
    PRIMARY KEY (site, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE jobs (
    profile    TEXT NOT NULL,
    site       TEXT NOT NULL,
    task_key   TEXT NOT NULL,
    task       TEXT NOT NULL,
    job        TEXT NOT NULL,
    updated_at INTEGER NOT NULL,
    PRIMARY KEY (profile, site, task_key)
) STRICT;

CREATE TABLE secrets (
    site   TEXT NOT NULL,
    name   TEXT NOT NULL,
    -- The nonce, then the ciphertext.
    sealed BLOB NOT NULL,
    PRIMARY KEY (site, name)
) STRICT, WITHOUT ROWID;

-- What the home remembers about itself, such as where its key is.
CREATE TABLE notes (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
