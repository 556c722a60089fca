-- spind's database. docs/database.md has example queries.
-- Times are UTC, as 'YYYY-MM-DD HH:MM:SS'. Columns marked JSON hold one line of it.

PRAGMA application_id = 0x53504E44; -- "SPND"
PRAGMA user_version = 1;

-- Every submitted file and artifact, once.
CREATE TABLE blobs (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE, -- SHA-256 of data
    size INTEGER NOT NULL,     -- once unpacked
    data BLOB NOT NULL         -- one zstd frame
);

CREATE TABLE users (
    uid          INTEGER PRIMARY KEY,
    name         TEXT NOT NULL,
    stored_bytes INTEGER NOT NULL DEFAULT 0, -- the sum over their runs
    queued_jobs  INTEGER NOT NULL DEFAULT 0, -- the sum of their runs' pending
    quota_bytes  INTEGER,                    -- as of their last submission; NULL for staff
    quota_jobs   INTEGER
);

CREATE INDEX users_by_name ON users (name);

CREATE TABLE runs (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    uid          INTEGER NOT NULL REFERENCES users,
    token        TEXT,          -- the client's, so that a repeated submission is stored once
    label        TEXT,
    options      TEXT NOT NULL, -- JSON: timeout, depth, direct, test
    no_cache     INTEGER NOT NULL,
    priority     INTEGER NOT NULL DEFAULT 0,
    kept         INTEGER NOT NULL DEFAULT 0, -- it holds marks, a hand-in or a rubric: never pruned
    state        TEXT NOT NULL DEFAULT 'queued'
                 CHECK (state IN ('queued', 'running', 'done', 'cancelled')),
    -- For searching: open, pass, fail, error, fail+error or cancelled; pruned while it is removed.
    outcome      TEXT NOT NULL DEFAULT 'open',
    created_at   TEXT NOT NULL DEFAULT (datetime()),
    finished_at  TEXT,
    tasks        INTEGER NOT NULL DEFAULT 0,
    pending      INTEGER NOT NULL DEFAULT 0, -- tasks not yet opened and tests not yet decided
    pass         INTEGER NOT NULL DEFAULT 0,
    fail         INTEGER NOT NULL DEFAULT 0,
    error        INTEGER NOT NULL DEFAULT 0,
    stored_bytes INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX runs_by_user ON runs (uid);
CREATE INDEX runs_unfinished ON runs (uid) WHERE finished_at IS NULL;
CREATE UNIQUE INDEX runs_by_token ON runs (uid, token) WHERE token IS NOT NULL;

-- One for each combination of filters, so that a search reads only rows that it returns.
CREATE INDEX runs_by_outcome ON runs (outcome, created_at);
CREATE INDEX runs_by_user_outcome ON runs (uid, outcome, created_at);
CREATE INDEX runs_by_label_outcome ON runs (label, outcome, created_at) WHERE label IS NOT NULL;
CREATE INDEX runs_by_label_user_outcome ON runs (label, uid, outcome, created_at)
    WHERE label IS NOT NULL;

CREATE TRIGGER runs_end AFTER UPDATE OF finished_at ON runs
WHEN new.finished_at IS NOT old.finished_at BEGIN
    UPDATE runs SET outcome = CASE
        WHEN finished_at IS NULL THEN 'open'
        WHEN state = 'cancelled' THEN 'cancelled'
        WHEN fail AND error THEN 'fail+error'
        WHEN fail THEN 'fail'
        WHEN error THEN 'error'
        ELSE 'pass' END
    WHERE id = new.id;
END;
CREATE TRIGGER runs_charge AFTER UPDATE OF stored_bytes, pending ON runs BEGIN
    UPDATE users SET stored_bytes = stored_bytes + new.stored_bytes - old.stored_bytes,
                     queued_jobs = queued_jobs + new.pending - old.pending
    WHERE uid = new.uid;
END;
CREATE TRIGGER runs_refund AFTER DELETE ON runs BEGIN
    UPDATE users SET stored_bytes = stored_bytes - old.stored_bytes WHERE uid = old.uid;
END;

-- The versions of spind and its tools on a worker.
CREATE TABLE toolsets (
    id    INTEGER PRIMARY KEY,
    tools TEXT NOT NULL UNIQUE -- JSON
);

-- Work that a worker did: opening a task, or checking one test. Runs that need the same work
-- share the row, which makes this table the cache.
CREATE TABLE jobs (
    id          INTEGER PRIMARY KEY,
    key         BLOB,             -- SHA-256 of the user and every input; NULL if not reusable
    toolset_id  INTEGER REFERENCES toolsets,
    first_run   INTEGER NOT NULL, -- the run for which it really ran
    worker      TEXT,
    reply       TEXT,             -- JSON; NULL if not reusable
    evidence_id INTEGER REFERENCES blobs -- a JSON array: docs/evidence.md
);
CREATE INDEX jobs_by_key ON jobs (key) WHERE key IS NOT NULL;
CREATE INDEX jobs_by_evidence ON jobs (evidence_id);

CREATE TABLE stages (
    job_id     INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    stage      TEXT NOT NULL,    -- translate, generate, compile, verify or replay
    command    TEXT NOT NULL,
    ended_by   TEXT NOT NULL,    -- exit, signal, time, output or cancelled
    exit       INTEGER NOT NULL, -- the status, or the signal
    started_ms REAL NOT NULL,    -- since 1970
    wall_ms    REAL NOT NULL,
    cpu_ms     REAL NOT NULL,
    peak_kb    INTEGER NOT NULL,
    PRIMARY KEY (job_id, position)
) WITHOUT ROWID;

CREATE TABLE artifacts (
    job_id  INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    name    TEXT NOT NULL,
    blob_id INTEGER NOT NULL REFERENCES blobs,
    PRIMARY KEY (job_id, name)
) WITHOUT ROWID;
CREATE INDEX artifacts_by_blob ON artifacts (blob_id);

-- A run's tasks, in the order of their ids.
CREATE TABLE tasks (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    name       TEXT NOT NULL,
    spec       TEXT NOT NULL, -- JSON: entry, refused
    wanted     TEXT,          -- JSON: the names of the tests that a rerun repeats; NULL for all
    opened     INTEGER NOT NULL DEFAULT 0,
    job_id     INTEGER REFERENCES jobs, -- the job that opened it
    info       TEXT,          -- JSON: checker, title, formula, ...
    spent_file TEXT           -- a file that its checks do not need
);
CREATE INDEX tasks_by_run ON tasks (run_id);
CREATE INDEX tasks_by_name ON tasks (run_id, name);
CREATE INDEX tasks_by_job ON tasks (job_id);

-- The submitted bytes.
CREATE TABLE task_files (
    task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    path    TEXT NOT NULL,
    blob_id INTEGER NOT NULL REFERENCES blobs,
    PRIMARY KEY (task_id, path)
) WITHOUT ROWID;
CREATE INDEX task_files_by_blob ON task_files (blob_id);

CREATE TABLE results (
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    task_id    INTEGER NOT NULL,
    slot       INTEGER NOT NULL, -- the test's position in its task
    test       TEXT,             -- NULL for an ERROR about the whole file
    status     TEXT CHECK (status IN ('PASS', 'FAIL', 'ERROR')), -- NULL until decided
    expected   INTEGER,
    actual     INTEGER,
    kind       TEXT,
    detail     TEXT,
    note       TEXT,
    check_spec TEXT,             -- JSON; NULL if opening the task decided the test
    job_id     INTEGER,          -- the job that decided it
    -- The others have their task's job, so most results cost no index entry.
    check_job  INTEGER AS (iif(check_spec IS NULL, NULL, job_id)) REFERENCES jobs,
    PRIMARY KEY (run_id, task_id, slot)
) WITHOUT ROWID;
CREATE INDEX results_by_job ON results (check_job) WHERE check_job IS NOT NULL;

-- What `spinctl results` searches: decided results, packed some thousand to a row.
-- daemon/store/catalog.c gives the layout.
CREATE TABLE catalog (
    id         INTEGER PRIMARY KEY,
    newest_run INTEGER NOT NULL,
    oldest_run INTEGER NOT NULL,
    first_task INTEGER NOT NULL,
    newest_at  TEXT NOT NULL,
    entries    BLOB NOT NULL,
    names      BLOB NOT NULL
);
CREATE INDEX catalog_by_age ON catalog (newest_run DESC, first_task, oldest_run, newest_at);

-- Decided results that are too few yet to fill a row of the catalog.
CREATE TABLE catalog_backlog (
    id      INTEGER PRIMARY KEY,
    run_id  INTEGER NOT NULL,
    task_id INTEGER NOT NULL,
    slot    INTEGER NOT NULL
);

-- A run that marks a class. Its tasks are called EXERCISE (the rubric's own) and STUDENT/EXERCISE.
CREATE TABLE gradings (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    course TEXT NOT NULL, -- regrades share it: the class's path, or "assignment NAME"
    notes  TEXT NOT NULL  -- JSON: lines about the class as a whole
);
CREATE INDEX gradings_by_course ON gradings (course);

CREATE TABLE graded_students (
    run_id   INTEGER NOT NULL REFERENCES gradings ON DELETE CASCADE,
    position INTEGER NOT NULL,
    student  TEXT NOT NULL,
    details  TEXT NOT NULL, -- JSON: who it is, and which file was taken for each exercise
    PRIMARY KEY (run_id, position),
    UNIQUE (run_id, student)
);

CREATE TABLE answers (
    run_id   INTEGER NOT NULL REFERENCES gradings ON DELETE CASCADE,
    student  TEXT NOT NULL, -- '' for the rubric itself
    exercise TEXT NOT NULL,
    task_id  INTEGER NOT NULL,
    PRIMARY KEY (run_id, student, exercise)
) WITHOUT ROWID;

-- Marks set by hand. Rows are only added: the newest for a student's exercise holds.
CREATE TABLE overrides (
    id         INTEGER PRIMARY KEY,
    course     TEXT NOT NULL,
    student    TEXT NOT NULL,
    exercise   TEXT NOT NULL,
    score      REAL,          -- NULL withdraws the override
    digest     TEXT,          -- of the answer that its author saw
    author     TEXT NOT NULL,
    reason     TEXT NOT NULL,
    created_at TEXT NOT NULL DEFAULT (datetime())
);
CREATE INDEX overrides_by_student ON overrides (course, student);

CREATE TABLE assignments (
    name         TEXT PRIMARY KEY,
    rubric_run   INTEGER NOT NULL REFERENCES runs, -- its tasks "rubric" and "public" hold the files
    due          TEXT,
    released_run INTEGER REFERENCES gradings,      -- the marks that students see
    released_after INTEGER                         -- the newest run at the first release
);

-- The run is the student's own, and its time is the hand-in's.
CREATE TABLE handins (
    run_id     INTEGER PRIMARY KEY REFERENCES runs,
    assignment TEXT NOT NULL REFERENCES assignments,
    task_id    INTEGER NOT NULL, -- the task that holds the files
    hash       TEXT NOT NULL
);
CREATE INDEX handins_by_assignment ON handins (assignment);

-- Results with their names spelled out, for people at the sqlite3 prompt.
CREATE VIEW verdicts AS
SELECT runs.id AS run, users.name AS user, runs.created_at, runs.label, tasks.name AS task,
       test, status, expected, actual, results.kind, detail, results.job_id
FROM results
JOIN runs ON runs.id = results.run_id
JOIN users USING (uid)
JOIN tasks ON tasks.id = results.task_id
ORDER BY results.run_id, results.task_id, results.slot;
