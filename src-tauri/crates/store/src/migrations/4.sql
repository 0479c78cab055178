-- Why a run did not reach its end, as the studio tells it, and what its lists have left out.
ALTER TABLE runs ADD COLUMN setback TEXT NOT NULL DEFAULT 'null';
ALTER TABLE run_details ADD COLUMN caveats TEXT NOT NULL DEFAULT '[]';

-- The sites that a person has listed before they had a route.
CREATE TABLE added_sites (site TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
