"""`hyperlens ui`."""

from importlib import resources

import typer


def ui(context: typer.Context) -> None:
    """Open the dashboard. Other options go to Streamlit, as in --server.port 8600."""
    from streamlit.web import cli

    app_file = resources.files("dashboard") / "app.py"
    cli.main(["run", str(app_file), *context.args], "streamlit")
