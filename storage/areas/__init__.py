"""An area's files: its catalogue, model, menus and visits to websites."""
