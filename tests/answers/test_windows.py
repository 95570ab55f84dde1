from hypothesis import given
from hypothesis import strategies as st

from research_agent.answers.judge import Judgement, Token
from research_agent.answers.statements import statements_of
from research_agent.answers.windows import windows_of
from research_agent.library.profiles import Profiles
from research_agent.types import Evidence

LINES = [
    "Staff get 25 days of leave. It may not be carried over.",
    "Can I park here?",
    "Bring these:",
    "- a whistle",
    "- a dry bag",
    "연차 휴가는 15일이다. 다만 첫해에는 11일이다.",
    "9.2 Limitation of Liability. The supplier pays at most the fees. " * 3,
]


def windows(text, size=520, **fields):
    return windows_of(Evidence(source="a.md", text=text, title="Rules", **fields), Profiles({}), size)


@given(st.lists(st.sampled_from(LINES), max_size=12), st.integers(1, 900))
def test_each_statement_is_in_one_window_at_its_place(lines, size):
    text = "\n".join(lines)
    found = windows(text, size)
    places = [
        (window.text[slice(*span)], each)
        for window in found
        for each, span in zip(window.statements, window.spans, strict=True)
    ]
    assert [each for _, each in places] == statements_of(Evidence(source="a.md", text=text, title="Rules"))
    assert all(words == each.core for words, each in places)
    assert all(window.text.startswith("Rules") for window in found)


def test_an_answer_is_read_after_the_question_that_it_answers():
    [window] = windows("Can I park here?\nOnly after six in the evening.")
    assert "Can I park here?\nOnly after six" in window.text


def test_a_list_that_is_cut_keeps_its_lead_in():
    first, *rest = windows("Bring these:\n- a loud whistle\n- a small dry bag\n- a spare layer", 20)
    assert rest and all("Bring these:" in window.text for window in (first, *rest))


def test_the_key_is_one_item_or_the_whole_list_as_the_answer_is_spread():
    [window] = windows("Bring these:\n- a whistle\n- a dry bag\n- a phone")

    def key(*shares):
        return Judgement(window, 3.0, [Token(*each, 0) for each in zip(window.spans, shares, strict=True)]).key

    assert key(0.05, 0.05, 0.85, 0.05).text == "Bring these: a dry bag"
    assert key(0.1, 0.35, 0.3, 0.25).items == ("- a whistle", "- a dry bag", "- a phone")
