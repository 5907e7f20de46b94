-- The menus that a server's members supplied. Like corrections, they do not record who did. An ID is never reused.
CREATE TABLE menus (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    summary TEXT NOT NULL,
    items BLOB NOT NULL,
    UNIQUE (server, place)
);
