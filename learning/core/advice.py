"""Whether more correcting still pays."""

from collections.abc import Sequence
from math import log
from typing import Literal, NamedTuple

import numpy as np

TOO_FEW = 15  # verified sections
STEP = 10  # corrections


class Outlook(NamedTuple):
    verdict: Literal["too-early", "pays", "levelled-off"]
    gain: int  # further open sections that ten more corrections should make entirely right


def outlook(history: Sequence[tuple[int, float]], open_sections: int) -> Outlook:
    """Extend the recent trend. Each round gives its number of verified sections and its mean confidence.

    The mean confidence of the open sections estimates the share of them that is entirely right, without the bias of
    scores from the queue. It grows about evenly with the logarithm of the corrections. Correcting pays while ten
    corrections mend more than ten other sections.
    """
    verified = history[-1][0] if history else 0
    recent = {count: share for count, share in history if count >= max(verified / 3, 1)}
    if verified < TOO_FEW or len(recent) < 3:
        return Outlook("too-early", 0)
    slope = np.polyfit(np.log(list(recent)), list(recent.values()), 1)[0]
    gain = round(open_sections * float(np.clip(slope * log(1 + STEP / verified), 0, 1 - recent[verified])))
    return Outlook("pays" if gain > STEP else "levelled-off", gain)
