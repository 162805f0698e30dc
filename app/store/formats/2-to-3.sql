-- Changes format 2's tables into format 3's. The views of one track are now known by their track alone.

DROP TABLE links;
ALTER TABLE examples ADD COLUMN denies_photos INTEGER NOT NULL DEFAULT 0;
UPDATE examples SET denies_photos = veto;
DROP VIEW named_visits;
CREATE TABLE visit_answers (  -- the user's word that one visit is, or is not, the correction's person
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE,
    visit TEXT NOT NULL,
    veto INTEGER NOT NULL,
    stranger INTEGER REFERENCES strangers ON DELETE SET NULL,  -- the group that it left, and to which Undo returns it
    PRIMARY KEY (visit, correction)
);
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
