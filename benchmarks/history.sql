-- Fills a database with :runs runs of :tasks tasks of :tests tests. No two results have one name.
-- One result in 50 fails, and a single one, in the oldest run, is an ERROR.

WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 199)
INSERT INTO users (uid, name) SELECT 70000 + i, format('s%03d', i) FROM n;

WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :runs)
INSERT INTO runs (uid, token, label, options, no_cache, created_at, tasks)
SELECT 70000 + iif(i % 2, 0, i / 2 % 200), hex(randomblob(18)), iif(i % 2, 'lab1', 'lab' || i), '{}',
       0, datetime('now', format('-%d seconds', 30000000 * (:runs - i) / :runs)), :tasks
FROM n;

WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < :runs * :tasks)
INSERT INTO blobs SELECT i, randomblob(32), 100, randomblob(100) FROM n;

INSERT INTO jobs (id, key, first_run, reply)
SELECT id, randomblob(32), (id - 1) / :tasks + 1, '{}' FROM blobs;

INSERT INTO tasks (id, run_id, name, spec, opened, job_id, info)
SELECT id, first_run, format('exercise_%d', id), '{"entry":"a.json"}', 1, id,
       '{"checker":"trace","formula":"[] (req -> X ack)"}'
FROM jobs;

INSERT INTO task_files SELECT id, 'a.json', id FROM tasks;

WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < :tests - 1)
INSERT INTO results (run_id, task_id, slot, test, status, expected, actual, detail, job_id)
SELECT run_id, id, i, format('answered_%d', i),
       CASE WHEN id = 1 AND i = 0 THEN 'ERROR' WHEN (id + i) % 50 = 0 THEN 'FAIL' ELSE 'PASS' END,
       1, 1, 'the formula holds on this trace', id
FROM tasks CROSS JOIN n;

INSERT INTO catalog_backlog SELECT NULL, run_id, task_id, slot FROM results;

UPDATE runs SET state = 'done', finished_at = created_at, (pass, fail, error) = (
    SELECT sum(status = 'PASS'), sum(status = 'FAIL'), sum(status = 'ERROR')
    FROM results WHERE run_id = runs.id);
