import shutil

import pytest

from research_agent import Workspace

DOCS = {
    "refunds.md": "# Refunds\n\nCustomers may request a refund within 30 days of delivery.\n",
    "prices.csv": "Plan,Price per seat\nBasic,$20\nPro,$45\n",
    "facts.yaml": "Support email: help@shop.example.com\n급여일: 매월 25일\n",
    **{f"memo{n}.md": f"# Memo {n}\n\n" + f"Depot {n} stores pallets of kind {n * 7}. " * 20 for n in range(9)},
}


@pytest.fixture(scope="session")
def ingested(tmp_path_factory):
    """A home that has read DOCS once, for each test to copy."""
    root = tmp_path_factory.mktemp("ingested")
    (root / "docs").mkdir()
    for name, text in DOCS.items():
        (root / "docs" / name).write_text(text, "utf-8")
    with Workspace(root / "home", embed_seconds=60) as ws:
        library = ws.library(docs=root / "docs")
        library.refresh()
        return library.corpus.directory


@pytest.fixture
def docs(folder, ws, ingested):
    docs = folder(DOCS)
    shutil.copytree(ingested, ws._corpora.register(docs, None).directory)
    return docs


@pytest.fixture(params=["chat", "responses"])
def api(request):
    return request.param


@pytest.fixture
def ask(ws, docs, out):
    """Asks through a scripted server, and returns the report's JSON."""

    def run(server, question="What is the refund period?", **options):
        return ws.research(question, **{"docs": docs, "out": out, "base_url": server.url, **options}).to_dict()

    return run


@pytest.fixture
def research(ws, folder, out):
    return lambda files, question, **options: ws.research(question, docs=folder(files), out=out, **options).to_dict()
