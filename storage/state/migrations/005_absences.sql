-- Members who were found to have left a server, and when. What is held on them there goes some time later.
CREATE TABLE absences (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    member INTEGER NOT NULL,
    since REAL NOT NULL,
    PRIMARY KEY (server, member)
);
