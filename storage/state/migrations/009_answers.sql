-- What a diner said of a place after the meal. The place is wherever the dinner went, so an answer follows the outing.
-- `topic` is 'price' or a need. An answer that is not public counts only for its member.
CREATE TABLE answers (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    topic TEXT NOT NULL,
    value TEXT NOT NULL,
    is_public INTEGER NOT NULL,
    PRIMARY KEY (server, member, dinner, topic),
    FOREIGN KEY (server, member) REFERENCES profiles ON DELETE CASCADE
);
CREATE INDEX answers_by_dinner ON answers (dinner);
