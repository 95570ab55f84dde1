"""Runs the model's code under bubblewrap, or not at all. All that comes back is three capped pipes."""

import base64
import ctypes
import errno
import json
import os
import selectors
import shutil
import signal
import site
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from research_agent.errors import ToolError
from research_agent.language.text import has_hangul, language_of, nfc, printable, shorten
from research_agent.report.charts import korean_font
from research_agent.report.model import Exhibit
from research_agent.settings import Settings
from research_agent.tables.catalog import tables_as_csv
from research_agent.templating import labels
from research_agent.tools.base import Context, Result, Tool
from research_agent.tools.generate_image import save_image
from research_agent.types import Evidence

MAX_IMAGES = 4
_IMAGE_BYTES = 32 << 20
_ERROR_BYTES = 1_500
_SHARE_OF_TIME = 0.8  # of a call's time, so that what was printed comes back before the loop gives up on the call
_HOW_TO_GET = "The user needs Linux with bubblewrap 0.8 or later and libseccomp (apt install bubblewrap libseccomp2)."

# Libraries and fonts. Not all of /usr or of Python's prefix: people keep projects and keys in both.
_SYSTEM = (
    *("/usr/lib", "/usr/lib64", "/usr/local/lib", "/lib", "/lib64", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/zoneinfo"),
)
_DENIED_CALLS = (
    # One process and one thread. RLIMIT_NPROC does not bind root, and each child would have a memory limit of its own.
    *("fork", "vfork", "clone", "clone3"),
    # Memory that RLIMIT_AS does not count.
    *("memfd_create", "memfd_secret", "shmget", "msgget", "semget", "mq_open", "socketpair"),
    # What namespaces do not separate: a virtual machine's sockets, the user's keyring, the kernel's own interfaces.
    *("socket", "keyctl", "add_key", "request_key", "io_uring_setup", "bpf", "perf_event_open", "userfaultfd"),
    *("unshare", "setns", "mount", "ptrace", "process_vm_readv", "process_vm_writev", "syslog"),
)
_SECCOMP_ALLOW, _SECCOMP_ERRNO = 0x7FFF0000, 0x00050000
_ENVIRONMENT = {
    "HOME": "/tmp",
    "MPLBACKEND": "agg",
    "MPLCONFIGDIR": "/tmp/.matplotlib",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}

# Runs inside. It writes a line to say that it has started, and afterwards a line for each image.
_DRIVER = """\
import base64, io, json, os, pathlib, resource, shutil, sys, traceback

job = json.loads(pathlib.Path("/input/job.json").read_bytes())
for name, limit in job["limits"].items():
    hard = resource.getrlimit(getattr(resource, name))[1]
    resource.setrlimit(getattr(resource, name), (limit if hard < 0 else min(limit, hard),) * 2)
sys.path += job["packages"]
shutil.copytree("/input/matplotlib", os.environ["MPLCONFIGDIR"])
channel = os.fdopen(int(sys.argv.pop()), "wb")
channel.write(b"started\\n")
channel.flush()
try:
    source = pathlib.Path("/input/analysis.py").read_bytes()
    exec(compile(source, "/input/analysis.py", "exec"), {"__name__": "__main__", "tables": job["tables"]})
except Exception as error:
    traceback.print_exception(type(error), error, error.__traceback__.tb_next)
    sys.exit(1)
finally:
    saved = sorted(path for path in pathlib.Path("/tmp").iterdir() if path.suffix in (".png", ".jpg", ".jpeg"))
    images = [path.read_bytes() for path in saved if path.is_file() and not path.is_symlink()]
    if not images and (pyplot := sys.modules.get("matplotlib.pyplot")):
        for number in pyplot.get_fignums():
            pyplot.figure(number).savefig(image := io.BytesIO(), format="png", bbox_inches="tight")
            images.append(image.getvalue())
    channel.writelines(base64.b64encode(image) + b"\\n" for image in images)
    channel.flush()
"""


@dataclass
class _Capture:
    """The start of a pipe's bytes, or their end."""

    limit: int
    keeps_end: bool = False
    kept: bytes = b""
    total: int = 0

    def add(self, data: bytes) -> None:
        self.total += len(data)
        if self.keeps_end:
            self.kept = (self.kept + data)[-self.limit :]
        else:
            self.kept += data[: self.limit - len(self.kept)]

    @property
    def text(self) -> str:
        text = self.kept.decode(errors="replace")
        if self.total > self.limit and not self.keeps_end:
            # Half a line, or half a number, would say something else.
            text = text.rpartition("\n")[0] or text.rstrip("0123456789.,")
        return nfc("".join(char for char in text if char.isprintable() or char in "\n\t")).strip("\n")


@dataclass(frozen=True)
class _Run:
    printed: _Capture
    errors: str
    images: list[bytes]  # in base64
    status: int | None  # None when its time ran out


@partial(Tool, opt_in=True)
def run_python(context: Context, code: str) -> Result:
    """Run Python for statistics or plots that query_table, calculator and chart cannot do. `tables` is a dict from
    each table's name to the path of a CSV file. numpy and matplotlib are there; the network, threads and subprocesses
    are not, and nothing is kept between calls. Print each result with a label. Figures go in the report."""
    if not code.strip():
        raise ToolError("Give the code to run.")
    settings = context.settings
    seconds = min(settings.python_seconds, settings.tool_seconds * _SHARE_OF_TIME)
    run = _run(context, code, seconds)
    files = []
    for image in run.images[:MAX_IMAGES]:
        with suppress(ValueError):  # not base64
            if name := save_image(context, "analysis", base64.b64decode(image)):
                files.append(name)
    printed, remarks = run.printed.text, _remarks(run, settings, seconds, len(files))
    # Every reference to the output then says what it is.
    caveat = labels(language_of(context.question))["exhibit_notes"]["analysis"].rstrip(".")
    evidence = [Evidence(kind="code", source="run_python", caveat=caveat, text=printed)] if printed.strip() else []
    shown = [f"The report will show {', '.join(files)}."] if files else []
    return Result(
        "\n".join([*remarks, *shown]) or ("" if evidence else "The code printed nothing."),
        evidence,
        exhibit=Exhibit("analysis", files=files, code=code, output="\n".join(filter(None, [printed, *remarks]))),
    )


def _remarks(run: _Run, settings: Settings, seconds: float, saved: int) -> list[str]:
    remarks = []
    if run.printed.total > run.printed.limit:
        remarks.append(f"[Cut: {run.printed.total:,} bytes were printed, and the limit is {run.printed.limit:,}.]")
    if run.errors:
        remarks.append(run.errors)
    if run.status is None:
        remarks.append(f"[Stopped at the limit of {seconds:g} seconds.]")
    elif run.status:
        memory = f" Memory is limited to {settings.python_memory_mb:,} MB." if "MemoryError" in run.errors else ""
        remarks.append(f"[Failed with exit status {run.status}.{memory}]")
    if len(run.images) > saved:
        remarks.append(f"[Images left out as unreadable, too large or over {MAX_IMAGES}: {len(run.images) - saved}.]")
    return remarks


def _run(context: Context, code: str, seconds: float) -> _Run:
    began, bwrap = time.monotonic(), shutil.which("bwrap")
    if bwrap is None or sys.platform != "linux":
        raise ToolError(f"There is no sandbox, so the code was not run. {_HOW_TO_GET}")
    # Half, so that an error fits beside it in the result.
    printed = _Capture(context.settings.tool_output_chars // 2)
    errors, channel = _Capture(_ERROR_BYTES, keeps_end=True), _Capture(_IMAGE_BYTES)
    with tempfile.TemporaryDirectory(prefix="research-") as inputs, tempfile.TemporaryFile() as rules:
        _write_filter(rules)
        _write_inputs(Path(inputs), context, code, seconds)
        # Large tables take a while to write.
        deadline = min(time.monotonic() + seconds, began + context.settings.tool_seconds * _SHARE_OF_TIME)
        ours, theirs = os.pipe()
        with os.fdopen(ours, "rb") as images, os.fdopen(theirs, "wb") as lent:
            command = [bwrap, *_isolation(inputs, context.settings), "--seccomp", str(rules.fileno()), "--"]
            command += [os.path.realpath(sys.executable), "-ISBu", "-Xutf8", "/input/driver.py", str(theirs)]
            with subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=(theirs, rules.fileno()),
                env=_ENVIRONMENT,
                start_new_session=True,  # no terminal to type into, and one group to end
            ) as process:
                assert process.stdin and process.stdout and process.stderr
                lent.close()
                process.stdin.close()
                status = _watch(process, {process.stdout: printed, process.stderr: errors, images: channel}, deadline)
    lines = channel.kept.splitlines()
    if not lines and status is not None:
        cause = shorten(printable(errors.text), 200) or f"exit status {status}"
        raise ToolError(f"The sandbox did not start ({cause}), so the code was not run. {_HOW_TO_GET}")
    return _Run(printed, errors.text, lines[1:], status)


def _watch(process: subprocess.Popen[bytes], captures: dict[IO[bytes], _Capture], deadline: float) -> int | None:
    """Reads until the sandbox ends, or ends it at the deadline. Returns its exit status, or None."""
    try:
        with selectors.DefaultSelector() as pipes:
            for pipe, capture in captures.items():
                pipes.register(pipe, selectors.EVENT_READ, capture)
            while pipes.get_map() and (left := deadline - time.monotonic()) > 0:
                for ready, _ in pipes.select(left):
                    if data := os.read(ready.fd, 1 << 16):
                        ready.data.add(data)
                    else:
                        pipes.unregister(ready.fileobj)
        return process.wait(max(0, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        return None
    finally:
        if process.returncode is None:
            os.killpg(process.pid, signal.SIGKILL)


def _packages() -> list[str]:
    return [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]


def _isolation(inputs: str, settings: Settings) -> list[str]:
    """An empty, read-only root with Python in it, and one small writable folder that is gone afterwards."""
    python = [os.path.realpath(sys.executable), f"{sys.base_prefix}/lib", sysconfig.get_path("stdlib"), *_packages()]
    readable = dict.fromkeys([*_SYSTEM, *python, *map(os.path.realpath, python)])
    return [
        *("--unshare-all", "--unshare-user", "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL"),
        *("--die-with-parent", "--hostname", "sandbox"),
        # Before the rest, since Python may itself be installed under /tmp.
        *("--size", str(settings.python_disk_mb << 20), "--tmpfs", "/tmp", "--chdir", "/tmp"),
        *(word for path in readable for word in ("--ro-bind-try", path, path)),
        *("--ro-bind", inputs, "/input", "--remount-ro", "/"),
    ]


def _write_inputs(folder: Path, context: Context, code: str, seconds: float) -> None:
    import matplotlib.font_manager

    tables = {}
    for number, (name, text) in enumerate(tables_as_csv(context.library, context.files()).items(), 1):
        (folder / f"table-{number}.csv").write_text(text, "utf-8", newline="")
        tables[name] = f"/input/table-{number}.csv"
    memory = context.settings.python_memory_mb << 20
    limits = {"RLIMIT_AS": memory, "RLIMIT_CPU": int(seconds) + 2, "RLIMIT_NOFILE": 256, "RLIMIT_CORE": 0}
    (folder / "job.json").write_text(json.dumps({"tables": tables, "limits": limits, "packages": _packages()}), "utf-8")
    (folder / "driver.py").write_text(_DRIVER, "utf-8")
    (folder / "analysis.py").write_text(code, "utf-8")
    (folder / "matplotlib").mkdir()
    if has_hangul(code + context.question):
        (folder / "matplotlib" / "matplotlibrc").write_text(f"font.family: DejaVu Sans, {korean_font()}", "utf-8")
    # Listing the fonts takes a thread and seconds, so matplotlib is given the list.
    fonts = matplotlib.font_manager.fontManager
    matplotlib.font_manager.json_dump(fonts, folder / "matplotlib" / f"fontlist-v{fonts.__version__}.json")


def _write_filter(file: IO[bytes]) -> None:
    """A seccomp program that fails the denied system calls, compiled by libseccomp for this machine."""
    try:
        seccomp = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise ToolError(f"There is no libseccomp, so the code was not run. {_HOW_TO_GET}") from None
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_SECCOMP_ALLOW))
    try:
        numbers = [seccomp.seccomp_syscall_resolve_name(name.encode()) for name in _DENIED_CALLS]
        faults = [seccomp.seccomp_rule_add_array(rules, _SECCOMP_ERRNO | errno.EPERM, n, 0, None) for n in numbers]
        if any(faults) or seccomp.seccomp_export_bpf(rules, file.fileno()):
            raise ToolError(f"libseccomp is too old or has failed, so the code was not run. {_HOW_TO_GET}")
    finally:
        seccomp.seccomp_release(rules)
    os.lseek(file.fileno(), 0, os.SEEK_SET)
