from research_agent.sandbox import readable_name
from research_agent.tools.base import Result, Tool


@Tool
def save_report(name: str) -> Result:
    """Optional: name the report's file."""
    name = readable_name(name.removesuffix(".md"))
    return Result(f"The report will be saved as {name}.md once you call finish.", report_name=name)
