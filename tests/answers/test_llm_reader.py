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
            return research(LEASE, question, engine="extractive", reader="llm", base_url=server.url, **options)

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
