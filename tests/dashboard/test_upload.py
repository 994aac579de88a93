import re

from playwright.sync_api import expect

from benchmarks.browser import serve

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "**a**", "猫", *map(str, range(8))]
TRIPLES = "".join(f"{NAMES[child // 2]},knows,{NAMES[child]}\n" for child in range(1, 12))
CHOICE = re.compile(r"graph=file%3A[0-9a-f]{24}")


def upload(page, name, text, slot=0):
    page.get_by_role("button", name="Upload your own").click()
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").nth(slot).set_input_files(file)


def answer(page, question, option):
    box = page.get_by_role("combobox", name=question)
    box.wait_for()
    # A section that is still opening scrolls, which would close the list.
    page.wait_for_function("!document.querySelector('details').getAnimations().length")
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()


def report(page):
    return page.locator(".st-key-reading-report")


def test_a_file_is_asked_about_reported_and_follows_to_other_pages(page):
    page.goto("/?graph=karate&epochs=5&pace=full")
    upload(page, "**a** :red[b].csv", TRIPLES)
    expect(page.get_by_text("not clear which two hold the ends")).to_be_visible()
    expect(page.get_by_text("<img src=x onerror=alert(1)>, knows")).to_be_visible()
    answer(page, "Source column", "column 1")
    expect(page.get_by_role("combobox", name="Source column")).to_be_hidden()
    answer(page, "Target column", "column 3")
    expect(report(page)).to_contain_text("Each row joins 'column 1' to 'column 3'")
    expect(page).to_have_url(CHOICE)

    rows = "".join(f"{name},{number % 2}\n" for number, name in enumerate(NAMES))
    upload(page, "nodes.csv", f"id,<b>**kind**</b>\n{rows}", slot=1)
    expect(report(page)).to_contain_text("Features are from '<b>**kind**</b>'")
    page.get_by_text("Change how it is read").click()
    answer(page, "Direction", "Directed")
    expect(report(page)).to_contain_text("Directed, as asked")
    chosen = CHOICE.search(page.url)[0]

    page.get_by_role("link", name="Train").click()
    expect(page.get_by_role("main")).to_contain_text("**a** :red[b].csv, 12 nodes")
    expect(page).to_have_url(re.compile(chosen))
    expect(page.get_by_role("main")).not_to_contain_text("Each row joins")
    page.goto(f"/graph?{chosen}")
    expect(report(page)).to_contain_text("Directed, as asked")

    upload(page, "empty.csv", "\n")
    expect(page.get_by_role("alert")).to_contain_text("empty.csv is empty.")
    page.get_by_role("button", name="Discard the file").click()
    expect(report(page)).to_contain_text("Directed, as asked")
    page.goto("/graph?graph=file:../../server.log")
    expect(page.get_by_role("alert")).to_contain_text("is not here")


def test_in_a_class_an_upload_is_its_makers_even_if_the_disk_fails(browser, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "graphs").touch()  # where the store needs a folder
    with serve(tmp_path, HYPERLENS_CLASSROOM="1") as address:
        maker, other = (browser.new_context().new_page() for _ in range(2))
        for name, edges, saved in (("one.csv", "a,b\nb,c\n", 0), ("two.csv", "a,b\nb,d\n", 1)):
            maker.goto(f"{address}/graph")
            upload(maker, name, edges)
            expect(report(maker)).to_be_visible()
            maker.reload()
            expect(report(maker)).to_be_visible()
            expect(maker.get_by_text("until the server stops")).to_have_count(1 - saved)
            other.goto(maker.url)
            expect(other.get_by_role("alert")).to_contain_text("is not here")
            if not saved:
                (tmp_path / "cache" / "graphs").unlink()
        for page in (maker, other):
            page.context.close()
    assert "Traceback" not in (tmp_path / "server.log").read_text()
