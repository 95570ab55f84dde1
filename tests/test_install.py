import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent


def test_a_built_wheel_runs_the_main_job_from_another_folder(tmp_path, folder):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT], check=True)
    site = tmp_path / "site"
    subprocess.run([*pip, "install", "--no-deps", "--no-index", "--target", site, *tmp_path.glob("*.whl")], check=True)
    shipped = {path.relative_to(site / "research_agent") for path in site.rglob("*") if "research_agent" in path.parts}
    assert {path.relative_to(ROOT) for path in (ROOT / "templates").rglob("*")} <= shipped

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=environment, check=True, capture_output=True
        )

    assert str(site) in run("-c", "import research_agent.templating as t; print(t.BUILT_IN)").stdout.decode()
    docs = folder({"a.md": "The warranty lasts 24 months."})
    report = json.loads(run("-m", "research_agent", "How long is the warranty?", "--docs", docs, "--json").stdout)
    assert "The warranty lasts 24 months. [1]" in Path(report["report"]).read_text("utf-8")


def test_an_unsupported_python_or_machine_is_named_before_installing():
    check = runpy.run_path(ROOT / "check_python.py")
    assert not check["obstacle"]((3, 14), "Darwin", "arm64")
    assert "this is 3.15" in check["obstacle"]((3, 15), "Linux", "x86_64")
    assert "this is 3.9" in check["obstacle"]((3, 9), "Linux", "x86_64")
    assert "Windows on ARM64" in check["obstacle"]((3, 12), "Windows", "ARM64")
    limits = '">={}.{},<3.{}"'.format(*check["OLDEST"], check["NEWEST"][1] + 1)
    assert limits in (ROOT / "pyproject.toml").read_text("utf-8")
