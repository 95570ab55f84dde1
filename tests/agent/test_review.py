"""What happens to a language model's draft: no way round the checks, a second reading, and mending."""

import json
import re
from pathlib import Path

import pytest
from provider import Provider, calls, fails, says
from scripts import claim, finish, results, texts

from research_agent.library.profiles import Profiles
from research_agent.settings import Settings
from research_agent.verify.claim import facts_of_text
from research_agent.verify.review import Review

pytestmark = pytest.mark.slow

LAW = "This lease is governed by the laws of the State of Montana."
EXIT = "The tenant may end this lease at any time, provided that all rent has been paid."
DEPOSIT = "The deposit is $900."
LEASE = {"lease.md": f"# Lease\n\n{LAW} {EXIT} {DEPOSIT}"}
INVENTED = claim("The landlord insures the tenant's furniture.", quote=DEPOSIT)
REWORDED = claim("Montana law governs the lease.", quote=LAW)


@pytest.fixture
def run(ws, folder, out):
    """Reads each file, then hands in the drafts in turn. The last is sent again if it comes back."""

    def research(*drafts, files=LEASE, question="What does the lease say?", settings=None, **provider):
        replies = [calls(*(("read_file", {"path": path}) for path in files)), *drafts]
        with Provider(lambda _: replies.pop(0) if len(replies) > 1 else replies[0], **provider) as server:
            report = ws.research(question, docs=folder(files), out=out, base_url=server.url, **settings or {})
        return report.to_dict(), server

    return research


def verdicts(report):
    return [each["verdict"] for each in report["claims"]]


def markdown(report):
    return Path(report["report"]).read_text("utf-8")


def table(column, cells):
    rows = [{"subject": subject, "cells": [cell]} for subject, cell in cells.items()]
    return {"heading": "Leases", "columns": [column], "rows": rows}


def reader(supported):
    def reply(prompt):
        numbers = map(int, re.findall(r"^Claim (\d+)", prompt, re.MULTILINE))
        lines = (json.dumps({"claim": n, "supported": supported, "why": "wrong party"}) for n in numbers)
        return says("\n".join(lines), usage=(700, 30))

    return reply


def test_a_proviso_cut_from_the_quote_is_judged_and_printed(run):
    report, _ = run(finish(claim("The tenant may end this lease at any time")))
    assert (verdicts(report), report["claims"][0]["citations"][0]["quote"]) == (["doubtful"], EXIT)
    assert "provided that all rent" in report["claims"][0]["reason"]


def test_calling_a_fact_advice_does_not_spare_it(run):
    advice = claim("We recommend setting money aside for the deposit.", quote=DEPOSIT, kind="advice")
    report, _ = run(finish(INVENTED | {"kind": "advice"}, advice))
    assert verdicts(report) == ["doubtful", "supported"]


def test_a_typed_reference_number_is_removed(run):
    report, _ = run(finish(claim("The deposit is $900 [7].", quote=DEPOSIT)))
    assert texts(report) == [DEPOSIT]


def test_the_positions_of_a_conflict_are_judged(run):
    files = {"a.md": "Smoking is banned in the flat.", "b.md": "The flat has a balcony."}
    positions = [
        {"value": "Smoking is banned", "citations": [{"evidence": "E1", "quote": files["a.md"]}]},
        {"value": "Smoking is allowed", "citations": [{"evidence": "E2", "quote": files["b.md"]}]},
    ]
    report, _ = run(finish(claim(files["a.md"]), conflicts=[{"topic": "Smoking", "positions": positions}]), files=files)
    assert (report["conflicts"], [each["text"] for each in report["rejected"]]) == ([], ["Smoking: Smoking is allowed"])


@pytest.mark.parametrize(("column", "verdict"), [("Governing law", "supported"), ("Tenant's birthplace", "doubtful")])
def test_a_cell_is_judged_with_its_column(run, column, verdict):
    cells = table(column, {"Lease": claim("Montana", quote=LAW)})
    report, _ = run(calls(("finish", {"answer": [], "tables": [cells]})))
    assert verdicts(report) == [verdict]


def test_cells_do_not_count_against_the_limit_and_what_is_past_it_has_not_failed(run):
    cells = table("Deposit", {subject: claim(DEPOSIT) for subject in ("Flat", "Home", "Rooms")})
    draft = finish(claim(LAW), tables=[cells], sections=[{"heading": "More", "claims": [claim(EXIT), claim(DEPOSIT)]}])
    report, _ = run(draft, settings={"max_claims": 2})
    assert (texts(report), report["rejected"]) == ([LAW, DEPOSIT, DEPOSIT, DEPOSIT, EXIT], [])
    assert "2 of 3 statements are shown" in report["gaps"][0]


def test_a_claim_may_count_the_documents(run):
    renews = "The lease renews automatically."
    files = {"a.md": f"{renews} Rent is due monthly.", "b.md": f"{renews} Pets are welcome.", "c.md": LAW}
    citations = [{"evidence": evidence, "quote": renews} for evidence in ("E1", "E2")]
    claims = [{"text": f"Two of the {count} leases renew automatically.", "citations": citations} for count in (3, 14)]
    report, _ = run(finish(*claims), files=files)
    assert (texts(report), verdicts(report)) == ([claims[0]["text"]], ["supported"])


def test_one_claim_is_mended_and_another_dropped_without_sending_the_rest(run):
    cut = claim("The tenant can leave at any time.", quote=EXIT)
    mend = [{"number": 2, "claim": claim(EXIT)}, {"number": 3, "claim": None}]
    report, server = run(finish(REWORDED, cut, INVENTED), calls(("finish", {"answer": [], "mend": mend})))
    feedback = results(server.requests[2])[-1]
    assert re.findall(r"Claim (\d)", feedback) == ["2", "3"]
    assert (texts(report), verdicts(report)) == ([REWORDED["text"], EXIT], ["supported"] * 2)
    assert len(server.second_readings) == 1  # what was judged is not judged again


def test_a_claim_on_struck_text_is_doubtful_even_word_for_word(run):
    report, _ = run(finish(claim(DEPOSIT, "E2")), files={"lease.md": f"# Lease\n\n{LAW} ~~{DEPOSIT}~~"})
    assert verdicts(report) == ["doubtful"] and "struck out" in report["claims"][0]["reason"]


def test_a_second_reading_sees_each_sentence_once(run):
    twice = REWORDED | {"citations": REWORDED["citations"] * 2}
    _, server = run(finish(twice), second_reader=reader(True))
    assert server.second_readings[0].count(LAW) == 1


def test_a_second_reading_can_doubt_what_the_local_check_passed(run):
    report, server = run(finish(REWORDED), second_reader=reader(False))
    [checked] = report["claims"]
    assert (checked["verdict"], checked["checks"][-2:]) == ("doubtful", ["support", "second_reading"])
    assert "wrong party" in checked["reason"]
    assert "What does the lease say" not in server.second_readings[0]
    assert report["usage"]["input_tokens"] >= 700
    assert "second reading by the language model: 1" in markdown(report)


def test_a_second_reading_cannot_pass_what_a_veto_failed(run):
    report, _ = run(finish(claim("The tenant can end this lease at any time.", quote=EXIT)), second_reader=reader(True))
    assert verdicts(report) == ["doubtful"]


@pytest.mark.parametrize("reply", [says("They all look fine to me."), fails(400, "Bad request")])
def test_a_second_reading_that_fails_is_not_said_to_have_run(run, reply):
    report, _ = run(finish(REWORDED, INVENTED), second_reader=lambda _: reply)
    assert verdicts(report) == ["supported", "doubtful"]
    assert [each["checks"][-1] for each in report["claims"]] == ["support"] * 2


def test_a_check_that_did_not_run_never_passes_a_claim(run, tmp_path):
    (tmp_path / "no-model").mkdir()
    report, _ = run(finish(REWORDED, claim(DEPOSIT)), settings={"entailment_model": str(tmp_path / "no-model")})
    assert verdicts(report) == ["doubtful", "supported"]
    assert "1 could not be checked" in markdown(report)


def test_what_the_deadline_cuts_off_is_unchecked(home):
    evidence = "The depot opens at six and closes at ten."
    wordings = [facts_of_text(text, evidence).wording for text in ("The depot opens daily.", "The depot shuts late.")]
    first, second = Review(Settings.load(home), Profiles({}), None, 0, {}).judge(wordings).values()
    assert (first.checks, second.state, second.checks) == (("support",), "unchecked", ())
