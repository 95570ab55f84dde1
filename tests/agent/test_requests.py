"""What a question is taken to ask, alone and in a conversation."""

import pytest

from research_agent import Workspace
from research_agent.agent.request import understand

pytestmark = pytest.mark.slow

FILES = {
    "carriers/albion/terms.md": "# Albion terms\n\nAlbion charges $4 a box.",
    "carriers/brisk/terms.md": "# Brisk terms\n\nBrisk charges $6 a box.",
    "handbook.md": "# Handbook\n\nThe night shift is paid a premium.",
}


@pytest.fixture(scope="module")
def request_of(tmp_path_factory):
    docs = tmp_path_factory.mktemp("docs")
    for name, text in FILES.items():
        (docs / name).parent.mkdir(parents=True, exist_ok=True)
        (docs / name).write_text(text)
    with Workspace(tmp_path_factory.mktemp("home")) as ws:
        library = ws.library(ws.ingest(docs).corpus)
        yield lambda *questions: understand(questions, library)


@pytest.mark.parametrize(
    "question",
    [
        "How many sick days can I take each year?",
        "Must all drivers carry a first aid kit?",
        "What is the interest charged on invoice 88?",
        "Do buyers need to compare bids for orders over $2,000?",
        "How do I report a near miss?",
        "When should the form be handed in at the latest?",
        "Who runs research and development?",
        "시설과 전화번호가 뭐예요?",
    ],
)
def test_a_plain_question_is_searched_for_as_it_was_typed(request_of, question):
    request = request_of(question)
    assert (request.kind, [each.text for each in request.questions]) == ("question", [question])


@pytest.mark.parametrize(
    ("question", "kind", "subjects", "topics"),
    [
        ("Compare Albion and Brisk on rates and insurance", "compare", ["Albion", "Brisk"], ["rates", "insurance"]),
        ("Albion과 Brisk의 가격을 비교해줘", "compare", ["Albion", "Brisk"], ["가격"]),
        ("Brief me on overtime and night work", "digest", [], ["overtime", "night work"]),
        ("What did we agree on 6 February 2026?", "digest", ["6 February 2026"], []),
        ("What is the surcharge of each carrier?", "each", [], ["surcharge"]),
        ("Show me clause 3.1 of the handbook", "part", ["handbook"], ["clause 3.1"]),
        ("Which files are in this folder?", "files", [], []),
    ],
)
def test_a_special_request_gets_its_kind_subjects_and_topics(request_of, question, kind, subjects, topics):
    request = request_of(question)
    assert (request.kind, request.subjects, request.topics) == (kind, subjects, topics)


@pytest.mark.parametrize(
    ("question", "parts"),
    [
        ("Who owns the depot, and when is it open?", ["Who owns the depot?", "owns depot: When is it open?"]),
        ("식대와 통근 수당은 얼마인가요?", ["식대는 얼마인가요?", "통근 수당은 얼마인가요?"]),
        ("What do Albion and Brisk charge?", ["What do Albion charge?", "What do Brisk charge?"]),
    ],
)
def test_several_questions_are_asked_one_by_one(request_of, question, parts):
    assert [each.text for each in request_of(question).questions] == parts


@pytest.mark.parametrize(
    ("earlier", "question", "standalone"),
    [
        ("What does Albion charge?", "And Brisk?", "What does Brisk charge?"),
        ("When does the day shift start?", "what about the night shift?", "When does the night shift start?"),
        ("Who runs the York depot?", "No, I meant the Leeds depot", "Who runs the Leeds depot?"),
        ("What does Albion charge?", "What is its address?", "Albion: What is its address?"),
        ("How much leave do I get?", "And if I work part time?", "How much leave do I get if I work part time?"),
        ("과장 숙박비는 얼마예요?", "그럼 부장 숙박비는요?", "부장 숙박비는 얼마예요?"),
        ("What does Albion charge?", "Is it possible to swap a shift?", "Is it possible to swap a shift?"),
    ],
)
def test_a_follow_up_keeps_its_subject_and_a_new_question_drops_it(request_of, earlier, question, standalone):
    assert request_of(earlier, question).text == standalone


@pytest.mark.parametrize("question", ["", "?", "\x00", "[" * 5_000, "a." * 5_000, "그"])
def test_odd_input_is_never_rewritten_or_a_crash(request_of, question):
    assert request_of(question).text == question
