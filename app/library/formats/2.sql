-- Format 2 of library.db. Dates are seconds since 1970, and times are seconds within a recording. No name is stored.
-- A file in format 1 gains what it lacks of these tables, columns and indexes, and 1-to-2.sql fills them.

CREATE TABLE settings (key TEXT PRIMARY KEY, value NOT NULL);

CREATE TABLE recordings (  -- the content of a video or photo, wherever it lies
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,  -- its content and orientation
    date REAL NOT NULL,  -- when it was shot
    duration REAL,  -- 0 for a photo, and null until the scan if a video does not say
    parts INTEGER NOT NULL,  -- that are scanned one by one
    network TEXT NOT NULL,  -- that scanned it
    problem TEXT,  -- that the scan met
    content TEXT NOT NULL DEFAULT '',  -- a digest of its pictures, without the file's tags. In format 1 it was the sample.
    sample TEXT NOT NULL DEFAULT '',  -- a quick digest of the file's bytes
    orientation INTEGER,  -- bits: 4 transposed, then 1 flipped across and 2 flipped down. Null if listed in format 1.
    width INTEGER NOT NULL DEFAULT 0, height INTEGER NOT NULL DEFAULT 0,  -- before it is turned upright
    utc_offset INTEGER NOT NULL DEFAULT 0,  -- seconds, where it was shot
    dated_by TEXT NOT NULL DEFAULT 'file'  -- its 'tags' or its 'name', or else the last change of its 'file'
);
CREATE INDEX recordings_by_sample ON recordings (sample);
CREATE TABLE files (
    path BLOB PRIMARY KEY,  -- absolute, in the file system's own bytes
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,  -- nanoseconds since 1970
    recording INTEGER REFERENCES recordings ON DELETE CASCADE,  -- null if it cannot be read
    problem TEXT,  -- why not
    inode TEXT,  -- which tells a file that was moved from a copy
    sidecars TEXT  -- their sizes and last changes when its tags were read. Null until then.
);
CREATE INDEX files_by_recording ON files (recording);
-- The user's word on when something was shot. It outlasts the recording.
CREATE TABLE dates (content TEXT PRIMARY KEY, date REAL NOT NULL, utc_offset INTEGER NOT NULL);
CREATE TABLE shots (  -- what tells that two recordings are one shot
    recording INTEGER PRIMARY KEY REFERENCES recordings ON DELETE CASCADE,
    identity TEXT NOT NULL,  -- a Live Photo's own id, or else its content
    pixels INTEGER NOT NULL,
    original INTEGER REFERENCES recordings ON DELETE SET NULL,  -- of which it is a copy. Derived.
    thumbnail BLOB NOT NULL  -- 32 by 32 grey pixels, upright. A video has three, and a file that cannot be read none.
);
CREATE INDEX shots_by_original ON shots (original);
CREATE TABLE scanned_parts (
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    part INTEGER NOT NULL,
    PRIMARY KEY (recording, part)
) WITHOUT ROWID;

-- A view is little-endian float16: an embedding as the recording's network gives it, its turn and its quality.
CREATE TABLE tracks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
    start REAL NOT NULL, end REAL NOT NULL,
    x INTEGER NOT NULL, y INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
    doubtful INTEGER NOT NULL,  -- it may hold a blend of two people
    mark INTEGER NOT NULL,  -- random. An example in the store that was taken from this track has it as its `track`.
    mean BLOB NOT NULL  -- of its views
);
CREATE INDEX tracks_by_recording ON tracks (recording);
CREATE TABLE faces (  -- each track's clearest view, apart from `tracks` so that naming need not read the crops
    track INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    clearest BLOB NOT NULL,
    flaw TEXT,
    landmarks BLOB,
    crop BLOB NOT NULL,  -- JPEG
    path BLOB NOT NULL DEFAULT x''  -- the track's boxes, as rows of little-endian float32: time, x, y, width and height
);

-- The user's word: where a face was that was answered for, or forgotten. It outlasts the recording and its tracks.
CREATE TABLE places (
    content TEXT NOT NULL,
    orientation INTEGER,  -- that the recording had then
    start REAL NOT NULL, end REAL NOT NULL,
    x INTEGER NOT NULL, y INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
    path BLOB NOT NULL DEFAULT x'',
    -- The answer holds while the example with this track and date is in the store. Both are 0 for a forgotten face.
    -- With the track -1, the store's action of that date ignored the face, brought it back or joined its group.
    -- With -2 the user drew the box.
    example_track INTEGER NOT NULL,
    example_date REAL NOT NULL,
    PRIMARY KEY (content, start, x, y, example_track, example_date)
);
-- The tracks that lie at the places of answers.
CREATE TABLE followers (
    track INTEGER NOT NULL REFERENCES tracks ON DELETE CASCADE,
    example_track INTEGER NOT NULL,
    example_date REAL NOT NULL,
    PRIMARY KEY (track, example_track, example_date)
) WITHOUT ROWID;
CREATE INDEX followers_by_date ON followers (example_date);

-- Derived, and worked out again if absent.
CREATE TABLE neighbours (
    track INTEGER PRIMARY KEY REFERENCES tracks ON DELETE CASCADE,
    tracks BLOB NOT NULL  -- the ids of the most alike, as little-endian int64
);
CREATE TABLE namings (key TEXT PRIMARY KEY, verdicts BLOB NOT NULL);
