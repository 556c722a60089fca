-- spind's database. docs/database.md has example queries.
-- Times are UTC, as 'YYYY-MM-DD HH:MM:SS'. Columns marked JSON hold one line of it.

PRAGMA application_id = 0x53504E44; -- "SPND"
PRAGMA user_version = 2;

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
    quota_jobs   INTEGER,
    -- What a gateway calls them. An account's id is its uid; ids from 2^31 on are of no account.
    gateway_name TEXT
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
    -- For searching: open, pass, fail, error, fail+error or cancelled. A run is hidden as arriving
    -- until all its tasks are stored, and as pruned while it is removed.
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
    opened     INTEGER NOT NULL DEFAULT 0, -- -1 while a grading holds it back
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

-- Results with their names spelled out, for people at the sqlite3 prompt.
CREATE VIEW verdicts AS
SELECT runs.id AS run, users.name AS user, runs.created_at, runs.label, tasks.name AS task,
       test, status, expected, actual, results.kind, detail, results.job_id
FROM results
JOIN runs ON runs.id = results.run_id
JOIN users USING (uid)
JOIN tasks ON tasks.id = results.task_id
ORDER BY results.run_id, results.task_id, results.slot;

-- Grading. daemon/store/grading/upgrade.c makes all from this line on in a database of format 1.

CREATE UNIQUE INDEX users_by_gateway_name ON users (gateway_name) WHERE gateway_name IS NOT NULL;

-- A class that is graded again and again.
CREATE TABLE courses (
    id    INTEGER PRIMARY KEY,
    name  TEXT NOT NULL,    -- as given, or "assignment NAME", or the class's path
    named INTEGER NOT NULL, -- 0 for a path
    UNIQUE (name, named)
);

-- Those who have graded a course.
CREATE TABLE course_staff (
    course_id INTEGER NOT NULL REFERENCES courses,
    uid       INTEGER NOT NULL REFERENCES users,
    PRIMARY KEY (course_id, uid)
) WITHOUT ROWID;

-- A run that tries a rubric, and then publishes it or marks a class by it. Each phase ends when the
-- run has nothing pending, and adds the tasks of the next.
CREATE TABLE gradings (
    run_id      INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    purpose     TEXT NOT NULL CHECK (purpose IN ('review', 'publish', 'grade')),
    phase       TEXT NOT NULL DEFAULT 'reading' CHECK (phase IN
                    ('reading', 'trying', 'marking', 'comparing', 'done', 'refused')),
    rubric_task INTEGER,      -- holds the rubric's files; NULL if marked in format 1
    refusal     TEXT,         -- a flaw of the rubric as a whole
    settings    TEXT,         -- JSON, to publish: name, due, late_penalty
    course_id   INTEGER REFERENCES courses,
    assignment  TEXT REFERENCES assignments ON DELETE SET NULL, -- whose hand-ins it marks
    notes       TEXT NOT NULL DEFAULT '[]' -- JSON: lines about the class as a whole
);
CREATE INDEX gradings_by_course ON gradings (course_id);
CREATE INDEX gradings_by_assignment ON gradings (assignment);

-- What the trial found. The columns from kind on are NULL until it has ended.
CREATE TABLE exercises (
    run_id      INTEGER NOT NULL REFERENCES gradings ON DELETE CASCADE,
    position    INTEGER NOT NULL,
    name        TEXT NOT NULL,
    task_id     INTEGER, -- its trial
    layout      TEXT,    -- JSON: whose files are whose
    kind        TEXT CHECK (kind IN ('formula', 'open', 'model', 'property', 'manual')),
    points      REAL,
    partial     REAL,
    test_points REAL,
    identity    TEXT,    -- changes with what is asked and what it is worth
    description TEXT,    -- JSON: docs/marks.md
    resolved    TEXT,    -- JSON: its task file, with each test of a model spelt out
    review      TEXT,    -- JSON: flaws, notes, and what students get of it
    comparison  TEXT,    -- JSON: the groups of wrong formulas, or the similar models
    PRIMARY KEY (run_id, position),
    UNIQUE (run_id, name)
);

CREATE TABLE graded_students (
    run_id        INTEGER NOT NULL REFERENCES gradings ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    student       TEXT NOT NULL,
    details       TEXT NOT NULL,           -- JSON: who it is, the receipt, and notes
    uid           INTEGER,                 -- of one who handed in
    match_task    INTEGER,                 -- finds the answers in their hand-in
    penalty       REAL NOT NULL DEFAULT 0, -- the share of their points that lateness costs
    adjustment_id INTEGER REFERENCES decisions,
    PRIMARY KEY (run_id, position),
    UNIQUE (run_id, student)
);

-- Written once, when the answer's last test is decided. Later only the decision changes.
CREATE TABLE marks (
    run_id      INTEGER NOT NULL REFERENCES gradings ON DELETE CASCADE,
    student     INTEGER NOT NULL, -- positions
    exercise    INTEGER NOT NULL,
    task_id     INTEGER,          -- NULL if there was nothing to check
    file        TEXT,
    digest      TEXT,             -- of the student's files
    computed    REAL,
    for_tests   REAL,             -- the part of it that the student's own tests earn
    problem     TEXT CHECK (problem IN ('missing', 'invalid', 'ambiguous', 'undecided', 'held')),
    detail      TEXT,
    arithmetic  TEXT,             -- how a partial score adds up
    doubt       TEXT,             -- why it is held
    confirm     INTEGER NOT NULL DEFAULT 0, -- it counts, but the teacher should look
    notes       TEXT,             -- JSON
    tests       TEXT,             -- JSON: a model's results
    decision_id INTEGER REFERENCES decisions,
    stale       INTEGER NOT NULL DEFAULT 0, -- the decision was about other work, or another exercise
    PRIMARY KEY (run_id, student, exercise)
) WITHOUT ROWID;
CREATE INDEX marks_by_task ON marks (task_id) WHERE task_id IS NOT NULL;

-- What teachers decided by hand, and about which work. Rows are only added.
CREATE TABLE decisions (
    id         INTEGER PRIMARY KEY,
    kind       TEXT NOT NULL CHECK (kind IN ('override', 'confirm', 'adjust')),
    run_id     INTEGER NOT NULL REFERENCES gradings, -- the one that its author saw
    student    TEXT NOT NULL,
    exercise   TEXT, -- NULL for an adjustment of the total
    digest     TEXT,
    identity   TEXT,
    score      REAL, -- NULL withdraws the one before
    author     TEXT NOT NULL,
    reason     TEXT,
    created_at TEXT NOT NULL DEFAULT (datetime())
);
CREATE INDEX decisions_by_student ON decisions (student);

-- Marks as they count.
CREATE VIEW scores AS
SELECT m.run_id, m.student, m.exercise,
       CASE WHEN stale THEN NULL
            WHEN d.id NOTNULL THEN min(d.score, round(e.points + e.test_points, 12))
            WHEN problem IS NOT 'held' THEN computed END AS score,
       CASE WHEN stale AND problem IS NOT 'undecided' THEN 'held'
            WHEN d.id NOTNULL AND problem = 'held' THEN NULL
            ELSE problem END AS problem,
       iif(d.id ISNULL, confirm OR problem IS 'held', stale OR d.digest IS NOT m.digest) AS confirm,
       m.task_id, file, m.digest, computed, for_tests, detail, arithmetic, doubt, notes, tests,
       stale, d.kind AS decided_by, d.score AS decided_score, d.run_id AS decided_in,
       d.digest AS decided_digest, author, reason, created_at
FROM marks AS m
JOIN exercises AS e ON e.run_id = m.run_id AND e.position = m.exercise
LEFT JOIN decisions AS d ON d.id = decision_id;

CREATE TABLE assignments (
    name         TEXT PRIMARY KEY,
    rubric_run   INTEGER NOT NULL REFERENCES runs,
    rubric_task  INTEGER NOT NULL, -- holds the rubric's files
    public_task  INTEGER NOT NULL, -- holds what students get
    exercises    TEXT NOT NULL,    -- JSON: their names
    due          TEXT,
    late_penalty REAL NOT NULL DEFAULT 0, -- per cent for each day begun
    released_run INTEGER REFERENCES gradings,
    closed_after INTEGER           -- without a date: the newest run at the first release
);

-- Students with a date of their own, or a group.
CREATE TABLE enrolments (
    assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    uid        INTEGER NOT NULL REFERENCES users,
    due        TEXT,
    team       TEXT,
    PRIMARY KEY (assignment, uid)
) WITHOUT ROWID;
CREATE INDEX enrolments_by_team ON enrolments (assignment, team);

-- The run is the student's own, and its time is the hand-in's.
CREATE TABLE handins (
    run_id     INTEGER PRIMARY KEY REFERENCES runs,
    assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    uid        INTEGER NOT NULL, -- the run's
    task_id    INTEGER NOT NULL, -- the task that holds the files
    hash       TEXT NOT NULL
);
CREATE INDEX handins_by_assignment ON handins (assignment, uid);

-- What each student sees: a snapshot, which only the next release changes.
CREATE TABLE releases (
    assignment TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    uid        INTEGER NOT NULL,
    feedback   TEXT NOT NULL, -- JSON: docs/marks.md
    PRIMARY KEY (assignment, uid)
);
