"""Listens on one address and serves the page until it is stopped."""

from __future__ import annotations

import ipaddress
import os
import secrets
import socket
from contextlib import suppress
from pathlib import Path

import uvicorn

from research_agent.errors import ResearchError
from research_agent.web.app import make_app
from research_agent.web.guard import Guard
from research_agent.web.tasks import Tasks
from research_agent.workspace import Workspace


class WebServer:
    """Connections are accepted, and wait, from the moment that it is made."""

    def __init__(self, ws: Workspace, out: Path, host: str, port: int, docs: str | None = None) -> None:
        self._tasks = Tasks(ws, out)
        self._first = None if docs is None else ws.library(docs=docs, mark_used=True).corpus
        token = secrets.token_urlsafe(24)
        app = Guard(make_app(ws, self._tasks), token, host)
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        self.is_private = bound.is_loopback
        shown = ("::1" if bound.version == 6 else "127.0.0.1") if bound.is_unspecified else address
        self.url = f"http://{f'[{shown}]' if bound.version == 6 else shown}:{port}/?token={token}"
        # An access log would hold the token.
        config = uvicorn.Config(app, log_level="warning", access_log=False, lifespan="off", proxy_headers=False)
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        if self._first:
            self._tasks.sync(self._first)
        try:
            self._server.run([self._socket])
        finally:
            self._socket.close()
            with suppress(KeyboardInterrupt):
                self._tasks.close()

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        raise ResearchError("The address is empty. Leave --host out to listen on this machine only.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown address"
        raise ResearchError(f"Cannot listen on {host}:{port} ({cause}). Choose another --port or --host.") from error
