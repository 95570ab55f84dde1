import subprocess
import sys

import pytest
from provider import says

from research_agent.errors import ResearchError
from research_agent.llm import Message, Model, ProviderError, connection
from research_agent.settings import Settings


@pytest.fixture
def sent(monkeypatch):
    """Stands in for the connection in tests of OpenAI's own address, so that nothing can leave the machine."""
    requests = []

    class Recorder:
        def __init__(self, endpoint):
            self.url = endpoint.url

        def request(self, path, body, deadline):
            requests.append((self.url + path, body))
            usage = {"input_tokens": 10_000, "output_tokens": 100, "input_tokens_details": {"cached_tokens": 9_000}}
            return {"model": "gpt-6-luna-2026-10-01", "output": [], "choices": [], "usage": usage}

    monkeypatch.setattr(connection, "Connection", Recorder)
    return requests


def ask(model):
    return model.complete([Message("user", "Hello")], [], seconds=30, max_output_tokens=100)


def test_importing_and_making_a_model_loads_nothing_heavy():
    code = (
        "import sys; from research_agent.llm import Model; from research_agent.settings import Settings;"
        "Model(Settings(api_key='k')).close(); print({'openai', 'httpx2', 'genai_prices'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_openai_gets_responses_and_a_priced_default_model(sent):
    model = Model(Settings(api_key="k"))
    assert (model.name, model.destination, sent) == ("gpt-6-luna", "api.openai.com", [])
    assert model.context_window > 100_000
    assert model.price(1_000, 100) < ask(model).cost < model.price(10_000, 100)  # cached input costs less
    assert [url for url, _ in sent] == ["https://api.openai.com/v1/responses"]


def test_openai_on_chat_gets_its_own_name_for_the_limit(sent):
    ask(Model(Settings(api_key="k", api="chat")))
    assert sent[0][1]["max_completion_tokens"] == 100 and "max_tokens" not in sent[0][1]


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://eu.api.openai.com/v1", "gpt-6-luna"),
        ("https://generativelanguage.googleapis.com/v1beta/openai/", "models/gemini-2.5-flash"),
    ],
)
def test_a_region_or_a_prefix_does_not_hide_the_price(sent, url, name):
    assert Model(Settings(api_key="k", base_url=url, model=name)).price(1_000, 100) > 0


def test_a_deployment_is_priced_by_the_model_that_replies(sent):
    model = Model(Settings(api_key="k", base_url="https://ours.openai.azure.com/openai/v1", model="analysts"))
    assert model.price(1_000, 100) is None
    assert ask(model).cost > 0 and model.price(1_000, 100) > 0


@pytest.mark.parametrize(
    ("host", "is_ours"),
    [("localhost", True), ("192.168.0.7", True), ("gpu-box", True), ("llm.lan", True), ("llm.example", False)],
)
def test_a_server_in_the_building_is_told_by_its_address(host, is_ours):
    assert Model(Settings(base_url=f"http://{host}:11434/v1")).is_in_house is is_ours


def test_prices(sent):
    def price(**settings):
        return Model(Settings(api_key="k", **settings)).price(2_000, 1_000)

    local = {"base_url": "http://llm.example/v1", "model": "gpt-6-luna"}
    assert price(**local) is price(**local, input_price=3) is price(model="unheard-of") is None
    assert price(**local, input_price=3, output_price=10) == pytest.approx(0.016)
    assert price(input_price=0, output_price=0) == 0
    assert price(input_price=0) + price(output_price=0) == pytest.approx(price())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"engine": "llm"}, "needs a key or a server"),
        ({"api_key": "secret\u200b"}, "character that no key has"),
        ({"base_url": "localhost:11434"}, "not a valid web address"),
        ({"base_url": "http://localhost:port/v1"}, "not a valid web address"),
        ({"base_url": "http://local host/v1"}, "not a valid web address"),
        ({"base_url": "http://secret:1/2@localhost/v1"}, "not a valid web address"),
    ],
)
def test_unusable_settings_fail_before_any_request(settings, words):
    with pytest.raises(ResearchError, match=words) as caught:
        Model(Settings(**settings))
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("api", ["auto"])
class TestAnotherServer:
    @pytest.mark.parametrize(
        ("models", "name", "window"),
        [
            ([{"id": "smol", "meta": {"n_ctx": 8192}}], "smol", 8192),
            ([{"id": "qwen", "max_model_len": 4096}], "qwen", 4096),
            (["gpt-6-luna"], "gpt-6-luna", None),
            (None, "default", None),
        ],
    )
    def test_its_only_model_is_used_over_chat(self, talk, models, name, window):
        with talk(says("Hello."), models=models, model=None) as chat:
            assert chat.ask().cost is None
            assert (chat.model.name, chat.model.context_window) == (name, window)
        assert chat.requests[0]["model"] == name and "messages" in chat.requests[0]

    def test_several_models_need_a_choice(self, talk):
        with talk(models=["a", "b"], model=None) as chat:
            assert chat.model.context_window is None
            with pytest.raises(ProviderError, match=r"has 2 models \(a, b\)\. Choose one with --model"):
                chat.ask()

    def test_this_machine_is_not_reached_through_a_proxy(self, talk, monkeypatch):
        with talk() as proxy, talk(says("Direct.")) as chat:
            monkeypatch.setenv("http_proxy", proxy.server.url.removesuffix("/v1"))
            monkeypatch.setenv("no_proxy", "")
            assert chat.ask().message.text == "Direct."
