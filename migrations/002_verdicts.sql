-- From here on, results.position follows the rulings, as results.place does.

ALTER TABLE results ADD COLUMN former_account INTEGER; -- once deleted, for its row in standings
ALTER TABLE events ADD COLUMN revision INTEGER NOT NULL DEFAULT 0; -- of its results as they count

CREATE INDEX entries_by_account ON entries (account);
CREATE INDEX tokens_by_account ON tokens (account);

CREATE TABLE verdicts ( -- from riding a finished race again
    event INTEGER PRIMARY KEY REFERENCES events,
    time_ms INTEGER NOT NULL,
    status INTEGER NOT NULL CHECK (status BETWEEN 0 AND 3), -- verified, mismatch, other rules, incomplete
    reason TEXT NOT NULL,
    rules_version INTEGER NOT NULL,
    log_sha256 TEXT NOT NULL, -- empty if there was no log
    results_sha256 TEXT NOT NULL,
    is_erased INTEGER NOT NULL -- the log has since lost a member's inputs
) STRICT;

CREATE TABLE erasures ( -- files that still hold a deleted member's data
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    event INTEGER REFERENCES events -- whose log; NULL for earlier copies of the database's pages
) STRICT;

-- Members who were deleted before this.
UPDATE results SET avg_power_w = 0, shown_wkg = 0 WHERE account IS NULL AND NOT bot;
INSERT INTO erasures (event)
SELECT event FROM results WHERE account IS NULL AND NOT bot AND rider IS NOT NULL
UNION
SELECT id FROM events WHERE state = 3
    AND (SELECT seq FROM sqlite_sequence WHERE name = 'accounts') > (SELECT count(*) FROM accounts);
