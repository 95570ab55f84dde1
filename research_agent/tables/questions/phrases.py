"""The English and Korean grammar of a question about a table. What its other words mean is for `meaning`."""

import re

from research_agent.language.negation import NEGATION


def _phrases(english: str, korean: str = "(?!)") -> re.Pattern[str]:
    """English needs whole words. Korean runs on, and what is left over of a word must then be accounted for."""
    return re.compile(rf"(?<![A-Za-z0-9])(?:{english})(?![A-Za-z0-9])|{korean}", re.IGNORECASE)


_VERY = "(?:가장|제일|젤) ?"
# These win over a table's own words, unless those are longer.
OPERATIONS = {
    "share": _phrases(
        r"(?:what|which) (?:share|percent(?:age)?|proportion|fraction|%)|(?:share|percent(?:age)?|proportion|%) of",
        "(?:비율|비중|몇 ?(?:퍼센트|프로|%))",
    ),
    "count": _phrases(r"how many|how often|(?:total )?(?:number|count|no\.|#) of|count", r"몇|[건개횟]수|(?<= )수\b"),
    "sum": _phrases(
        r"(?:sub-?|grand )?totals?|sum(?: up)?|add up|combined|altogether",
        r"합계|총합|총액|소계|합산|합[쳐치][서면]?|합(?=[은을이 ])|(?<![가-힣])총",
    ),
    "avg": _phrases("average|mean|avg", "평균값?"),
    "median": _phrases("median", "중앙값|중간값"),
    "max": _phrases(
        "highest|largest|biggest|greatest|maximum|max|most expensive",
        f"최댓값|최대값?|최고|{_VERY}(?:[큰크컸높]|비[싼싸쌌])",
    ),
    "min": _phrases(
        "lowest|smallest|minimum|min|cheapest|least expensive", f"최솟값|최소값?|최저|{_VERY}(?:[작낮싼]|저렴)"
    ),
    "most": _phrases(r"(?<!\bat )most(?: often| common| frequent(?:ly)?)?|top|rank", f"{_VERY}많|상위|최다|순위"),
    "least": _phrases(r"fewest|(?<!\bat )least(?: often| common)?|bottom", f"{_VERY}적|하위"),
    "latest": _phrases("latest|newest|most recent(?:ly)?", f"{_VERY}최근"),
    "earliest": _phrases("earliest", f"{_VERY}(?:먼저|오래)"),
    "how_much": _phrases("how much", "얼마나?"),
    "list": _phrases("(?<!the )list(?= (?!is|are))|show|what are|which", "목록|나열|보여"),
    "who": _phrases("whom?|every(?:one|body)", "누구|누가|어디"),
    "distinct": _phrases("different|distinct|unique", "서로 다른|종류|가지"),
    "describe": _phrases(r"summar(?:y|i[sz]e)|describe|overview|what(?:['’]s| is) in|columns", "요약|개요"),
    "chart": _phrases(
        r"(?:(?:bar|line) )?(?:chart|graph|plot)|visuali[sz]e|draw",
        r"(?:막대 ?|꺾은선 ?|선 ?)?(?:그래프|차트)|시각화|그려",
    ),
    "themes": _phrases(
        r"complain(?:s|ing|ed)?(?: (?:the )?most)? about(?: (?:the )?most)?|themes?|(?:most )?"
        r"(?:common|frequent|recurring|main|top|biggest)(?: \d+)?(?: customer)? (?:complaint|issue|problem|topic)s?",
        r"(?:주요|주된|반복되는|(?:가장 )?(?:많은|흔한)|자주 \S+) (?:고객 )?(?:불만|문의|민원|불편)"
        r"(?: ?(?:사항|내용|유형))?"
        r"|(?:불만|불편)(?: ?사항| ?유형)?|불평|주제별?|테마",
    ),
}
# These give way to a table's own words.
NOUNS = {
    "money": _phrases(r"spen[dt]|spend(?:s|ing)|pa(?:y|id)|costs?", r"지출|(?<![가-힣])(?:쓴|썼|돈)"),
    "amount": _phrases("amounts?|value|worth|money|size", "금액"),
    "rows": _phrases(
        "rows?|records?|entries|entry|lines?|items?|times|ones",
        r"(?<![가-힣])(?:건|행|내역|항목|기록)|(?:(?<=몇)|(?<=몇 ))(?:[건개명곳행대번]|군데)",
    ),
    "sheet": _phrases("table|(?:spread)?sheet|file|data(?:set)?|csv|xlsx", r"(?<![가-힣])(?:표|파일|시트|데이터)"),
    "year": _phrases("years?|yearly|annually", r"[연년]도|(?<![가-힣])(?:해\b|해(?=[가는])|연(?=별|평균))"),
    "quarter": _phrases("quarters?|quarterly", "분기"),
    "month": _phrases("months?|monthly|over time|trend", r"(?<![가-힣])(?:(?:한 )?달|월(?=별| ?평균))|추이"),
    "day": _phrases("days?|daily", r"일자|날짜|하루|(?<![가-힣])(?:날|일(?=별|평균))"),
}
ABOUT_THEMES = _phrases(
    r"about|customers?|users?|people|clients?|keeps?|most(?:ly)?|often|main|common|recurring|key|group|identify|"
    r"complaints?|feedback|comments?|reviews?|each",
    r"고객|사용자|계속|자주|주로|주요|가장|제일|많[이은]|반복(?:적으로|되는|해서)?|제기|분류|나오는|유형별?|문의|내용|대해서?",
)
GROUP_BEFORE = re.compile(r"\b(?:by(?: each)?|per|each|every) $|각 $", re.IGNORECASE)
GROUP_AFTER = re.compile(" ?별|마다|당")
COUNTED = re.compile(r"(?i:how many|number of|count of|most|fewest) (?:different |distinct |unique )?$")
LIMIT_BEFORE = re.compile(r"(?i:\b(?:top|bottom|which|what|the|our)|['’]s|상위|하위) ?$")
PREPOSITION = "(?:in|on|at|to|by|for|from|with|of|into|during|between|since|after|before)"
NOT_BEFORE = re.compile(
    r"(?:\b(?:not|excluding|except|other than|outside)|\b\w+n['’]t)(?: (?:yet|been|for|in|from|of|the))* [\"“']?$"
    r"|\bnon-$",
    re.IGNORECASE,
)
NOT_AFTER = re.compile(r"[을를이가은는]? ?(?:제외한|제외하고|제외하면|빼고|뺀|아닌|[되하]지 않은|안 ?[된한])")
JOINED = re.compile(
    r"[\"”']?\s*(?:,? ?(?P<either>or|또는|이나|거나|나)|,? ?and|vs\.?|versus|,|와|과|및|이?랑|)\s*(?:in )?[\"“']?",
    re.IGNORECASE,
)
# Each comparison as it is written before a figure or date, and after it.
BOUNDS = {
    ">=": ("at least|no less than|>=|≥", "이상|or more"),
    "<=": ("at most|no more than|up to|<=|≤", "이하|or less|or fewer"),
    ">": (
        "over|above|(?:more|greater|higher|larger|bigger) than|exceed(?:s|ed|ing)?|>",
        "초과|넘|보다 (?:큰|많|높|비싼)",
    ),
    "<": ("under|below|(?:less|fewer|lower|smaller) than|<", "미만|보다 (?:작|적|낮|싼)"),
    "since": ("since|on or after", "이후|부터|onwards?"),
    "until": ("until|through|on or before|up to|by(?: the end of)?", "까지"),
    "after": ("after", "(?!)"),
    "before": ("before|prior to", "이?전에?"),
}
# What a column is for, by its name.
AMOUNT = re.compile(
    r"(?i:(?:(?:net|gross|line|order|invoice) )?(?:amount|total|value|spend|cost|revenue|sales)(?: paid| spent)?)"
    r"|\w* ?금액|합계|총액|매출액?|지출액?|비용"
)
QUANTITY = re.compile(r"(?i:quantity|qty|units)|수량")
RATE = re.compile(r"(?i:price|rate|percent|score|rating|\bage\b)|단가|요금|가격|[율률]|점수|나이")
PERSON = re.compile(r"(?i:(?:full |employee |staff )?name|employee(?: id)?)|이름|성명|사번")
FEEDBACK = re.compile(
    r"(?i:complain|feedback|comment|review|ticket|issue|survey|\bvoc\b)|불만|문의|민원|의견|후기|리뷰|상담|티켓|설문"
)
ABOUT_RULES = _phrases(r"can(?! you| I (?:see|get|have))|must|should|(?:allowed|entitled) to", "수 있|해야|규정")
# Words that change the answer and that no query here can express. They are never matched by meaning.
UNSAYABLE = re.compile(
    rf"{NEGATION.pattern}|\d|[<>≤≥≠]|(?i:\b(?:or|only|than|same|other|both|first|second|third|last|next|previous|past|"
    r"ago|today|yesterday|before|after|more|less|per|each)\b)|지난|이번|작년|올해|어제|오늘|최근|번째|^[안못]$"
)
FILLER = _phrases(
    r"an?|the|of|in|into|on|at|for|from|to|by|with|as|and|is|are|was|were|be|been|has|have|had|do|does|did|there|that|"
    r"what|where|when|whose|it|its|they|their|them|those|these|this|we|our|us|i|my|me|you|please|tell|give|see|gets?|"
    r"got|can|could|make|made|create|calculate|find|compare|all|overall|across|during|marked|s|ve|so far|one|single|"
    r"(?:what|how) about|still|currently|now|ever|just|exactly|out|up|down|list|column|breakdown|break|broken|split|"
    r"grouped|listed|placed?|bought|buy|came|come|go|went|equals?|instead|then"
)
_ENDING = (
    "(?:에서|으로|에게|한테|입니까|인가요?|이에요|예요|인지|나요|[었았였했됐]|습니[까다]|합니까|주세요|는지|"
    "[은는이가을를의에와과도로만들인된한할하되해야요고줘중어있던게돼죠지니까쳐])*"
)
KOREAN_FILLER = re.compile(
    "(?:무엇|무슨|뭐|뭔|어떤|어떻게|어느|언제|알려|구해|계산|정리|집계|비교|만들어|전체|모든|모두|전부|다|것|거|곳|좀|"
    f"기준|우리|그럼|그러면|그리고|그|및|동안|아직|현재|지금|구매|구입|샀|산|접수|처리|발생|들어온)?{_ENDING}"
)
KOREAN_VERB = re.compile(r"(?:[은는던한된어요아게]|[탄간난온린친른낸든준본])$")
NEXT_QUESTION = re.compile(
    r"(?:,? and|[,;?.])\s+(?=(?:for |by )?(?:how|what|which|who)\b)|(?:이고|이며)[, ]\s*|\?\s+(?:그리고 )?(?=[가-힣])",
    re.IGNORECASE,
)
POINTS_BACK = _phrases(r"their|those|them|they|these|it|that(?=\W*$| (?:as|by|in|down))", "그 ?중|그[걸거것 ]")
GOES_ON = re.compile(
    r"(?i:(?:and|what about|how about|now|same|by|only|just)\b)|그럼|그러면|그리고|(?:\S+ )?\S+[은는]\??$"
)
