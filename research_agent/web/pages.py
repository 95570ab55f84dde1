"""Renders a template in the reader's language, with what every page needs."""

from __future__ import annotations

from functools import partial
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse

from research_agent.agent.budget import DEFAULT_MAX_COST
from research_agent.library.corpora import Corpus
from research_agent.messages import in_language
from research_agent.report.export.html import html_environment
from research_agent.templating import BUILT_IN, labels
from research_agent.workspace import Workspace

_LANGUAGE_COOKIE = "research-language"
_YEAR = 365 * 24 * 3600


def _words(language: str) -> dict[str, Any]:
    files = sorted((BUILT_IN / "web").glob("*words.yaml"))
    return {key: value for file in files for key, value in labels(language, f"web/{file.name}").items()}


class Pages:
    def __init__(self, ws: Workspace) -> None:
        self._ws, self._jinja = ws, html_environment(ws.settings)
        self._words = {language: _words(language) for language in ("en", "ko")}
        self._destination = ws.destination

    def asset(self, name: str) -> str:
        return self._jinja.get_template(f"web/{name}").render()

    def render(
        self, request: Request, name: str, corpus: Corpus | None = None, status: int = 200, **values: Any
    ) -> HTMLResponse:
        chosen = request.query_params.get("lang")
        wanted = (chosen, request.cookies.get(_LANGUAGE_COOKIE), request.headers.get("accept-language", "")[:2])
        language = next((code for code in wanted if code and code in self._words), "en")
        other = "ko" if language == "en" else "en"
        query = {key: value for key, value in request.query_params.items() if key != "token"} | {"lang": other}
        corpora = self._ws.corpora()
        html = self._jinja.get_template(f"web/{name}.html.j2").render(
            values,
            view=name,
            local=partial(in_language, language=language),
            language=language,
            w=self._words[language],
            other_language={
                "code": other,
                "name": self._words[other]["language"],
                "link": f"{'' if request.method == 'GET' else '/'}?{urlencode(query)}",
            },
            corpora=corpora,
            corpus=corpus or next(iter(corpora), None),
            destination=self._destination,
            default_max_cost=DEFAULT_MAX_COST,
        )
        response = HTMLResponse(html, status)
        if chosen == language:
            response.set_cookie(_LANGUAGE_COOKIE, language, max_age=_YEAR, httponly=True, samesite="strict")
        return response
