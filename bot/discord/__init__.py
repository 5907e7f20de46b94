"""The Discord front end: parse, call a service, render."""
