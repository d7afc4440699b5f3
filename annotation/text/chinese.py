"""Traditional characters as simplified ones, so that rules are written once for both."""

from functools import cache

from opencc import OpenCC


def simplified(text: str) -> str:
    """Converted one character at a time, so that offsets hold in both texts."""
    return "".join(map(_simple, text))


@cache
def _simple(character: str) -> str:
    return _converter().convert(character) if "\u3400" <= character <= "\u9fff" else character


@cache
def _converter() -> OpenCC:
    return OpenCC("t2s")
