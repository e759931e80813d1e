-- A ride's FIT file and summary are in rides/ACCOUNT/, because every start reads each page of the
-- database, and a race may be waiting for that start.

CREATE TABLE rides (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    start_s INTEGER NOT NULL, -- since 1970
    duration_s INTEGER NOT NULL,
    title TEXT NOT NULL,
    distance_m REAL NOT NULL,
    avg_power_w REAL NOT NULL,
    fit_bytes INTEGER NOT NULL,
    utc_offset_s INTEGER NOT NULL, -- of the rider's clock
    PRIMARY KEY (account, start_s)
) STRICT, WITHOUT ROWID;

CREATE TABLE deleted_rides ( -- so that a client which still has one does not bring it back
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    start_s INTEGER NOT NULL,
    duration_s INTEGER NOT NULL,
    PRIMARY KEY (account, start_s)
) STRICT, WITHOUT ROWID;

ALTER TABLE erasures ADD COLUMN account INTEGER; -- whose folder of rides goes too
