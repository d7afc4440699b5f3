"""How the correction screen and the server talk."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpResponse, HttpResponseForbidden
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import Request
from annotation.services.revisions import StaleRevision
from annotation.text import InputError, TaggedText
from annotation.text.edit import carry

T = TypeVar("T")
Number = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]  # a version or an offset
Id = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]


class Work(msgspec.Struct):
    """A person's version of a section."""

    tagged: TaggedText
    retyped: str | None = None  # a corrected text, to which the tags have yet to be carried
    based_on: Number = 0
    suggestion: Id | None = None
    state: Literal["verified", "flagged", "excluded"] = "verified"
    note: str = ""

    def __post_init__(self) -> None:
        self.tagged.validate()
        if self.retyped is not None:
            self.tagged = carry(self.tagged, self.retyped)


class Looking(msgspec.Struct):
    """What is on the screen."""

    work: Work
    selection: tuple[Number, Number] | None = None


def body(request: Request, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(request.body, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RequestDataTooBig) as error:
        raise InputError(_("The workbench could not read this: %(cause)s") % {"cause": error}) from None


def answer(content: object, status: int = 200) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(content), content_type="application/json", status=status)


def owner(user: User) -> str:
    """Work kept in the browser belongs to one person and one database, whoever uses this address next."""
    return salted_hmac("review", f"{user.pk} {user.date_joined}").hexdigest()[:16]


def endpoint(view: Callable[..., object]) -> Callable[..., HttpResponse]:
    """Answer in JSON, refusals too: the screen takes any other answer to mean that it should try again later."""

    @require_POST
    @wraps(view)
    def answering(request: Request, **arguments: Any) -> HttpResponse:
        if request.headers.get("X-Review-Owner") not in (None, owner(request.user)):
            return HttpResponseForbidden()  # someone else has signed in, under whose name the work must not be saved
        try:
            return answer(view(request, **arguments))
        except InputError as error:
            return answer({"error": str(error)}, 400)
        except PermissionDenied:
            return answer({"error": _("You may no longer correct sections of this project.")}, 403)
        except Http404:
            return answer({"error": _("This section does not exist, or is no longer open to you.")}, 404)
        except StaleRevision:
            return answer({"error": _("Someone changed this section while you had it open.")}, 409)

    return answering
