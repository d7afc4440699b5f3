"""Backups, and whole projects in one file. Both are the same ZIP: a manifest, rows as JSON Lines, and stored files."""
