import subprocess
import sys

import pytest

# Only the audit event is raised, so nothing is contacted whether or not the ban works.
RAISE = "import sys; sys.audit('socket.getaddrinfo', 'docs.example.com', 443, 0, 0, 0)"


def test_tests_and_their_processes_stay_on_this_machine():
    sys.audit("socket.connect", None, ("127.0.0.1", 1))
    with pytest.raises(ConnectionRefusedError):
        exec(RAISE)
    assert b"may not reach" in subprocess.run([sys.executable, "-c", RAISE], capture_output=True).stderr
