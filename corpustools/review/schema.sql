-- Every pair that was handed to a reviewer, with what its opinions add up to.
CREATE TABLE IF NOT EXISTS pairs (
    key INTEGER PRIMARY KEY,  -- a hash of the languages and the original text
    source_code TEXT NOT NULL,
    target_code TEXT NOT NULL,  -- '' in a monolingual corpus
    source_original TEXT NOT NULL,
    target_original TEXT NOT NULL,  -- '' where there is none
    source TEXT NOT NULL,  -- as reviewers saw it
    target TEXT NOT NULL,
    about TEXT NOT NULL,  -- JSON: what the page says beside the text
    queue TEXT NOT NULL,
    kept INTEGER NOT NULL,  -- by `clean`, before any review
    rearranged INTEGER NOT NULL,  -- `clean` swapped or realigned its sides
    overlap INTEGER NOT NULL,  -- chosen for two independent opinions
    sampled INTEGER NOT NULL DEFAULT 0,  -- part of the random sample
    wanted INTEGER NOT NULL DEFAULT 1,  -- waits for an opinion, or for one more
    review TEXT,  -- accepted, corrected or rejected; null until settled
    new_source TEXT,
    new_target TEXT,
    dialect TEXT
);
CREATE INDEX IF NOT EXISTS wanted_pairs ON pairs (queue) WHERE wanted;

CREATE TABLE IF NOT EXISTS opinions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL REFERENCES pairs,
    reviewer TEXT NOT NULL COLLATE NOCASE,
    action TEXT NOT NULL CHECK (action IN ('accepted', 'corrected', 'rejected', 'skipped')),
    score INTEGER CHECK (score BETWEEN 1 AND 10),
    source TEXT,  -- both sides of a correction
    target TEXT,
    dialect TEXT,
    given TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (key, reviewer)
);
CREATE INDEX IF NOT EXISTS opinions_by_reviewer ON opinions (reviewer, id, action);

-- Who has which pair in front of them.
CREATE TABLE IF NOT EXISTS claims (
    key INTEGER PRIMARY KEY REFERENCES pairs,
    reviewer TEXT NOT NULL COLLATE NOCASE,
    queue TEXT,  -- null: in a spreadsheet
    expires REAL NOT NULL
);

CREATE TABLE IF NOT EXISTS documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,  -- of the sentences
    source_code TEXT NOT NULL,
    target_code TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    reviewer TEXT NOT NULL COLLATE NOCASE,
    given TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- An edit replaces beads by new ones and changes none, so it can be undone.
CREATE TABLE IF NOT EXISTS beads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    position INTEGER NOT NULL,  -- how many sentences of both sides come before
    sentences TEXT NOT NULL,  -- JSON: [source sentences, target sentences]
    source TEXT NOT NULL,  -- the same, joined
    target TEXT NOT NULL,
    score REAL,  -- the aligner's; null once merged or split
    state TEXT NOT NULL CHECK (state IN ('open', 'accepted', 'skipped')),
    made_by INTEGER REFERENCES edits ON DELETE CASCADE,  -- null: proposed by the aligner
    replaced_by INTEGER REFERENCES edits ON DELETE SET NULL
);
CREATE INDEX IF NOT EXISTS current_beads ON beads (document, position) WHERE replaced_by IS NULL;
