-- The read-only route that shows whether a step's write has taken effect.
CREATE TABLE proofs (
    route_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    step_id  INTEGER NOT NULL,
    proof_id INTEGER NOT NULL REFERENCES routes ON DELETE CASCADE,
    PRIMARY KEY (route_id, step_id)
) STRICT, WITHOUT ROWID;

-- What a proof needs to know of the last write of a run, and of a row that is unknown.
ALTER TABLE run_details ADD COLUMN last_write TEXT NOT NULL DEFAULT 'null';
ALTER TABLE unknown_rows ADD COLUMN last_write TEXT NOT NULL DEFAULT 'null';
-- The name of the proof that has found that write.
ALTER TABLE run_details ADD COLUMN proved_by TEXT;

-- The repair of another route that this one is a copy of.
ALTER TABLE repairs ADD COLUMN shared_from INTEGER;
CREATE INDEX repairs_by_source ON repairs (shared_from);

ALTER TABLE schedules ADD COLUMN rehearse INTEGER NOT NULL DEFAULT 0;
