"""English word lists. They cover grammar and how documents name themselves. Meaning is for a model to judge."""

STOP_WORDS = frozenset(
    """a about also am an and any are as at be been being but by can could did do does doing for from had has have
    having he her hers him his how i if in into is it its me much many my of on or our ours please s she should so
    some such t tell than that the their theirs them then there these they this those to was we were what when where
    which while who whom whose why will with would you your yours""".split()
)
# Search keeps these, since "may" is also a month and "US" a country. Comparing two wordings does not.
FILLER = STOP_WORDS | frozenset(
    """us shall may might must here per each d ll re ve not no never cannot don doesn didn isn aren wasn weren won
    according""".split()
)

NEGATION = (
    r"\b(?:not(?! only| (?:later|more|less) than)|no(?! (?:later|more|less|fewer) than|\. ?\d)|never|cannot|"
    r"neither|none|nobody|nothing|without)\b|n['’]t\b|\bnon-?(?=[a-z]{4})"
)
YES = ("yes", "y", "true", "included", "o", "✓", "✔", "○")
NO = ("no", "n", "false", "none", "not included", "x", "✗", "✘", "×")

# A full stop after these does not end a sentence.
ABBREVIATION = (
    r"[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|No|Nos|Fig|Art|Sec|Gen|Col|Lt|Rev|Sen|Rep|Gov|Bros|vs?|al|approx|ca?|"
    r"e\.g|i\.e|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
)
CLAUSE_END = r",? (?:but|while|whereas|although|though|however|unless|except) |, and "
# A line that ends so goes on.
OPEN_END = r"\b(?:the|an?|of|to|in|on|at|by|for|from|with|within|and|or|is|are|was|were|be|than|that)"
# A period after this is the window that something else is measured in: "the fees paid in the last 12 months".
BEFORE_A_WINDOW = r"\b(?:in|during|over|for) the (?:\w+ ){0,2}$"
# Openings of a sentence that needs the one before it, and of one that limits the one before it.
REFERS_BACK = (
    r"(?:It|Its|They|Their|He|His|She|Her|These|Those|Such|That|However|Otherwise|Instead|Both|The latter)\b"
    r"|This\b(?! (?i:agreement|policy|contract|document|amendment|report)\b)"
)
QUALIFIES = r"(?:However|Except|Unless|Provided|If (?:it|they) do(?:es)? so|This does not|This excludes)\b"
# What brings in a rule's condition, and what shows that a restatement has kept some limit.
PROVISO = r"\b(?:provided(?:,? however)?,? that|on (?:the )?condition|(?:so|as) long as|only (?:if|when|with)|unless)\b"
LIMITED = (
    r"\b(?:if|when|where|once|after|until|except|only|provided|subject|some|certain|usually|normally|generally"
    r"|default|condition\w*)\b"
)
PAST = (
    r"\b(?:was|were|had|rose|fell|grew"
    r"|(?<!\bbe )(?<!\bis )(?<!\bare )(?<!\bnot )[a-z]{2,}[^e\W]ed(?= (?:by|to|from|at|in|on|[\d$€£])))\b"
)

# How documents name themselves.
AGREEMENT = r"agreements?|contracts?|leases?|licen[cs]es?|msa|nda|sow|offers?|proposals?|quot(?:e|ation)s?"
DOCUMENT = (
    r"polic(?:y|ies)|faq|handbook|guide(?:line)?s?|manual|notes?|memo|minutes|reports?|rules|summary|overview|list"
    r"|terms|pricing|prices|schedule|procedure|document|doc|scan|exhibit|form"
)
ARCHIVED = r"archived?|archives|superseded|obsolete|deprecated|expired|old|no longer in (?:force|effect)"
DRAFT = r"drafts?"
LEADING_MARK = r"draft|archived|superseded|obsolete|deprecated"  # unlike "expired", these seldom start a topic
AMENDMENT = r"amendments?|addendum|amended"
VERSION = r"current|final|latest|new|copy|signed|rev(?:ised|ision)?|version|ver|v|edition"
TAKES_EFFECT = r"effective(?: date| as of| from| on)?|takes? effect(?: on| from)?|in force (?:from|since)|valid from"
COMPANY = r"Inc|Incorporated|Ltd|Limited|LLC|L\.L\.C|LLP|L\.?P|Corp|Corporation|Company|Co|plc|GmbH|AG|S\.A|B\.V"

WEEKDAYS = frozenset(f"{day}day{s}" for day in "mon tues wednes thurs fri satur sun".split() for s in ("", "s"))
