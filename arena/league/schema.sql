-- Format 2. A change to these tables needs a new version and a migration in arena/league/migrations.py.
-- Times are seconds since 1970. A token is kept only as its SHA-256.

CREATE TABLE league (
    id TEXT NOT NULL,
    join_code TEXT,              -- null while joining is closed
    pseudonyms INTEGER NOT NULL DEFAULT 0,
    best_nights INTEGER,
    house_imports INTEGER NOT NULL DEFAULT 0,  -- whether a bot may import a house bot
    practice INTEGER NOT NULL DEFAULT 1,
    practice_rubric TEXT NOT NULL DEFAULT ''   -- for marks in practice: a rubric's name or its TOML; empty for none
);

CREATE TABLE organisers (
    token TEXT PRIMARY KEY
);

CREATE TABLE students (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    student_id TEXT NOT NULL,
    bot TEXT NOT NULL UNIQUE,    -- the name in results folders, which never changes
    pseudonym TEXT NOT NULL UNIQUE,
    token TEXT NOT NULL UNIQUE,
    removed INTEGER NOT NULL DEFAULT 0,
    email TEXT NOT NULL DEFAULT '',
    roster_id TEXT NOT NULL DEFAULT ''  -- the ID that they came with, if it has been corrected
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
    freezes INTEGER NOT NULL DEFAULT 0     -- how often a freeze has been asked for
);

CREATE TABLE extensions (
    night INTEGER NOT NULL REFERENCES nights,
    student INTEGER NOT NULL REFERENCES students,
    deadline REAL NOT NULL,
    PRIMARY KEY (night, student)
);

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
    replay TEXT NOT NULL DEFAULT ''  -- JSON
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
    UNIQUE (student, number)
);
CREATE INDEX queue ON versions (status, id);
