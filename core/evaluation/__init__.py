"""The engine's measures, beside their baselines."""
