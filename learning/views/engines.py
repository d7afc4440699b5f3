"""The page where an admin picks a section type's engine, or has the engines compared."""

import re
from pathlib import Path
from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import Request, fetch
from annotation.models import Role, SectionType
from annotation.services import jobs
from annotation.text import InputError
from learning.engines.neural.recipe import SUGGESTED_ENCODERS, is_installed
from learning.services import engines

ENGINES = {
    "crf": (_("Quick (CRF)"), _("Learns from each correction within seconds. The best start for every project.")),
    "bilstm": (
        _("Thorough (BiLSTM-CRF)"),
        _("Also learns the spelling and wording of your own books, in a few minutes. It needs no download."),
    ),
    "bert": (
        _("Most thorough (BERT-CRF)"),
        _("Adds a language model from Hugging Face: a download of about 500 MB, and some ten minutes of training."),
    ),
}
HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)


class EngineForm(forms.Form):
    engine = forms.ChoiceField(choices=[(name, name) for name in ENGINES])
    encoder = forms.CharField(
        label=_("Language model (optional)"),
        required=False,
        max_length=300,
        widget=forms.TextInput({"list": "encoders", "spellcheck": "false"}),
        help_text=_(
            "Leave it empty for one that suits the language. For BERT-CRF, a name on Hugging Face or a folder on "
            "the server; for BiLSTM-CRF, the name of flair's embeddings, such as fr or de."
        ),
    )

    def __init__(self, *args: Any, may_name_folders: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.may_name_folders = may_name_folders

    def clean_encoder(self) -> str:
        encoder = "" if self.cleaned_data.get("engine") == "crf" else self.cleaned_data["encoder"]
        if encoder and not self.may_name_folders and (not HUB_NAME.fullmatch(encoder) or Path(encoder[:255]).exists()):
            raise forms.ValidationError(
                _("Give a model's name on Hugging Face. Only a site administrator can name a folder.")
            )
        return encoder


def comparison_shown(stored: list[Any]) -> dict[str, Any]:
    from learning.core.contest import Result, recommend

    results = msgspec.convert(stored, list[Result])
    best = recommend(results) if len(results) > 1 else None
    return {"results": [(ENGINES[result.engine][0], result, result is best) for result in results]}


def act(request: Request, section_type: SectionType, form: EngineForm) -> None:
    chosen = form.cleaned_data["engine"], form.cleaned_data["encoder"]
    if "compare" in request.POST:
        engines.request_comparison(section_type, *chosen)
    else:
        engines.choose_engine(section_type, *chosen)
        messages.success(request, _("The engine is chosen. Correcting can go on meanwhile."))


def jobs_shown(section_type: SectionType) -> dict[str, Any]:
    training = jobs.latest_job(engines.training_key(section_type)) if section_type.engine != "crf" else None
    return {
        "type": section_type,
        "training": training,
        "comparing": jobs.latest_job(engines.comparison_key(section_type)),
    }


def engines_page(request: Request, pk: int) -> HttpResponse:
    section_type = fetch(request.user, SectionType, pk, Role.ADMIN)
    choice = engines.choice_of(section_type)
    initial = {"engine": section_type.engine, "encoder": choice.encoder}
    form = EngineForm(request.POST or None, initial=initial, may_name_folders=request.user.is_superuser)
    if form.is_valid():
        try:
            act(request, section_type, form)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("engines", pk)
    network = engines.network_in_use(section_type)
    context = {
        "project": section_type.project,
        "form": form,
        "engines": [(name, *words) for name, words in ENGINES.items()],
        "encoders": SUGGESTED_ENCODERS,
        "installed": is_installed(),
        "obstacle": engines.obstacle(section_type),
        "network": network,
        "in_use": ENGINES[network.engine if network else "crf"][0],
        "unread": engines.unread_sections(network).count() if network else 0,
    }
    shown = context | jobs_shown(section_type) | comparison_shown(choice.comparison)
    return render(request, "learning/engines.html", shown)


def progress(request: Request, pk: int, which: str) -> HttpResponse:
    """A job's progress while it lasts; a POST cancels it."""
    section_type = fetch(request.user, SectionType, pk, Role.ADMIN)
    job = jobs_shown(section_type)[which]
    if request.method == "POST":
        if job:
            jobs.cancel(job.key)
        return redirect("engines", pk)
    if not job or not job.active:
        return HttpResponseClientRefresh()
    return render(request, "learning/engine_job.html", {"job": job, "address": request.path})


urlpatterns = [
    path("types/<int:pk>/engines/", engines_page, name="engines"),
    path("types/<int:pk>/engines/training/", progress, {"which": "training"}, name="engine-training"),
    path("types/<int:pk>/engines/comparison/", progress, {"which": "comparing"}, name="engine-comparison"),
]
