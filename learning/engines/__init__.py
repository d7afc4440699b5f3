"""Engines: each scores the tokens of a batch for the shared lattice."""
