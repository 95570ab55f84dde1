import json
import os
import signal
import socket
import subprocess
import sys
import threading

import pytest
from provider import Provider, fails, hangs, out_of_quota
from scripts import REFUND, finish, search

pytestmark = pytest.mark.slow

QUESTION = "What is the refund period?"


@pytest.fixture
def docs(folder):
    return folder({"refunds.md": f"# Refunds\n\n{REFUND}", "photo.raw": b"\x89PNG"})


def test_ingest_search_ask_status_and_remove(research, docs, tmp_path):
    unread = [{"source": "photo.raw", "reason": "unsupported file type .raw"}]
    counts = json.loads(research("ingest", docs, "--json")[1])
    assert counts == {"corpus": "docs", "added": 1, "updated": 0, "removed": 0, "unchanged": 0, "unread": unread}
    [passage] = json.loads(research("search", "refund", "--json")[1])
    assert list(passage) == ["source", "page", "locator", "text", "score"]
    status, printed, progress = research(QUESTION)
    assert (status, printed.splitlines()[0]) == (0, f"{REFUND} [refunds.md, § Refunds]")
    assert printed.endswith(f"{tmp_path / 'reports' / 'what-is-the-refund-period.md'}\n")
    assert "Engine: extractive; nothing leaves this machine" in progress
    assert json.loads(research("--json", QUESTION)[1])["report"].endswith("period-2.md")
    assert "1 of 1 citations hold" in research("check", "reports/what-is-the-refund-period.json")[1]
    run = json.loads(research("runs", "--json")[1])[0]["run"]
    assert "find_answer: answered" in research("runs", run)[1]
    assert "Not read: photo.raw" in research("status")[1]
    assert research("remove", "docs")[0] == 0
    assert (docs / "refunds.md").exists()
    assert "No corpus yet" in research("status")[1]


def test_chat_and_continue(research, docs):
    status, printed, _ = research("chat", "--docs", docs, stdin=f"{QUESTION}\n\nand twice that?\nexit\n")
    assert status == 0
    assert "30 × 2 = 60" in printed
    assert "60 × 3 = 180" in research("and triple that?", "--continue")[1]


def test_memory(research):
    research("memory", "add", "Answer briefly.")
    research("memory", "add", "금액은 원화로")
    research("memory", "forget", 1)
    assert json.loads(research("memory", "list", "--json")[1]) == [{"id": 2, "text": "금액은 원화로"}]


def closed_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"http://127.0.0.1:{probe.getsockname()[1]}/v1"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["ingest", "nowhere"], 1, "does not exist"),
        (["ingest", "empty"], 1, "has no documents"),
        (["ingest", "docs/refunds.md"], 1, "is not a folder"),
        ([QUESTION], 1, "no corpus yet"),
        ([QUESTION, "--corpus", "nope"], 1, "no corpus named 'nope'"),
        ([""], 2, "question is empty"),
        (["ask"], 2, "question is empty"),
        (["word " * 1_000], 2, "limit is 2,000"),
        ([QUESTION, "--docs", "docs", "--max-steps", "0"], 2, "max_steps"),
        ([QUESTION, "--docs", "docs", "--engine", "magic"], 2, "engine"),
        ([QUESTION, "--docs", "docs", "--engine", "llm"], 1, "OPENAI_API_KEY"),
        ([QUESTION, "--docs", "docs", "--out", "docs/refunds.md/x"], 1, "Cannot save in"),
        ([QUESTION, "--docs", "docs", "--source", "refund.md"], 1, "Did you mean: refunds.md"),
        ([QUESTION, "--docs", "docs", "--template", "none.j2"], 1, "Cannot use the template"),
        ([QUESTION, "--docs", "docs", "--base-url", closed_port()], 1, "127.0.0.1"),
        ([QUESTION, "--continue"], 1, "no earlier question"),
        (["resume"], 1, "No run was interrupted"),
        (["check", "docs/refunds.md"], 1, "Cannot open"),
        (["memory", "forget", "9"], 1, "no memory 9"),
    ],
)
def test_a_mistake_gets_one_line(research, docs, tmp_path, arguments, status, cause):
    (tmp_path / "empty").mkdir()
    code, printed, progress = research(*arguments)
    errors = [line for line in progress.splitlines() if line.startswith("Error: ")]
    assert (code, printed, errors) == (status, "", progress.splitlines()[-1:])
    assert cause in errors[0]


def test_one_word_is_a_mistyped_command_not_a_question(research):
    status, _, progress = research("injest")
    assert status == 2
    assert "No such command" in progress


def test_a_bad_setting_names_its_source(research, home, monkeypatch):
    home.mkdir()
    (home / "config.yaml").write_text("max-stepz: 3")
    assert "max_stepz in" in research("status")[2]
    (home / "config.yaml").write_text("max_steps: 3")
    monkeypatch.setenv("RESEARCH_MAX_STEPS", "many")
    assert "RESEARCH_MAX_STEPS" in research("status")[2]


def test_a_bad_key_is_an_error_and_a_later_failure_saves_the_report(research, docs):
    with Provider([fails(401), search(), out_of_quota()]) as server:
        status, printed, progress = research(QUESTION, "--docs", docs, "--base-url", server.url)
        assert (status, printed) == (1, "")
        assert "OPENAI_API_KEY" in progress.splitlines()[-1]
        status, printed, _ = research(QUESTION, "--base-url", server.url, "--json")
    assert (status, json.loads(printed)["status"], json.loads(printed)["claims"][0]["text"]) == (1, "partial", REFUND)


def test_a_model_that_cannot_be_had_keeps_what_was_read(research, docs, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("RESEARCH_EMBEDDING_MODEL", "sentence-transformers/not-downloaded")
    status, _, progress = research("ingest", docs)
    assert status == 1
    assert progress.splitlines()[-1].startswith("Error: Cannot load or download the model")
    assert REFUND in research("search", "refund")[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stopped_process_resumes_without_repeating_a_request(research, docs, tmp_path, stop, status):
    waiting = threading.Event()
    with Provider([search(), lambda _: waiting.set() or hangs(), finish()]) as server:
        command = [sys.executable, "-m", "research_agent", QUESTION, "--docs", docs, "--base-url", server.url]
        process = subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
        assert waiting.wait(300)
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == status
        assert json.loads(research("resume", "--json")[1])["claims"][0]["text"] == REFUND


def imported(*arguments, cwd=None):
    command = [sys.executable, "-X", "importtime", "-m", "research_agent", *map(str, arguments)]
    done = subprocess.run(
        command, capture_output=True, check=True, cwd=cwd, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    return {line.rpartition("| ")[2].strip() for line in done.stderr.decode().splitlines()}, done.stdout.decode()


def test_help_loads_nothing_heavy_and_writes_nothing(home):
    modules, _ = imported("--help")
    assert "typer" in modules
    assert not modules & {"torch", "chromadb", "openai", "onnxruntime", "numpy", "pydantic", "jinja2"}
    assert not home.exists()


def test_a_question_needs_no_torch_or_network_client_and_prints_utf8(docs, tmp_path):
    modules, printed = imported(QUESTION, "--docs", docs, cwd=tmp_path)
    assert "§ Refunds" in printed
    assert "onnxruntime" in modules
    assert not modules & {"torch", "sentence_transformers", "huggingface_hub", "openai", "duckdb"}
