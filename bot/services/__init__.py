"""The use cases, written once for both front ends."""
