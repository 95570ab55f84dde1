"""The words that say what kind of answer a question wants. What it is about is for a model to judge."""

import re


def _phrases(english: str, korean: str = "(?!)") -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Za-z0-9])(?:{english})(?![A-Za-z0-9])|{korean}", re.IGNORECASE)


CHANGES = _phrases("chang(?:ed|es)|differ(?:s|ent|ences?)?|diff|what['’]?s new", "바뀐|바뀌|변경|달라|차이")
COMPARES = _phrases(r"compar\w+|versus|vs", f"비교|{CHANGES.pattern}")
CONFLICTS = _phrases(r"contradict\w*|conflict\w*|disagree\w*|inconsisten\w+", r"(?:모순|상충|충돌|불일치|어긋)\S*")
LATEST = _phrases(
    "latest|most recent|newest|last (?:meeting|update)|current (?:status|state)|as things stand",
    "최근|최신|현재 ?(?:상태|상황)|현황",
)
EVERY = _phrases(
    r"^\W*(?:please )?list|list (?:of|all|every)|(?:are|show|give|name|find)(?: me)? (?:all|every)",
    "나열|목록|전부|모두 (?:알려|보여|찾아)",
)
EACH = re.compile(
    r"\b(?:each|every|all|which(?=.*\b(?:\w+est|most|least)\b))(?: (?:of|the|our|all|two|three|four|five|\d+))* (\w+)"
    r"|(?:각|모든|[두세네]|어느(?=.*(?:가장|제일))) ([가-힣]{2})|([가-힣]{2})별",
    re.IGNORECASE,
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
TOTAL = _phrases(
    r"how many|number of|totals?|sum|altogether|average|median|most|least|fewest|top|\w{3,}est"
    r"|percent(?:age)?|share|spen[dt]",
    "몇 ?[건개명곳편]|건수|합계|합쳐|총|평균|가장|제일|비[율중]",
)

GOES_ON = re.compile(
    r"^(?:(?:and|also|then)\b,?\s*)?(?:(?:what|how) about\s+)?(?:(?:그럼|그러면|그리고|그렇다면|또),?\s+)?",
    re.IGNORECASE,
)
ADDS_A_CONDITION = _phrases(
    "^(?:for|in|if|on|at|after|before|during|with|without)", r"(?:경우[는에]?|[이라]면|때는)요?\W*$"
)
POINTS_BACK = _phrases(
    r"it|its|they|their|them|he|his|she|her|that one|there\W*$|that\W*$",
    r"(?:^|\s)(?:그|그것|그건|그곳|거기|해당)[은는의을를]?\s",
)
WHICH_APPLIES = re.compile(
    r"(?:so,? )?which(?: one| of (?:them|these|those|the two))?(?: (?:is|do|should|I|we|the))* \w+(?: one)?\W*"
    r"|(?:어느|어떤) ?(?:것이|게|쪽이|걸) \S+(?: \S+)?",
    re.IGNORECASE,
)
