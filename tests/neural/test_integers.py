import pytest
import torch
import transformers
from torch import nn

from learning.engines.neural.integers import IntegerLinear, in_integers

pytestmark = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="only x86 reads in integers")


@torch.no_grad()
def test_the_widest_products_are_not_clipped():
    layer = nn.Linear(256, 32)
    layer.weight.fill_(0.5)
    layer.bias.fill_(3)
    inputs = torch.tensor([[-1.0, *[2.0] * 255], [7.0] * 256, [0.0] * 256])
    assert IntegerLinear(layer)(inputs)[:, 0].tolist() == pytest.approx([257.5, 899, 3], rel=1e-4)


@torch.no_grad()
def test_a_token_is_read_alike_whatever_is_read_with_it():
    torch.manual_seed(0)
    layer, inputs = IntegerLinear(nn.Linear(64, 32, bias=False)), torch.randn(4, 64)
    beside_large_ones = layer(torch.cat([inputs, 1000 * inputs]))[:4]
    assert torch.allclose(layer(inputs), beside_large_ones, atol=1e-6)


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "albert", "electra", "mpnet"])
@torch.no_grad()
def test_an_encoder_gives_nearly_the_same_vectors_and_is_itself_unchanged(kind):
    torch.manual_seed(0)
    sizes = {"vocab_size": 50, "hidden_size": 64, "num_attention_heads": 2, "intermediate_size": 128}
    config = transformers.AutoConfig.for_model(kind, num_hidden_layers=2, initializer_range=0.1, **sizes)
    encoder, ids = transformers.AutoModel.from_config(config).eval(), torch.randint(5, 50, (2, 12))
    exact = encoder(input_ids=ids).last_hidden_state
    assert 0 < (in_integers(encoder)(input_ids=ids).last_hidden_state - exact).norm() / exact.norm() < 0.06
    assert torch.equal(encoder(input_ids=ids).last_hidden_state, exact)
