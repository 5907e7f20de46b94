-- The spots that a server has named, and each channel's defaults. They are the server's: neither says who set it.
CREATE TABLE spots (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    name TEXT NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    PRIMARY KEY (server, key)
);
CREATE TABLE channel_defaults (
    server INTEGER NOT NULL REFERENCES servers (id) ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (server, channel)
);
