BEGIN TRANSACTION;
CREATE TABLE visits (site TEXT PRIMARY KEY, details TEXT NOT NULL);
INSERT INTO "visits" VALUES('mill','{"addresses":["https://mill.example/menu"],"due":"2027-02-01T00:00:00Z","pages":{"https://mill.example/menu":{"If-None-Match":"a"}},"failures":1}');
COMMIT;
PRAGMA user_version = 0;
