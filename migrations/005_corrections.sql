ALTER TABLE events ADD COLUMN plan INTEGER; -- the first of the rounds that were planned with it
ALTER TABLE events ADD COLUMN round_ms INTEGER; -- the start that numbers it, if it has moved since
ALTER TABLE events ADD COLUMN replaced_by INTEGER REFERENCES events; -- by a restart
CREATE INDEX events_by_plan ON events (plan);

ALTER TABLE entries ADD COLUMN changes INTEGER NOT NULL DEFAULT 0; -- to the event, as EventChange bits
ALTER TABLE courses ADD COLUMN retired INTEGER NOT NULL DEFAULT FALSE;

CREATE TABLE acts ( -- what organisers have done
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time_ms INTEGER NOT NULL,
    by_command INTEGER NOT NULL,
    actor INTEGER REFERENCES accounts ON DELETE SET NULL,
    member INTEGER REFERENCES accounts ON DELETE SET NULL, -- whom it concerns
    text TEXT NOT NULL, -- char(1) stands for that member's name
    detail TEXT NOT NULL, -- erased with that member
    idempotency_key TEXT
) STRICT;
CREATE INDEX acts_by_actor ON acts (actor, idempotency_key);
CREATE INDEX acts_by_member ON acts (member);

CREATE TABLE numbered_invites (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE, -- SHA-256
    uses_left INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL,
    role INTEGER NOT NULL, -- of whoever registers with it
    account INTEGER REFERENCES accounts ON DELETE CASCADE, -- or whose password it sets
    seed TEXT NOT NULL -- with the folder's invite key, it gives the code again
) STRICT;
INSERT INTO numbered_invites SELECT NULL, hash, uses_left, expires_ms, role, account, '' FROM invites;
DROP TABLE invites;
ALTER TABLE numbered_invites RENAME TO invites;
CREATE INDEX invites_by_account ON invites (account);
CREATE INDEX invites_by_role ON invites (role);

-- A weight, height or FTP of 0 has not been given. Those who registered themselves or were
-- imported, and still have all three defaults, never gave theirs.
UPDATE accounts SET mass_kg = 0, height_cm = 0, ftp_w = 0
WHERE (mass_kg, height_cm, ftp_w) = (75, 178, 200)
    AND id NOT IN (SELECT account FROM body_edits)
    AND (password_hash = ''
        OR id IN (SELECT account FROM logins WHERE outcome IN ('signed up', 'new password'))
        -- Only so many logins are kept, so their first may have gone.
        OR id IN (SELECT account FROM logins GROUP BY account HAVING count(*) >= 200));

-- Rounds that were planned together have consecutive ids, and names that end in their numbers.
UPDATE events SET plan = first.id FROM events AS first
WHERE events.name GLOB '*, round [1-9]*'
    AND first.id = events.id + 1
        - CAST(substr(events.name, length(rtrim(events.name, '0123456789')) + 1) AS INTEGER)
    AND first.name = rtrim(events.name, '0123456789') || '1' AND first.course = events.course;

-- A restart made a copy with the same seed.
UPDATE events SET replaced_by = (SELECT min(id) FROM events AS copy WHERE copy.id > events.id
    AND (copy.name, copy.course, copy.seed) = (events.name, events.course, events.seed))
WHERE state = 3;
