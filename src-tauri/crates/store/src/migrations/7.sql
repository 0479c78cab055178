-- The runs whose values the notifiers have heard of. A dry run or a called one must not hide a change from them.
ALTER TABLE runs ADD COLUMN was_told INTEGER NOT NULL DEFAULT 0;
CREATE INDEX runs_told ON runs (route_id, id) WHERE was_told;
