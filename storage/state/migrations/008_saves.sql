-- Members' favourites and the places that they want to try. `day` counts from 1970.
CREATE TABLE saves (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    member_name TEXT NOT NULL,
    place TEXT NOT NULL,
    kind TEXT NOT NULL CHECK (kind IN ('favourite', 'want to try')),
    day INTEGER NOT NULL,
    why TEXT NOT NULL,
    PRIMARY KEY (server, member, place),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
