"""The request: its kind, its subjects and topics, and its wording made to stand alone."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from research_agent.agent.request import rewording
from research_agent.agent.request.parser import FOLLOW_UPS, Kind, Parsed, parse
from research_agent.language.sentences import without_instructions
from research_agent.library.library import Library

_REMEMBERED = 6  # questions


@dataclass(frozen=True)
class Request:
    kind: Kind
    text: str  # with whatever a follow-up left unsaid
    subjects: list[str] = field(default_factory=list)  # parties, documents or meetings, in the asker's words
    topics: list[str] = field(default_factory=list)
    noun: str = ""  # for the things to go through, such as "contracts"
    baseline: str = ""  # the older of two editions
    parts: list[Request] = field(default_factory=list)  # the questions in it, if there are several

    @property
    def named(self) -> list[str]:
        """Returns everything that it names: the baseline, if there is one, and then the subjects."""
        return [name for name in (self.baseline, *self.subjects) if name]

    @property
    def questions(self) -> list[Request]:
        """Returns what to search for if it is read as plain questions."""
        return self.parts or [replace(self, text=without_instructions(self.text))]


def understand(questions: Sequence[str], library: Library) -> Request:
    """Returns the request that the last of a conversation's questions makes."""
    first, *later = questions[-_REMEMBERED:]
    request = _on_its_own(parse(first, library.settings), library)
    for question in later:
        request = _following(request, question, library)
    return request


def _following(earlier: Request, question: str, library: Library) -> Request:
    parsed = parse(question, library.settings, may_follow_up=True)
    if parsed.kind not in FOLLOW_UPS:
        return _on_its_own(parsed, library)
    if parsed.kind == "applies":
        return earlier  # its report puts what applies first, and says why
    if parsed.kind in ("more", "why"):
        return Request(parsed.kind, earlier.text)
    return _on_its_own(parse(rewording.standalone(parsed, earlier.text, library.profiles), library.settings), library)


def _on_its_own(parsed: Parsed, library: Library) -> Request:
    texts = _parts(parsed, library) if parsed.kind == "several" else [parsed.text]
    if parsed.kind in ("question", "several", "compare"):
        texts = [each for text in texts for each in rewording.for_each_party(text, library.profiles)]
    parts = [_typed(parse(text, library.settings)) for text in texts] if len(texts) > 1 else []
    return replace(_typed(parsed), parts=parts)


def _typed(parsed: Parsed) -> Request:
    noun, (baseline, *newer) = next(iter(parsed.said("N")), ""), parsed.said("O") or [""]
    return Request(parsed.kind, parsed.text, [*newer, *parsed.said("S")], parsed.said("T"), noun, baseline)


def _parts(parsed: Parsed, library: Library) -> list[str]:
    """Returns a message's questions. A later one is about the party or the thing that the one before it named."""
    parts: list[str] = []
    for text in rewording.separate_questions(parsed):
        if parts and (
            library.profiles.parties_in(parts[-1]) or parse(text, library.settings, may_follow_up=True).kind == "refers"
        ):
            text = rewording.about_the_same(text, parts[-1], library.profiles)
        parts.append(text)
    return parts
