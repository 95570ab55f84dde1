"""Prices and context windows, from the table that ships in genai-prices."""

from __future__ import annotations

import re
from dataclasses import asdict
from typing import TYPE_CHECKING

from research_agent.llm.wire import Usage
from research_agent.settings import Settings

if TYPE_CHECKING:
    from genai_prices.types import PriceCalculation


def cost(settings: Settings, url: str, model: str, usage: Usage) -> float | None:
    """US dollars. A price in the settings replaces the listed one for its direction."""
    given = settings.input_price, settings.output_price
    listed = _listed(url, model, usage) if None in given else None
    total = 0.0
    for price, tokens, usual in (
        (settings.input_price, usage.input_tokens, listed.input_price if listed else None),
        (settings.output_price, usage.output_tokens, listed.output_price if listed else None),
    ):
        if price is not None:
            total += price * tokens / 1_000_000
        elif usual is not None:
            total += float(usual)
        else:
            return None
    return total


def context_window(url: str, model: str) -> int | None:
    listed = _listed(url, model, Usage())
    return listed.model.context_window if listed else None


def _listed(url: str, model: str, usage: Usage) -> PriceCalculation | None:
    import genai_prices

    # OpenAI's regions have its models, and Gemini lists its own under a prefix.
    url, model = re.sub(r"//[\w-]+\.(?=api\.openai\.com)", "//", url), model.removeprefix("models/")
    try:
        # By address as well as name: a local server may call its model anything.
        return genai_prices.calc_price(genai_prices.Usage(**asdict(usage)), model, provider_api_url=url)
    except LookupError:
        return None
