"""The answer judge as a torch module: a DeBERTa entailment model, a low-rank adapter and a head that scores each token.

The sums of its attention are those of transformers' own model (He et al. 2021). That one scores every token against all
512 relative positions, however short the text, which takes a quarter of its time.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoModelForSequenceClassification, AutoTokenizer

HEAD = "head"  # in an adapter. Its other tensors are `<layer>.down` and `<layer>.up`, whose product is added to a layer
WHERE, VALUE = 0, 1  # a token's two scores
_PRIORS = 0.0, -4.5  # about one token in a hundred is part of a short value

Positions = tuple[Tensor, Tensor]  # one layer's queries and keys for each relative position


class JudgeModel(torch.nn.Module):  # type: ignore[misc]
    """Reads a text as the premise and a question as the hypothesis."""

    def __init__(self, base: str, local_files_only: bool = False, **options: Any) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(base, local_files_only=local_files_only)
        self.model = AutoModelForSequenceClassification.from_pretrained(
            base, local_files_only=local_files_only, **options
        ).eval()
        self.head = torch.nn.Parameter(torch.zeros(2, self.model.config.hidden_size))

    def merge(self, adapter: Mapping[str, Tensor]) -> None:
        """Adds a trained adapter to the weights, after which the model can be called."""
        with torch.no_grad():
            self.head.copy_(adapter[HEAD])
            for layer in (name.removesuffix(".up") for name in adapter if name.endswith(".up")):
                change = adapter[f"{layer}.up"].float() @ adapter[f"{layer}.down"].float()
                self.model.get_submodule(layer).weight += change
            self._merged_positions = self.positions()

    def forward(self, features: Mapping[str, Tensor]) -> Tensor:
        return self.scores(features["input_ids"], self._merged_positions)

    def positions(self) -> list[Positions]:
        encoder = self.model.base_model.encoder
        embedded, attentions = encoder.get_rel_embedding(), [layer.attention.self for layer in encoder.layer]
        return [
            (_by_head(each.query_proj(embedded), each), _by_head(each.key_proj(embedded), each)) for each in attentions
        ]

    def scores(self, ids: Tensor, positions: Sequence[Positions], is_padding: Tensor | None = None) -> Tensor:
        """Returns two scores for each token: how much of the answer it is, and its log odds of being a short value.

        The first token has the log odds that the text answers, in both places.
        """
        body = self.model.base_model
        hidden = body.embeddings(ids)
        distances = body.encoder.get_rel_pos(hidden)[0] + body.encoder.rel_embeddings.num_embeddings // 2
        used = slice(distances.min(), distances.max() + 1)
        index = (distances - used.start).expand(ids.shape[0], self.model.config.num_attention_heads, -1, -1)
        for layer, (queries, keys) in zip(body.encoder.layer, positions, strict=True):
            attended = _attended(layer.attention.self, hidden, (queries[:, used], keys[:, used]), index, is_padding)
            hidden = layer.attention.output(attended, hidden)
            hidden = layer.output(layer.intermediate(hidden), hidden)
        return self._scores_of(hidden)

    def _scores_of(self, hidden: Tensor) -> Tensor:
        entailment, *others = self.model.classifier(self.model.pooler(hidden)).split(1, dim=-1)
        log_odds = entailment - torch.cat(others, -1).logsumexp(-1, keepdim=True)
        of_tokens = (hidden[:, 1:, None] * self.head).sum(-1) + torch.tensor(_PRIORS)
        return torch.cat([log_odds[:, None].expand(-1, -1, 2), of_tokens], 1)


def _by_head(values: Tensor, attention: Any) -> Tensor:
    split = values.view(*values.shape[:-1], attention.num_attention_heads, attention.attention_head_size)
    return split.transpose(-3, -2)


def _attended(attention: Any, hidden: Tensor, positions: Positions, index: Tensor, is_padding: Tensor | None) -> Tensor:
    layers = attention.query_proj, attention.key_proj, attention.value_proj
    query, key, value = (_by_head(layer(hidden), attention) for layer in layers)
    scale = (3 * attention.attention_head_size) ** -0.5
    to_position = (query @ positions[1].transpose(-2, -1)).gather(-1, index)
    from_position = (positions[0] @ key.transpose(-2, -1)).gather(-2, index)
    bias = (to_position + from_position) * scale
    if is_padding is not None:
        bias = bias.masked_fill(is_padding[:, None, None], -1e4)
    return functional.scaled_dot_product_attention(query, key, value, bias, scale=scale).transpose(1, 2).flatten(2)
