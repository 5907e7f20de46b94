"""The web services that Fairfork calls."""
