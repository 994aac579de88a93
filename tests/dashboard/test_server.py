import http.client
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from benchmarks.browser import serve, wait_for_epoch

ROOT = Path(__file__).parents[2]


def websocket_status(address, host):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=30)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Host": host, "Origin": f"http://{host}"}
    connection.request("GET", "/_stcore/stream", headers=upgrade)
    return connection.getresponse().status


def assert_private(address):
    listening = {
        connection.laddr.ip
        for child in psutil.Process().children()
        for connection in child.net_connections()
        if connection.status == "LISTEN" and connection.laddr.port == urlsplit(address).port
    }
    assert listening == {"127.0.0.1"}
    assert websocket_status(address, urlsplit(address).netloc) == 101
    assert websocket_status(address, "another.example") == 403


def test_the_server_answers_this_machine_only(address):
    assert_private(address)


def test_a_wheel_works_from_another_folder_with_the_same_settings(browser, tmp_path):
    site = tmp_path / "site"
    install = ["install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site, ROOT]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    where = [sys.executable, "-c", "import engine; print(engine.__file__)"]
    found = subprocess.check_output(where, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)})
    assert str(site) in found.decode()
    assert (site / "engine/graphs/data/WORDNET-LICENSE").is_file()

    with serve(tmp_path, [str(site / "bin/hyperlens"), "ui"], PYTHONPATH=str(site)) as address:
        assert_private(address)
        page = browser.new_page()
        page.goto(f"{address}/?graph=mammals")
        wait_for_epoch(page, 1)
        page.close()
    assert "Traceback" not in (tmp_path / "server.log").read_text()
