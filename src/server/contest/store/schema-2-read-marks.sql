-- The answers and announcements that each account has read.
CREATE TABLE read_marks (
    user          INTEGER NOT NULL REFERENCES users,
    clarification INTEGER NOT NULL REFERENCES clarifications ON DELETE CASCADE,
    answered      INTEGER NOT NULL, -- that of the answer read, so that a corrected one is new again
    PRIMARY KEY (user, clarification)
) STRICT, WITHOUT ROWID;
