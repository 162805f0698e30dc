-- Format 1. Vectors are 128 little-endian float32, raw from the embedder that `settings` names.
-- Dates are seconds since 1970. Crops and thumbnails are JPEG.

CREATE TABLE settings (key TEXT PRIMARY KEY, value NOT NULL);

-- The user's data: committed at once, and each change raises the setting `revision`.
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE  -- the name without case or Unicode form
);
CREATE TABLE corrections (  -- undoing one deletes its row
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,  -- confirm, reject or ignore
    person INTEGER REFERENCES people ON DELETE CASCADE,
    date REAL NOT NULL
);
CREATE TABLE examples (  -- a reference says "this is the person", a veto "this is not"
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    veto INTEGER NOT NULL,
    correction INTEGER REFERENCES corrections ON DELETE CASCADE,
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL, track INTEGER, date REAL NOT NULL,
    crop BLOB NOT NULL  -- unaligned, the face in its middle half
);
CREATE INDEX examples_by_person ON examples (person);
CREATE INDEX examples_by_track ON examples (track);
CREATE INDEX examples_by_correction ON examples (correction);
CREATE VIEW standing_examples AS  -- of two that disagree about one track, the later
SELECT * FROM examples AS this WHERE NOT EXISTS (
    SELECT 1 FROM examples AS later WHERE later.track = this.track AND later.id > this.id
    AND CASE WHEN later.person = this.person THEN later.veto != this.veto ELSE NOT (later.veto OR this.veto) END
);
CREATE TABLE purges (  -- deletions that a running app must repeat on what it has not saved yet
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,  -- person, node or all
    target INTEGER
);

-- What was watched.
CREATE TABLE strangers (  -- groups of unknown faces
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    first_seen REAL NOT NULL,
    last_seen REAL NOT NULL,
    visits INTEGER NOT NULL,
    suggestion INTEGER REFERENCES people ON DELETE SET NULL,
    settled INTEGER REFERENCES corrections ON DELETE SET NULL
);
CREATE TABLE stranger_faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    stranger INTEGER NOT NULL REFERENCES strangers ON DELETE CASCADE,
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL, track INTEGER, date REAL NOT NULL,
    crop BLOB NOT NULL
);
CREATE INDEX stranger_faces_by_stranger ON stranger_faces (stranger);
CREATE INDEX stranger_faces_by_date ON stranger_faces (date);
CREATE TABLE visits (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    person INTEGER REFERENCES people ON DELETE CASCADE,
    stranger INTEGER REFERENCES strangers ON DELETE SET NULL,
    named_by INTEGER REFERENCES corrections ON DELETE SET NULL,
    start REAL NOT NULL,
    end REAL NOT NULL
);
CREATE INDEX visits_by_end ON visits (end);
CREATE INDEX visits_by_stranger ON visits (stranger);

-- The graph: derived, and written only by the process that holds the lease.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    multiplicity INTEGER NOT NULL,
    used INTEGER NOT NULL,  -- the learner's step
    rival INTEGER REFERENCES people ON DELETE SET NULL  -- seen beside this person, so someone else
);
CREATE TABLE node_faces (  -- apart from `nodes` because it never changes, which spares memory cards
    id INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    source TEXT NOT NULL,
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL, track INTEGER, date REAL NOT NULL,
    crop BLOB NOT NULL
);
CREATE TABLE links (  -- track edges
    a INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    b INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    weight REAL NOT NULL,
    track INTEGER NOT NULL
);
CREATE INDEX links_by_a ON links (a, b);
CREATE INDEX links_by_b ON links (b);
