-- Times are milliseconds since 1970. A name_key is the name with its case folded.

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    role INTEGER NOT NULL, -- 1 rider, 2 organiser, 3 admin
    password_hash TEXT NOT NULL, -- argon2id, with its own salt and costs; empty until one is chosen
    mass_kg REAL NOT NULL,
    height_cm REAL NOT NULL,
    ftp_w REAL NOT NULL,
    created_ms INTEGER NOT NULL,
    banned INTEGER NOT NULL DEFAULT FALSE,
    rating INTEGER -- NULL until a race has moved it
) STRICT;

CREATE TABLE body_edits (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    time_ms INTEGER NOT NULL,
    old_mass_kg REAL NOT NULL,
    old_height_cm REAL NOT NULL,
    mass_kg REAL NOT NULL,
    height_cm REAL NOT NULL
) STRICT;
CREATE INDEX body_edits_by_account ON body_edits (account, time_ms);

CREATE TABLE tokens (
    hash TEXT PRIMARY KEY, -- SHA-256
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    expires_ms INTEGER NOT NULL
) STRICT;
CREATE INDEX tokens_by_expiry ON tokens (expires_ms);

CREATE TABLE logins (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    time_ms INTEGER NOT NULL,
    address TEXT NOT NULL,
    outcome TEXT NOT NULL
) STRICT;
CREATE INDEX logins_by_account ON logins (account, id);

CREATE TABLE invites (
    hash TEXT PRIMARY KEY, -- SHA-256
    uses_left INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    role INTEGER NOT NULL, -- of whoever registers with it
    account INTEGER REFERENCES accounts ON DELETE CASCADE -- or whose password it sets
) STRICT;
CREATE INDEX invites_by_account ON invites (account);
CREATE INDEX invites_by_role ON invites (role);

CREATE TABLE courses (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT UNIQUE, -- NULL for a course that only its event uses
    length_m REAL NOT NULL,
    ascent_m REAL NOT NULL,
    loop INTEGER NOT NULL,
    usual_laps INTEGER NOT NULL,
    profile BLOB NOT NULL, -- heights as little-endian floats
    encoded BLOB NOT NULL
) STRICT;

CREATE TABLE series (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    best INTEGER NOT NULL, -- how many rounds count; 0 is all
    points BLOB NOT NULL, -- from first place, as little-endian u16
    prime_points BLOB NOT NULL -- likewise
) STRICT;

CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    state INTEGER NOT NULL, -- 0 scheduled, 1 racing, 2 finished, 3 abandoned
    start_ms INTEGER NOT NULL,
    course INTEGER NOT NULL REFERENCES courses,
    laps INTEGER NOT NULL,
    bots INTEGER NOT NULL,
    level INTEGER NOT NULL,
    temperature_c REAL NOT NULL,
    humidity_pct REAL NOT NULL,
    wind_mps REAL NOT NULL,
    wind_from_deg REAL NOT NULL,
    sky INTEGER NOT NULL, -- 0 clear, 1 cloudy, 2 rain, 3 fog
    hour REAL NOT NULL,
    seed INTEGER NOT NULL,
    cutoff_s INTEGER NOT NULL,
    minutes INTEGER NOT NULL, -- unless 0, the race is over this time
    wkg REAL NOT NULL, -- unless 0, it stands instead of the level
    series INTEGER REFERENCES series,
    format INTEGER NOT NULL, -- 0 scratch, 1 time trial, 2 handicap
    interval_s INTEGER NOT NULL,
    categories INTEGER NOT NULL,
    primes INTEGER NOT NULL,
    trainers_only INTEGER NOT NULL,
    late_s INTEGER NOT NULL,
    lines BLOB NOT NULL, -- a count, then each timing line's kind (u8) and distance (f64)
    host INTEGER, -- the account that opened a quick race
    time_scale REAL, -- of the server that ran it
    final_ms INTEGER NOT NULL DEFAULT 0 -- when its results become final; 0 until it is over
) STRICT;
CREATE INDEX events_by_state ON events (state, start_ms);
CREATE INDEX events_by_series ON events (series, start_ms);

CREATE TABLE entries (
    event INTEGER NOT NULL REFERENCES events,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    rating INTEGER NOT NULL,
    category INTEGER NOT NULL, -- 0 leaves it to the rating; 1 is A
    start_s INTEGER, -- after the gun, where an organiser has set it
    PRIMARY KEY (event, account)
) STRICT;

CREATE TABLE seats ( -- from the pen to the end of a race, so that it can go on after a restart
    event INTEGER NOT NULL REFERENCES events,
    rider INTEGER NOT NULL,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    look INTEGER NOT NULL,
    rating INTEGER NOT NULL,
    mass_kg REAL NOT NULL,
    height_cm REAL NOT NULL,
    ftp_w REAL NOT NULL,
    seated_ms INTEGER NOT NULL,
    PRIMARY KEY (event, rider)
) STRICT;

CREATE TABLE removals ( -- by the organiser
    event INTEGER NOT NULL REFERENCES events,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    PRIMARY KEY (event, account)
) STRICT;

CREATE TABLE results (
    event INTEGER NOT NULL REFERENCES events,
    rider INTEGER, -- the number in the race log; NULL for an entrant who never came to the pen
    account INTEGER REFERENCES accounts ON DELETE SET NULL,
    name TEXT NOT NULL,
    start_ms INTEGER NOT NULL, -- the event's, so that a member's latest are quickly found
    bot INTEGER NOT NULL DEFAULT FALSE,
    status INTEGER NOT NULL CHECK (status BETWEEN 1 AND 4), -- finished, DNF, DNS, DSQ
    position INTEGER NOT NULL DEFAULT 0,
    time_s REAL NOT NULL DEFAULT 0,
    distance_m REAL NOT NULL DEFAULT 0,
    avg_speed_kmh REAL NOT NULL DEFAULT 0,
    max_speed_kmh REAL NOT NULL DEFAULT 0,
    avg_power_w REAL NOT NULL DEFAULT 0,
    from_trainer INTEGER NOT NULL DEFAULT FALSE,
    estimated_power INTEGER NOT NULL DEFAULT FALSE,
    look INTEGER NOT NULL DEFAULT 0, -- as on the wire
    category INTEGER NOT NULL DEFAULT 0 CHECK (category BETWEEN 0 AND 4),
    late INTEGER NOT NULL DEFAULT FALSE,
    start_s REAL NOT NULL DEFAULT 0,
    finish_s REAL NOT NULL DEFAULT 0,
    finish_offset_m REAL NOT NULL DEFAULT 0,
    finish_speed_kmh REAL NOT NULL DEFAULT 0,
    splits BLOB, -- milliseconds at each of the event's lines, as little-endian u32
    rating INTEGER NOT NULL DEFAULT 0, -- in the pen
    shown_wkg REAL NOT NULL DEFAULT 0, -- the threshold that this ride proves
    stand_in_count INTEGER NOT NULL DEFAULT 0,
    stand_in_s REAL NOT NULL DEFAULT 0,
    -- These follow the rulings; all above never changes.
    is_scored INTEGER NOT NULL DEFAULT FALSE,
    place INTEGER NOT NULL DEFAULT 0, -- among the people of its category
    ruled_out INTEGER NOT NULL DEFAULT FALSE,
    rating_change INTEGER NOT NULL DEFAULT 0,
    UNIQUE (event, rider),
    UNIQUE (event, account)
) STRICT;
CREATE INDEX results_by_account ON results (account, start_ms, status, place);

CREATE TABLE traces (
    event INTEGER NOT NULL,
    rider INTEGER NOT NULL,
    mass_kg REAL NOT NULL,
    height_cm REAL NOT NULL,
    watts BLOB, -- little-endian u16 for each second; 65534 is a silent sensor, 65535 a lost link
    PRIMARY KEY (event, rider),
    FOREIGN KEY (event, rider) REFERENCES results (event, rider)
) STRICT;

CREATE TABLE flags (
    event INTEGER NOT NULL,
    rider INTEGER NOT NULL,
    kind INTEGER NOT NULL, -- 0 power, 1 a gap, 2 weight or height
    from_s INTEGER NOT NULL,
    length_s INTEGER NOT NULL,
    text TEXT NOT NULL,
    FOREIGN KEY (event, rider) REFERENCES results (event, rider)
) STRICT;
CREATE INDEX flags_by_event ON flags (event, rider);

CREATE TABLE rulings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event INTEGER NOT NULL,
    rider INTEGER NOT NULL,
    penalty_s REAL NOT NULL, -- 0 disqualifies
    reason TEXT NOT NULL,
    time_ms INTEGER NOT NULL,
    undone_ms INTEGER NOT NULL DEFAULT 0,
    FOREIGN KEY (event, rider) REFERENCES results (event, rider)
) STRICT;
CREATE INDEX rulings_by_event ON rulings (event);

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;
