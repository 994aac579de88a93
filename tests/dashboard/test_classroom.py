import os

import pytest
from playwright.sync_api import expect
from streamlit.web import cli
from typer.testing import CliRunner

from benchmarks.browser import VIEWER, serve, wait_for_epoch
from dashboard.widgets.viewer_id import COOKIE
from engine import Graph, load_graph
from engine.cli.main import app
from engine.runs.ownership import Rights
from engine.runs.store import Store
from tests.dashboard.conftest import PATIENCE_MS


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("classroom")


@pytest.fixture(scope="module")
def students(browser, folder):
    with serve(folder, HYPERLENS_CLASSROOM="1") as address:
        contexts = [browser.new_context(base_url=address) for _ in range(2)]
        for context in contexts:
            context.set_default_timeout(PATIENCE_MS)
        yield [context.new_page() for context in contexts]
        for context in contexts:
            context.close()
    assert "Traceback" not in (folder / "server.log").read_text()


def button(page, name):
    return page.get_by_role("main").get_by_role("button", name=name, exact=True)


def rights_of(page, folder):
    page.wait_for_function(f"document.cookie.includes('{COOKIE}')")
    (secret,) = (cookie["value"] for cookie in page.context.cookies() if cookie["name"] == COOKIE)
    assert secret not in page.url
    return Rights(Store(folder / "cache"), secret)


def test_one_viewer_pauses_and_stops_while_the_other_watches_on(students):
    first, second = students
    for page in students:
        page.goto("/?graph=karate&epochs=100000")
        wait_for_epoch(page, 1)
    assert len({page.evaluate(f"{VIEWER}.recording.job") for page in students}) == 1
    button(first, "Pause").click()
    expect(first.locator(".status")).to_have_text("Paused on CPU · shared with 1 other")
    button(first, "Stop").click()
    expect(first.get_by_text("Training goes on for the others")).to_be_visible()
    held = first.evaluate(f"{VIEWER}.recording.newest")
    wait_for_epoch(second, second.evaluate(f"{VIEWER}.recording.newest") + 50)
    assert first.evaluate(f"{VIEWER}.recording.newest") == held
    second.goto("about:blank")
    button(first, "Continue").click()
    wait_for_epoch(first, held + 100)
    first.goto("about:blank")


def test_an_upload_and_a_run_stay_their_makers(students, folder):
    maker, other = students
    link, store = "/?graph=karate&model=gcn&epochs=5&pace=full", Store(folder / "cache")
    maker.goto(link)
    expect(button(maker, "Train again")).to_be_visible()
    (run,), rights = store.runs().items, rights_of(maker, folder)
    other.goto(link)
    expect(other.locator(".status")).to_contain_text("Replay")
    button(other, "Train again").click()
    expect(other.locator(".status")).to_contain_text("Done on")
    assert store.record(run.run_id).saved == run.saved
    assert not rights_of(other, folder).may_delete_run(run.run_id)
    maker.reload()
    expect(maker.locator(".status")).to_contain_text("Replay")
    button(maker, "Train again").click()
    expect(maker.locator(".status")).to_contain_text("Done on")
    assert store.record(run.run_id).saved > run.saved

    graph = Graph.from_edges("confidential", load_graph("tree:2,4").edges)
    rights.keep_upload(graph)
    for page in students:
        page.goto(f"/?graph=file:{graph.digest}&epochs=5&pace=full")
    expect(button(maker, "Train again")).to_be_visible()
    expect(other.get_by_role("alert")).to_be_visible()
    assert other.locator(".viewer").count() == other.get_by_text("confidential").count() == 0


@pytest.mark.parametrize(
    ("more", "address"), [([], "0.0.0.0"), (["--server.address", "127.0.0.1"], "127.0.0.1")]
)
def test_the_classroom_option_names_the_hosts_and_forces_class_rules(monkeypatch, more, address):
    given = {}
    monkeypatch.setenv("HYPERLENS_CLASSROOM", "")
    monkeypatch.setattr(cli.main_run, "callback", lambda **options: given.update(options))
    assert CliRunner().invoke(app, ["ui", "--classroom", "lab.example", *more]).exit_code == 0
    assert given["server_address"] == address
    assert set(given["server_allowedHosts"]) == {"lab.example", "127.0.0.1", "localhost"}
    assert os.environ["HYPERLENS_CLASSROOM"]
