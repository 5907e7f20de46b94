"""The two front ends, Discord and the terminal, and the services that they share."""
