"""The English and Korean words of a question about a table."""

import re


def _phrases(english: str, korean: str = "(?!)") -> re.Pattern[str]:
    """English needs whole words. Korean runs on, and what is left over of a word must then be accounted for."""
    return re.compile(rf"(?<![A-Za-z0-9])(?:{english})(?![A-Za-z0-9])|{korean}", re.IGNORECASE)


# Longer phrases win over those inside them.
OPERATIONS = {
    "share": _phrases(
        r"(?:what|which) (?:share|percentage|percent|proportion|fraction)|(?:share|percentage) of",
        "비율|비중|몇 ?(?:퍼센트|%)",
    ),
    "count": _phrases(
        r"how many|(?:total )?(?:number|count) of|count",
        r"(?:총 ?|모두 ?)?(?:몇 ?(?:건|개|명|곳|행|대|번|군데|가지|종류)|건수|개수|횟수)|(?<= )수(?=[는가를 ?]|$)",
    ),
    "sum": _phrases(
        r"(?:sub-?|grand )?totals?|sum(?: up)?|add up|combined",
        r"합계|총합|총액|소계|합산|합쳐서?|합(?=[은을이 ])|(?<![가-힣])총",
    ),
    "avg": _phrases("average|mean|avg", "평균값?"),
    "median": _phrases("median", "중앙값|중간값"),
    "max": _phrases(
        "highest|largest|biggest|greatest|maximum|max|most expensive|priciest",
        "최댓값|최대값?|최고|(?:가장|제일) ?(?:큰|높은|비싼|크|높|비싸)",
    ),
    "min": _phrases(
        "lowest|smallest|minimum|min|cheapest|least expensive",
        "최솟값|최소값?|최저|(?:가장|제일) ?(?:작은|낮은|싼|저렴한|작|낮)",
    ),
    "most": _phrases(
        r"(?<!\bat )most(?: often| common| frequent)?|top(?: \d+)?",
        r"(?:가장|제일) ?많[은이]?|상위 ?(?:\d+ ?[개곳명]?)?",
    ),
    "least": _phrases(
        r"fewest|(?<!\bat )least(?: common)?|bottom(?: \d+)?", r"(?:가장|제일) ?적[은게]?|하위 ?(?:\d+ ?[개곳명]?)?"
    ),
}
PRICED = _phrases("expensive|priciest|cheapest", "비싼|비싸|싼|저렴")
HOW_MUCH = _phrases("how much", "얼마(?:나|를)?")
SPENDING = _phrases("spen[dt]|spending|spends|amounts?|value|worth|money", r"금액|지출|(?<![가-힣])(?:쓴|썼|돈)")
PIECES = re.compile(r"몇 ?[개대]")
CHART = _phrases(
    r"(?:(?:bar|line) )?(?:chart|graph|plot)|visuali[sz]e|draw", r"(?:막대 ?|꺾은선 ?|선 ?)?(?:그래프|차트)|시각화|그려"
)
LINE = _phrases("line (?:chart|graph|plot)", "선 ?(?:그래프|차트)")
BAR = _phrases("bar (?:chart|graph|plot)", "막대")
THEMES = _phrases(
    r"complain(?:s|ing|ed)?(?: (?:the )?most)? about(?: (?:the )?most)?|themes?|"
    r"(?:most common|most frequent|common|recurring|main|top|biggest) "
    r"(?:complaints|issues|problems|topics|concerns)",
    r"(?:주요|주된|반복되는|(?:가장 )?(?:많은|흔한)|자주 \S+) (?:고객 )?"
    r"(?:불만|문의|민원|불편)(?: ?(?:사항|내용|유형))?"
    r"|(?:불만|불편)(?: ?사항| ?유형)?|불평|주제별?|테마",
)
ABOUT_THEMES = _phrases(
    r"about|regarding|customers?|users?|people|clients?|keeps?|keep on|most(?:ly)?|often|"
    r"main|common|recurring|key|top|come up|comes up|"
    r"summari[sz]e|group|find|identify|into|by|complaints?|feedback|comments?|reviews?|how many|each|counts?",
    r"고객|사용자|계속|자주|주로|주요|가장|제일|많[이은]|반복(?:적으로|되는|해서)?|"
    r"제기|분류|요약|나오는|유형별?|문의|내용|건수|대해서?|함께",
)
FEEDBACK = re.compile(
    r"(?i:complain|feedback|comment|review|ticket|issue|survey|\bvoc\b)|불만|문의|민원|의견|후기|리뷰|상담|티켓|설문"
)
PERIODS = {
    "year": _phrases("(?:by|per|each) year|yearly|annually", "연도별|년도별|연별"),
    "quarter": _phrases("(?:by|per|each|which) quarter|quarterly", "분기별"),
    "month": _phrases("(?:by|per|each|which|what) month|monthly|over time", "월별(?: 추이)?|추이"),
    "day": _phrases("(?:by|per|each|which) day|daily", "일자별|날짜별|(?<![가-힣])일별"),
}
GROUP_BEFORE = re.compile(r"\b(?:(?:broken down |grouped |breakdown |split )?by(?: each)?|per|each|every) $|각 $", re.I)
GROUP_AFTER = re.compile(" ?별|마다")
WHICH_BEFORE = re.compile(r"\b(?:which|what) $|(?:어느|어떤) $", re.IGNORECASE)
WHO = _phrases("who|which(?: one)?", "누구|누가|어디")
DISTINCT = _phrases("different|distinct|unique", "서로 다른")
NOT_BEFORE = re.compile(
    r"(?:\b(?:not(?: yet| been)?|excluding|except(?: for)?|other than)|\b\w+n['’]t(?: been)?) [\"“']?$|\bnon-$", re.I
)
NOT_AFTER = re.compile(r"[을를이가은는]? ?(?:제외한|제외하고|제외하면|빼고|뺀|아닌|되지 않은|하지 않은|안 ?된)")
JOINED = re.compile(
    r"[\"”']?\s*(?:,? ?(?P<either>or|또는|이나|거나|나)|,? ?and|,|와|과|및|랑)\s*[\"“']?", re.IGNORECASE
)
BOUND_BEFORE = {
    ">=": r"at least|no less than|>=|≥",
    "<=": r"at most|no more than|up to|<=|≤",
    ">": r"over|above|(?:more|greater|higher|larger) than|exceed(?:s|ed|ing)?|>",
    "<": r"under|below|(?:less|fewer|lower|smaller) than|<",
    "since": "since|on or after",
    "until": "until|through|on or before",
    "after": "after",
    "before": "before",
}
BOUND_AFTER = {
    ">=": "이상|or more",
    "<=": "이하|or less",
    ">": "초과|넘는|넘은|보다 (?:큰|많은|높은|비싼)",
    "<": "미만|보다 (?:작은|적은|낮은|싼)",
    "since": "이후|부터",
    "until": "까지",
}
ROWS = _phrases("rows?|records?|entries|entry|lines?|items?", r"(?<![가-힣])(?:건|행|내역|항목|기록)")
# What the rows of any sheet may be called, even where the sheet does not say.
DOCUMENTS = _phrases(
    "(?:request|order|case|transaction|application|invoice|claim|expense|ticket|purchase|submission|payment)s?",
    "요청|신청|주문|거래|티켓|문의",
)
AMOUNT = re.compile(r"(?i:amount|total|revenue|sales|spend|cost)|금액|합계|매출|총액|비용")
QUANTITY = re.compile(r"(?i:quantity|qty|units)|수량")
RATE = re.compile(r"(?i:price|rate|percent|score|rating|\bage\b)|단가|요금|가격|[율률]|점수")
ABOUT_RULES = _phrases(
    r"(?<!can )(?<!could )I|my|can(?! you| I see)|must|should|(?:are|is|be) (?:allowed|entitled|permitted) to",
    "수 있|해야|규정",
)
# Words that set no condition. Anything else in a question has to be matched to the table.
FILLER = _phrases(
    r"a|an|the|of|in|on|at|for|from|to|by|with|as|and|is|are|was|were|be|been|has|have|had|do|does|did|there|that|"
    r"what|which|where|whose|it|its|they|their|them|those|these|this|we|our|us|me|you|please|tell|show|give|list|get|got|"
    r"can you|make|made|create|calculate|compute|find|all|overall|altogether|across|marked|['’]s|s|so far|one|single|"
    r"table|sheet|spreadsheet|file|data|column|csv|xlsx|breakdown|recorded|listed|logged|filed|placed?|submitted|"
    r"bought|buy|purchased|came|come|equals?"
)
_ENDING = (
    "(?:에서|으로|에게|입니까|인가요?|이에요|예요|이야|인지|나요|었|았|였|했|됐|습니까|습니다|어요?|하나요|합니까|"
    "[은는이가을를의에와과도로만들인된한할하되해야요고줘중]|주세요|있|는지)*"
)
KOREAN_ENDING = re.compile(_ENDING)
KOREAN_FILLER = re.compile(
    "(?:무엇|무슨|뭐|어떤|어떻게|어느|알려|보여|구해|계산|정리|집계|만들어|주세요|줘|전체|모든|모두|전부|중|것|곳|"
    "있|되|된|하는|"
    f"표|파일|시트|데이터|기준|우리|그|및|구매|구입|샀|산|접수|처리|발생|들어온){_ENDING}"
)
NEXT_QUESTION = re.compile(
    r"(?:,? and|[,;?.])\s+(?=(?:for |by )?(?:how|what|which|who)\b)|(?:이고|이며)[, ]\s*|\?\s+(?:그리고 )?(?=[가-힣])",
    re.I,
)
A_PRICE = _phrases(r"how much (?:is an?|(?:does|do|is|are) .*costs?)")
# After "refund", these leave it the thing that is measured, as "period" does not.
QUALIFIER = _phrases("last|this|next|yesterday|today|per|since|during|so|within|over|under|paid|given|issued|ever|we")
BREAKDOWN = _phrases(r"breakdown|broken down|(?:by|per|each) \w+\W*$", r"[가-힣]별")
POINTS_BACK = _phrases("their|those|them|they|these", "그 ?중|그 ")
