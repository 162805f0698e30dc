-- Fills in what format 2 adds. Its new tables, columns and indexes have been made already, from 2.sql.

UPDATE recordings SET content = digest, sample = digest;
UPDATE recordings SET date = coalesce((SELECT min(modified) / 1e9 FROM files WHERE recording = id), 0)
WHERE abs(date) >= 1e10;
UPDATE recordings SET
    utc_offset = coalesce(strftime('%s', date, 'unixepoch', 'localtime') - strftime('%s', date, 'unixepoch'), 0),
    dated_by = iif(EXISTS (SELECT 1 FROM files WHERE recording = id AND abs(modified / 1e9 - date) < 0.001), 'file', 'tags');
INSERT OR IGNORE INTO places (content, start, end, x, y, width, height, example_track, example_date)
SELECT content, start, end, x, y, tracks.width, tracks.height, example_track, example_date
FROM followers JOIN tracks ON tracks.id = track JOIN recordings ON recordings.id = recording;
