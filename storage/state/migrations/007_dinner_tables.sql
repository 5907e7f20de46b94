-- A dinner was one JSON document. Now it is a row, with its participants, candidates and votes in tables of their own.

-- Every place that was ever on a dinner's card. Buttons name one by its number.
-- `position` and `pick`, which is its description, are set while it is on the card.
CREATE TABLE candidates (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    number INTEGER NOT NULL,
    place TEXT NOT NULL,
    origin TEXT NOT NULL,
    added_by INTEGER,
    vetoed INTEGER NOT NULL,
    passed_over INTEGER NOT NULL,
    position INTEGER,
    pick TEXT,
    PRIMARY KEY (dinner, number)
);
CREATE INDEX candidates_by_member ON candidates (added_by) WHERE added_by IS NOT NULL;

INSERT INTO candidates
SELECT dinners.id, offered.key, offered.value, 'ranking', NULL,
    offered.value IN (SELECT value FROM json_each(details, '$.vetoed')),
    offered.value IN (SELECT value FROM json_each(details, '$.passed_over')),
    picks.key,
    iif(json_extract(details, '$.winner.place.id') = offered.value AND offered.key = first.key,
        json_extract(details, '$.winner'), picks.value)
FROM dinners
JOIN json_each(details, '$.offered') AS offered
-- Two places that turned out to be one were offered twice.
JOIN json_each(details, '$.offered') AS first
    ON first.key = (SELECT min(key) FROM json_each(details, '$.offered') WHERE value = offered.value)
LEFT JOIN json_each(details, '$.picks') AS picks
    ON json_extract(picks.value, '$.place.id') = offered.value AND offered.key = first.key;

CREATE TABLE participants (
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    member INTEGER NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (dinner, member)
);
CREATE INDEX participants_by_member ON participants (member);

INSERT INTO participants SELECT dinner, member, json_remove(details, '$.vote') FROM seats ORDER BY rowid;

-- `shown` lists the places that were on the card at the time. For the votes made until now, the last card stands in.
CREATE TABLE votes (
    dinner INTEGER NOT NULL,
    member INTEGER NOT NULL,
    place TEXT NOT NULL,
    shown TEXT NOT NULL,
    PRIMARY KEY (dinner, member),
    FOREIGN KEY (dinner, member) REFERENCES participants ON DELETE CASCADE
);

INSERT INTO votes
SELECT dinner, member, json_extract(seats.details, '$.vote'),
    (SELECT json_group_array(json_extract(value, '$.place.id')) FROM json_each(dinners.details, '$.picks'))
FROM seats JOIN dinners ON dinners.id = dinner
WHERE json_extract(seats.details, '$.vote') IS NOT NULL;

-- `request` and `card` hold JSON. `utc_offset` is the meal's, in seconds.
CREATE TABLE new_dinners (
    serial INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL REFERENCES servers ON DELETE CASCADE,
    channel INTEGER NOT NULL,
    host INTEGER,
    stage TEXT NOT NULL,
    request TEXT NOT NULL,
    guests INTEGER NOT NULL,
    is_open INTEGER NOT NULL,
    meal_at REAL NOT NULL,
    utc_offset INTEGER NOT NULL,
    deadline REAL NOT NULL,
    due_at REAL,
    winner_number INTEGER,
    went_to TEXT,
    went_to_name TEXT,
    weekly INTEGER,
    message INTEGER,
    announcement INTEGER,
    event INTEGER,
    card TEXT NOT NULL,
    remark TEXT NOT NULL,
    party_changed INTEGER NOT NULL,
    votes_fell INTEGER NOT NULL
);

INSERT INTO new_dinners
SELECT serial, id, server, json_extract(details, '$.channel'), host,
    json_extract(details, '$.stage'),
    json_extract(details, '$.wishes'),
    coalesce(json_extract(details, '$.party.guests'), 0),
    coalesce(json_extract(details, '$.party.is_open'), 0),
    meal_at,
    strftime('%s', substr(json_extract(details, '$.meal_at'), 1, 19)) - CAST(meal_at AS INTEGER),
    strftime('%s', json_extract(details, '$.deadline')),
    due_at,
    (SELECT min(number) FROM candidates WHERE dinner = dinners.id AND place = json_extract(details, '$.winner.place.id')),
    went_to,
    json_extract(details, '$.went_to[1]'),
    json_extract(details, '$.weekly'),
    json_extract(details, '$.message'),
    json_extract(details, '$.announcement'),
    json_extract(details, '$.event'),
    json_object(
        'source', coalesce(json_extract(details, '$.source'), ''),
        'miles', json(iif(json_extract(details, '$.miles'), 'true', 'false')),
        'zone_is_guessed', json(iif(json_extract(details, '$.zone_is_guessed'), 'true', 'false')),
        'newcomers', coalesce(json_extract(details, '$.strangers'), 0),
        'no_results', json(json_extract(details, '$.impasse'))
    ),
    coalesce(json_extract(details, '$.remark'), ''),
    coalesce(json_extract(details, '$.party_changed'), 0),
    coalesce(json_extract(details, '$.votes_fell'), 0)
FROM dinners;

DROP TABLE seats;
DROP TABLE dinners;
ALTER TABLE new_dinners RENAME TO dinners;
CREATE INDEX dinners_by_server ON dinners (server);
CREATE INDEX dinners_by_host ON dinners (host);
CREATE INDEX dinners_outings ON dinners (server, meal_at) WHERE went_to IS NOT NULL;
CREATE INDEX dinners_due ON dinners (due_at) WHERE due_at IS NOT NULL;
