"""Commands that ask questions."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from research_agent.cli.output import AsJson, CorpusName, MovedTo, Sources, live_updates, note, say, say_json, workspace
from research_agent.errors import ResearchError, UsageError

if TYPE_CHECKING:
    from research_agent.report.model import Report
    from research_agent.workspace import Workspace

commands = typer.Typer()


def _option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, show_default=False)


Docs = Annotated[str | None, _option("Ingest this folder and ask in one go.", "FOLDER")]
Out = Annotated[str, _option("Where reports go. Default: reports.", "DIR")]
Engine = Annotated[str | None, _option("auto uses a model if a key or base URL is set.", "auto|llm|extractive")]
ModelName = Annotated[str | None, _option("The language model.", "NAME")]
BaseUrl = Annotated[str | None, _option("An OpenAI-compatible server.", "URL")]
Template = Annotated[str | None, _option("Your own Jinja template for the report.", "FILE")]
MaxSeconds = Annotated[float | None, _option("Time for the research.", "N")]
MaxTokens = Annotated[int | None, _option("Tokens sent and received.", "N")]
MaxCost = Annotated[float | None, _option("US dollars.", "N")]


@commands.command(
    "chat", short_help="Ask follow-up questions, one a line.", help="Ask follow-up questions, one a line."
)
@commands.command("ask")
def ask(
    context: typer.Context,
    question: Annotated[str | None, typer.Argument(metavar="QUESTION")] = None,
    docs: Docs = None,
    corpus: CorpusName = None,
    sources: Sources = None,
    out: Out = "reports",
    engine: Engine = None,
    model: ModelName = None,
    base_url: BaseUrl = None,
    session: Annotated[str | None, _option("Carry on a named conversation.", "NAME")] = None,
    follow_up: Annotated[bool, typer.Option("--continue", help="Follow up the last question.")] = False,
    template: Template = None,
    max_steps: Annotated[int | None, _option("Requests to the model.", "N")] = None,
    max_tool_calls: Annotated[int | None, _option("Tool calls, failed ones included.", "N")] = None,
    max_seconds: MaxSeconds = None,
    max_tokens: MaxTokens = None,
    max_cost: MaxCost = None,
    max_claims: Annotated[int | None, _option("Statements in the report.", "N")] = None,
    tools: Annotated[str | None, _option("Offer only these tools.", "A,B")] = None,
    allow: Annotated[
        list[str] | None, _option("Allow a tool that is off or has side effects. Repeatable.", "TOOL")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Research a question and save the report."""
    options = {
        name: value for name, value in locals().items() if name not in ("context", "question", "follow_up", "as_json")
    }
    if follow_up and session is not None:
        raise UsageError("--continue and --session both choose a conversation. Give one of them.")
    with workspace() as ws:
        if follow_up:
            options["session"] = ws.last_session()
        if context.info_name == "chat":
            _chat(ws, question, options, as_json)
        else:
            _research(lambda **hooks: ws.research(question or "", **options, **hooks), as_json)


@commands.command()
def grid(
    questions: Annotated[list[str] | None, typer.Argument(metavar="[QUESTION]...", show_default=False)] = None,
    columns: Annotated[Path | None, _option("More questions: one a line, or YAML.", "FILE")] = None,
    with_amendments: Annotated[
        bool, typer.Option("--with-amendments", help="A document and its amendments share a row.")
    ] = False,
    docs: Docs = None,
    corpus: CorpusName = None,
    sources: Sources = None,
    out: Out = "reports",
    engine: Engine = None,
    model: ModelName = None,
    base_url: BaseUrl = None,
    template: Template = None,
    max_seconds: MaxSeconds = None,
    max_tokens: MaxTokens = None,
    max_cost: MaxCost = None,
    as_json: AsJson = False,
) -> None:
    """Ask each question of every document, and save a workbook."""
    options = {name: value for name, value in locals().items() if name not in ("questions", "columns", "as_json")}
    from research_agent.grid.columns import read_columns

    with workspace() as ws:
        asked = [*(questions or []), *(read_columns(columns, ws.settings) if columns else [])]
        _research(lambda **hooks: ws.grid(asked, **options, **hooks), as_json)


@commands.command()
def conflicts(
    docs: Docs = None,
    corpus: CorpusName = None,
    sources: Sources = None,
    out: Out = "reports",
    template: Template = None,
    max_seconds: MaxSeconds = None,
    as_json: AsJson = False,
) -> None:
    """Find where a folder's documents contradict each other."""
    options = {name: value for name, value in locals().items() if name != "as_json"}
    with workspace() as ws:
        _research(lambda **hooks: ws.conflicts(**options, **hooks), as_json)


@commands.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    out: Out = "reports",
    template: Template = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed between two files, or two folders."""
    with workspace() as ws:
        _research(lambda on_update, confirm: ws.diff(old, new, out, template=template, on_update=on_update), as_json)


@commands.command()
def resume(
    run: Annotated[str | None, typer.Argument(metavar="[RUN]")] = None, docs: MovedTo = None, as_json: AsJson = False
) -> None:
    """Finish an interrupted run, by default the last."""
    with workspace() as ws:
        _research(lambda **hooks: ws.resume(run, docs=docs, **hooks), as_json)


def _chat(ws: "Workspace", first: str | None, options: dict[str, Any], as_json: bool) -> None:
    from research_agent.agent.assignment import new_run_id

    if as_json:
        raise UsageError("chat has no --json. Use `research ask --session NAME --json` for each question.")
    options["session"] = options["session"] or f"chat-{new_run_id()}"
    note(f"Session {options['session']}. Ask one question a line; end with exit or Ctrl-D.")
    failed = False
    for question in _questions(first):
        try:
            _research(lambda **hooks: ws.research(question, **options, **hooks), False)  # noqa: B023
            failed = False
        except ResearchError as error:
            note(f"Error: {error}")
            failed = True
    raise typer.Exit(int(failed))


def _questions(first: str | None) -> Iterator[str]:
    if first:
        yield first
    while True:
        print("\n> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("exit", "quit", "종료"):
            return
        if line.strip():
            yield line


def _research(run: Callable[..., "Report"], as_json: bool) -> None:
    from research_agent.report.terminal import terminal_lines

    with live_updates() as show, _interruption_explained():
        report = run(on_update=show, confirm=_confirm if sys.stdin and sys.stdin.isatty() else None)
    if as_json:
        say_json(report.to_dict())
    else:
        for line in terminal_lines(report):
            say(line)
    if report.error:
        raise ResearchError(report.error)


@contextmanager
def _interruption_explained() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note("Interrupted. If the research had begun, `research resume` finishes it.")
        raise typer.Exit(130) from None


def _confirm(tool: str, arguments: str) -> bool:
    note(f"The model wants to run {tool} {arguments}")
    return typer.confirm("Allow it?", err=True)
