"""Signs that a notice was misread. Rules are always sure of themselves, so these second opinions look at the result
from another side than the rules that made it.
"""

import re
from collections.abc import Sequence

from learning.engines.personnel.names import looks_like_a_name
from learning.engines.personnel.notice import Notice
from learning.engines.personnel.posts import HEAD, Range, names_of, plain
from learning.engines.personnel.reasons import DEATH

USUAL_REASON = re.compile(
    f"原因|需要|安排|调[整动任离]|变[动更化]|退休|年[龄事]|[届期]满|[六6]年|身体|健康|病|个人|家庭|精力|繁忙|规定|要求|任用|{DEATH}"
)
# More of the list follows, which no tag holds.
LIST_GOES_ON = re.compile(f"(?:的?职务)?(?:、|，?以?及|[和与兼])[^，。；\n@]{{0,30}}?(?P<head>{HEAD})(?![会局]|候选人)")
# Another company's post, or a seat on the board with words before it that are no grade.
ODD_POST = re.compile(r".*(?:有限|子公司|股东|[\d《])|(?!(?:独立|副|联席|监事会)?[董监]事长?$).+[董监]事长?$")


def doubts_on(notice: Notice, tags: Sequence[tuple[str, Range]]) -> int:
    """How many tags look wrong."""
    tagged = {at for _, where in tags for at in range(*where)}

    def odd(label: str, where: Range) -> bool:
        words = notice[where]
        if label.endswith("-name"):
            return not looks_like_a_name(words)
        if label.endswith("-post"):
            more = LIST_GOES_ON.match(notice.masked, where[1])
            cut_short = more is not None and more.start("head") not in tagged
            unknown = not re.search(f"{HEAD}$", words)
            return cut_short or unknown or any(ODD_POST.match(plain(post)) for post in names_of(words))
        return label == "reason" and (len(words) > 20 or not USUAL_REASON.search(words))

    return sum(odd(label, where) for label, where in tags)
