"""The rules' reading as features of the CRF, which so learns from corrections where to trust it and where not."""

import numpy as np

from annotation.formats.ccks import FIELDS
from learning.core.batch import Batch
from learning.core.states import states_of
from learning.engines.chain import Group, keys_of
from learning.engines.personnel.tagging import read_notice

TEMPLATE = 9000  # beyond those of the other features
TRUST = 12.0  # high enough for the starter to follow the rules, low enough for a few corrections to overrule them


def rule_features(batch: Batch) -> Group:
    states = states_of(batch, [read_notice(text) for text in batch.texts], list(FIELDS))
    return Group(np.array([keys_of(TEMPLATE, states)]), value=TRUST)
