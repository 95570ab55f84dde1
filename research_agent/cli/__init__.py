"""The `research` command. It parses input, calls `Workspace` and shows what comes back."""

from __future__ import annotations

import gc
import io
import os
import sys

import typer

from research_agent.cli import corpus, doctor, history, jobs, pruning, questions, surfaces
from research_agent.cli.output import note, show_log_lines
from research_agent.errors import ResearchError, UsageError

app = typer.Typer(
    help='Turn a folder and a question into a checked report: research "your question" --docs FOLDER',
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (questions, corpus, pruning, history, jobs, surfaces, doctor):
    app.add_typer(module.commands)


def with_ask(arguments: list[str]) -> list[str]:
    """`ask` may be left out before a question of several words; one word could be a mistyped command."""
    if not arguments:
        return arguments
    first = arguments[0]
    if first.startswith("-"):
        is_question = any(len(argument.split()) > 1 and not argument.startswith("-") for argument in arguments)
    else:
        is_question = len(first.split()) != 1
    return ["ask", *arguments] if is_question else arguments


def main() -> None:
    gc.set_threshold(50_000)  # start-up makes many objects and no cycles
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    show_log_lines()
    try:
        app(with_ask(sys.argv[1:]), prog_name="research")
    except ResearchError as error:
        note(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except UnicodeEncodeError as error:
        if error.reason != "surrogates not allowed":
            raise
        note("Error: A name or argument is not valid Unicode. Rename it, or type it again in UTF-8.")
        sys.exit(2)
    except OSError as error:
        place = f" for {os.fsdecode(error.filename)}" if error.filename else ""
        note(f"Error: {error.strerror or error}{place}. Check the disk's free space and permissions, and retry.")
        sys.exit(1)
