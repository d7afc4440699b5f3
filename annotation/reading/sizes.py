"""The size of a line's type, for sources that do not state it."""

from annotation.reading.page import Line

# Rough widths in ems of a roman face; other letters count 0.5.
WIDTHS = {
    **dict.fromkeys("iljtfrI.,;:!'’()-/|1ſ", 0.32),
    **dict.fromkeys("ABCDEFGHKLNOPQRSTUVXYZÄÖÜÉ&w", 0.7),
    **dict.fromkeys("mMW%—", 0.88),
}
FULL_WIDTH = "⺀"  # Chinese characters start here


def type_size(line: Line, height: float) -> float:
    """Combine the line's height with the width of its letters: either alone often confuses a name with text."""
    ems = width = 0.0
    for word in line.words:
        if word.box:
            width += word.box[2] - word.box[0]
            ems += sum(WIDTHS.get(letter, 0.5 if letter < FULL_WIDTH else 1.0) for letter in word.text)
    if ems < 2 or width <= 0 or height <= 0:
        return round(height, 1)
    # Letter-spaced words and dot leaders are wide without being large.
    return round((height * min(width / ems, 1.3 * height)) ** 0.5, 1)
