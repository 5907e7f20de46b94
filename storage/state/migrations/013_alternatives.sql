-- Both hold JSON lists. `alternatives` are the times that a dinner's diners are choosing between.
-- `left_out` are the members who cannot make the chosen one, until they have been told.
ALTER TABLE dinners ADD COLUMN alternatives TEXT NOT NULL DEFAULT '[]';
ALTER TABLE dinners ADD COLUMN left_out TEXT NOT NULL DEFAULT '[]';
CREATE INDEX dinners_left_out ON dinners (left_out) WHERE left_out != '[]';
