"""Predictions for verified sections, made by a model that had not learned from them."""

from msgspec import Struct

from annotation.text import TaggedText


class Evidence(Struct, frozen=True):
    truth: TaggedText
    guess: TaggedText  # with the lattice's own probabilities, not calibrated ones
    learned_from: int  # how many verified sections the guessing model had
