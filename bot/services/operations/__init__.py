"""What admins and operators do: set-up, imports, training and backups."""
