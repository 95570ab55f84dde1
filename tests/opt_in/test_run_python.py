import sys
from textwrap import dedent

import psutil
import pytest
from PIL import Image

from research_agent import Workspace
from research_agent.errors import ToolError
from research_agent.sandbox import OWN_FILE_MARK
from research_agent.tools.run_python import run_python

pytestmark = pytest.mark.slow

ATTEMPT = """
def attempt(action):
    try:
        action()
        print("done")
    except (OSError, RuntimeError) as error:
        print(type(error).__name__)
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    docs = tmp_path_factory.mktemp("docs")
    (docs / "prices.csv").write_text('Plan,Price\nBasic,$20\nPro,$45\nMax,"$1,135"\n')
    (docs / "pay.csv").write_text("Name,Pay\nAda,10\nBo,12\n")
    with Workspace(tmp_path_factory.mktemp("home")) as ws:
        library = ws.library(docs=docs)
        library.refresh()
        yield library


@pytest.fixture
def run(call, bubblewrap):
    def run(code, **options):
        return call(run_python, {"code": dedent(code)}, **{"python_seconds": 200, "tool_seconds": 300, **options})

    return run


@pytest.fixture
def attempts(run):
    """What became of each expression: "done", or its error."""
    return lambda setup, *actions, **options: run(
        "\n".join([ATTEMPT, setup, *(f"attempt(lambda: {action})" for action in actions)]), **options
    ).exhibit.output.split("\n")


def test_typed_tables_go_in_and_labelled_output_comes_back(run):
    code = "import csv\nrows = csv.DictReader(open(tables['prices.csv']))\n"
    code += "print('합계:', sum(int(row['Price']) for row in rows))"
    result = run(code)
    [evidence] = result.evidence
    assert (evidence.kind, evidence.source, evidence.text) == ("code", "run_python", "합계: 1200")
    assert evidence.caveat.startswith("Model-written analysis")
    assert (result.exhibit.kind, result.exhibit.code, result.exhibit.output) == ("analysis", code, "합계: 1200")


def test_only_the_sources_that_the_user_chose_are_there(run):
    assert run("print(list(tables))", sources=["pay.*"]).exhibit.output == "['pay.csv']"


def test_what_was_printed_survives_an_exception(run):
    result = run("print('so far: 3')\n1 / 0")
    assert [item.text for item in result.evidence] == ["so far: 3"]
    assert "line 2" in result.text and "ZeroDivisionError" in result.text and "driver" not in result.text


def test_a_plot_comes_back_as_a_marked_file(run, out):
    result = run("import matplotlib.pyplot as plt\nplt.bar(['기본', 'Pro'], [20, 45])")
    assert (result.text, result.exhibit.files) == ("The report will show analysis.png.", ["analysis.png"])
    assert OWN_FILE_MARK.encode() in (out / "analysis.png").read_bytes()[:200]


def test_saved_images_are_re_encoded_and_links_are_not_followed(run, out, tmp_path):
    Image.new("RGB", (9, 9)).save(outside := tmp_path / "outside.png")
    result = run(f"""
        import os
        from PIL import Image
        os.symlink({str(outside)!r}, "a.png")
        open("b.png", "w").write("not an image")
        for name in "cdef":
            Image.new("RGB", (3, 2), "red").save(name + ".png")
            open(name + ".png", "a").write("appended")
        """)
    assert result.exhibit.files == ["analysis.png", "analysis-2.png", "analysis-3.png"]
    assert "or over 4: 2.]" in result.text and len(list(out.iterdir())) == 3
    for path in out.iterdir():
        with Image.open(path) as image:
            assert image.size == (3, 2) and b"appended" not in path.read_bytes()


def test_a_file_outside_cannot_be_read_or_changed(attempts, tmp_path):
    (private := tmp_path / "private.txt").write_text("mine")
    actions = ["open(path).read()", "open(path, 'w')"]
    assert attempts(f"path = {str(private)!r}", *actions) == ["FileNotFoundError"] * 2
    assert private.read_text() == "mine"


def test_a_loopback_server_cannot_be_reached(attempts, serve):
    server = serve({"/page": {}})
    assert attempts("from urllib.request import urlopen", f"urlopen('{server.root}/page', timeout=5)") == ["URLError"]
    assert server.received == []


def test_keys_are_not_in_its_environment(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-private")
    output = run("import os\nprint(dict(os.environ))").exhibit.output
    assert "MPLBACKEND" in output and "sk-private" not in output


def test_only_its_own_folder_is_writable_and_that_is_not_kept(attempts):
    actions = ["open(tables['prices.csv'], 'w')", "open('/note', 'w')", "open('note', 'w')"]
    assert attempts("", *actions) == ["OSError", "OSError", "done"]
    assert attempts("", "open('note')") == ["FileNotFoundError"]


def test_it_gets_one_process_and_one_thread(attempts):
    actions = ["os.fork() or os._exit(0)", "threading.Thread(target=int).start()"]
    assert attempts("import os, threading", *actions) == ["PermissionError", "RuntimeError"]


def test_memory_is_limited(run):
    result = run("small = bytearray(20 << 20)\nprint('fits')\nlarge = bytearray(200 << 20)", python_memory_mb=128)
    assert result.evidence[0].text == "fits" and "Memory is limited to 128 MB" in result.text


def test_disk_space_is_limited_over_all_files(attempts):
    actions = [f"Path('{name}').write_bytes(bytes(700_000))" for name in "ab"]
    assert attempts("from pathlib import Path", *actions, python_disk_mb=1) == ["done", "OSError"]


def test_output_is_cut_between_lines_and_the_error_still_shows(run):
    result = run("for n in range(20_000): print(123456)\nraise ValueError('late')", tool_output_chars=50)
    assert result.evidence[0].text == "123456\n123456\n123456"
    assert "140,000 bytes were printed" in result.text and "ValueError: late" in result.text


@pytest.mark.parametrize("limit", [{"python_seconds": 0.4}, {"tool_seconds": 0.5}])
def test_time_is_limited(run, limit):
    result = run("import time\ntime.sleep(60)\nprint('late')", **limit)
    assert (result.text, result.evidence) == ("[Stopped at the limit of 0.4 seconds.]", [])
    assert "bwrap" not in [child.name() for child in psutil.Process().children()]


@pytest.mark.parametrize("broken", [False, True])
def test_without_a_sandbox_nothing_runs(call, tmp_path, monkeypatch, broken):
    if broken:
        if sys.platform != "linux":
            pytest.skip("bubblewrap is for Linux")
        (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match=r"the code was not run.*apt install bubblewrap") as raised:
        call(run_python, {"code": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    assert ("No permissions" in str(raised.value)) == broken and not (tmp_path / "ran").exists()
