"""The engine: plain data in, plain data out."""
