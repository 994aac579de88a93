"""`hyperlens ui`."""

import os
from importlib import resources
from typing import Annotated

import typer

Classroom = Annotated[
    list[str] | None,
    typer.Option(
        metavar="HOST",
        help="Open the server to the network, under this host name or address; repeat it for "
        "several. Viewers then see only their own uploads, and delete only their own runs.",
    ),
]


def ui(context: typer.Context, classroom: Classroom = None) -> None:
    """Open the dashboard. Other options go to Streamlit, as in --server.port 8600."""
    from streamlit.web import cli

    options = []
    if classroom:
        os.environ["HYPERLENS_CLASSROOM"] = "1"
        options = ["--server.address", "0.0.0.0", "--browser.serverAddress", classroom[0]]
        for host in (*classroom, "127.0.0.1", "localhost"):
            options += ["--server.allowedHosts", host]
    app_file = resources.files("dashboard") / "app.py"
    # The last of two options wins, so the user's own address replaces ours.
    cli.main(["run", str(app_file), *options, *context.args], "streamlit")
