import pytest

from tests.review.desk import Desk


@pytest.fixture
def desk_at(browser_of, historian):
    """Open a section, or the queue, as the historian."""
    return lambda section=None, user=historian, **options: Desk(browser_of(user, **options), section)
