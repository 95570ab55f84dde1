"""Lock files and scratch folders that are made for one use, and so must not outlast it."""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

OWN_FOLDER = "[0-9a-f]" * 12  # matches the folders that we name, and none of the user's


def discard(held: BaseFileLock) -> None:
    """The file goes while it is still held. Whoever was waiting sees that, and makes another."""
    with suppress(OSError):  # Windows refuses, and there the release deletes it
        Path(held.lock_file).unlink()
    held.release()


def is_held(path: Path) -> bool:
    """A file that a killed process left is cleared on the way."""
    if path.exists():
        try:
            (lock := FileLock(path)).acquire(timeout=0)
        except Timeout:
            return True
        discard(lock)
    return False


@contextmanager
def scratch_folder(home: Path) -> Iterator[Path]:
    """A temporary folder in the home. One that a kill left behind goes when the next is made."""
    folder = home / "scratch" / secrets.token_hex(6)
    (lock := FileLock(f"{folder}.lock")).acquire()
    try:
        for abandoned in abandoned_scratch(home):
            shutil.rmtree(abandoned, ignore_errors=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        discard(lock)


def abandoned_scratch(home: Path) -> list[Path]:
    return [folder for folder in home.glob(f"scratch/{OWN_FOLDER}") if not is_held(folder.with_suffix(".lock"))]
