"""Each refusal is worded as its provider's users have reported it."""

import pytest
from provider import calls, fails, offered, raw, says

from research_agent.llm import Message, ProviderError

pytestmark = pytest.mark.slow

SEARCH = ("search", {"query": "refund"})
SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], "additionalProperties": False}
USE_RESPONSES = fails(
    400,
    "Function tools with reasoning_effort are not supported for gpt-6-luna in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
)


def caps(chat):
    return [request.get("max_tokens") or request["max_output_tokens"] for request in chat.requests]


@pytest.mark.parametrize(
    ("refusal", "cap"),
    [
        (fails(400, "max_tokens is too large: 25000. This model supports at most 4096 completion tokens."), 4_096),
        (fails(400, "`max_tokens` must be less than or equal to `8192`, less than the `context_window`"), 8_192),
        (fails(400, "Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"), 8_192),
        (fails(402, "More credits, or fewer max_tokens. You requested up to 25000, but can only afford 9,000."), 9_000),
        (fails(422, "max_tokens is out of range"), 12_500),
    ],
)
def test_a_limit_on_the_reply_is_learnt(talk, refusal, cap):
    with talk(refusal, says("One."), says("Two.")) as chat:
        chat.ask(max_output_tokens=25_000)
        chat.ask(max_output_tokens=25_000)
    assert caps(chat) == [25_000, cap, cap]


@pytest.mark.parametrize(
    ("refusal", "window"),
    [
        (fails(413, "Request too large for model `m` on tokens per minute (TPM): Limit 8000, Requested 25210"), 8_000),
        (fails(400, "'max_tokens' is too large: 25000. This model's maximum context length is 16384 tokens"), 16_384),
        (raw({"error": "However, the model is loaded with context length of only 4096 tokens"}, 400), 4_096),
        (raw({"error": "The number of tokens to keep is too great (n_keep: 9100 >= n_ctx: 8192)."}), 8_192),
    ],
)
def test_a_limit_on_prompt_and_reply_together_shortens_the_reply_first(talk, refusal, window):
    with talk(refusal, says("Fits.")) as chat:
        assert chat.ask(max_output_tokens=25_000).message.text == "Fits."
        assert chat.model.context_window == window
    assert window - 500 < caps(chat)[1] < window - 100


def test_a_prompt_that_cannot_fit_is_not_sent_twice(talk):
    with talk(fails(400, "This model's maximum context length is 4096 tokens.")) as chat:
        chat.history.append(Message("assistant", "word " * 5_000))
        with pytest.raises(ProviderError) as caught:
            chat.ask()
    assert caught.value.kind == "overflow"


@pytest.mark.parametrize("refusal", ["This response_format type is unavailable now", "Invalid JSON payload received"])
def test_a_schema_is_asked_for_until_it_is_refused(talk, refusal):
    with talk(says("{}"), fails(400, refusal), says("{}"), says("{}")) as chat:
        for _ in range(3):
            chat.ask([], schema=SCHEMA)
    assert ["json_schema" in str(request) for request in chat.requests] == [True, True, False, False]


@pytest.mark.parametrize("api", ["auto"])
class TestStartingOnChat:
    @pytest.mark.parametrize(
        "reasoning",
        [
            {"reasoning_content": "I should search."},
            {"reasoning": "I should search.", "reasoning_details": [{"type": "reasoning.encrypted", "data": "c2ln"}]},
        ],
    )
    def test_reasoning_goes_back_as_it_came(self, talk, reasoning):
        with talk(calls(SEARCH, beside=reasoning), says("Done.")) as chat:
            chat.ask()
            chat.ask()
        assert chat.requests[1]["messages"][2].items() >= reasoning.items()

    def test_a_server_that_refuses_its_own_reasoning_gets_none(self, talk):
        refusal = fails(400, "for 'role:assistant': property 'reasoning_content' is unsupported")
        with talk(calls(SEARCH, beside={"reasoning_content": "Hm."}), refusal, says("Done.")) as chat:
            chat.ask()
            chat.ask()
        assert "reasoning_content" not in str(chat.requests[2])

    def test_an_earlier_answer_gets_empty_reasoning_where_some_is_demanded(self, talk):
        refusal = fails(400, "The `reasoning_content` in the thinking mode must be passed back to the API.")
        with talk(refusal, says("Done.")) as chat:
            chat.history += [Message("assistant", "30 days."), Message("user", "And exchanges?")]
            chat.ask()
        assert chat.requests[1]["messages"][2]["reasoning_content"] == ""

    def test_tools_that_are_refused_on_chat_go_to_responses(self, talk):
        with talk(USE_RESPONSES, calls(SEARCH), says("Done.")) as chat:
            assert chat.ask().message.calls[0].name == "search"
            chat.ask()
        assert [("input" in each, bool(offered(each))) for each in chat.requests] == [
            (False, True),
            *[(True, True)] * 2,
        ]

    def test_a_gateway_without_responses_gets_the_tools_as_text(self, talk):
        with talk(USE_RESPONSES, fails(404, "Not found"), calls(SEARCH)) as chat:
            assert chat.ask().message.calls[0].name == "search"
        assert "messages" in chat.requests[2] and not offered(chat.requests[2])

    def test_an_api_that_the_user_chose_is_kept(self, talk):
        with talk(USE_RESPONSES, api="chat") as chat, pytest.raises(ProviderError, match="RESEARCH_API=responses"):
            chat.ask()
