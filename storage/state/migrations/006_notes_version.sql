-- Tells whether an index of a server's notes is current. A counter would start again if the server were erased.
ALTER TABLE servers ADD COLUMN notes_version INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER note_added AFTER INSERT ON ratings WHEN new.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_changed AFTER UPDATE ON ratings WHEN old.note != '' OR new.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = new.server;
END;
CREATE TRIGGER note_removed AFTER DELETE ON ratings WHEN old.note != '' BEGIN
    UPDATE servers SET notes_version = random() WHERE id = old.server;
END;

CREATE INDEX ratings_by_place ON ratings (server, place, stars);
