"""Figures in English and Korean text: finding them, comparing them and calculating with them."""

from research_agent.language.figures.arithmetic import Calculation, Number, calculate
from research_agent.language.figures.figure import Figure
from research_agent.language.figures.find import find_figures
from research_agent.language.figures.provenance import trace

__all__ = ["Calculation", "Figure", "Number", "calculate", "find_figures", "trace"]
