-- The messages that a dinner has made due. A row outlives its sending, so that a restore can tell what was sent.
CREATE TABLE outbox (
    id INTEGER NOT NULL UNIQUE,
    dinner INTEGER NOT NULL REFERENCES dinners (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    member INTEGER,
    claimed_at REAL,
    due_at REAL
);
CREATE INDEX outbox_by_dinner ON outbox (dinner);
CREATE INDEX outbox_due ON outbox (due_at) WHERE due_at IS NOT NULL;

-- Until now, a dinner's stage said what was still to be sent.
INSERT INTO outbox (id, dinner, kind, due_at)
SELECT abs(random() >> 10), id, 'card', 0 FROM dinners
WHERE json_extract(details, '$.stage') = 'voting' AND json_extract(details, '$.message') IS NULL
    AND due_at < CAST(strftime('%s', json_extract(details, '$.deadline')) AS REAL);

INSERT INTO outbox (id, dinner, kind, due_at)
SELECT abs(random() >> 10), dinners.id, kinds.value, 0
FROM dinners CROSS JOIN json_each('["redraw", "decision", "event"]') AS kinds
WHERE json_extract(details, '$.stage') = 'decided';

INSERT INTO outbox (id, dinner, kind, member, due_at)
SELECT abs(random() >> 10), dinner, 'unconfirmed_needs', member, 0 FROM dinners JOIN seats ON dinner = dinners.id
WHERE json_extract(dinners.details, '$.stage') IN ('decided', 'announced');

-- A weekly dinner's latest vote is the one in its channel, exactly a week before its next meal.
UPDATE dinners SET details = json_set(dinners.details, '$.weekly', weeklies.id) FROM weeklies
WHERE weeklies.server = dinners.server
    AND json_extract(weeklies.details, '$.channel') = json_extract(dinners.details, '$.channel')
    AND json_extract(weeklies.details, '$.host') IS dinners.host
    AND datetime(json_extract(weeklies.details, '$.wishes.at'))
        = datetime(json_extract(dinners.details, '$.wishes.at'), '+7 days');
