"""A finished run as its report."""

from __future__ import annotations

from research_agent.agent.state import State, Turn
from research_agent.language.text import language_of
from research_agent.library.library import Library
from research_agent.report.model import CorpusName, Findings, Method, Report


def report_of(state: State, library: Library, missing_models: dict[str, str] | None = None) -> Report:
    turn, started = state.turn, state.turn.started
    findings, files = turn.findings or Findings(), library.files(started.sources)
    embedded, passages = library.vector_progress()
    if missing_models and library.searcher.embedder_name() in missing_models:
        embedded = 0  # stored vectors are no use without the query's
    grid, differences = turn.grid, [each for result in turn.results for each in result.differences]
    cited = {evidence.source for evidence in state.evidence.values()} | {file.source for file in files if grid}
    before = turn.before_takeover or Turn(started)
    cut_short = next((result.cut_short for result in turn.results if result.cut_short), None)
    stop = (before.stop if turn.takeover == "no_report" else None) or turn.stop or cut_short
    is_filled = grid and any(cell.state == "answered" for row in grid.rows for cell in row.cells)
    written_by = "extractive" if turn.takeover or (turn.handed_over and not _model_wrote(turn)) else started.engine
    return Report(
        run=started.run,
        created=started.created,
        question=started.question,
        language=language_of(started.question),
        engine=started.engine,
        model=started.model,
        corpus=CorpusName(started.corpus, started.folder),
        status="partial"
        if stop
        else "complete"
        if findings.claims or findings.conflicts or is_filled
        else "no_evidence",
        stop_reason=stop.reason if stop else "finished",
        error=(stop.error or None) if stop else None,
        claims=findings.claims,
        sections=findings.sections,
        calculations=findings.calculations,
        rejected=findings.rejected,
        conflicts=findings.conflicts,
        gaps=findings.gaps,
        nearest=findings.nearest,
        yes_no=findings.yes_no,
        grid=grid,
        differences=differences,
        exhibits=[result.exhibit for result in (*before.results, *turn.results) if result.exhibit],
        unread=library.unread(started.sources),
        usage=turn.usage.rounded(),
        method=Method(
            turn.notes.plan,
            written_by,
            started.sources,
            len(files),
            passages,
            embedded,
            turn.takeover,
            missing_models or {},
        ),
        paths={file.source: file.path for file in files if file.path != file.source and file.source in cited},
    )


def _model_wrote(turn: Turn) -> bool:
    """Whether the findings are the model's draft, which went back to be mended and never returned."""
    return not any(result.findings and result.outcome == "done" for result in turn.results)
