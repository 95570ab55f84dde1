"""The words of a claim that carry its meaning, and how many of them a source shares."""

from __future__ import annotations

import re
from functools import lru_cache

import Stemmer

from research_agent.language.figures import find_figures
from research_agent.language.text import sentences, without_particle

NEGATION = re.compile(
    r"(?i:\b(?:not(?! only| (?:later|more|less) than)|no(?! (?:later|more|less|fewer) than|\. ?\d)|never|cannot|"
    r"neither|none|nobody|nothing|without)\b|n['’]t\b|\bnon-?(?=[a-z]{4}))"
    r"|않|없|아니|아닙|아닌|못[하한했할합함해 ]|(?<![가-힣])안 ?(?=[되된됩돼 ])|불가(?![피결항])|금지"
)
_CLAUSE_END = re.compile(
    r"[;:|]|,? (?:but|while|whereas|although|though|however|unless|except) |, and |(?<=지만)|(?<=으나)|(?<=[며고]),"
)
_WORD = re.compile(r"[가-힣]+|[^\W\d_가-힣]+[0-9]*")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a an the this that these those it its they their them he his him she her we our us you your i is are was were
        be been being am has have had having do does did will would shall should can could may might must of in on at to
        for from by with as into about and or but also than then so such which who whom whose what when where while
        there here per each any s t d ll re ve not no never cannot don doesn didn isn aren wasn weren won according
        수 것 등 및 그 이 있다 있습니다 한다 합니다 된다 됩니다 이다 입니다 했다 있는 하는 대한 따르면""",
    )
)
_KOREAN_ENDING = re.compile(
    r"(?<=\w)(?:[하되]?(?:였|었|았)?(?:습니다|는다|다)|[합됩입]니다|[한된이했됐]다|[하되][며고는여어지]|해야|이며|[한된할될])$"
)
_ANSWERS = dict.fromkeys(
    ("yes", "true", "included", "✓", "✔", "○", "예", "포함", "가능", "있음"), True
) | dict.fromkeys(
    ("no", "false", "none", "not included", "✗", "✘", "×", "아니오", "아니요", "미포함", "불가", "없음"), False
)


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[str, ...]:
    """English stems, pairs of Korean syllables and figures' values, in order."""
    found: list[str] = []
    position = 0
    for figure in find_figures(text):
        found += [*_word_terms(text[position : figure.start]), f"#{abs(figure.value).normalize():f}"]
        position = figure.end
    return (*found, *_word_terms(text[position:]))


def _word_terms(text: str) -> list[str]:
    stemmer = Stemmer.Stemmer("english", 0)  # not thread-safe, and cheap to make
    found: list[str] = []
    for word in _WORD.findall(text.casefold()):
        if word in _FILLER:
            continue
        if "가" <= word[0] <= "힣":
            stem = _KOREAN_ENDING.sub("", without_particle(word))
            found += [stem[at : at + 2] for at in range(max(1, len(stem) - 1))]
        else:
            found.append(stemmer.stemWord(word))
    return found


def words(text: str) -> set[str]:
    return {term for term in terms(text) if not term.startswith("#")}


def coverage(claim: str, source: str) -> float:
    """The share of the claim's terms that the source has too."""
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(source))) / len(wanted) if wanted else 1.0


def yes_or_no(cell: str) -> bool | None:
    return _ANSWERS.get(cell.strip().casefold())


def clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence) if clause.strip()]
