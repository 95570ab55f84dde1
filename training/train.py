"""Trains one judge's adapter on examples."""

import argparse
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch

from research_agent.answers.statements import Span
from research_agent.encoders.judge_model import JudgeModel
from training.examples import Candidate, Example, read_examples
from training.fitting import Recipe, fit
from training.tokenized import Question, Text

_MOST_TOKENS, _MOST_IN_A_QUESTION = 288, 96


def tokenized(examples: Sequence[Example], tokenizer: Any) -> list[Question]:
    """Leaves out a question whose only answers lie past the tokens that are read."""

    @cache
    def encoded(text: str, most: int) -> tuple[list[int], list[Span]]:
        encoding = tokenizer.backend_tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids[:most], encoding.offsets[:most]

    def text_of(candidate: Candidate) -> Text:
        tokens, places = encoded(candidate.text, _MOST_TOKENS)

        def within(spans: list[Span]) -> list[int]:
            return [at for at, (start, end) in enumerate(places) if any(a < end and start < b for a, b in spans)]

        if not candidate.answers:
            return Text(tokens, is_beside_an_answer=candidate.is_beside_an_answer)
        return Text(tokens, within(candidate.answers), within(candidate.values), True)

    questions = []
    for each in examples:
        texts = list(map(text_of, each.candidates))
        if each.is_answerable == any(text.answer for text in texts):
            asked = encoded(each.question, _MOST_IN_A_QUESTION)[0]
            questions.append(Question(each.folder, asked, texts, each.has_value_labels))
    return questions


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", help="the entailment model's name")
    parser.add_argument("examples", type=Path, nargs="+", help="files that training.examples wrote")
    parser.add_argument("--out", type=Path, required=True, help="the adapter, as .safetensors")
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--questions", choices=["english", "other"], required=True)
    parser.add_argument("--steps", type=int, required=True, help=f"of {Recipe.questions_a_step} questions each")
    parser.add_argument("--rate", type=float, default=Recipe.rate)
    given = parser.parse_args()
    read = [each for path in given.examples for each in read_examples(path)]
    kept = [each for each in read if each.is_english == (given.questions == "english")]
    print(f"{len(kept)} questions", flush=True)
    judge = JudgeModel(given.base, dtype=torch.float32)
    fit(judge, tokenized(kept, judge.tokenizer), Recipe(given.steps, given.rate), given.out, given.start)
