"""Learning from corrections, in plain Python."""
