"""What tags mean: values, rows and checks."""

from annotation.records.currencies import Currency, default_currencies
from annotation.records.failures import MESSAGES
from annotation.records.interpretation import founding_date, interpret
from annotation.records.results import Cell, Context, Failure, Interpretation, Row
from annotation.records.tags import doubtful_ranges
from annotation.records.values import read_typed, read_value

__all__ = [
    "MESSAGES",
    "Cell",
    "Context",
    "Currency",
    "Failure",
    "Interpretation",
    "Row",
    "default_currencies",
    "doubtful_ranges",
    "founding_date",
    "interpret",
    "read_typed",
    "read_value",
]
