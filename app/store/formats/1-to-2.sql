-- Fills format 2's tables from format 1's, which have been renamed to old_*.
-- OR IGNORE leaves out a derived row whose types are garbled. The user's own rows must all pass.

INSERT INTO settings SELECT * FROM old_settings;
INSERT INTO people SELECT *, 0 FROM old_people;
INSERT INTO corrections SELECT *, NULL, NULL FROM old_corrections;
INSERT INTO examples
SELECT id, person, veto, correction, NULL, vector, turn, quality, track, date, checksum(crop), NULL, crop FROM old_examples;
UPDATE people SET kept = 1 WHERE id NOT IN (SELECT id FROM listed_people);
INSERT INTO purges SELECT * FROM old_purges;

INSERT INTO strangers (id, first_seen, person, hint, suggestion, dismissed)
SELECT id, coalesce(as_date(first_seen), 0),
    (SELECT person FROM corrections WHERE id = settled AND kind = 'confirm'), suggestion, suggestion, suggestion
FROM old_strangers;
INSERT OR IGNORE INTO answers SELECT settled, id FROM old_strangers WHERE settled IS NOT NULL;
INSERT OR IGNORE INTO stranger_faces
SELECT id, stranger, NULL, vector, turn, quality, track, date, checksum(crop), NULL, crop FROM old_stranger_faces;
UPDATE strangers SET named_by = (
    SELECT min(examples.id) FROM examples JOIN answers USING (correction) WHERE stranger = strangers.id AND NOT veto
);
UPDATE strangers SET person = NULL WHERE named_by IS NOT NULL;
UPDATE strangers SET suggestion = NULL WHERE EXISTS (
    SELECT 1 FROM standing_examples WHERE person = suggestion AND veto
    AND track IN (SELECT track FROM stranger_faces WHERE stranger = strangers.id)
);

INSERT OR IGNORE INTO visits
SELECT id, substr(CAST(source AS TEXT), 1, 1000), person,
    (SELECT min(id) FROM examples WHERE correction = named_by AND NOT veto), stranger,
    coalesce(as_date(start), as_date(end)), coalesce(as_date(end), as_date(start))
FROM old_visits;
UPDATE visits SET person = NULL WHERE named_by IS NOT NULL;
INSERT INTO settings SELECT 'clock', end FROM visits ORDER BY end DESC LIMIT 1;

INSERT OR IGNORE INTO nodes SELECT id, multiplicity, used, rival FROM old_nodes;
INSERT OR IGNORE INTO node_faces
SELECT id, substr(CAST(source AS TEXT), 1, 1000), vector, turn, quality, track, date, checksum(crop), NULL, crop
FROM old_node_faces WHERE id IN (SELECT id FROM nodes);
INSERT OR IGNORE INTO links SELECT a, b, weight, track FROM old_links
WHERE a IN (SELECT id FROM nodes) AND b IN (SELECT id FROM nodes);
