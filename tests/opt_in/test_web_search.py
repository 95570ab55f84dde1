import json
import sys
from datetime import date, timedelta
from urllib.parse import parse_qsl

import pytest
from provider import drops, hangs, raw, trickles

from research_agent.errors import ResearchError, ToolError
from research_agent.report.model import Exhibit
from research_agent.settings import Settings
from research_agent.tools.web_search import web_search

KEY = "tvly-test-0123456789abcdef"
SENT = Exhibit("web_query", "refund law")


class Today(date):
    @classmethod
    def today(cls):
        return date(2026, 3, 10)


@pytest.fixture(autouse=True)
def today(monkeypatch):
    monkeypatch.setattr(sys.modules[web_search.function.__module__], "date", Today)


@pytest.fixture(params=["tavily", "searxng"])
def service(request):
    return request.param


@pytest.fixture
def search(serve, call, service):
    def run(reply, query="refund law", **settings):
        server = serve({"/search": reply})
        tavily = {"tavily_url": server.root, "tavily_api_key": KEY}
        where = tavily if service == "tavily" else {"searxng_url": server.root}
        return call(web_search, {"query": query}, **where, **settings), server.received

    return run


def only(name):
    return pytest.mark.parametrize("service", [name])


def hit(url, content="Buyers have 14 days.", **more):
    return {"url": url, "title": "The law", "content": content, "score": 0.9, **more}


def sources(result):
    return [item.source for item in result.evidence]


def test_results_become_dated_web_evidence(search, service):
    dated = {
        "tavily": {"published_date": "Tue, 03 Mar 2026 09:00:00 GMT"},
        "searxng": {"publishedDate": "2026-03-03T09:00:00"},
    }
    result, _ = search({"results": [hit("https://a.example/law", **dated[service]), hit("https://b.example/")]})
    assert {(e.kind, e.title, e.text) for e in result.evidence} == {("web", "The law", "Buyers have 14 days.")}
    assert [(e.source, e.locator) for e in result.evidence] == [
        ("https://a.example/law", "published 2026-03-03, retrieved 2026-03-10"),
        ("https://b.example/", "undated, retrieved 2026-03-10"),
    ]
    assert result.exhibit == SENT


@only("tavily")
def test_tavily_is_told_the_limits(search):
    limits = {"web_domains": "A.example", "web_exclude_domains": ["x.a.example"], "web_days": 7, "web_results": 3}
    _, [request] = search({"results": []}, **limits)
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert json.loads(request.body) == {
        "query": "refund law",
        "search_depth": "basic",
        "max_results": 3,
        "include_domains": ["a.example"],
        "exclude_domains": ["x.a.example"],
        "start_date": "2026-03-03",
        "include_published_date": True,
    }


@only("searxng")
def test_searxng_is_told_the_limits_and_no_commands(search):
    result, [request] = search({"results": []}, "!!ddg :fr 환불\nlaw", web_domains="a.example, b.example", web_days=7)
    query = "ddg fr 환불 law site:a.example OR site:b.example"
    assert dict(parse_qsl(request.body)) == {"q": query, "format": "json", "time_range": "month"}
    assert result.exhibit.title == "ddg fr 환불 law"


def test_domains_and_the_count_hold_whatever_the_service_returns(search):
    wrong = ["nota.example", "a.example.b.example", "a.example@b.example", "b.example\\@a.example", "X.a.example."]
    right = ["a.example", "www.a.example", "late.a.example"]
    reply = {"results": [hit(f"https://{host}/") for host in wrong + right]}
    result, _ = search(reply, web_domains="a.example", web_exclude_domains="x.a.example", web_results=2)
    assert sources(result) == ["https://a.example/", "https://www.a.example/"]
    assert result.text == "Left out by the user's limits on domains and dates: 5."


def test_a_limit_on_age_drops_old_and_undated_pages(search):
    dates = [None, "last week", *(str(Today.today() - timedelta(days)) for days in (8, 7))]
    reply = {"results": [hit(f"https://a.example/{n}", published_date=dated) for n, dated in enumerate(dates)]}
    assert sources(search(reply, web_days=7)[0]) == ["https://a.example/3"]


def test_the_model_cannot_pass_limits(call):
    with pytest.raises(ToolError, match="web_search takes: query"):
        call(web_search, {"query": "x", "web_results": 20})


def test_unusable_results_are_skipped_and_text_is_tidied(search):
    odd = [None, {}, hit("javascript:void(0)"), hit("https://a.example/", " "), hit("https://b.example/", None)]
    good = [hit("https://c.example/", "One\x1b.\n\nTwo."), hit("https://c.example/")]
    result, _ = search({"results": [*odd, *good, hit("https://d.example/", "a" * 1_996 + " 12345")]})
    assert [item.text for item in result.evidence] == ["One.\nTwo.", "a" * 1_996 + " …"]


def test_neither_results_nor_redirects_are_fetched(search, serve):
    other = serve({})
    assert sources(search({"results": [hit(f"{other.root}/page")]})[0]) == [f"{other.root}/page"]
    assert "answered with HTTP 307" in search(raw("", 307, {"Location": f"{other.root}/search"}))[0].text
    assert other.received == []


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ({"results": []}, "Nothing was found."),
        (raw("", 429), "limiting the rate"),
        (raw("", 500), "HTTP 500"),
        (raw("<html>Sign in</html>"), "not a search result"),
        (raw([]), "not a search result"),
        ({"results": None}, "not a search result"),
        (drops(), "could not be reached"),
    ],
)
def test_a_fruitless_query_is_still_listed(search, reply, words):
    result, received = search(reply)
    assert words in result.text
    assert (list(result.evidence), result.exhibit, len(received)) == ([], SENT, 1)


@pytest.mark.parametrize("reply", [hangs(), trickles()])
def test_a_slow_service_is_given_up_on(search, reply):
    result, _ = search(reply, tool_seconds=0.2)
    assert "did not answer in time" in result.text and result.exhibit == SENT


@only("tavily")
@pytest.mark.parametrize(
    ("status", "words"),
    [(401, "correct TAVILY_API_KEY"), (400, "(No: [hidden])"), (432, "(No: [hidden])"), (433, "(No: [hidden])")],
)
def test_tavilys_refusals_are_told_without_the_key(search, status, words):
    result, _ = search(raw({"detail": {"error": f"No: {KEY}"}}, status))
    assert words in result.text and KEY not in repr(result)


@only("searxng")
def test_searxngs_own_failures_are_explained(search):
    assert "add json to search.formats" in search(raw("Forbidden", 403))[0].text
    assert "engines did not answer" in search({"results": [], "unresponsive_engines": [["bing", "timeout"]]})[0].text


def test_searxng_is_preferred_and_its_password_stays_out_of_errors(serve, call):
    server = serve({"/searx/search": raw("", 401)})
    address = server.root.replace("//", "//ada:hunter2@") + "/searx/"
    result = call(web_search, {"query": "x"}, searxng_url=address, tavily_api_key=KEY, tavily_url=server.root)
    assert result.text == "The search failed: SearXNG answered with HTTP 401."
    assert [request.headers["Authorization"] for request in server.received] == ["Basic YWRhOmh1bnRlcjI="]


@pytest.mark.parametrize(
    ("query", "settings", "words"),
    [
        ("x", {}, "set TAVILY_API_KEY or RESEARCH_SEARXNG_URL"),
        ("x", {"searxng_url": "localhost:8888"}, "RESEARCH_SEARXNG_URL is not a web address"),
        ("x", {"tavily_api_key": "a\u200bb"}, "copy it again"),
        ("x", {"tavily_api_key": KEY}, "pip install tavily-python"),
        (" !! ", {}, "1 to 400 characters"),
        ("x" * 401, {}, "1 to 400 characters"),
    ],
)
def test_what_cannot_be_sent_is_refused(call, serve, monkeypatch, query, settings, words):
    monkeypatch.setitem(sys.modules, "tavily", None)
    server = serve({})
    with pytest.raises(ToolError, match=words):
        call(web_search, {"query": query}, tavily_url=server.root, **settings)
    assert server.received == []


def test_settings_come_from_the_environment(home, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    monkeypatch.setenv("RESEARCH_WEB_DOMAINS", "*.Example.com, 예시.test")
    settings = Settings.load(home)
    assert settings.tavily_api_key.get_secret_value() == KEY and KEY not in repr(settings)
    assert settings.web_domains == ("example.com", "xn--vv4b11d.test")
    monkeypatch.setenv("RESEARCH_WEB_DOMAINS", "https://example.com/news")
    with pytest.raises(ResearchError, match=r"RESEARCH_WEB_DOMAINS.*bare domains"):
        Settings.load(home)
