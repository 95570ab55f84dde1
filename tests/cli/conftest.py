import io
import sys

import pytest

from research_agent.cli import main


@pytest.fixture
def research(monkeypatch, capsys, tmp_path):
    """Runs the command in this process, and returns its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["research", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, *capsys.readouterr()

    return run
