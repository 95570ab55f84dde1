"""Undoes line wrapping: which breaks were meant, and what stood where the others are."""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from research_agent.language import english, korean
from research_agent.language.figures import find_figures

BULLETS = "•◦▪▫■□●○◆◇▶▷►‣⁃∙·ㆍ❍❖➢➤✓✔☐☑☒"
_LIST_ITEM = re.compile(
    rf"[{BULLETS}※①-⑳㉠-㉻]|[-*+–ㅇ]\s|(?:\(?\d{{1,2}}\)|\d{{1,2}}(?:\.\d{{1,2}})*\.|\(?[A-Za-z]\)|\([ivx]+\)|[a-z]\.|"
    r"\(?[가나다라마바사아자차카타파하]\)|[가나라마바사아자차카타파하]\.|\[\d{1,3}\])\s"
)
_KEY_VALUE = re.compile(r"(?:[^\s:：.,]+ ){0,3}[^\s:：]+ ?(?::\s|：|(?<=[가-힣]):|:$)")
_STATEMENT_END = re.compile(r"(?:[.!?:。][\"'”’)\]]*|[가-힣](?:함|됨|니다|세요)|있음|없음)$")
_OPEN_ENDED = re.compile(f"(?:,|{english.OPEN_END}|{korean.OPEN_END})$")
_WIDE = re.compile(r"[가-힣\u3040-\u30ff\u4e00-\u9fff]")
_KOREAN_TAIL = re.compile(korean.WORD_TAIL)
_KOREAN_WORD_END = re.compile(f"{korean.WORD_END}$")
_KOREAN_LINE_END = re.compile(r"[가-힣]( ?)\r?\n")
_SYLLABLE_PAIR = re.compile(r"(?=([가-힣] ?[가-힣]))")
_BROKEN_WORD = re.compile(r"(?<![a-z])[a-z]++(?:-\r?\n\s*|[\ufffe\x02])[a-z]+")
_LETTERS = re.compile(r"[a-z]+")
_NARROWEST_WRAP = 36


def starts_item(line: str) -> bool:
    return _LIST_ITEM.match(line) is not None


def is_key_value(line: str) -> bool:
    return _KEY_VALUE.match(line) is not None


def ends_statement(line: str) -> bool:
    return _STATEMENT_END.search(line[-8:]) is not None


def is_open_ended(line: str) -> bool:
    return _OPEN_ENDED.search(line[-10:]) is not None


def display_width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(_WIDE.findall(line))


class Joiner:
    """Joins wrapped lines, using the rest of the document to tell whether a word was broken."""

    def __init__(self, text: str = "", *, breaks_words: bool = False) -> None:
        self._uncounted = [text]  # counted only when a doubtful break comes up
        self._words: set[str] = set()
        self._syllable_pairs: Counter[str] = Counter()
        self._marks_spaces = False
        self._breaks_words = breaks_words  # typesetters break Korean anywhere, and text editors seldom do

    def learn(self, page: str) -> None:
        """Adds a page of a PDF. If its writer keeps the spaces that end lines, their absence is telling too."""
        self._uncounted.append(page)
        ends = _KOREAN_LINE_END.findall(page)
        if len(ends) >= 8:
            self._marks_spaces = 5 * ends.count(" ") > len(ends)

    def join(self, left: str, right: str) -> str:
        """A space that ends `left` is known to be in the text."""
        if left.endswith(" "):
            return left + right
        if left.endswith("-") and left[-2:-1].isalnum():
            return (left[:-1] if self._is_hyphenated(left, right) else left) + right
        if _WIDE.match(right) and self._continues_word(left, right):
            return left + right
        return f"{left} {right}"

    def unwrap(self, lines: list[str]) -> str:
        """One paragraph of a text file, with only the breaks that were meant."""
        lines = [stripped for line in lines if (stripped := line.strip())]
        if not lines:
            return ""
        margin = max(map(display_width, lines))
        joined = [lines[0]]
        for line, following in pairwise(lines):
            with_next_word = display_width(f"{line} {following.split()[0]}")
            # Text that was wrapped twice has stray short lines between its full ones.
            reach = max(with_next_word, display_width(following)) if _is_a_stray(line, following) else with_next_word
            if was_wrapped(line, following, margin >= _NARROWEST_WRAP and reach > 0.85 * margin):
                # Only the end of the text so far is touched, so a paragraph of any length takes linear time.
                joined[-1] = self.join(line, following)[: -len(following)]
            else:
                joined.append("\n")
            joined.append(following)
        return "".join(joined)

    def _count_new_text(self) -> None:
        text = "\n".join(self._uncounted).lower()
        self._uncounted.clear()
        self._syllable_pairs.update(_SYLLABLE_PAIR.findall(text))
        for token in set(_BROKEN_WORD.sub(" ", text).split()):
            parts = _LETTERS.findall(token)
            self._words.update(parts, map("-".join, pairwise(parts)))

    def _is_hyphenated(self, left: str, right: str) -> bool:
        head, tail = re.search(r"[A-Za-z]+(?=-$)", left[-40:]), re.match(r"[a-z]+", right)
        if not head or not tail:
            return False
        self._count_new_text()
        first, second = head.group().lower(), tail.group()
        if f"{first}-{second}" in self._words:
            return False
        if first + second in self._words:
            return True
        return self._breaks_words and first not in self._words and second not in self._words

    def _continues_word(self, left: str, right: str) -> bool:
        last = left[-1:]
        if not "가" <= right[0] <= "힣":
            return _WIDE.match(last) is not None and not "가" <= last <= "힣"  # Chinese and Japanese have no spaces
        if last.isalnum() and _KOREAN_TAIL.match(right):
            return True
        if last.isdigit():
            return right[0] in "원년월일개명건만억조천세회"
        if not "가" <= last <= "힣":
            return False
        if self._marks_spaces:
            return True
        self._count_new_text()
        together, apart = self._syllable_pairs[last + right[0]], self._syllable_pairs[f"{last} {right[0]}"]
        if together != apart:
            return together > apart and (self._breaks_words or not _KOREAN_WORD_END.search(left[-3:]))
        return self._breaks_words and not _KOREAN_WORD_END.search(left[-3:])


def was_wrapped(line: str, following: str, is_full: bool) -> bool:
    """`is_full` says that the next line's first word would not have fitted on this one."""
    if is_key_value(following) and (is_key_value(line) or not (following[0].islower() or is_open_ended(line))):
        return False
    if _splits_a_figure(line, following):
        return True
    if starts_item(following):
        return following[0].isdigit() and is_open_ended(line) and not starts_item(line)
    if is_open_ended(line) or (_KOREAN_TAIL.match(following) and not (starts_item(line) or ends_statement(line))):
        return True
    if following[:10] == line[:10] or (line[0].isdigit() and following[:4] == line[:4]):
        return False  # the records of a log
    if following[0].islower():
        return is_full or is_open_ended(line.lower()) or (line.count(" ") >= 3 and not ends_statement(line))
    if is_key_value(line) or starts_item(line):
        return is_full and not ends_statement(line) and ends_statement(following)
    return is_full and not ends_statement(line)


def _is_a_stray(line: str, following: str) -> bool:
    return line[0].islower() and following[0].islower() and following.count(" ") >= 6 and not ends_statement(line)


def _splits_a_figure(line: str, following: str) -> bool:
    """Whether what looks like an item's number restates the line's last word, as in "thirty" and "(30) days"."""
    if not (number := re.match(r"\((\d+)\) ", following)) or not line[-1].isalpha():
        return False
    tail = line[-40:]
    in_words = find_figures(f"{tail} {following[number.end() : 40]}")
    return any(each.start < len(tail) <= each.end and each.value == int(number[1]) for each in in_words)
