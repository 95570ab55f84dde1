"""The checks of this machine: the stores, the local models and OCR."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from research_agent import encoders
from research_agent.agent.journal import Journal
from research_agent.agent.memory import Memory
from research_agent.database import Database
from research_agent.doctor.check import Check
from research_agent.encoders.adapters import ADAPTERS
from research_agent.encoders.cache import Kind, UnsoundError, folder_of, opened
from research_agent.errors import ResearchError
from research_agent.formats.pdf import ocr
from research_agent.jobs.storage import Storage
from research_agent.library.corpora import Corpora, Corpus
from research_agent.library.library import Library
from research_agent.settings import Settings
from research_agent.verify.entailment import MULTILINGUAL

_LITTLE_SPACE = 2 * 10**9  # about what preparing one model takes


def stores(home: Path, settings: Settings) -> Iterator[Check]:
    yield (usable := _home(home))
    if usable.state == "fault":
        return
    yield _tried("Runs", partial(_sound, Journal, home))
    yield _tried("Preferences", partial(_sound, Memory, home))
    yield _tried("Jobs", partial(_jobs, home))
    yield (listed := _tried("Corpora", partial(_sound, Corpora, home)))
    if listed.state == "ok":
        with closing(Corpora(home)) as corpora:
            for corpus in corpora.all():
                yield _corpus(corpus, home, settings)


def models(settings: Settings) -> Iterator[Check]:
    wanted: dict[Kind, list[str | None]] = {
        "embedder": [settings.embedding_model] if settings.embedding_model else [*encoders.EMBEDDERS.values()],
        "cross_encoder": [
            *([settings.rerank_model] if settings.rerank_model else encoders.RERANKERS.values()),
            *(encoders.ENGLISH_ENTAILMENT, encoders.LARGE_ENGLISH_ENTAILMENT, MULTILINGUAL, settings.entailment_model),
        ],
        "judge": [*ADAPTERS],
    }
    for kind, names in wanted.items():
        for name in dict.fromkeys(filter(None, names)):
            yield _model(kind, name, settings)


def scans() -> Check:
    program = shutil.which("tesseract")
    if program is None:
        return Check("OCR", "warning", f"Scans cannot be read. Install Tesseract: {ocr.INSTALL}")
    if "kor" not in ocr.languages(program):
        return Check("OCR", "warning", f"Korean scans cannot be read. Add the language: {ocr.INSTALL}")
    return Check("OCR", "ok", "Tesseract reads English and Korean.")


def _tried(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, "ok", attempt())
    except ResearchError as error:
        return Check(name, "fault", str(error))


def _home(home: Path) -> Check:
    try:
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        tempfile.TemporaryFile(dir=home).close()
    except OSError as error:
        return Check("Home", "fault", f"Cannot use {home} ({error.strerror}). Set RESEARCH_HOME to another folder.")
    free = shutil.disk_usage(home).free
    detail = f"{home} has {free / 10**9:,.1f} GB free."
    return Check("Home", "ok", detail) if free >= _LITTLE_SPACE else Check("Home", "warning", f"{detail} Free some.")


def _sound(store: Callable[[Path], Database], home: Path) -> str:
    with closing(store(home)) as database:
        database.check()
        return f"{database.path.name} is sound."


def _jobs(home: Path) -> str:
    with closing(Storage(home)) as storage:
        storage.check()
        return f"{storage.name} answers."


def _corpus(corpus: Corpus, home: Path, settings: Settings) -> Check:
    name, ingest = f"Corpus {corpus.name}", f'Run `research ingest "{corpus.folder}"`.'
    try:
        with closing(Library(corpus, home, settings)) as library:
            library.store.check()
            documents, unread = len(library.files()), len(library.unread(None))
            (embedded, passages), is_indexed = library.vector_progress(), library.is_indexed()
    except ResearchError as error:
        return Check(name, "fault", str(error))
    if not corpus.folder.is_dir():
        remedy = f'Put it back, or run `research remove "{corpus.name}"` and ingest it where it is now.'
        return Check(name, "fault", f"Its folder {corpus.folder} is gone. {remedy}")
    if embedded < passages:
        return Check(name, "warning", f"Search by meaning covers {embedded:,} of {passages:,} passages. {ingest}")
    if not is_indexed and settings.chroma_url:
        return Check(name, "warning", f"Chroma is behind or away. Check RESEARCH_CHROMA_URL. {ingest}")
    if not is_indexed and passages >= settings.chroma_from:
        return Check(name, "warning", f"Chroma is behind, so searches are slower. {ingest}")
    if unread:
        return Check(name, "warning", f"Files not read in full: {unread:,}. `research status` says why.")
    return Check(name, "ok", f"Documents: {documents:,}.")


def _model(kind: Kind, name: str, settings: Settings) -> Check:
    folder = folder_of(kind, name, settings.cache)
    if not folder.is_dir():
        return Check("Local model", "ok", f"{name} will be downloaded when it is first needed.")
    try:
        opened(kind, name, folder, check_again=True)
    except UnsoundError as error:
        return Check("Local model", "fault", f"{name} fails ({error}). Delete {folder}, and it is prepared again.")
    return Check("Local model", "ok", f"{name} works.")
