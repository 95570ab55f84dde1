"""Says whether the pinned wheels exist for this Python and machine. Any Python 3 can run it, before installing."""

import platform
import sys

OLDEST, NEWEST = (3, 11), (3, 14)
_MACHINES = {"Linux": ("x86_64", "aarch64"), "Darwin": ("arm64",), "Windows": ("AMD64",)}


def obstacle(version: "tuple[int, ...]", system: str, machine: str) -> str:
    if not OLDEST <= version[:2] <= NEWEST:
        return "research-agent needs Python {}.{} to {}.{}, and this is {}.{}. ".format(
            *OLDEST, *NEWEST, *version[:2]
        ) + "Name another, as in `make demo PYTHON=python{}.{}`.".format(*NEWEST)
    if machine not in _MACHINES.get(system, ()):
        return (
            f"The pinned torch and others have no wheels for {system} on {machine}. "
            "Use Linux (x86-64 or ARM64), an Apple-silicon Mac with an arm64 Python, or x86-64 Windows."
        )
    return ""


if __name__ == "__main__":
    sys.exit(obstacle(sys.version_info[:2], platform.system(), platform.machine()) or 0)
