ALTER TABLE accounts ADD COLUMN look INTEGER NOT NULL DEFAULT 0; -- packed as on the wire
