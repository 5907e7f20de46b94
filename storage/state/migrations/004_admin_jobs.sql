-- A server's latest set-up and latest retraining. `member` and `due_at` are cleared once the admin has been told.
CREATE TABLE admin_jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    due_at REAL,
    details TEXT NOT NULL,
    UNIQUE (server, kind)
);
CREATE INDEX admin_jobs_due ON admin_jobs (due_at) WHERE due_at IS NOT NULL;

-- The zone called EST never changes its clocks, unlike the Eastern time that an admin means by it.
UPDATE servers SET details = json_set(details, '$.timezone', 'America/New_York')
WHERE json_extract(details, '$.timezone') = 'EST';
