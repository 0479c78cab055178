-- The profile that a route was recorded in, where it runs unless another is named.
ALTER TABLE routes ADD COLUMN recorded_in TEXT;

-- The recordings that have been neither saved nor discarded.
CREATE TABLE recordings (
    profile   TEXT NOT NULL,
    site      TEXT NOT NULL,
    task_key  TEXT NOT NULL,
    task      TEXT NOT NULL,
    url       TEXT NOT NULL,
    steps     INTEGER NOT NULL,
    recording TEXT NOT NULL,
    PRIMARY KEY (profile, site, task_key)
) STRICT;

CREATE INDEX runs_by_profile ON runs (route_id, profile, id);
