"""Times every feature beside its baseline. docs/performance.md has the current figures."""
