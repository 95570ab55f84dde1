"""Runs a command as a user would, and measures it."""

import math
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # at the peak, worker processes included
    cpu_seconds: float  # theirs too


def python(*arguments: object, home: Path | None = None, gigabytes: float = math.inf) -> Cost:
    """A command that takes more memory than `gigabytes` is killed."""
    environment = os.environ | {"RESEARCH_HOME": str(home), "RESEARCH_ENGINE": "extractive"}
    command = [sys.executable, "-m", *map(str, arguments)]
    began, peak, spent = time.perf_counter(), 0, _children_cpu()
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            status = process.wait(0.25)
            break
        except psutil.TimeoutExpired:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                for each in family if peak > gigabytes * 1e9 else ():
                    each.kill()
    if status:
        raise SystemExit(f"{' '.join(command)} ended with status {status}, at a peak of {peak / 1e9:.1f} GB")
    return Cost(time.perf_counter() - began, peak / 1e9, _children_cpu() - spent)


def _children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def research(home: Path, *arguments: object) -> Cost:
    return python("research_agent", *arguments, home=home)


def median_seconds(costs: list[Cost]) -> float:
    return median(cost.seconds for cost in costs)
