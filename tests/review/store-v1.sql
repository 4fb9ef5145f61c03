-- A review store of version 1, with model-written verdicts. Every later release must open it.
BEGIN TRANSACTION;
CREATE TABLE beads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    position INTEGER NOT NULL,
    sentences TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    score REAL,
    state TEXT NOT NULL CHECK (state IN ('open', 'accepted', 'skipped')),
    made_by INTEGER REFERENCES edits ON DELETE CASCADE,
    replaced_by INTEGER REFERENCES edits ON DELETE SET NULL
);
INSERT INTO "beads" VALUES(1,1,0,'[["The rain fell all night long."], ["Osu tɔɔ anadwo mu nyinaa."]]','The rain fell all night long.','Osu tɔɔ anadwo mu nyinaa.',0.8,'open',NULL,1);
INSERT INTO "beads" VALUES(2,1,0,'[["The rain fell all night long."], ["Osu tɔɔ anadwo mu nyinaa."]]','The rain fell all night long.','Osu tɔɔ anadwo mu nyinaa.',0.8,'accepted',1,NULL);
CREATE TABLE claims (
    key INTEGER PRIMARY KEY REFERENCES pairs,
    reviewer TEXT NOT NULL COLLATE NOCASE,
    queue TEXT,
    expires REAL NOT NULL
);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    source_code TEXT NOT NULL,
    target_code TEXT NOT NULL
);
INSERT INTO "documents" VALUES(1,'story.en + story.tw','a4e99d411d488600c8009d8c6d35da5cbf98a60be4cd6e6007d3686a13597322','en','ak');
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents,
    reviewer TEXT NOT NULL COLLATE NOCASE,
    given TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "edits" VALUES(1,1,'Ama','2027-01-02 10:44:26');
CREATE TABLE opinions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL REFERENCES pairs,
    reviewer TEXT NOT NULL COLLATE NOCASE,
    action TEXT NOT NULL CHECK (action IN ('accepted', 'corrected', 'rejected', 'skipped')),
    score INTEGER CHECK (score BETWEEN 1 AND 10),
    source TEXT,
    target TEXT,
    dialect TEXT,
    given TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    UNIQUE (key, reviewer)
);
INSERT INTO "opinions" VALUES(1,-3614488546338250252,'Ama','corrected',5,'My mother sells fish at the market.','Me na tɔn mpataa wɔ dwam.',NULL,'2027-01-02 10:44:26');
INSERT INTO "opinions" VALUES(2,-1443638918775715821,'Ama','accepted',10,NULL,NULL,NULL,'2027-01-02 10:44:26');
INSERT INTO "opinions" VALUES(3,6194157616384557428,'Ama','rejected',2,NULL,NULL,NULL,'2027-01-02 10:44:26');
CREATE TABLE pairs (
    key INTEGER PRIMARY KEY,
    source_code TEXT NOT NULL,
    target_code TEXT NOT NULL,
    source_original TEXT NOT NULL,
    target_original TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    about TEXT NOT NULL,
    queue TEXT NOT NULL,
    kept INTEGER NOT NULL,
    rearranged INTEGER NOT NULL,
    overlap INTEGER NOT NULL,
    sampled INTEGER NOT NULL DEFAULT 0,
    wanted INTEGER NOT NULL DEFAULT 1,
    review TEXT,
    new_source TEXT,
    new_target TEXT,
    dialect TEXT
);
INSERT INTO "pairs" VALUES(-3614488546338250252,'en','ak','My mother sells fish at the market.','Me maame tɔn nam wɔ dwam.','My mother sells fish at the market.','Me maame tɔn nam wɔ dwam.','{"origin": "input 1", "line": 2, "reason": null, "split": "train", "adequacy": null, "dialect": "tw-asante", "drafted_by": null, "why": ["doubtful dialect"], "explanation": null}','priority',1,0,0,0,0,'corrected','My mother sells fish at the market.','Me na tɔn mpataa wɔ dwam.',NULL);
INSERT INTO "pairs" VALUES(-1443638918775715821,'en','ak','The children are going to school.','Mmofra no rekɔ sukuu.','The children are going to school.','Mmofra no rekɔ sukuu.','{"origin": "input 1", "line": 1, "reason": null, "split": "train", "adequacy": null, "dialect": "tw-akuapem", "drafted_by": null, "why": [], "explanation": null}','priority',1,0,0,0,0,'accepted',NULL,NULL,NULL);
INSERT INTO "pairs" VALUES(6194157616384557428,'en','ak','We will come tomorrow morning.','Yɛbɛba ɔkyena anɔpa.','We will come tomorrow morning.','Yɛbɛba ɔkyena anɔpa.','{"origin": "input 1", "line": 3, "reason": null, "split": "train", "adequacy": null, "dialect": "tw", "drafted_by": null, "why": [], "explanation": null}','priority',1,0,0,0,0,'rejected',NULL,NULL,NULL);
CREATE INDEX wanted_pairs ON pairs (queue) WHERE wanted;
CREATE INDEX opinions_by_reviewer ON opinions (reviewer, id, action);
CREATE INDEX current_beads ON beads (document, position) WHERE replaced_by IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('opinions',3);
INSERT INTO "sqlite_sequence" VALUES('beads',2);
INSERT INTO "sqlite_sequence" VALUES('edits',1);
COMMIT;
PRAGMA user_version = 1;
