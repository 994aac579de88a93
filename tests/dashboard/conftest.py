import pytest
from playwright.sync_api import Error, expect

from benchmarks.browser import chromium, serve
from tests.conftest import skip_or_fail

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    try:
        with chromium() as browser:
            yield browser
    except Error as error:
        skip_or_fail(f"Chromium did not start: {error}")


@pytest.fixture(scope="package")
def server_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="package")
def address(browser, server_folder):
    with serve(server_folder) as address:
        yield address


@pytest.fixture(scope="package")
def context(browser, address):
    """Shared, so that Streamlit's scripts are fetched and compiled once."""
    with browser.new_context(base_url=address, viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.fixture
def page(context, address, server_folder):
    """Fails its test on a script error, a request to another host, or a server traceback."""
    context.clear_cookies()
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(error.stack))
    own = (address, "blob:", "data:")
    page.on("request", lambda r: r.url.startswith(own) or problems.append(r.url))
    yield page
    stop = page.get_by_role("main").get_by_role("button", name="Stop", exact=True)
    if stop.count() and stop.first.is_enabled():
        stop.first.click()
        expect(stop.first).to_be_disabled()
    page.close()
    assert not problems
    assert "Traceback" not in (server_folder / "server.log").read_text()
