-- Format 3. Dates are seconds since 1970. The checks refuse a value of the wrong type.
-- A face is: a vector of little-endian float32, raw from the network that `settings` names; its turn and quality;
-- its track and date; an unaligned JPEG with the face in its middle half; that JPEG's CRC-32; and its landmarks.

CREATE TABLE settings (key TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE revisions (  -- one for each change of the user's data
    id INTEGER PRIMARY KEY,
    stamp INTEGER NOT NULL DEFAULT (random())  -- tells this store from any other, even a copy that has gone its own way
);
INSERT INTO revisions DEFAULT VALUES;

-- The user's data, committed at once.
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL CHECK (typeof(name) = 'text'),
    key TEXT NOT NULL,  -- the name without case or Unicode form; unique among `listed_people`
    kept INTEGER NOT NULL DEFAULT 0  -- stays listed even with no reference
);
CREATE INDEX people_by_key ON people (key);
CREATE TABLE corrections (  -- the user's actions
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,  -- confirm, reject, ignore, move or merge
    person INTEGER REFERENCES people ON DELETE CASCADE,
    date REAL NOT NULL CHECK (typeof(date) = 'real'),
    other INTEGER REFERENCES people ON DELETE CASCADE,  -- from whom a move or a merge took
    undone REAL  -- when. The row stays for a while, so that it can be redone.
);
CREATE TABLE moved (  -- the values that a move or a merge changed from its `other` to its `person`
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    place TEXT NOT NULL,  -- table.column
    id NOT NULL
);
CREATE INDEX moved_by_correction ON moved (correction, place);
-- `denies_photos` marks a veto from before format 3, when one could put an enrolled photo out of use.
CREATE TABLE examples (  -- a reference says "this is the person", a veto "this is not"
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    veto INTEGER NOT NULL,
    correction INTEGER REFERENCES corrections ON DELETE CASCADE,
    retired_by INTEGER REFERENCES corrections ON DELETE SET NULL,  -- a move to nobody, or a merge that had no use for it
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL, track INTEGER, date REAL NOT NULL,
    checksum INTEGER NOT NULL, landmarks BLOB, crop BLOB NOT NULL, denies_photos INTEGER NOT NULL DEFAULT 0,
    CHECK (typeof(vector) || typeof(turn) || typeof(quality) || typeof(date) = 'blobrealrealreal'),
    CHECK (typeof(track) IN ('integer', 'null'))
);
CREATE INDEX examples_by_person ON examples (person);
CREATE INDEX examples_by_track ON examples (track);
CREATE INDEX examples_by_correction ON examples (correction);
CREATE TABLE unlearned (  -- learned views that the user removed, so that they are not learned again
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL
);
CREATE TABLE purges (  -- deletions that a running app must repeat on what it has not saved yet
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,  -- person, node, picture or all
    target INTEGER
);

-- What was watched. A group or a visit has the name of whoever owns the reference `named_by`, for as long as that
-- stands. So an undo, a move or a merge reaches the past. Where there is no such reference, `person` has the name.
CREATE TABLE strangers (  -- groups of faces
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    first_seen REAL NOT NULL CHECK (typeof(first_seen) = 'real'),
    person INTEGER REFERENCES people ON DELETE CASCADE,
    named_by INTEGER REFERENCES examples ON DELETE SET NULL,
    hint INTEGER REFERENCES people ON DELETE SET NULL,  -- whom the graph suggested during a visit
    suggestion INTEGER REFERENCES people ON DELETE SET NULL,  -- derived from the hint and the examples
    dismissed INTEGER REFERENCES people ON DELETE SET NULL,  -- the suggestion that it had when it was ignored
    joined INTEGER REFERENCES strangers ON DELETE CASCADE  -- it proved to be part of this group
);
CREATE TABLE answers (  -- the corrections that were about a group
    correction INTEGER PRIMARY KEY REFERENCES corrections ON DELETE CASCADE,
    stranger INTEGER NOT NULL REFERENCES strangers ON DELETE CASCADE
);
CREATE INDEX answers_by_stranger ON answers (stranger);
CREATE TABLE stranger_faces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    stranger INTEGER NOT NULL REFERENCES strangers ON DELETE CASCADE,
    visit TEXT,
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL, track INTEGER, date REAL NOT NULL,
    checksum INTEGER NOT NULL, landmarks BLOB, crop BLOB NOT NULL,
    CHECK (typeof(vector) || typeof(turn) || typeof(quality) || typeof(date) = 'blobrealrealreal'),
    CHECK (typeof(track) IN ('integer', 'null'))
);
CREATE INDEX stranger_faces_by_stranger ON stranger_faces (stranger);
CREATE INDEX stranger_faces_by_visit ON stranger_faces (visit);
CREATE INDEX stranger_faces_by_date ON stranger_faces (date);
CREATE TABLE visits (
    id TEXT PRIMARY KEY CHECK (typeof(id) = 'text'),
    source TEXT NOT NULL CHECK (typeof(source) = 'text'),
    person INTEGER REFERENCES people ON DELETE CASCADE,
    named_by INTEGER REFERENCES examples ON DELETE SET NULL,
    stranger INTEGER REFERENCES strangers ON DELETE SET NULL,  -- with no name of its own, it has this group's
    start REAL NOT NULL CHECK (typeof(start) = 'real'),
    end REAL NOT NULL CHECK (typeof(end) = 'real')
);
CREATE INDEX visits_by_end ON visits (end);
CREATE INDEX visits_by_stranger ON visits (stranger);
CREATE INDEX visits_by_reference ON visits (named_by);
CREATE TABLE visit_answers (  -- the user's word that one visit is, or is not, the correction's person
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    visit TEXT NOT NULL,
    veto INTEGER NOT NULL,
    stranger INTEGER REFERENCES strangers ON DELETE SET NULL,  -- the group that it left, and to which Undo returns it
    PRIMARY KEY (visit, correction)
);

-- The graph: derived, and written only by the process that holds the lease.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY,
    multiplicity INTEGER NOT NULL CHECK (typeof(multiplicity) = 'integer'),
    used INTEGER NOT NULL CHECK (typeof(used) = 'integer'),  -- the learner's step
    rival INTEGER REFERENCES people ON DELETE SET NULL  -- seen beside this person, so someone else
);
CREATE TABLE node_faces (  -- apart from `nodes` because it seldom changes, which spares memory cards
    id INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
    source TEXT NOT NULL CHECK (typeof(source) = 'text'),  -- empty once history is not kept that far back
    vector BLOB NOT NULL, turn REAL NOT NULL, quality REAL NOT NULL, track INTEGER, date REAL NOT NULL,
    checksum INTEGER NOT NULL, landmarks BLOB, crop BLOB NOT NULL,
    CHECK (typeof(vector) || typeof(turn) || typeof(quality) || typeof(date) = 'blobrealrealreal'),
    CHECK (typeof(track) IN ('integer', 'null'))
);

-- What holds now.
CREATE VIEW standing_corrections AS SELECT * FROM corrections WHERE undone IS NULL;
CREATE VIEW said_examples AS  -- neither undone nor retired
SELECT * FROM examples
WHERE NOT EXISTS (SELECT 1 FROM corrections WHERE corrections.id = correction AND undone IS NOT NULL)
AND NOT EXISTS (SELECT 1 FROM corrections WHERE corrections.id = retired_by AND undone IS NULL);
CREATE VIEW standing_examples AS  -- of two that disagree about one track, the later
SELECT * FROM said_examples AS this WHERE NOT EXISTS (
    SELECT 1 FROM said_examples AS later WHERE later.track = this.track AND later.id > this.id
    AND CASE WHEN later.person = this.person THEN later.veto != this.veto ELSE NOT (later.veto OR this.veto) END
);
CREATE VIEW listed_people AS
SELECT * FROM people WHERE EXISTS (SELECT 1 FROM standing_examples WHERE person = people.id AND NOT veto)
OR (kept AND id NOT IN (SELECT other FROM standing_corrections WHERE kind = 'merge'));
CREATE VIEW name_givers AS  -- the standing references, and the photos that a merge found twice
SELECT id, person FROM examples AS this WHERE NOT veto AND (
    EXISTS (SELECT 1 FROM standing_examples WHERE id = this.id)
    OR retired_by IN (SELECT id FROM standing_corrections WHERE kind = 'merge')
);
CREATE VIEW named_groups AS
SELECT *, coalesce(
    (SELECT person FROM name_givers WHERE id = named_by), (SELECT id FROM listed_people WHERE id = strangers.person)
) AS who,
EXISTS (
    SELECT 1 FROM answers JOIN standing_corrections ON standing_corrections.id = correction
    WHERE stranger = strangers.id AND kind = 'ignore'
) AS ignored
FROM strangers;
CREATE VIEW standing_visit_answers AS  -- the latest about each visit
SELECT visit, veto, person FROM visit_answers AS this JOIN corrections ON id = correction WHERE correction = (
    SELECT max(correction) FROM visit_answers JOIN standing_corrections ON id = correction WHERE visit = this.visit
);
CREATE VIEW named_visits AS
SELECT *, CASE WHEN EXISTS (SELECT 1 FROM standing_visit_answers WHERE visit = visits.id) THEN (
    SELECT coalesce(
        (SELECT id FROM listed_people WHERE id = said.person AND NOT veto),
        nullif((SELECT who FROM named_groups WHERE id = visits.stranger), said.person)
    ) FROM standing_visit_answers AS said WHERE visit = visits.id
) ELSE coalesce(
    (SELECT person FROM name_givers WHERE id = named_by), (SELECT id FROM listed_people WHERE id = visits.person),
    (SELECT who FROM named_groups WHERE id = visits.stranger)
) END AS who
FROM visits;
CREATE VIEW waiting_groups AS  -- ignoring a group never hides a new sign that it is somebody enrolled
SELECT * FROM named_groups WHERE who IS NULL AND EXISTS (SELECT 1 FROM stranger_faces WHERE stranger = named_groups.id)
AND (NOT ignored OR coalesce(suggestion, dismissed) IS NOT dismissed);
