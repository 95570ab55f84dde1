"""Renders a report's JSON as Markdown, and saves the two side by side."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import TemplateSyntaxError

from research_agent.errors import ResearchError
from research_agent.language.text import one_line
from research_agent.report.markdown import Markdown, code_block, escape
from research_agent.report.view import Json, view
from research_agent.sandbox import OWN_FILE_MARK, Sandbox
from research_agent.settings import Settings
from research_agent.templating import environment

FORMAT = 1


@dataclass(frozen=True)
class Report:
    """A saved report."""

    _json: str

    @property
    def path(self) -> Path:
        """The Markdown file. The JSON lies beside it."""
        return Path(self.to_dict()["report"])

    def to_dict(self) -> Json:
        return dict(json.loads(self._json))


def load(path: Path) -> Json:
    try:
        report = json.loads(path.with_suffix(".json").read_bytes())
        newer = report["format"] > FORMAT
        if not newer:
            view(report)
    except OSError as error:
        raise ResearchError(f"Cannot open {error.filename} ({error.strerror}). Give a report's .json file.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise ResearchError(f"{path} is not a report. Give the .json file saved beside one.") from error
    if newer:
        raise ResearchError(f"{path} has format {report['format']}, from a newer research-agent. Upgrade to open it.")
    return dict(report)


class Renderer:
    """Made before a run starts, so that a template with a syntax error costs nothing."""

    def __init__(self, settings: Settings, template: Path | None = None) -> None:
        self._name = template or "report.md.j2"
        jinja = environment(settings, finalize=escape, keep_trailing_newline=True)
        jinja.filters.update(refs=_refs, link=_link, image=_image, code=code_block)
        with self._explained():
            if template:
                self._template = jinja.from_string(template.read_text("utf-8-sig"))
            else:
                self._template = jinja.get_template("report.md.j2")

    def render(self, report: Json) -> str:
        data = view(report)
        with self._explained():
            # A link definition that nothing uses: Markdown's only comment that is not HTML.
            return f"{self._template.render(data).rstrip()}\n\n[//]: # ({OWN_FILE_MARK})\n"

    def save(self, report: Json, sandbox: Sandbox, name: str) -> Report:
        def contents(path: Path) -> list[bytes]:
            report["report"] = str(path)
            return [self.render(report).encode(), as_json(report).encode()]

        sandbox.create(name, [".md", ".json"], contents)
        return Report(as_json(report))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            line = f", line {error.lineno}" if isinstance(error, TemplateSyntaxError) else ""
            cause = getattr(error, "strerror", None) or one_line(str(error))
            raise ResearchError(f"Cannot use the template {self._name}{line}: {cause}. Correct it.") from error


def as_json(report: Json) -> str:
    return json.dumps(report, ensure_ascii=False, indent=1) + "\n"


def _refs(item: dict[str, Any], calculation: str) -> Markdown:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(item["refs"]), lambda pair: pair[1] - pair[0])]
    numbers = [f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    marks = [*numbers, *(f"{escape(calculation)} {number}" for number in item["worked"])]
    return Markdown(f"[{', '.join(marks)}]" if marks else "")


def _link(reference: dict[str, Any]) -> Markdown:
    text = escape(reference["source"])
    return Markdown(f"[{text}]({reference['link']})" if reference["link"] else text)


def _image(file: str, title: str) -> Markdown:
    return Markdown(f"![{escape(title)}]({quote(file, safe='')})")
