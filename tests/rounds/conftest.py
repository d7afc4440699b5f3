"""A section type of its own, with invented turnover lines and no starter."""

import random

import pytest

from annotation.models import SectionType
from annotation.services.jobs import run_pending
from learning.services.requests import request_round
from tests.factories import make_section, verified_section


class Turnover:
    def __init__(self, project, author):
        labels = [{"id": "year", "kind": "date", "title": "Year"}, {"id": "sales", "kind": "amount", "title": "Sales"}]
        shapes = [{"id": "turnover", "title": "Yearly sales", "labels": ["year", "sales"]}]
        self.project, self.author, self.random = project, author, random.Random(1)
        self.pk = SectionType.objects.create(
            project=project, key="sales", title="Sales", labels=labels, shapes=shapes, round_every=0, audit_share=0
        ).pk

    @property
    def type(self):
        return SectionType.objects.get(pk=self.pk)

    def change(self, **settings):
        SectionType.objects.filter(pk=self.pk).update(**settings)

    def line(self):
        year, thousands = self.random.randrange(1920, 1960), self.random.randrange(100, 999)
        return f"Ventes {{en [{year}|year] : [{thousands}.000|sales]}} fr."

    def verify(self, count):
        return [verified_section(self.project, self.line(), self.author, type="sales") for _ in range(count)]

    def add(self, count):
        return [make_section(self.project, self.line(), type="sales") for _ in range(count)]

    def round(self):
        job = request_round(self.type)
        run_pending()
        job.refresh_from_db()
        assert job.state == "done", job.error
        return self.type.rounds.last()

    def states(self):
        return set(self.type.sections.filter(revision=None).values_list("state", flat=True))


@pytest.fixture
def sales(project, historian):
    return Turnover(project, historian)


@pytest.fixture
def trained(sales):
    """Thirty verified lines, and ten more that the machine has accepted."""
    sales.verify(30)
    sales.add(10)
    sales.round()
    assert sales.states() == {"accepted"}
    return sales
