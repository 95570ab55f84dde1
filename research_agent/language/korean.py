"""Korean word lists, particles and endings. See `english` for what belongs here."""

import re

SUBJECT_PARTICLE = "[은는이가]"
OBJECT_PARTICLE = "(?:[을를]|에게|보다)"
PARTICLE = (
    "(?:에서는|에서의|으로는|에게는|이라는|까지는|에서|으로|에게|부터|까지|보다|처럼|이란|에는|이랑"
    "|[은는이가을를의에와과도로란])"
)
VERB_ENDING = (
    "(?:[하되]?(?:였|었|았)?(?:습니다|는다|다)|[합됩입]니다|[한된이했됐]다|[하되][며고는여어지]|해야|이며|[한된할될])"
)
# What may follow a unit within its word. Anything else makes the unit part of another word, as in "3 주문".
AFTER_A_UNIT = "[은는이가을를의에와과도로으만간째씩부까보정입인였예동내안전후치분짜당마대라나며어밖뿐차미초상여제권]"
# For undoing line wrapping: a line that goes on, a piece that cannot start a word, and the end of a whole word.
OPEN_END = "[가-힣](?:[은는을를에]|에서|으로|하고|하며|하여)"
WORD_TAIL = "(?:[은는을를의에와과로며고다]|에서|에게|으로|니다|습니다|합니다|입니다|부터|까지)(?![가-힣])"
WORD_END = "(?:[은는을를의에와과로며고된될한할및등]|[가-힣]{2}[이가도서여게지면나해])"

FILLER = frozenset(
    """수 것 등 및 그 이 있다 있습니다 한다 합니다 된다 됩니다 이다 입니다 했다 있는 하는
    대한 따르면""".split()
)
# Words that only make a sentence a question.
ASKING = re.compile(
    r"(?<![가-힣])(?:무엇|뭐|뭔|무슨|어떤|어떠|어떻|어느|어디|언제(?!나)|누구|누가|얼마|며칠|몇|왜(?![가-힣])|알려|설명[하해])[가-힣]*"
    r"|(?:인가요?|입니까|습니까|나요|은가요|[은는인]지|일까요?|[예에]요)(?=\s*[?.]?\s*$|\s*\?)"
)

NEGATION = "않|없|아니|아닙|아닌|못[하한했할합함해 ]|(?<![가-힣])안 ?(?=[되된됩돼 ])|불가(?![피결항])|금지"
YES = ("예", "포함", "가능", "있음")
NO = ("아니오", "아니요", "미포함", "불가", "없음")

CLAUSE_END = "(?<=지만)|(?<=으나)|(?<=[며고]),"
REFERS_BACK = (
    "(?:그|그는|그의|그녀는|그들은|이는|이를|이에|이때|이로|이 경우|이러한|이들은?|이것은|해당|다만|단|그러나|하지만"
    "|따라서|즉|그리고|이런)[ ,]"
)
QUALIFIES = "(?:다만|단|이 경우)[ ,]"
PROVISO = "(?<![가-힣])단,"
LIMITED = "경우|[다으하]면|제외|한하여|원칙|조건|다만"
PAST = "[였었았했됐](?:다|습니다|으며|고)"

# How documents name themselves.
AGREEMENT = "계약서?|협약서?|약정서|합의서|견적서|제안서"
DOCUMENT = "규정|규칙|지침|정책|안내|보고서|회의록|메모|가격표|요금표"
ARCHIVED = r"폐지됨?|구버전|이전\s?버전|보관[용함]?"
DRAFT = r"초안|개정안|(?<=\()안(?![가-힣 ])"
AMENDMENT = r"변경\s?(?:계약|합의)서?|부속\s?합의서?|추가\s?합의서?|수정\s?계약서?"
VERSION = "최종본?|현행|사본|개정판?"
TAKES_EFFECT = r"(?:시행|적용|발효|효력\s?발생)\s?일자?|(?<=\[)시행"
COMPANY = r"주식회사|유한회사|\(주\)|㈜"

_PARTICLE = re.compile(rf"(?<=\w){PARTICLE}$")
_VERB_ENDING = re.compile(rf"(?<=\w){VERB_ENDING}$")


def without_particle(word: str) -> str:
    return _PARTICLE.sub("", word)


def stem(word: str) -> str:
    return _VERB_ENDING.sub("", without_particle(word))


def with_fitting_particle(word: str, rest: str) -> str:
    """Joins a word to a text that may open with a particle, in the form of the particle that suits the word."""
    for after_a_consonant, after_a_vowel in ("은는", "이가", "을를"):
        if "가" <= word[-1:] <= "힣" and rest[:1] in (after_a_consonant, after_a_vowel) and not rest[1:2].isalpha():
            return word + (after_a_consonant if ends_in_consonant(word) else after_a_vowel) + rest[1:]
    return word + rest


def ends_in_consonant(word: str) -> bool:
    """Which decides between 은 and 는, and between 이 and 가."""
    return "가" <= word[-1:] <= "힣" and (ord(word[-1]) - ord("가")) % 28 > 0
