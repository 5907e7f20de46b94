-- What changes between the decision and the meal. `tally` is a JSON list of each candidate's votes.
ALTER TABLE dinners ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dinners ADD COLUMN booked_for INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dinners ADD COLUMN tally TEXT NOT NULL DEFAULT '[]';
ALTER TABLE dinners ADD COLUMN remind_at REAL;
CREATE INDEX dinners_to_remind ON dinners (remind_at) WHERE remind_at IS NOT NULL;
