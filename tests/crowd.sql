-- For benchmarks: copies the first route and its first run until there are 1,000 routes and 50,000 runs.
BEGIN;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 999)
INSERT INTO routes (name, task, task_key, site, next_step_id, version, steps, inputs)
SELECT 'report-' || i, 'Fetch report ' || i || ' of the year', 'fetch report ' || i || ' of the year',
  'shop' || (i % 50) || '.example', next_step_id, version, steps, inputs FROM n, routes WHERE id = 1;
INSERT INTO versions (route_id, version, author, note, saved_at, route)
SELECT id, versions.version, author, note, saved_at, route FROM routes, versions WHERE id > 1 AND route_id = 1;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 49999)
INSERT INTO runs (route_id, version, profile, origin, state, started_at, took_ms)
SELECT 1 + i % 1000, 1, 'default', 'agent', iif(i % 17, 'done', 'broken'), (unixepoch() - 50000 + i) * 1000, 900 FROM n;
INSERT INTO run_details (run_id, inputs, results, outcomes)
SELECT id, inputs, results, outcomes FROM runs, run_details WHERE run_id = 1 AND id NOT IN (SELECT run_id FROM run_details);
COMMIT;
