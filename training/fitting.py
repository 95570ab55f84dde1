"""Fits a judge's adapter to questions. It saves a checkpoint as it goes, and goes on from one that it finds."""

import time
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from research_agent.encoders.judge_model import HEAD, VALUE, WHERE, JudgeModel
from training.tokenized import Question, Text, groups

_HEAD_RATE, _WARM_UP = 2e-3, 0.08
_WHERE, _VALUE = 0.5, 0.1  # the weights of finding the answer in a text and its short value, against judging the text
_SAVE_EVERY, _AT_ONCE = 10, 3


@dataclass(frozen=True)
class Recipe:
    steps: int
    rate: float = 6e-4
    rank: int = 32
    frozen_layers: int = 5
    questions_a_step: int = 8
    texts_a_question: int = 2
    seed: int = 0


class Adapted(torch.nn.Module):
    """A frozen linear layer plus a low-rank change (LoRA, Hu et al. 2021)."""

    def __init__(self, layer: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.layer = layer
        self.down = torch.nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, rank))

    def forward(self, values: Tensor) -> Tensor:
        return self.layer(values) + values @ self.down.T @ self.up.T


def adapt(judge: JudgeModel, recipe: Recipe) -> dict[str, torch.nn.Parameter]:
    """Adds an untrained adapter to the upper layers, and returns its tensors by name."""
    judge.model.requires_grad_(False)
    upper = set(judge.model.base_model.encoder.layer[recipe.frozen_layers :].modules())
    adapter = {HEAD: judge.head}
    for name, layer in list(judge.model.named_modules()):
        if isinstance(layer, torch.nn.Linear) and (layer in upper or name == "pooler.dense"):
            judge.model.set_submodule(name, adapted := Adapted(layer, recipe.rank))
            adapter |= {f"{name}.down": adapted.down, f"{name}.up": adapted.up}
    return adapter


def scores_of(judge: JudgeModel, pairs: list[tuple[Question, Text]]) -> Tensor:
    """Returns the judge's scores for each pair's tokens, padded to the longest. Like lengths are read together."""
    first, separator = judge.tokenizer.cls_token_id, judge.tokenizer.sep_token_id
    texts = [[first, *text.tokens, separator, *question.tokens, separator] for question, text in pairs]
    lengths, order = torch.tensor(list(map(len, texts))).sort()
    longest, positions, parts = int(lengths[-1]), judge.positions(), []
    ids = torch.tensor([each + [0] * (longest - len(each)) for each in texts])[order]
    for some, their_lengths in zip(*(each.split(_AT_ONCE) for each in (ids, lengths)), strict=True):
        length = int(their_lengths[-1])
        is_padding = torch.arange(length) >= their_lengths[:, None]
        parts.append(functional.pad(judge.scores(some[:, :length], positions, is_padding), (0, 0, 0, longest - length)))
    return torch.cat(parts)[order.argsort()]


def loss_of(judge: JudgeModel, batch: list[Question]) -> Tensor:
    """Sums four losses: whether each text answers, which of a question's texts does, where, and with what value."""
    pairs = [(question, text) for question in batch for text in question.texts]
    scores = scores_of(judge, pairs)
    judged = scores[:, 0, WHERE]
    labels = torch.tensor([float(bool(text.answer)) for _, text in pairs])
    loss = functional.binary_cross_entropy_with_logits(judged, labels, reduction="sum")
    for question, of_its_texts in zip(batch, judged.split([len(each.texts) for each in batch]), strict=True):
        if question.texts and question.texts[0].answer:
            loss = loss - of_its_texts.log_softmax(0)[0]
    answering = [pair for pair in pairs if pair[1].answer]
    for (question, text), of_its_tokens in zip(answering, scores[labels.bool()], strict=True):
        own = of_its_tokens[1 : 1 + len(text.tokens)]
        loss = loss - _WHERE * own[:, WHERE].log_softmax(0)[list(text.answer)].mean()
        if question.has_value_labels:
            is_value = torch.zeros(len(own)).index_fill(0, torch.tensor(text.value, dtype=torch.long), 1)
            loss = loss + _VALUE * functional.binary_cross_entropy_with_logits(own[:, VALUE], is_value, reduction="sum")
    return loss / len(batch)


def fit(judge: JudgeModel, questions: list[Question], recipe: Recipe, out: Path, start: Path | None = None) -> None:
    """Trains a new adapter, or a copy of the one at `start`."""
    torch.manual_seed(recipe.seed)
    adapter, checkpoint, done = adapt(judge, recipe), out.with_suffix(".checkpoint"), 0
    low_rank = [tensor for name, tensor in adapter.items() if name != HEAD]
    optimizer = torch.optim.AdamW([{"params": low_rank}, {"params": [adapter[HEAD]]}], betas=(0.9, 0.98))
    saved = load_file(start) if start else {}
    if checkpoint.exists():
        done, saved, state = torch.load(checkpoint)
        optimizer.load_state_dict(state)
    for name, tensor in saved.items():
        adapter[name].data.copy_(tensor)
    steps, drawn = recipe.steps, groups(questions, recipe.texts_a_question, recipe.seed)
    drawn, losses, began = islice(drawn, done * recipe.questions_a_step, None), [], time.monotonic()
    for step in range(done + 1, steps + 1):
        for group, rate in zip(optimizer.param_groups, (recipe.rate, _HEAD_RATE), strict=True):
            group["lr"] = rate * min(step / (_WARM_UP * steps), 1 - (step - 1) / steps)
        loss = loss_of(judge, list(islice(drawn, recipe.questions_a_step)))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(list(adapter.values()), 1)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if step % _SAVE_EVERY == 0 or step == steps:
            torch.save((step, adapter, optimizer.state_dict()), part := out.with_suffix(".part"))
            part.replace(checkpoint)
            save_file({name: tensor.detach().half() for name, tensor in adapter.items()}, out)
            print(
                f"{step} of {steps}: loss {sum(losses) / len(losses):.3f}, {time.monotonic() - began:.0f} s", flush=True
            )
            losses.clear()
