-- The stars that a note was written with, once a later rating without a note has replaced them.
ALTER TABLE ratings ADD COLUMN note_stars REAL;
