"""Whole commands on the financebench PDFs, against the usual stack in the same run. Use an idle machine."""

from benchmarks import datasets
from benchmarks.processes import median_seconds, python, research
from benchmarks.reporting import parser, show, work_folder
from research_agent import encoders
from research_agent.settings import Settings

_REPEATS = 5


def ratio(measure: str, usual: float, ours: float, least: float) -> None:
    show(f"{measure}, times faster", usual / ours, least=least, note=f"{ours:.1f} s against {usual:.1f} s")


if __name__ == "__main__":
    data = parser(__doc__).parse_args().data
    docs = data / "financebench" / "docs"
    questions = [question["question"] for question in datasets.questions(data, "financebench")[:_REPEATS]]
    encoders.embedder(encoders.EMBEDDERS[False], Settings())
    encoders.cross_encoder(encoders.RERANKERS[False], Settings())
    with work_folder(None) as work:
        out = ("--out", work / "reports")
        first_report = research(work / "first", "ask", questions[0], "--docs", docs, *out).seconds
        ingest = research(work / "home", "ingest", docs).seconds
        question = median_seconds([research(work / "home", "ask", each, *out) for each in questions])
        usage = median_seconds([research(work / "home", "--help") for _ in questions])
        usual_ingest = python("benchmarks.usual_stack", "ingest", work / "usual", docs).seconds
        usual_search = median_seconds(
            [python("benchmarks.usual_stack", "search", work / "usual", q) for q in questions]
        )
    ratio("New folder to first report", usual_ingest, first_report, 8)
    ratio("Complete ingest", usual_ingest, ingest, 2)
    ratio("A question, against a bare search", usual_search, question, 2)
    show("research --help, seconds", usage, most=0.3)
