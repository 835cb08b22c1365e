-- Versions of problems, accounts from a file, several judges, and what each account has read.

CREATE TABLE problem_versions (
    problem       TEXT NOT NULL,
    number        INTEGER NOT NULL,
    tests_version INTEGER NOT NULL, -- the number that brought its tests; outcomes name this one
    at            INTEGER NOT NULL,
    hash          TEXT NOT NULL,    -- of all its files
    tests_hash    TEXT NOT NULL,    -- of all but its statement and editorial
    path          TEXT,             -- of its copy, from the data folder; NULL for a library problem
    rejudge       INTEGER REFERENCES rejudges, -- set until that rejudge is applied
    PRIMARY KEY (problem, number)
) STRICT;

-- When it got its outcome.
ALTER TABLE submissions ADD judged INTEGER;
UPDATE submissions SET judged = at WHERE outcome IS NOT NULL;

-- Whether it got its first verdict after the rejudge began.
ALTER TABLE rejudged ADD late INTEGER NOT NULL DEFAULT 0;

-- A judge has `organiser` set too.
ALTER TABLE users ADD judge INTEGER NOT NULL DEFAULT 0;
ALTER TABLE users ADD affiliation TEXT;
ALTER TABLE users ADD category TEXT;
-- Whether the accounts file has it; NULL if it never had.
ALTER TABLE users ADD listed INTEGER;

ALTER TABLE clarifications ADD answerer INTEGER REFERENCES users;
-- The answer that was taken back, while there is no other.
ALTER TABLE clarifications ADD withdrawn TEXT;

-- The answers and announcements that each account has read.
CREATE TABLE read_marks (
    user          INTEGER NOT NULL REFERENCES users,
    clarification INTEGER NOT NULL REFERENCES clarifications ON DELETE CASCADE,
    answered      INTEGER NOT NULL, -- that of the answer read, so that a corrected one is new again
    PRIMARY KEY (user, clarification)
) STRICT, WITHOUT ROWID;
