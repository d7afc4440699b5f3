import pytest

from learning.core.training import train
from tests.learning.invented import TAGSET, sales


@pytest.fixture(scope="session")
def sales_model():
    return train(TAGSET, sales(30), language="fr")
