"""An area's catalogue and model files."""
