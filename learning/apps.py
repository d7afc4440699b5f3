from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "learning"

    def ready(self) -> None:
        from annotation.signals import round_due
        from learning.services.requests import request_round

        round_due.connect(lambda section_type, **_: request_round(section_type), weak=False)
