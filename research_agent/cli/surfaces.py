"""Commands that show reports elsewhere: exports, the web page and MCP."""

from pathlib import Path
from typing import Annotated

import typer

from research_agent.cli.output import note, workspace

commands = typer.Typer()

Docs = Annotated[str | None, typer.Option(metavar="FOLDER", help="Add this folder as a corpus, and start with it.")]


@commands.command()
def export(
    report: Annotated[Path, typer.Argument(metavar="REPORT.json")],
    to: Annotated[str, typer.Option(metavar="html|docx|xlsx|csv", help="The kind of file.")] = "html",
) -> None:
    """Save a report as one HTML, Word, Excel or CSV file, beside its JSON."""
    from research_agent.report import export as exports
    from research_agent.settings import Settings, default_home

    print(exports.export(report, to.lower(), Settings.load(default_home())))


@commands.command()
def serve(
    docs: Docs = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where reports go.")] = Path("reports"),
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8765,
) -> None:
    """Ask questions and check citations in a local web page."""
    from research_agent.web.server import WebServer

    with workspace() as ws:
        server = WebServer(ws, out, host, port, docs)
        if not server.is_private:
            note("Other machines can reach this address, and the connection is not encrypted.")
        note("Open this address, and keep it to yourself: it gives access to your documents. Ctrl-C stops the server.")
        print(server.url, flush=True)
        server.run()


@commands.command()
def mcp(
    docs: Docs = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where reports go. Default: reports in RESEARCH_HOME.")
    ] = None,
) -> None:
    """Offer search, checks and research to an assistant, over MCP on stdio."""
    from research_agent.mcp_server import serve_stdio

    with workspace() as ws:
        # An assistant starts us in a folder of its own choosing, which may not be writable.
        serve_stdio(ws, out or ws.home / "reports", docs)
