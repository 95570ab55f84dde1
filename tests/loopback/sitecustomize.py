"""Refuses connections beyond this machine. conftest.py loads it, and puts it on the path of the tests' processes."""

import ipaddress
import sys


def refuse_remote(event, arguments):
    if event not in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        return
    address = arguments if event == "socket.getaddrinfo" else arguments[1]
    if not isinstance(address, tuple) or address[0] in (None, "", "localhost", b"localhost"):
        return
    try:
        is_local = ipaddress.ip_address(
            address[0].decode() if isinstance(address[0], bytes) else address[0]
        ).is_loopback
    except ValueError:
        is_local = False
    if not is_local:
        raise ConnectionRefusedError(f"Tests may not reach {address[0]}.")


# Models are downloaded by the process that exports them.
if "research_agent.encoders.export" not in sys.orig_argv:
    sys.addaudithook(refuse_remote)
