class InputError(ValueError):
    """Something that a person gave us cannot be used. The message names the place, the cause and the way out."""
