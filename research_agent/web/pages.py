"""Renders a template in the reader's language, with what every page needs."""

from __future__ import annotations

from functools import partial
from typing import Any
from urllib.parse import quote, unquote, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse

from research_agent.agent.budget import DEFAULT_MAX_COST
from research_agent.library.corpora import Corpus
from research_agent.messages import in_language
from research_agent.report.export.html import html_environment
from research_agent.templating import BUILT_IN, labels
from research_agent.web.finding import file_choices
from research_agent.workspace import Workspace

_LANGUAGE_COOKIE, _CORPUS_COOKIE = "research-language", "research-corpus"
_CHOOSING = ("ask", "documents", "grid-new")  # the views with a corpus picker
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

    def language(self, request: Request) -> str:
        accepted = request.headers.get("accept-language", "")[:2]
        wanted = (request.query_params.get("lang"), request.cookies.get(_LANGUAGE_COOKIE), accepted)
        return next((code for code in wanted if code and code in self._words), "en")

    def chosen(self, request: Request) -> Corpus | None:
        """The corpus that this browser last picked or, failing that, the last used."""
        corpora, name = self._ws.corpora(), unquote(request.cookies.get(_CORPUS_COOKIE, ""))
        return next((corpus for corpus in corpora if corpus.name == name), next(iter(corpora), None))

    def render(
        self, request: Request, name: str, corpus: Corpus | None = None, status: int = 200, **values: Any
    ) -> HTMLResponse:
        language = self.language(request)
        other = "ko" if language == "en" else "en"
        query = {key: value for key, value in request.query_params.items() if key != "token"} | {"lang": other}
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
            corpora=self._ws.corpora(),
            corpus=corpus or self.chosen(request),
            chosen=corpus if name in _CHOOSING else self.chosen(request),
            choices=lambda corpus, find: file_choices(self._ws.library(corpus.name), find),
            destination=self._destination,
            default_max_cost=DEFAULT_MAX_COST,
        )
        response = HTMLResponse(html, status)
        kept = {_LANGUAGE_COOKIE: language} if request.query_params.get("lang") == language else {}
        kept |= {_CORPUS_COOKIE: quote(corpus.name)} if corpus and name in _CHOOSING else {}
        for cookie, value in kept.items():
            response.set_cookie(cookie, value, max_age=_YEAR, httponly=True, samesite="strict")
        return response
