from research_agent.language.figures import calculate, trace
from research_agent.language.figures.date_arithmetic import DateCalculation, calculate_dates
from research_agent.language.figures.provenance import trace_dates
from research_agent.language.text import one_line, shorten
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Evidence


@Tool
def calculator(
    context: Context,
    expression: str,
    label: str = "",
    evidence: list[str] | None = None,
    assumptions: list[str] | None = None,
) -> Result:
    """Exact + - * / ^, sum, min, max, average, abs, round, on numbers as written (1,200, 15%, 3억) and dates (31 May
    2027 - 90 days). Each number must be in the `evidence` ids, the question or a sentence in `assumptions`. Cite the
    result."""
    calculation = calculate_dates(expression) or calculate(expression)
    named = [context.evidence[label] for label in evidence or [] if label in context.evidence]
    asked = "\n".join([*context.earlier_questions[-3:], context.question])
    sources = named or reversed(list(context.evidence.values())), asked, assumptions or []
    if isinstance(calculation, DateCalculation):
        operands = trace_dates(calculation.figures, *sources)
    else:
        operands = trace(calculation, *sources)
    origins = "; ".join(f"{o.value} from {o.evidence or o.origin}" for o in operands if o.origin != "constant")
    label = shorten(one_line(label), 120)
    worked = Evidence.of_calculation(calculation.formula, calculation.result, operands=operands, label=label)
    return Result(f"({origins})" if origins else "", [worked])
