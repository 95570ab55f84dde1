"""The MCP server, through the SDK's own client."""

import json
import os
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from scripts import claim

from research_agent.mcp_server import make_server
from research_agent.tools import BUILT_IN

pytestmark = [pytest.mark.slow, pytest.mark.anyio]

REFUND, PRICE = "The refund period is 30 days.", "A seat costs $40 a month."


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def docs(folder):
    return folder({"refunds.txt": REFUND, "prices.txt": PRICE})


async def said(client, tool, *, fails=False, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error == fails, result.content
    return result.content[0].text


async def test_over_stdio_a_client_lists_searches_verifies_and_gets_a_report(docs, home):
    command = ["-m", "research_agent", "mcp", "--docs", str(docs)]
    progress, stray = [], []

    async def on_progress(done, total, message):
        progress.append(message)

    async def on_message(message):
        if isinstance(message, Exception):  # a line on stdout that is not a message
            stray.append(message)

    server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
    async with Client(server, message_handler=on_message) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        found = await said(client, "search_documents", query="refund period", top_k=1)
        right = await said(client, "verify_claim", claim=REFUND, evidence_text=f"{PRICE} {REFUND}")
        wrong = await said(client, "verify_claim", claim="The refund period is 60 days.", evidence_text=REFUND)
        report = await client.call_tool(
            "research", {"question": "What is the refund period?"}, progress_callback=on_progress
        )

    assert set(tools) == {
        *("search_documents", "lookup", "read_file", "list_documents", "query_table", "find_themes"),
        *("calculator", "word_count", "finish", "list_corpora", "verify_claim", "research", "find_answer"),
        *("ask_each", "recall"),
    }
    assert {name for name, tool in tools.items() if not tool.annotations.read_only_hint} == {"finish", "research"}
    for tool in (tool for tool in BUILT_IN if tool.name in tools):
        assert tools[tool.name].description == tool.spec.description
        assert tools[tool.name].input_schema["properties"].keys() >= {"corpus", *tool.spec.parameters["properties"]}
    assert found == f"[E1] refunds.txt, paragraph 1\n{REFUND}"
    assert [json.loads(text)["verdict"] for text in (right, wrong)] == ["supported", "rejected"]
    assert report.structured_content["claims"][0]["text"] == REFUND
    assert Path(report.structured_content["report"]) == home / "reports" / "what-is-the-refund-period.md"
    assert f"{REFUND} [1]" in report.content[0].text
    assert any(message.startswith("Plan: ") for message in progress)
    assert stray == []


async def test_an_assistant_reads_calculates_and_finishes_with_no_key(ws, docs, out):
    question = "What do 25 seats cost a month?"
    lines = ["Dear team,", claim(PRICE), claim("40 × 25 = 1,000", "E2"), claim("A seat costs $9."), "I suggest 20."]
    draft = {"question": question, "title": "Seats", "report": "\n\n".join(lines)}
    async with Client(make_server(ws, out, str(docs))) as client:
        assert (await said(client, "read_file", path="prices.txt")).startswith("[E1] prices.txt")
        assert "25" in await said(client, "calculator", expression="40 * 25", fails=True)
        assert "40 × 25 = 1,000" in await said(client, "calculator", expression="40 * 25", question=question)
        assert "Sentence 5" in await said(client, "finish", **draft, fails=True)
        assert list(out.glob("*")) == []
        report = (await client.call_tool("finish", draft)).structured_content
        # Evidence keeps its label, is shown in full again, and can be cited in the next report.
        assert (await said(client, "read_file", path="prices.txt")).startswith(f"[E1] prices.txt, paragraph 1\n{PRICE}")
        assert f"{PRICE} [1]" in await said(client, "finish", question="What is the price?", report=claim(PRICE))

    assert [claim["text"] for claim in report["claims"]] == [PRICE, "40 × 25 = 1,000"]
    assert [claim["text"] for claim in report["rejected"]] == ["A seat costs $9."]
    assert [given["origin"] for given in report["calculations"][0]["inputs"]] == ["evidence", "question"]
    assert json.loads(Path(report["report"]).with_suffix(".json").read_bytes()) == report
    assert Path(report["report"]).read_text("utf-8").startswith("# Seats\n\nDear team,\n\n")
    assert ws.runs()[0]["log"][-2]["text"] == "save_report(What is the price?)"
    assert [(run["question"], run["status"], run["usage"]["tool_calls"]) for run in ws.runs()] == [
        ("What is the price?", "complete", 1),
        (question, "complete", 2),
    ]


async def test_an_assistant_mends_a_fact_that_has_no_marker(ws, docs, out):
    async with Client(make_server(ws, out, str(docs))) as client:
        await said(client, "read_file", path="refunds.txt")
        assert "has no marker" in await said(
            client, "finish", question="Refunds?", report="Refunds are paid in cash.", fails=True
        )
        mended = await said(client, "finish", question="Refunds?", mend=[{"number": 1, "text": claim(REFUND)}])
    assert f"{REFUND} [1]" in mended


async def test_a_quote_from_a_file_that_has_since_changed_is_rejected(ws, docs, out):
    async with Client(make_server(ws, out, str(docs))) as client:
        await said(client, "read_file", path="refunds.txt")
        (docs / "refunds.txt").write_text("The refund period is 14 days.")
        refusal = await said(client, "finish", question="Refunds?", report=claim(REFUND), fails=True)
    assert "refunds.txt has changed or gone since E1 was found" in refusal


async def listed(client):
    return [each["name"] for each in json.loads(await said(client, "list_corpora"))["corpora"]]


async def test_a_server_started_on_a_folder_reaches_no_other(ws, docs, folder, out):
    ws.ingest(folder({"parking.txt": "Parking is free."}, "office"))
    async with Client(make_server(ws, out, str(docs))) as client:
        assert await listed(client) == ["docs"]
        assert "refunds.txt" in await said(client, "list_documents", corpus="DOCS")
        for tool, arguments in (("list_documents", {}), ("research", {"question": "Is parking free?"})):
            assert "Choose from: docs." in await said(client, tool, corpus="office", fails=True, **arguments)


async def test_one_calls_corpus_does_not_become_the_default(ws, docs, folder, out):
    ws.ingest(folder({"parking.txt": "Parking is free."}, "office"))
    ws.ingest(docs)
    async with Client(make_server(ws, out)) as client:
        assert "Parking is free" in await said(client, "research", corpus="office", question="Is parking free?")
        assert "refunds.txt" in await said(client, "list_documents")
        assert await listed(client) == ["docs", "office"]


async def test_bad_calls_are_explained(ws, docs, out, tmp_path):
    (tmp_path / "secret.txt").write_text("4711")
    async with Client(make_server(ws, out)) as client:
        assert "There is no corpus yet" in await said(client, "list_documents", fails=True)
        ws.ingest(docs)
        for tool, arguments, cause in [
            ("save_report", {"name": "x"}, "There is no tool 'save_report'"),
            ("search_documents", {}, "query: Field required"),
            ("search_documents", {"query": "x", "corpus": "nope"}, "Choose from: docs"),
            ("search_documents", {"query": "x", "corpus": 3}, "corpus is not text"),
            ("read_file", {"path": "../secret.txt"}, "No document in the corpus 'docs' matches"),
            ("finish", {"report": "None."}, "question is missing"),
            ("research", {"question": " "}, "The question is empty"),
        ]:
            assert cause in await said(client, tool, fails=True, **arguments)


async def test_an_assistant_asks_every_document_and_counts_the_rows(ws, docs, out):
    async with Client(make_server(ws, out, str(docs))) as client:
        listing = await said(client, "ask_each", questions=["How long is the refund period?"])
        counted = await said(client, "query_table", sql="SELECT COUNT(*) AS documents FROM grid")
    assert "30 days" in next(line for line in listing.splitlines() if line.startswith("refunds.txt"))
    assert counted.splitlines()[-1] == "2"
