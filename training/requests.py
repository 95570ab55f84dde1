"""Fits the parser of requests, and scores it on a file of others.

`labelled_requests/` is model-written and model-labelled. A line has a kind, a tab and a text, whose spans are marked as
in `Compare [S:Albion] and [S:Brisk] on [T:price]`. The judge's questions serve as further plain ones.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

from sklearn.svm import LinearSVC

from research_agent.agent.request import features, parser
from research_agent.agent.request.parser import FOLLOW_UPS, Kind, Parsed, Role, Span
from research_agent.encoders.classifier import name_for
from research_agent.language.text import squeeze
from research_agent.settings import Settings
from training.classifiers import fit, pruned, save

FOLDER = Path(__file__).with_name("labelled_requests")
_QUESTIONS = Path(__file__).with_name("questions")
_MARKED = re.compile(r"\[([STNO]):([^\]]+)\]")
_PLAIN_QUESTIONS = 6_000
_EPOCHS, _LEAST_TAG_WEIGHT = 8, 1


def labelled(path: Path) -> Iterator[Parsed]:
    for line in path.read_text("utf-8").splitlines():
        kind, marked = line.split("\t")
        spans = []
        for match in _MARKED.finditer(marked):
            start = len(_MARKED.sub(r"\2", marked[: match.start()]))
            spans.append(Span(cast(Role, match[1]), start, start + len(match[2])))
        yield Parsed(_MARKED.sub(r"\2", marked), cast(Kind, kind), tuple(spans))


def plain_questions(part: str) -> list[str]:
    """Returns the judge's questions that one document answers. One that is asked of a given document says "it"."""
    rows = [
        row for path in sorted(_QUESTIONS.glob(f"{part}/*.json")) for row in json.loads(path.read_bytes())["questions"]
    ]
    return [row["question"] for row in rows if "given" not in row and len({each[0] for each in row["answers"]}) == 1]


def fit_kinds(examples: Sequence[Parsed], plain: Sequence[str]) -> None:
    def form_of(text: str) -> set[str]:
        return features.of_a_request(features.tokens_of(text))

    by_name = defaultdict(list)
    for text, kind in [*((each.text, each.kind) for each in examples), *((text, "question") for text in plain)]:
        by_name[name_for(parser.TASK, text)].append((text, kind))
    for name, own in by_name.items():
        model = LinearSVC(C=1.5, class_weight={"question": 0.5}, dual=True, tol=0.01, random_state=0)
        fit(name, own, form_of, model, fewest_uses=2, least_weight=0.1, meaning=0.5)


def fit_tags(examples: Sequence[Parsed]) -> dict[str, dict[str, float]]:
    """Fits an averaged structured perceptron (Collins 2002)."""
    kinds = {each.kind for each in examples if each.spans}
    cases = [(each.kind, *_case(each)) for each in examples if each.kind in kinds]
    weights: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    averaged: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    chance = random.Random(0)
    order = [case for _ in range(_EPOCHS) for case in chance.sample(cases, len(cases))]
    for step, (kind, by_token, right) in enumerate(order):
        if (guessed := parser.best_tags(by_token, kind, weights)) == right:
            continue
        for tags, change in ((right, 1), (guessed, -1)):
            for own, before, tag in zip(by_token, f"-{tags}", tags, strict=False):
                for feature in (*own, f"follows {before}"):
                    weights[feature][tag] += change
                    averaged[feature][tag] += change * (1 - step / len(order))
    return pruned(averaged, _LEAST_TAG_WEIGHT)


def _case(example: Parsed) -> tuple[list[list[str]], str]:
    """Returns each token's features, and the right tags."""
    tokens = features.tokens_of(example.text)
    tags = ["-"] * len(tokens)
    for span in example.spans:
        inside = [at for at, token in enumerate(tokens) if span.start < token.end and token.start < span.end]
        for at in inside:
            tags[at] = span.role if at == inside[0] else span.role.lower()
    return [features.of_a_token(tokens, at, example.kind) for at in range(len(tokens))], "".join(tags)


def score(examples: Sequence[Parsed], plain: Sequence[str], *, show: bool) -> None:
    settings = Settings()
    pairs = [(each, parser.parse(each.text, settings, may_follow_up=each.kind in FOLLOW_UPS)) for each in examples]
    of_its_kind = [(right, found) for right, found in pairs if right.kind == found.kind]
    with_spans = [(right, found) for right, found in of_its_kind if right.spans]
    taken_as_plain = sum(found.kind == "question" for _, found in pairs)
    print(f"Of {len(pairs)} requests, {len(of_its_kind)} got their kind and {taken_as_plain} were read as typed")
    print(f"Of {len(with_spans)} of those with spans, {sum(a == b for a, b in with_spans)} got them all exactly")
    rerouted = [found for text in plain if (found := parser.parse(text, settings)).kind != "question"]
    print(
        f"Of {len(plain)} plain questions, {len(rerouted)} got another kind:", Counter(each.kind for each in rerouted)
    )
    for found in [*(found for right, found in pairs if right != found), *rerouted] if show else []:
        print(found.kind, found.text, [(span.role, found.text[span.start : span.end]) for span in found.spans])


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--score", choices=["development", "test"], help="only score, on this part")
    arguments.add_argument("--show", action="store_true", help="list what was misread")
    given = arguments.parse_args()
    if not given.score:
        written = list(labelled(FOLDER / "train.tsv"))
        drawn = random.Random(0).sample(plain_questions("train"), _PLAIN_QUESTIONS)
        fit_kinds(written, drawn)
        save(fit_tags(written), parser.TAGGER)
    part = given.score or "development"
    known = {squeeze(each.text) for each in labelled(FOLDER / "train.tsv")}
    unseen = [each for each in labelled(FOLDER / f"{part}.tsv") if squeeze(each.text) not in known]
    score(unseen, plain_questions(part), show=given.show)
