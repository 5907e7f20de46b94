"""The terminal: parse, call a service, render."""
