import json
import re

import pytest
from provider import Provider, fails, messages, offered, says
from scripts import texts

pytestmark = pytest.mark.slow

RULE = "Tenants may keep one cat with the landlord's written consent."
LEASE = {"lease.md": f"# Lease\n\n## Rent\n\nThe rent is $900 a month.\n\n## Animals\n\n{RULE}"}


def choosing(state, **more):
    def reply(request):
        assert not offered(request)
        number = re.search(rf"\[(\d+)\] {re.escape(RULE)}", messages(request)[-1].text)[1]
        said = json.dumps({"state": state, "sentences": [int(number)], **more})
        return says(f"Here it is:\n```json\n{said}\n```", usage=(120, 30))

    return reply


@pytest.fixture
def read(research):
    def run(script, question="Can I have a pet?", **options):
        with Provider(script) as server:
            return research(LEASE, question, engine="extractive", base_url=server.url, **{"reader": "llm", **options})

    return run


def test_the_chosen_sentence_is_quoted_and_the_request_is_counted(read):
    report = read([choosing("answered", yes_no=True)])
    assert (texts(report), report["yes_no"]) == ([RULE], "yes")
    assert (report["usage"]["input_tokens"], report["usage"]["output_tokens"]) == (120, 30)


def test_an_unsure_model_gives_the_closest_passage_and_no_verdict(read):
    report = read([choosing("unsure", yes_no="no")], "Can I have a parrot?")
    assert (report["status"], report["claims"], report["yes_no"]) == ("no_evidence", [], None)
    assert RULE in report["nearest"][0]["quote"]


@pytest.mark.parametrize(
    "reply", [says("It is $900."), says('{"state": "answered", "sentences": [99]}'), fails(401, "Bad key")]
)
def test_the_local_reader_stands_in_and_the_report_says_so(read, reply):
    report = read([reply], "What is the monthly rent?")
    assert texts(report)[0] == "The rent is $900 a month."
    assert "local" in report["gaps"][0]


def test_no_request_is_made_past_the_budget(read):
    report = read([], "What is the monthly rent?", max_tokens=1_000)
    assert texts(report)[0] == "The rent is $900 a month."
    assert "budget" in report["gaps"][0]


def test_a_reading_too_long_for_the_context_is_not_sent(research):
    with Provider([], models=["smol:latest"], ollama_context=200) as server:
        report = research(LEASE, "What is the monthly rent?", engine="extractive", reader="llm", base_url=server.url)
    assert "context of 200 tokens" in report["gaps"][0]


def always(request):
    """As a weak model does, it finds an answer in anything, and not in the right sentence."""
    numbers = re.findall(r"\[(\d+)\] (?!The rent is)", messages(request)[-1].text) or [1]
    return says(json.dumps({"state": "answered", "sentences": [int(numbers[0])], "yes_no": "no"}))


@pytest.mark.parametrize("model", [always, lambda request: says('{"state": "not_found"}'), lambda request: says("Hm.")])
@pytest.mark.parametrize("question", ["What is the monthly rent?", "Is the rent $900?", "Can I have a parrot?"])
def test_a_weak_second_opinion_changes_nothing(read, research, model, question):
    paired, alone = read(model, question, reader="both"), research(LEASE, question)
    assert all(paired[key] == alone[key] for key in ("claims", "nearest", "yes_no", "gaps"))


def test_a_second_opinion_counts_if_it_finds_nothing_without_its_choice(read):
    script = [choosing("answered", yes_no="yes"), says('{"state": "not_found"}')]
    report = read(script, "May tenants keep a cat?", reader="both")
    assert (texts(report)[0], report["yes_no"]) == (RULE, "yes")
