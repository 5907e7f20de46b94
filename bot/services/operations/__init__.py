"""What admins and operators do: set-up, training, evaluation, backups and checks."""
