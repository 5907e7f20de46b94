-- What tells the bot whether the data that it holds in memory is still current.

DROP TRIGGER note_added;
DROP TRIGGER note_changed;
DROP TRIGGER note_removed;
DROP TRIGGER rating_added;
DROP TRIGGER rating_changed;
DROP TRIGGER rating_removed;
DROP TRIGGER save_added;
DROP TRIGGER save_changed;
DROP TRIGGER save_removed;
ALTER TABLE servers DROP COLUMN notes_version;
ALTER TABLE servers DROP COLUMN opinions_version;

-- A server's `version` changes with its corrections and its diners' answers.
-- `generation` changes when a member is erased or a backup is restored, and then nothing in memory is used again.
ALTER TABLE servers ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE servers ADD COLUMN generation INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER server_added AFTER INSERT ON servers BEGIN
    UPDATE servers SET version = random(), generation = random() WHERE id = new.id;
END;
CREATE TRIGGER correction_added AFTER INSERT ON corrections BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER correction_changed AFTER UPDATE ON corrections BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER correction_removed AFTER DELETE ON corrections BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE TRIGGER answer_added AFTER INSERT ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER answer_changed AFTER UPDATE ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;
CREATE TRIGGER answer_removed AFTER DELETE ON answers BEGIN
    UPDATE servers SET version = random() WHERE id = old.server;
END;
CREATE TRIGGER answered_outing_changed AFTER UPDATE OF went_to, meal_at ON dinners
WHEN (old.went_to, old.meal_at) IS NOT (new.went_to, new.meal_at) AND EXISTS (SELECT 1 FROM answers WHERE dinner = new.id)
BEGIN
    UPDATE servers SET version = random() WHERE id = new.server;
END;

-- A profile's `version` changes with the member's ratings and saves, and their place goes to the end of `changed_places`.
ALTER TABLE profiles ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
CREATE TABLE changed_places (
    change INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    UNIQUE (server, place)
);
CREATE INDEX changed_places_by_server ON changed_places (server);
INSERT INTO changed_places (server, place) SELECT server, place FROM ratings UNION SELECT server, place FROM saves;

-- SQLite has no procedures, so the triggers below insert into this view.
CREATE VIEW opinion_changed (server, member, place) AS SELECT NULL, NULL, NULL WHERE 0;
CREATE TRIGGER record_opinion_changed INSTEAD OF INSERT ON opinion_changed BEGIN
    UPDATE profiles SET version = random() WHERE server = new.server AND member = new.member;
    DELETE FROM changed_places WHERE server = new.server AND place = new.place;
    INSERT INTO changed_places (server, place) SELECT id, new.place FROM servers WHERE id = new.server;
END;

CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO opinion_changed VALUES (new.server, new.member, new.place);
END;
CREATE TRIGGER rating_changed AFTER UPDATE OF place, stars, day, note, note_stars ON ratings BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place), (new.server, new.member, new.place);
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place);
END;
CREATE TRIGGER save_added AFTER INSERT ON saves BEGIN
    INSERT INTO opinion_changed VALUES (new.server, new.member, new.place);
END;
CREATE TRIGGER save_changed AFTER UPDATE ON saves BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place), (new.server, new.member, new.place);
END;
CREATE TRIGGER save_removed AFTER DELETE ON saves BEGIN
    INSERT INTO opinion_changed VALUES (old.server, old.member, old.place);
END;
CREATE TRIGGER profile_removed AFTER DELETE ON profiles BEGIN
    UPDATE servers SET generation = random() WHERE id = old.server;
END;

CREATE INDEX saves_by_place ON saves (server, place, member, kind, member_name);
CREATE INDEX votes_by_member ON votes (member);
