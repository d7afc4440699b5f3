"""What is said when a value cannot be read or a check fails."""

from collections.abc import Iterable

from annotation.records.results import Failure


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues. The pages translate it; this package knows no Django."""
    return message


MESSAGES = {
    "unreadable": gettext_noop("“%(printed)s” cannot be read for sure. Correct the text, or type the value."),
    "typed": gettext_noop("The typed value “%(typed)s” cannot be read. Write it like %(example)s."),
    "cut-short": gettext_noop("The tag on “%(printed)s” covers only part of “%(whole)s”. Extend it."),
    "doubtful-digit": gettext_noop("The scan of “%(printed)s” was hard to read. Compare its digits with the page."),
    "shares-times-par": gettext_noop("Shares × par value make %(product)s, but the capital is %(capital)s."),
    "increase": gettext_noop("%(old)s %(sign)s %(step)s makes %(sum)s, but the new capital is %(new)s."),
    "date-order": gettext_noop("“%(later)s” is earlier than “%(earlier)s”, which it should follow."),
    "after-edition": gettext_noop("“%(printed)s” is later than the edition of %(year)s."),
    "jump": gettext_noop("The capital goes from %(old)s to %(new)s in one step, which is unusual."),
    "last-change": gettext_noop("The last change leaves %(last)s, but the present capital is %(capital)s."),
}
CHECKS = {  # for the codebook
    "unreadable": "A value cannot be read for sure",
    "typed": "A typed value cannot be read",
    "cut-short": "A tag covers only part of a number",
    "doubtful-digit": "The OCR was unsure of an amount's digits",
    "shares-times-par": "Shares × par value is not the capital",
    "increase": "The old capital and its increase or reduction do not make the new",
    "date-order": "Dates are out of order",
    "after-edition": "A date other than an expiry date is later than the edition",
    "jump": "The capital changes implausibly in one step",
    "last-change": "The last change does not lead to the present capital",
}


def failure(check: str, spans: Iterable[int], **params: str) -> Failure:
    # The key holds what was compared and no offsets: a dismissal outlives other edits, but not a change of the figures.
    return Failure(check, "|".join((check, *params.values())), MESSAGES[check] % params, tuple(spans), params=params)
