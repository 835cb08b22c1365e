-- Times are Unix milliseconds, except `contest_ms`, which counts from the start.

CREATE TABLE settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE users (
    id            INTEGER PRIMARY KEY,
    name          TEXT NOT NULL,
    folded_name   TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    organiser     INTEGER NOT NULL,
    suspended     INTEGER NOT NULL DEFAULT 0,
    started       INTEGER -- a personal clock
) STRICT;

CREATE TABLE sessions (
    token_hash TEXT PRIMARY KEY,
    user       INTEGER NOT NULL REFERENCES users,
    expires    INTEGER NOT NULL
) STRICT;

CREATE TABLE submissions (
    id         INTEGER PRIMARY KEY,
    user       INTEGER NOT NULL REFERENCES users,
    problem    TEXT NOT NULL,
    language   TEXT NOT NULL,
    at         INTEGER NOT NULL,
    contest_ms INTEGER,          -- NULL: it does not count
    retry_key  TEXT,
    outcome    TEXT,             -- JSON; NULL until judged
    revision   INTEGER NOT NULL, -- rises with every write to this table
    UNIQUE (user, retry_key)
) STRICT;
CREATE INDEX submissions_by_revision ON submissions (revision);

CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    files      TEXT NOT NULL -- JSON; the main file is first
) STRICT;

CREATE TABLE reports (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    report     TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE rejudges (
    id    INTEGER PRIMARY KEY,
    scope TEXT NOT NULL,
    at    INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'applied', 'discarded'))
) STRICT;

CREATE TABLE rejudged (
    rejudge     INTEGER NOT NULL REFERENCES rejudges,
    submission  INTEGER NOT NULL REFERENCES submissions,
    old_outcome TEXT NOT NULL,
    outcome     TEXT,
    report      TEXT,
    PRIMARY KEY (rejudge, submission)
) STRICT;

CREATE TABLE revealed (
    user    INTEGER NOT NULL REFERENCES users,
    problem TEXT NOT NULL,
    UNIQUE (user, problem)
) STRICT;

CREATE TABLE clarifications (
    id       INTEGER PRIMARY KEY,
    asker    INTEGER REFERENCES users, -- NULL: an announcement
    problem  TEXT,
    question TEXT,
    asked    INTEGER NOT NULL,
    answer   TEXT,
    answered INTEGER,
    public   INTEGER NOT NULL
) STRICT;
