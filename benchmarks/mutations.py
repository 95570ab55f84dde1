"""Real sentences turned into claims, then spoiled in seeded ways.

Figures are picked with patterns of this file's own, so that one which the verifier overlooks counts as a miss.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks import datasets
from research_agent.language.sentences import sentences
from research_agent.types import Claim, Evidence, Quote

SEED = 1
SENTENCES = 400
SETS = {"en": ("tatqa", "squad2"), "ko": ("korquad", "autorag_ko")}
_NUMBER = r"(?<![\w.,/:-])[1-9]\d*(?:,\d{3})*(?:\.\d+)?"
_FIGURE = re.compile(
    rf"(?<=\$){_NUMBER}|(?<=\bin ){_NUMBER}(?=[ ,.] ?\D)"
    rf"|{_NUMBER}(?=%| (?:percent|million|billion|years|months|days|people)\b|[년월일명개원억만])"
)
_SWAPS = {
    "scale": [
        (r"(?<=\d) million", " billion"),
        (r"(?<=\d) billion", " million"),
        (r"(?<=\d)억", "만"),
        (r"(?<=\d)만", "억"),
    ],
    "currency": [
        (r"(?<![A-Z])\$(?=\d)", "€"),
        (r"(\d[십백천만억]* ?)달러", r"\1원"),
        (r"(\d[십백천만억]* ?)원", r"\1달러"),
    ],
    "unit": [(r"(?<=\d) years", " months"), (r"(?<=\d) days", " weeks"), (r"(?<=\d)개월", "주"), (r"(?<=\d)%", "원")],
}


def cases(data: Path) -> Iterator[tuple[str, Claim, dict[str, Evidence]]]:
    chance = random.Random(SEED)
    for language, names in SETS.items():
        texts = (document["text"] for name in names for document in datasets.documents(data, name))
        pool = sorted({s for text in texts for s in sentences(text) if 30 < len(s) < 300 and "|" not in s})
        for sentence in chance.sample([s for s in pool if _FIGURE.search(s)], SENTENCES):
            evidence = {"E1": Evidence(id="E1", source="source.txt", text=sentence)}
            spoiled = {"unchanged": sentence, "changed figure": _changed_figure(sentence, chance)}
            for kind, swaps in _SWAPS.items():
                swapped = (re.sub(old, new, sentence, count=1) for old, new in swaps)
                if text := next((text for text in swapped if text != sentence), None):
                    spoiled[f"changed {kind}"] = text
            for kind, text in spoiled.items():
                yield f"{language} {kind}", Claim(text, [Quote("E1", sentence)]), evidence
            words = sentence.split()
            words.insert(chance.randrange(1, max(2, len(words))), "not" if language == "en" else "안")
            another = next(other for other in chance.sample(pool, 5) if other not in sentence)
            for quote in (" ".join(words), spoiled["changed figure"], another):
                yield f"{language} invented quote", Claim(sentence, [Quote("E1", quote)]), evidence
            yield f"{language} invented id", Claim(sentence, [Quote(f"E{chance.randint(2, 99)}", sentence)]), evidence


def _changed_figure(sentence: str, chance: random.Random) -> str:
    """One digit of one figure changed, to make a number that the sentence does not have."""
    figure = chance.choice(list(_FIGURE.finditer(sentence)))
    present = {float(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", sentence)}
    written = figure.group()
    options = [
        changed
        for place, old in enumerate(written)
        for new in "123456789"
        if old.isdigit()
        and float((changed := written[:place] + new + written[place + 1 :]).replace(",", "")) not in present
    ]
    return sentence[: figure.start()] + chance.choice(options or [written + "7"]) + sentence[figure.end() :]
