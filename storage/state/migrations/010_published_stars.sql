-- The average of a place that a server may see, in half stars. storage/state/stars.py has the rule.
CREATE TABLE published_stars (
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    place TEXT NOT NULL,
    stars REAL NOT NULL,
    PRIMARY KEY (server, place)
);

-- Whether the rating, as it stands, went into the published average.
ALTER TABLE ratings ADD COLUMN counted INTEGER NOT NULL DEFAULT 0;

INSERT INTO published_stars
SELECT server, place, round(2 * avg(stars)) / 2 FROM ratings GROUP BY server, place HAVING count(*) >= 3;
UPDATE ratings SET counted = 1 WHERE (server, place) IN (SELECT server, place FROM published_stars);

-- A trigger, since ratings also go with their member's profile.
CREATE TRIGGER too_few_raters AFTER DELETE ON ratings BEGIN
    DELETE FROM published_stars WHERE server = old.server AND place = old.place
        AND (SELECT count(*) FROM ratings WHERE server = old.server AND place = old.place) < 3;
END;

-- Tells whether what was read of a server's ratings and saves is current, as `notes_version` does for its notes.
ALTER TABLE servers ADD COLUMN opinions_version INTEGER NOT NULL DEFAULT 0;

CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER rating_changed AFTER UPDATE ON ratings BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = old.server;
END;
CREATE TRIGGER save_added AFTER INSERT ON saves BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER save_changed AFTER UPDATE ON saves BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = new.server;
END;
CREATE TRIGGER save_removed AFTER DELETE ON saves BEGIN
    UPDATE servers SET opinions_version = random() WHERE id = old.server;
END;
