-- Who is told of a route's runs.
CREATE TABLE notifiers (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    occasion TEXT NOT NULL,
    receiver TEXT NOT NULL
) STRICT;

CREATE TABLE deliveries (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    route_id    INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    -- Null for rows that are added to a file.
    notifier_id INTEGER REFERENCES notifiers ON DELETE CASCADE,
    receiver    TEXT NOT NULL,
    about       TEXT NOT NULL,
    -- Emptied once it has been delivered.
    payload     TEXT NOT NULL,
    state       TEXT NOT NULL DEFAULT 'waiting',
    tries       INTEGER NOT NULL DEFAULT 0,
    problem     TEXT,
    made_at     INTEGER NOT NULL,
    next_at     INTEGER
) STRICT;
CREATE INDEX deliveries_by_state ON deliveries (state, id);

-- A key outlives its run, so that a late repeat starts nothing.
CREATE TABLE idempotency_keys (
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    key      TEXT NOT NULL,
    request  TEXT NOT NULL,
    run_id   INTEGER NOT NULL,
    made_at  INTEGER NOT NULL,
    PRIMARY KEY (route_id, key)
) STRICT;

-- Apart from the secrets, as a password that an agent types is stored among those.
CREATE TABLE secret_commands (
    site TEXT NOT NULL,
    name TEXT NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (site, name)
) STRICT;

ALTER TABLE schedules ADD COLUMN append_to TEXT;
ALTER TABLE schedules ADD COLUMN rows_file TEXT;
ALTER TABLE batch_rows ADD COLUMN columns TEXT NOT NULL DEFAULT '[]';
