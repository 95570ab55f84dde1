from pathlib import Path

import pytest

from research_agent import ResearchError, Workspace, encoders
from research_agent.encoders.adapters import ENGLISH_JUDGE

pytestmark = pytest.mark.slow

DOCS = {
    "warranty.md": "# Warranty\n\nThe warranty lasts 24 months.\n\nWarranty desk: extension 12",
    "parking.md": "Parking is free after six.",
    "보증.md": "보증 기간은 24개월입니다.",
    "repairs.csv": "id,status,cost\n1,open,10\n2,closed,25\n3,open,40\n",
}


@pytest.fixture
def ask(home, folder, out, tmp_path):
    """With a cache of its own. Returns the report's JSON and its Markdown."""

    def run(question, files=DOCS):
        with Workspace(home, cache=tmp_path / "cache") as ws:
            report = ws.research(question, docs=folder(files), out=out).to_dict()
        return report, Path(report["report"]).read_text("utf-8")

    return run


@pytest.mark.parametrize(
    ("question", "notice"),
    [
        ("How long does the warranty last?", "Keyword search only"),
        ("What is the warranty desk?", "Keyword search only"),
        ("Write a brief covering warranty and parking", "Keyword search only"),
        ("Compare warranty and parking on months", "Keyword search only"),
        ("보증 기간은 얼마인가요?", "키워드 검색만"),
    ],
)
def test_with_no_model_passages_are_only_closest_and_the_cause_is_given(ask, block_hub, question, notice):
    address = block_hub()
    report, text = ask(question)
    assert (report["status"], report["claims"]) == ("no_evidence", [])
    assert any("24" in each["quote"] for each in report["nearest"])
    assert notice in text and address in text and "refused" in text and "secret" not in text
    assert encoders.EMBEDDERS[True] in report["method"]["missing_models"]


def test_stored_vectors_are_no_use_without_their_model(ask, block_hub, ws, folder):
    files = {"warranty.md": DOCS["warranty.md"]}
    ws.ingest(folder(files))
    block_hub()
    report, text = ask("How long does the warranty last?", files)
    assert "Keyword search only" in text and report["nearest"] and not report["claims"]


def test_a_grid_is_not_filled_without_models(block_hub, home, folder, out, tmp_path):
    block_hub()
    with Workspace(home, cache=tmp_path / "cache") as ws, pytest.raises(ResearchError, match="refused"):
        ws.grid(["How long is the warranty?"], docs=folder(DOCS), out=out)


@pytest.mark.parametrize("has_the_judge", [True, False])
def test_models_copied_from_another_machine_answer(ask, block_hub, copy_model, tmp_path, has_the_judge):
    copy_model("embedder", encoders.EMBEDDERS[False], tmp_path / "cache")
    if has_the_judge:
        copy_model("judge", ENGLISH_JUDGE, tmp_path / "cache")
    block_hub()
    report, text = ask("How long does the warranty last?", {"warranty.md": DOCS["warranty.md"]})
    if has_the_judge:
        assert "24 months" in report["claims"][0]["text"] and not report["method"]["missing_models"]
    else:
        assert "24 months" in report["nearest"][0]["quote"] and not report["claims"]
        assert list(report["method"]["missing_models"]) == [ENGLISH_JUDGE] and "Some local models were missing" in text
