"""The words that say what kind of answer a question wants. What it is about is for a model to judge."""

import re


def _phrases(english: str, korean: str = "(?!)") -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z0-9])(?:{english})(?![A-Za-z0-9])|{korean}", re.IGNORECASE)


CHANGES = _phrases("chang(?:ed|es)|differ(?:s|ent|ences?)?|diff|what['’]?s new", "바뀐|바뀌|변경|달라|차이")
COMPARES = _phrases(r"compar\w+|versus|vs", f"비교|{CHANGES.pattern}")
LATEST = _phrases(
    "latest|most recent|newest|last (?:meeting|update)|current (?:status|state)|as things stand",
    "최근|최신|현재 ?(?:상태|상황)|현황",
)
CALCULATION = _phrases("calculate|compute|(?:how much|what) would", "계산해")
OPEN = _phrases("whats?|when|where|whom?|which|why|how")
# "Our auditor asks when the year ends": who asks is no part of the question.
PASSED_ON = re.compile(
    r"(?:[\w'’]+ ){1,5}(?:ask(?:s|ed|ing)|wonder(?:s|ed|ing)|to know),? ((?:what|when|where|who|which|why|how) .+)",
    re.IGNORECASE,
)
WHEN = _phrases("^when|(?:what|which) (?:year|date)", "언제")
WHO = _phrases("^whom?", "누구|누가")
HOW_LONG = _phrases(
    "how long|how (?:much|many \\w+['’]?) notice|notice period|how many (?:day|week|month|year)s", "며칠|기간"
)
YES_OR_NO = _phrases(
    "^(?:is|are|was|were|do|does|did|can|may|must|will|has|have)", r"(?:있|되|하)(?:나요|습니까|는가)\W*$"
)
ASKS = re.compile(rf"\?|{OPEN.pattern}|{YES_OR_NO.pattern}", re.IGNORECASE)
HOW_MANY = _phrases("how (?:many|much|long|old|far)", "얼마|며칠|몇")
POINTS_BACK = _phrases(
    r"it|its|they|their|them|he|his|she|her|that one|there\W*$|that\W*$",
    r"(?:^|\s)(?:그|그것|그건|그곳|거기|해당)[은는의을를]?\s",
)
