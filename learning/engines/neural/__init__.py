"""The neural engines. This module, `recipe` and `advice` load without torch; the rest need the `neural` extra."""
