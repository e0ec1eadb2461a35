-- Format 4. A change to these tables, or to the JSON and packed moves in them, needs a new version
-- and a migration in arena/store/migrations.py.

CREATE TABLE tournament (
    name TEXT NOT NULL,
    seed TEXT NOT NULL,
    limits TEXT NOT NULL,        -- JSON
    request TEXT NOT NULL,       -- JSON: what was asked for, by kind and subject; see arena/tournament/resuming.py
    arena_version TEXT NOT NULL,
    started TEXT NOT NULL,
    provenance TEXT NOT NULL DEFAULT '[]',  -- JSON: the versions at the start, and at each resume that differed
    marking_seed TEXT NOT NULL,  -- behind the grading matches; never shown
    deadline TEXT NOT NULL       -- in ISO format; empty if there is none
);

CREATE TABLE events (
    name TEXT PRIMARY KEY,
    settings TEXT NOT NULL       -- JSON: the game's whole rules, the schedule and the field
);

CREATE TABLE entrants (
    name TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    program TEXT NOT NULL,       -- JSON: the main file, convention, entry point and params
    place TEXT NOT NULL,
    student_id TEXT NOT NULL,
    late INTEGER NOT NULL,
    plugin TEXT NOT NULL,        -- the plugin that installed it, if one did
    partners TEXT NOT NULL,      -- JSON: the IDs of the other students who submitted it
    on_time INTEGER NOT NULL,    -- whether its platform said so
    received TEXT NOT NULL,      -- in ISO format; empty if its platform doesn't tell
    sha256 TEXT NOT NULL,        -- of the main file as it was handed in; empty if that isn't known
    partner_names TEXT NOT NULL  -- JSON: by ID, the partners' names that are known
);

CREATE TABLE sources (
    entrant TEXT NOT NULL REFERENCES entrants,
    path TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (entrant, path)
);

CREATE TABLE rejections (
    name TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    place TEXT NOT NULL,
    student_id TEXT NOT NULL,
    late INTEGER NOT NULL,
    plugin TEXT NOT NULL,
    partners TEXT NOT NULL,
    on_time INTEGER NOT NULL,
    received TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    partner_names TEXT NOT NULL,
    machines_fault INTEGER NOT NULL
);

CREATE TABLE notices (
    text TEXT NOT NULL,
    bot TEXT NOT NULL,
    kind TEXT NOT NULL           -- a NoticeKind
);

-- Each stage of a Swiss or knockout is recorded before it is played.
CREATE TABLE charts (
    event TEXT PRIMARY KEY REFERENCES events,
    chart TEXT NOT NULL          -- JSON: the bots in their entry order, and each stage's bouts and byes
);

-- A fixture is written in one transaction with all of its matches, so it is whole or absent.
CREATE TABLE fixtures (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL REFERENCES events,
    bot_a TEXT NOT NULL REFERENCES entrants,
    bot_b TEXT NOT NULL REFERENCES entrants
);
CREATE UNIQUE INDEX pairings ON fixtures (event, bot_a, bot_b);

CREATE TABLE matches (
    fixture INTEGER NOT NULL REFERENCES fixtures,
    repetition INTEGER NOT NULL,
    rounds INTEGER NOT NULL,
    score INTEGER NOT NULL,      -- bot_a's net score
    verdict INTEGER NOT NULL,    -- 1 if bot_a won, -1 if bot_b won, otherwise 0
    seconds_a REAL NOT NULL,
    seconds_b REAL NOT NULL,
    PRIMARY KEY (fixture, repetition)
) WITHOUT ROWID;

-- Only the matches whose replays are kept.
CREATE TABLE moves (
    fixture INTEGER NOT NULL REFERENCES fixtures,
    repetition INTEGER NOT NULL,
    packed BLOB NOT NULL,        -- see Game.pack
    PRIMARY KEY (fixture, repetition)
);

CREATE TABLE faults (
    fixture INTEGER NOT NULL REFERENCES fixtures,
    repetition INTEGER NOT NULL,
    side TEXT NOT NULL CHECK (side IN ('a', 'b')),
    kind TEXT NOT NULL,
    message TEXT NOT NULL,
    file TEXT NOT NULL,
    line INTEGER,
    traceback TEXT NOT NULL,
    round INTEGER NOT NULL,
    PRIMARY KEY (fixture, repetition, side)
);
