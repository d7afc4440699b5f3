"""Continued masked-language pretraining on the project's own text: the caBERT of Zhu et al., section 3.3."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from learning.engines.neural.fitting import descend
from learning.engines.neural.hardware import device, mixed_precision
from learning.engines.neural.pieces import Pieces
from learning.engines.neural.schedule import Schedule
from learning.engines.neural.windows import group_by_length

MASKED = 0.2
PIECES = 80_000  # read in all
MOST_PASSES = 4


def pretrain(model: Any, pieces: Pieces, schedule: Schedule) -> None:
    """Train `model`, an encoder under its masked-language head, to restore hidden pieces."""
    # Choosing among the pieces that the project uses, not the whole vocabulary, makes a step several times cheaper.
    used = torch.from_numpy(np.unique(pieces.ids))
    whole = model.get_output_embeddings()
    few = nn.Linear(whole.in_features, len(used))
    few.weight.data = whole.weight.data[used]
    few.bias.data = torch.zeros(len(used)) if whole.bias is None else whole.bias.data[used]
    model.set_output_embeddings(few)
    model.to(device()).train()
    used = used.to(device())

    def loss_of(group: list[int]) -> Tensor:
        padded = pieces.pad([pieces.windows[index] for index in group])
        hidden = padded.places[torch.randperm(len(padded.places))[: 1 + int(MASKED * len(padded.places))]]
        ids = padded.ids.view(-1)
        truth = torch.searchsorted(used, ids[hidden])
        # As in BERT: a tenth stay, and a tenth become another piece.
        tenth = len(hidden) // 10
        ids[hidden[2 * tenth :]] = pieces.vocabulary.mask
        ids[hidden[:tenth]] = used[torch.randint(len(used), (tenth,))]
        with mixed_precision():
            logits = model(input_ids=padded.ids, attention_mask=padded.mask).logits
        return nn.functional.cross_entropy(logits.flatten(0, 1)[hidden].float(), truth)

    optimizer = torch.optim.AdamW([each for each in model.parameters() if each.requires_grad], lr=1e-4, fused=True)
    passes = min(MOST_PASSES, PIECES / max(len(pieces.ids), 1))
    steps = schedule.run(lambda: group_by_length(pieces.lengths, 1024, schedule.random), passes, tagged=False)
    descend(optimizer, steps, loss_of, clip=1)
