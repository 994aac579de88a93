"""Have a page's components called in the reverse of the order in which they were sent."""

from playwright.sync_api import expect

_HOLD = """
window.held = [];
window.Blob = class extends Blob {
  constructor([source, ...rest], options) {
    const holds = String(source).includes("window.hyperlens");
    const holder = "export default (call) => { held.push(() => run(call)); }; function run";
    super([holds ? source.replace("export default function", holder) : source, ...rest], options);
  }
};
"""


def hold_calls(page):
    page.add_init_script(_HOLD)


def release_in_reverse(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_timeout(500)  # A call that came later would only hide a fault.
    page.evaluate("held.reverse().forEach((call) => call()); held.push = (call) => call(); 0")
