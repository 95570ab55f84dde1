"""Puts every text in one theme, or in none: by meaning and shared words, with no randomness."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from research_agent import encoders
from research_agent.encoders import Matrix
from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import without_particle
from research_agent.language.sentences import sentences
from research_agent.language.text import has_hangul, one_line
from research_agent.language.tokens import terms, words
from research_agent.settings import Settings

MAX_THEMES = 12
_TEXT_CHARS = 400
_BYTES_A_SECOND = 1_000  # what a busy machine embeds with time to spare; Korean is slower, and has more bytes
_MIN_CLUSTERED, _MAX_CLUSTERED = 200, 4_000  # average linkage needs every pair
_WORD_WEIGHT = 0.6
_APART = 0.95  # the cosine distance at which centred groups have nothing more in common than any two
_LEAST_FIT = 0.1
_LEAST_ROWS, _LEAST_SHARE = 3, 0.01
_OTHER = -1
_REFERENCE = re.compile(r"\([^()]*\d[^()]*\)|[A-Za-z#-]*\d{4,}\S*|\S+@\S+|https?://\S+")

Labels = NDArray[np.int64]
Embed = Callable[[Sequence[str]], Matrix]


@dataclass(frozen=True)
class Theme:
    label: str
    members: list[int]  # indexes of the texts
    examples: list[int]


@dataclass(frozen=True)
class Themes:
    themes: list[Theme]  # the largest first
    other: list[int]
    by_wording: int = 0  # how many texts were placed by their words alone, for lack of time


def group_by_theme(texts: Sequence[str], settings: Settings) -> Themes:
    gists = _gists(texts)
    counts = Counter(filter(None, gists))
    # Any start of this order is a fair sample of the rows, and owes nothing to the file's order.
    distinct = sorted(counts, key=lambda gist: zlib.crc32(gist.encode()) / counts[gist])
    affordable = settings.tool_seconds * _BYTES_A_SECOND
    fitting = sum(size <= affordable for size in accumulate(len(gist.encode()) for gist in distinct))
    read = distinct[: min(max(fitting, _MIN_CLUSTERED), _MAX_CLUSTERED)]
    if not read:
        return Themes([], list(range(len(texts))))
    korean = 10 * sum(map(has_hangul, read)) >= len(read)
    model = encoders.embedder(settings.embedding_model or encoders.EMBEDDERS[korean], settings)
    labels, fit = _cluster(read, np.array([counts[gist] for gist in read]), lambda some: model.embed(some, "document"))
    rest = distinct[len(read) :]
    theme_of = dict(zip(distinct, [*labels.tolist(), *_like(read, labels, rest)], strict=True))
    members: dict[int, list[int]] = {}
    for index, gist in enumerate(gists):
        members.setdefault(theme_of.get(gist, _OTHER), []).append(index)
    first = {gist: index for index, gist in reversed(list(enumerate(gists)))}
    least = max(_LEAST_ROWS, _LEAST_SHARE * len(texts))
    kept = sorted((n for n in members if n != _OTHER and len(members[n]) >= least), key=lambda n: -len(members[n]))
    themes, overall = [], _word_counts(read)
    for number in kept[:MAX_THEMES]:
        central = [read[at] for at in np.argsort(-fit, kind="stable") if labels[at] == number]
        label = _label(central, _keyword(central, overall))
        unlike = min(central[: len(central) // 2 + 1], key=lambda gist: len(set(terms(gist)) & set(terms(label))))
        themes.append(Theme(label, members.pop(number), list(dict.fromkeys([first[label], first[unlike]]))))
    other = sorted(index for indexes in members.values() for index in indexes)
    return Themes(themes, other, sum(counts[gist] for gist in rest))


def _gists(texts: Sequence[str]) -> list[str]:
    """Each text without order numbers, greetings and sign-offs, which would otherwise group texts of any subject."""
    bare = [one_line(_REFERENCE.sub(" ", text[: 4 * _TEXT_CHARS])) for text in texts]
    parts = {text: [part.strip(" .") for part in sentences(text) if words(part)] for text in dict.fromkeys(bare)}
    seen = Counter(part for each in parts.values() for part in set(each))
    alone = {each[0] for each in parts.values() if len(each) == 1}
    gists = {}
    for text, each in parts.items():
        # A branch or a name is rare too, but is not what the text says.
        rarest = min((seen[part] for part in each if 2 * len(part) >= max(map(len, each))), default=0)
        gists[text] = ". ".join(part for part in each if part in alone or seen[part] <= max(2, rarest))[:_TEXT_CHARS]
    return [gists[text] for text in bare]


def _unit(vectors: Matrix) -> Matrix:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9), np.float32)


def _cluster(texts: list[str], counts: Labels, embed: Embed) -> tuple[Labels, Matrix]:
    """Each text's group, and how much more it is like the group's other rows than like the rest."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import squareform

    if len(texts) < 3:
        return np.arange(len(texts)), np.ones(len(texts), np.float32)
    embedded = embed(texts)
    # Without their mean, vectors hold what tells these texts apart, rather than that all are complaints.
    mean = embedded.mean(axis=0)
    meanings = _unit(embedded - mean)
    vectors = _unit(np.hstack([meanings, _WORD_WEIGHT * _wording(texts)]))
    distances = squareform(np.maximum(1 - vectors @ vectors.T, 0), checks=False)
    labels: Labels = fcluster(linkage(distances, "average"), _APART, "distance").astype(np.int64)
    _dissolve_name_groups(texts, labels, meanings, lambda some: _unit(embed(some) - mean))
    _join_on_keywords(texts, labels, embedded)
    fit = np.zeros(len(texts), np.float32)
    for number in np.unique(labels):
        own = labels == number
        # Measured before centring, which makes unrelated outliers look alike.
        within = (embedded[own] @ (counts[own] @ embedded[own]) - 1) / max(counts[own].sum() - 1, 1)
        fit[own] = within - (embedded[own] @ embedded[~own].mean(axis=0) if not own.all() else 0)
    return np.where((fit < _LEAST_FIT) & (counts < max(_LEAST_ROWS, _LEAST_SHARE * counts.sum())), _OTHER, labels), fit


def _wording(texts: list[str]) -> Matrix:
    held = [set(terms(text)) for text in texts]
    frequent = Counter(term for each in held for term in sorted(each)).most_common(1_000)
    shared = [term for term, count in frequent if count > 1]
    present = _unit(np.array([[term in each for term in shared] for each in held], np.float32))
    return _unit(present - present.mean(axis=0))


def _dissolve_name_groups(texts: list[str], labels: Labels, meanings: Matrix, embed: Embed) -> None:
    """Texts that share only a product's name are no theme. Without that word, each goes to the group it is like."""
    sizes = Counter(labels.tolist())
    for number, size in reversed(sizes.most_common(MAX_THEMES)):
        own = np.flatnonzero(labels == number)
        larger = [other for other in sizes if other != number and (labels == other).sum() >= len(own)]
        word, uses = next(iter(_word_counts([texts[at] for at in own]).most_common(1)), ("", 0))
        if not larger or not 1 < size <= 200 or uses < len(own):
            continue
        nameless = embed([re.sub(re.escape(word), "", texts[at], flags=re.IGNORECASE) for at in own])
        elsewhere = nameless @ np.array([meanings[labels == other].mean(axis=0) for other in larger]).T
        home = (nameless @ nameless.sum(axis=0) - 1) / (len(own) - 1)
        if elsewhere.max(axis=1).mean() > home.mean() / 2:
            labels[own] = np.array(larger)[elsewhere.argmax(axis=1)]


def _join_on_keywords(texts: list[str], labels: Labels, embedded: Matrix) -> None:
    """A group joins its nearest neighbour if its texts have the word that marks that neighbour out."""
    overall = _word_counts(texts)
    for number, _ in reversed(Counter(labels.tolist()).most_common(2 * MAX_THEMES)):
        members = np.flatnonzero(labels == number)
        others = [other for other in np.unique(labels) if other != number and (labels == other).sum() >= len(members)]
        if not others:
            continue
        centres = np.array([embedded[labels == other].mean(axis=0) for other in others])
        # A pair may be two strays, so each is judged alone.
        for own in np.split(members, len(members)) if len(members) <= 2 else [members]:
            nearest = others[(centres @ embedded[own].mean(axis=0)).argmax()]
            word = _keyword([texts[at] for at in np.flatnonzero(labels == nearest)], overall)
            holding = _word_counts([texts[at] for at in own])[word]
            if holding >= 0.8 * len(own) and overall[word] <= 0.6 * len(texts):
                labels[own] = nearest


def _content_words(text: str) -> list[str]:
    return [word for word in dict.fromkeys(map(without_particle, words(text))) if word not in STOP_WORDS]


def _word_counts(texts: Sequence[str]) -> Counter[str]:
    return Counter(word for text in texts for word in _content_words(text))


def _keyword(texts: Sequence[str], overall: Counter[str]) -> str:
    """The word that best tells these texts from the rest."""
    inside = _word_counts(texts)
    return max(inside, key=lambda word: inside[word] ** 2 / overall[word], default="")


def _label(central: list[str], word: str) -> str:
    """A short, typical text that has the theme's keyword."""
    typical = [text for text in central if word in text.casefold()] or central
    return min(typical[: max(3, len(typical) // 2)], key=len)


def _like(known: list[str], labels: Labels, texts: list[str]) -> list[int]:
    """The group of each further text, learnt from the wording of those that were grouped."""
    if not texts or len(set(labels.tolist())) == 1:
        return [int(labels[0])] * len(texts)
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    features = TfidfVectorizer(analyzer=terms, sublinear_tf=True)
    classifier = LinearSVC(random_state=0).fit(features.fit_transform(known), labels)
    new = features.transform(texts)
    return [int(label) for label in np.where(new.getnnz(axis=1) > 0, classifier.predict(new), _OTHER)]
