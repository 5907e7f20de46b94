"""Readers of outside files: Yelp, OpenStreetMap, spreadsheets, menus and links. The demo towns are made here too."""
