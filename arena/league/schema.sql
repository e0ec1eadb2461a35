-- Format 4. A change to these tables needs a new version and a migration in arena/league/migrations.py.
-- Times are seconds since 1970. A token is kept only as its SHA-256.

CREATE TABLE league (
    id TEXT NOT NULL,
    join_code TEXT,              -- null while joining is closed
    pseudonyms INTEGER NOT NULL DEFAULT 0,
    best_nights INTEGER,
    house_imports INTEGER NOT NULL DEFAULT 0,  -- whether a bot may import a house bot
    practice INTEGER NOT NULL DEFAULT 1,
    practice_rubric TEXT NOT NULL DEFAULT '',  -- for marks in practice: a rubric's name or its TOML; empty for none
    renamings INTEGER NOT NULL DEFAULT 0,      -- how often a student's name or ID has changed
    erasing INTEGER NOT NULL DEFAULT 0         -- whether an erasure has begun and not ended
);

CREATE TABLE organisers (
    token TEXT PRIMARY KEY
);

CREATE TABLE students (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    student_id TEXT NOT NULL,
    bot TEXT NOT NULL UNIQUE,    -- the name at the next freeze: their own, numbered if it is taken
    pseudonym TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,
    removed INTEGER NOT NULL DEFAULT 0,
    email TEXT NOT NULL DEFAULT '',
    neutral_name TEXT NOT NULL DEFAULT ''  -- given when their erasure begins, and their only name once it ends
);

-- Each ID that a student is also known by: those in a roster's other columns, and any that was corrected.
CREATE TABLE other_ids (
    student INTEGER NOT NULL REFERENCES students,
    id TEXT NOT NULL,
    PRIMARY KEY (student, id)
);

-- Each name under which a student's bot has been frozen. Nobody else is ever given it.
CREATE TABLE frozen_names (
    name TEXT NOT NULL PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students
);

CREATE TABLE nights (
    number INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    deadline REAL,
    settings TEXT NOT NULL,      -- JSON: a tournament file's keys
    file TEXT NOT NULL,          -- the organiser's own tournament file, if the settings came from one
    estimate REAL,
    note TEXT NOT NULL DEFAULT '',
    in_season INTEGER NOT NULL DEFAULT 1,
    withdrawn INTEGER NOT NULL DEFAULT 0,  -- whether the organiser has undone opening it
    freezes INTEGER NOT NULL DEFAULT 0,    -- how often its folder has been made or rewritten
    house_imports INTEGER NOT NULL DEFAULT 0,  -- the league's choice when its versions were last checked
    marking TEXT NOT NULL DEFAULT '{}'     -- JSON: the organiser's choice of rubric; see arena/league/marks/choices.py
);

CREATE TABLE decisions (
    night INTEGER PRIMARY KEY REFERENCES nights,
    record TEXT NOT NULL         -- JSON: what the organiser has decided about marks; see arena/grading/decisions.py
);

CREATE TABLE extensions (
    night INTEGER NOT NULL REFERENCES nights,
    student INTEGER NOT NULL REFERENCES students,
    deadline REAL NOT NULL,
    PRIMARY KEY (night, student)
);

-- A student's draft with the highest place is their working copy, and the rest are their earlier code.
CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student INTEGER NOT NULL REFERENCES students,
    place INTEGER NOT NULL,
    saved REAL NOT NULL,
    filename TEXT NOT NULL,
    only_typed INTEGER NOT NULL,  -- whether it was only saved while typing, and never tried, submitted or uploaded
    content BLOB NOT NULL
);
CREATE INDEX drafts_of_a_student ON drafts (student, place);

-- Each student's latest "Try it".
CREATE TABLE tries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    student INTEGER NOT NULL UNIQUE REFERENCES students,
    received REAL NOT NULL,
    opponent TEXT NOT NULL,
    filename TEXT NOT NULL,
    content BLOB NOT NULL,
    status TEXT NOT NULL,
    checker INTEGER,
    summary TEXT NOT NULL DEFAULT '',
    report TEXT NOT NULL DEFAULT '',
    replay TEXT NOT NULL DEFAULT '',  -- JSON
    faulty_line INTEGER
);

CREATE TABLE versions (
    id INTEGER PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students,
    number INTEGER NOT NULL,
    night INTEGER NOT NULL REFERENCES nights,
    received REAL NOT NULL,
    filename TEXT NOT NULL,
    carried INTEGER NOT NULL,    -- whether the organiser carried it over from the night before
    status TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    checker INTEGER,
    summary TEXT NOT NULL DEFAULT '',
    seconds REAL NOT NULL DEFAULT 0,  -- CPU time for a match, in the check
    report TEXT NOT NULL DEFAULT '',
    content BLOB NOT NULL,
    left_out INTEGER NOT NULL DEFAULT 0,  -- whether its student stood removed when its night started
    downloaded TEXT NOT NULL DEFAULT '',  -- JSON: the entry that intake made, if it came in a platform's download
    faulty_line INTEGER,
    UNIQUE (student, number)
);
CREATE INDEX queue ON versions (status, id);
