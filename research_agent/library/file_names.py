"""Which documents a piece of text names, by their folder, file name or title."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import without_particle
from research_agent.language.names import periods
from research_agent.language.text import has_hangul
from research_agent.language.tokens import words

_PATH_PIECE = re.compile(r"[가-힣]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CAPITALISED = re.compile(r"(?<![A-Za-z])[A-Z][A-Za-z&]+")
_ASIDE = re.compile(r"\s*\(.*\)$")
_SHARING_A_TITLE = 3


class FileNames:
    """Files are known by their index in `sources`."""

    def __init__(self, sources: Sequence[str], titles: Sequence[str]) -> None:
        self._sources, self._titles = sources, titles

    def in_paths(self, query: str) -> dict[str, set[int]]:
        """The query's words that are in folder or file names, each with those files."""
        asked = [word for word in words(query) if word not in STOP_WORDS]
        found: dict[str, set[int]] = defaultdict(set)
        for word in asked:
            latin = re.match(r"[a-z]+(?=[가-힣])", word)
            for form in (word, without_particle(word), latin.group() if latin else word):
                found[form] |= self._by_word.get(form, set())
        # File names run words together, and people shorten names to initials.
        for first, second in pairwise(asked):
            found[first] |= self._by_word.get(first + second, set())
        for name in _CAPITALISED.findall(query):
            word = name.casefold()
            if not found[word] and word not in STOP_WORDS:
                initials = "".join(filter(str.isupper, name)).casefold()
                found[word] = self._by_start.get(word) or self._by_initials.get(initials, set())
        return {word: files for word, files in found.items() if 0 < len(files) < len(self._sources)}

    def scores(self, query: str) -> dict[int, float]:
        """How fully the query names each file, from 0 to 1. A year or quarter counts once a word does."""
        scores: dict[int, float] = defaultdict(float)
        for files in self.in_paths(query).values():
            for file in files:
                scores[file] += math.log(1 + len(self._sources) / len(files))
        wanted = periods(query)
        for file in scores:
            scores[file] += 0.3 * len(wanted & periods(self._sources[file]))
        best = max(scores.values(), default=1)
        return {file: score / best for file, score in scores.items()}

    def titled(self, text: str) -> dict[int, str]:
        """The files whose title stands in the text, each with that title."""
        parts, found, covered = words(text), {}, 0
        for start, word in enumerate(parts):
            for title, files in self._by_title.get(word, []):
                end = start + len(title)
                if end > covered and tuple(parts[start:end]) == title:
                    found.update({file: _ASIDE.sub("", self._titles[file]) for file in files})
                    covered = end
                    break
        return found

    @cached_property
    def _pieces(self) -> list[list[str]]:
        paths = (source.rpartition(".")[0] for source in self._sources)
        # A part that mixes letters and digits is a code or a date, not a word.
        parts = ([part for part in re.split(r"[\W_]+", path) if part.isalpha() or has_hangul(part)] for path in paths)
        return [[word for part in path for word in words(" ".join(_PATH_PIECE.findall(part)))] for path in parts]

    @cached_property
    def _by_word(self) -> dict[str, set[int]]:
        index = defaultdict(set)
        for file, pieces in enumerate(self._pieces):
            for word in (*pieces, *map("".join, pairwise(pieces))):
                if len(word) > 1:
                    index[word].add(file)
        return index

    @cached_property
    def _by_start(self) -> dict[str, set[int]]:
        index: dict[str, set[int]] = defaultdict(set)
        for word in {word for pieces in self._pieces for word in pieces}:
            for length in range(3, len(word) - 3):
                index[word[:length]] |= self._by_word[word]
        return index

    @cached_property
    def _by_initials(self) -> dict[str, set[int]]:
        index = defaultdict(set)
        for file, pieces in enumerate(self._pieces):
            for length in range(2, min(len(pieces), 4) + 1):
                index["".join(piece[0] for piece in pieces[:length])].add(file)
        return index

    @cached_property
    def _by_title(self) -> dict[str, list[tuple[tuple[str, ...], list[int]]]]:
        """By first word, the longest title first."""
        files = defaultdict(list)
        for file, title in enumerate(self._titles):
            files[tuple(words(_ASIDE.sub("", title)))].append(file)
        index = defaultdict(list)
        for parts in sorted(files, key=len, reverse=True):
            if set(parts) - STOP_WORDS and len(files[parts]) <= _SHARING_A_TITLE:
                index[parts[0]].append((parts, files[parts]))
        return index
