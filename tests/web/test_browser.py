import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from sluice.review.pending import pending
from tests.projects import SLOPES
from tests.report.rounds import PAVING

QUIET = (
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def tab(browser):
    """Opens a tab. A script error, a breach of the policy or a request elsewhere fails the test."""
    context, faults = browser.new_context(), []
    context.on("weberror", faults.append)
    context.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
    context.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))

    def open_(url):
        page = context.new_page()
        page.goto(url)
        return page

    yield open_
    context.close()
    assert not faults


def leave(page, action, *arguments):
    with page.expect_navigation():
        action(*arguments)


def test_an_expert_does_a_whole_round(road, serve, tab):
    page = tab(serve(road).url)
    keys = page.keyboard
    leave(page, keys.press, "n")
    keys.press("r")
    keys.type("Seed washes out, and ruins a ditch.")
    leave(page, keys.press, "Control+Enter")
    expect(page.get_by_role("status")).to_have_text("D1 Seed the verges: rejected.")

    keys.press("c")
    expect(page.locator("dialog mark")).to_have_text(SLOPES)
    expect(page.locator("dialog")).to_contain_text("Excavation shall stay within the limits.")
    keys.press("Escape")
    page.get_by_role("group", name="The cut in line 1").get_by_label("Likely").fill("6")
    expect(page.locator("[data-figure=nominal]")).to_have_text("10,800")
    page.get_by_role("button", name="Use as my adjustment").press("Enter")
    keys.type("Half is in clay.")
    leave(page, keys.press, "Control+Enter")

    leave(page, page.get_by_role("link", name="Remove a direction").click)
    page.get_by_label("Why").fill("The rock is gone.")
    leave(page, page.get_by_role("button", name="Save the feedback").click)
    leave(page, keys.press, "q")
    leave(page, page.get_by_role("button", name="Promote the verdicts").click)
    expect(page.get_by_role("status")).to_contain_text("1 approval, and recorded 1 rejection")
    leave(page, page.get_by_role("button", name="Start the next run").click)
    expect(page.get_by_role("row", name="Steepen")).to_contain_text(re.compile("18,000.*10,800"))
    expect(page.get_by_role("row", name="Seed the verges")).to_contain_text("ruins a ditch")
    expect(page.get_by_role("row", name="Blast less rock")).to_contain_text("The rock is gone.")


def test_a_second_tab_cannot_overwrite_the_first_and_keeps_its_words(road, serve, tab):
    url = f"{serve(road).url}/proposals/{road.proposal('rock').id}"
    first, second = tab(url), tab(url)
    second.get_by_label("Reviewing as").select_option(PAVING)
    for page, decision in ((first, "Approve"), (second, "Reject")):
        page.get_by_role("radio", name=decision).check()
        page.get_by_label("Rationale").fill(f"<b>{decision}</b> it.")
    leave(first, first.get_by_role("button", name="Save the verdict").click)
    second.get_by_role("button", name="Save the verdict").click()
    expect(second.locator("#verdict .problem")).to_contain_text("changed since you opened it")
    assert [draft.decision for draft in pending(road.repo).decided] == ["approved"]
    second.get_by_label("Rationale").press("Space")
    expect(second.locator("#verdict .problem")).to_be_empty()
    second.reload()
    expect(second.locator(".sheet")).to_contain_text("<b>Approve</b> it.")
    expect(second.get_by_label("Rationale")).to_have_value("<b>Reject</b> it. ")
    expect(second.get_by_role("radio", checked=True)).to_have_count(0)
    expect(second.get_by_label("Reviewing as")).to_have_value(PAVING)


def test_no_page_is_wider_than_a_phone_and_the_report_keeps_its_style(second_round, serve, tab):
    url = serve(second_round).url
    page = tab(url)
    page.set_viewport_size({"width": 360, "height": 640})
    sheet = f"/proposals/{second_round.proposal('culvert').id}"
    for path in ("", sheet, "/feedback", "/comparison", "/report.html"):
        page.goto(url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
    expect(page.locator(".cards")).to_have_css("display", "grid")
