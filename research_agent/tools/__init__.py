"""What a policy can call."""

from research_agent.tools.ask_table import ask_table
from research_agent.tools.base import Context, Notes, Result, Room, SentBack, Tool
from research_agent.tools.calculator import calculator
from research_agent.tools.chart import chart
from research_agent.tools.compare_editions import compare_editions
from research_agent.tools.digest import summarise, timeline
from research_agent.tools.find_answer import find_answer
from research_agent.tools.find_conflicts import find_conflicts
from research_agent.tools.find_term import find_term
from research_agent.tools.find_themes import find_themes
from research_agent.tools.finish import finish
from research_agent.tools.generate_image import generate_image
from research_agent.tools.grid import ask_each, fill_grid
from research_agent.tools.list_documents import list_documents, name_files
from research_agent.tools.lookup import lookup
from research_agent.tools.plan import plan
from research_agent.tools.query_table import query_table
from research_agent.tools.read_all import read_all
from research_agent.tools.read_file import read_file
from research_agent.tools.read_part import read_on, read_part
from research_agent.tools.recall import recall
from research_agent.tools.run_python import run_python
from research_agent.tools.save_report import save_report
from research_agent.tools.search_documents import search_documents
from research_agent.tools.web_search import web_search
from research_agent.tools.word_count import word_count

__all__ = ["ALWAYS_OFFERED", "BUILT_IN", "Context", "Notes", "Result", "Room", "SentBack", "Tool"]

BUILT_IN = (
    plan,
    search_documents,
    find_answer,
    ask_each,
    lookup,
    read_file,
    read_all,
    list_documents,
    query_table,
    find_themes,
    chart,
    calculator,
    word_count,
    recall,
    web_search,
    run_python,
    generate_image,
    ask_table,
    summarise,
    timeline,
    find_term,
    read_part,
    read_on,
    name_files,
    compare_editions,
    find_conflicts,
    fill_grid,
    save_report,
    finish,
)
ALWAYS_OFFERED = (plan.name, finish.name, save_report.name)
