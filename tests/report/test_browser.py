"""The page in headless Chromium."""

import os
import re
import shutil

import pytest

from tests.report.sample import HOSTILE, build, build_hostile, build_large, write_report

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PHONE = {"width": 360, "height": 740}
WIDE = {"width": 1280, "height": 800}
# The lowest contrast of any text with what lies behind it, as WCAG 2 defines it.
LOWEST_CONTRAST = """() => {
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colors) => {
    for (const color of colors) { pixel.fillStyle = color; pixel.fillRect(0, 0, 1, 1); }
    const [r, g, b] = [...pixel.getImageData(0, 0, 1, 1).data].map((value) => value / 255)
      .map((value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) =>
    node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : [];
  const hasText = (node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim());
  return Math.min(...[...document.querySelectorAll("header *, main *")].filter(hasText).map((node) => {
    const ratio = luminance(behind(node)) / luminance([getComputedStyle(node).color]);
    return Math.max(ratio, 1 / ratio);
  }));
}"""


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("LORELINT_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, _BROWSERS)), None
    )
    if not program:
        pytest.skip("no Chromium on PATH; install one, or name it in LORELINT_TEST_CHROMIUM")
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, repo):
    """Opens the repo's report. Any request, console message or error fails the test."""
    pages, mishaps = [], []

    def open_page(viewport=WIDE, **options):
        url = write_report(repo).as_uri()
        page = browser.new_page(viewport=viewport, offline=True, **options)
        pages.append(page)
        page.on("request", lambda request: request.url == url or mishaps.append(request.url))
        page.on("console", lambda message: mishaps.append(message.text))
        page.on("pageerror", lambda error: mishaps.append(str(error)))
        page.goto(url)
        return page

    open_page.mishaps = mishaps
    yield open_page
    for page in pages:
        page.close()
    assert mishaps == []


def topics(page):
    return page.locator(".topic:visible").all_inner_texts()


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def test_hostile_titles_stay_text_and_fit_a_phone(repo, visit):
    build_hostile(repo)
    page = visit(PHONE)
    assert topics(page) == [text.replace("`", "") for text in reversed(HOSTILE)]
    assert overflow(page) == 0
    page.fill("#search", HOSTILE[1])
    assert topics(page) == [HOSTILE[1]]
    assert page.evaluate("window.hacked") is None


def test_the_page_would_run_no_script_but_its_own(repo, visit):
    page = visit()
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate(
            "document.body.append(Object.assign(document.createElement('script'), {text: 'hacked=1'}))"
        )
    assert page.evaluate("window.hacked") is None
    visit.mishaps.clear()


def test_sorts_by_any_column_with_numbers_as_numbers(repo, visit):
    build(repo)
    page = visit()
    page.click("#docs th:has-text('Topic')")
    assert topics(page)[:4] == ["Café menu", "Note 1", "Note 2", "Note 3"]
    page.press("#docs th:has-text('Topic') button", "Enter")
    assert topics(page)[:3] == ["Queue design", "Note 11", "Note 10"]
    assert page.locator("[aria-sort=descending]").all_text_contents() == ["Topic"]
    for expected in (["backend", "qa"], ["qa", "backend"]):
        page.click("#learnings th:has-text('Lines')")
        assert page.locator("#learnings td > b").all_inner_texts() == expected


def test_searches_every_part_whatever_the_case_or_accents(repo, visit):
    build(repo)
    page = visit()
    page.fill("#search", "menu CAFE")
    assert (topics(page), page.inner_text("#matches")) == (["Café menu"], "1 match")
    assert page.inner_text("#problems .empty") == "Nothing here matches."
    page.fill("#search", "never expire")
    assert page.locator("[data-item]:visible blockquote").first.inner_text() == "Entries never expire at all."
    page.fill("#search", "")
    assert len(topics(page)) == 10


def test_long_lists_unfold(repo, visit):
    build(repo)
    page = visit()
    page.click("text=Show all 13")
    assert len(topics(page)) == 13


def test_the_legend_and_the_timeline_filter_the_docs(repo, visit):
    build(repo)
    page = visit()
    page.click(".legend button:has-text('Needs review')")
    assert topics(page) == ["Café menu"]
    assert page.locator("#problems [data-item]").first.is_visible()
    page.click(".legend [aria-pressed=true]")
    page.get_by_label(re.compile("^10 Aug 2026: 2 docs, 2 current$")).click()
    assert topics(page) == ["Note 11", "Note 10"]


def test_quotes_stand_side_by_side_and_stack_on_a_phone(repo, visit):
    build(repo)
    for viewport, shared_edge in ((WIDE, "y"), (PHONE, "x")):
        page = visit(viewport)
        a, b = (each.bounding_box() for each in page.locator("figure:visible").all())
        assert [edge for edge in "xy" if a[edge] == b[edge]] == [shared_edge]
        assert overflow(page) == 0


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_is_readable_in_light_and_dark(repo, visit, scheme):
    build(repo)
    page = visit(color_scheme=scheme)
    red = int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])
    assert (red > 128) is (scheme == "light")
    assert page.evaluate(LOWEST_CONTRAST) >= 4.5


def test_without_scripts_everything_is_shown(repo, visit):
    build(repo)
    page = visit(java_script_enabled=False)
    assert (len(topics(page)), page.is_visible("#search")) == (13, False)


def rows(page, part):
    return page.locator(f"#{part} [data-item]:visible").count()


def test_tiles_and_filters_agree_on_words_and_counts(repo, visit):
    build_large(repo)
    page = visit()
    for title, part, count in (("Errors", "problems", 240), ("Needs review", "docs", 50)):
        tile = page.locator(f".tile:has(span:text-is('{title}'))")
        assert tile.locator("b").inner_text() == str(count)
        tile.click()
        assert page.locator("[aria-pressed=true]").all_inner_texts() == [f"{title} {count}"]
        page.click(f"#{part} .more")
        assert rows(page, part) == count


def test_problems_filter_by_rule_and_by_file(repo, visit):
    build_large(repo)
    page = visit()
    page.click("#problems button:has-text('refs/link 238')")
    assert page.inner_text("#problems .more") == "Show all 238"
    page.select_option("#problems select", label="app-7/CLAUDE.md (2)")
    shown = page.locator("#problems .where:visible").all_inner_texts()
    assert shown == ["app-7/CLAUDE.md:1", "app-7/CLAUDE.md:3"]


def test_all_of_a_docs_broken_references_can_be_seen(repo, visit):
    build_large(repo)
    page = visit()
    page.fill("#search", "2026-08-01-49.md")
    page.click("#docs summary:visible")
    assert page.locator("#docs li:visible").count() == 5


def test_typing_does_not_scroll(repo, visit):
    build_large(repo)
    page = visit()
    page.click("#problems .more")
    page.evaluate("scrollTo(0, 2000)")
    page.mouse.click(**{axis: page.locator("#search").bounding_box()[axis] + 10 for axis in "xy"})
    page.keyboard.type(".md e", delay=20)
    assert (page.input_value("#search"), page.evaluate("scrollY")) == (".md e", 2000)


def test_printing_keeps_every_row(repo, visit):
    build_large(repo)
    page = visit()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert (rows(page, "problems"), rows(page, "docs")) == (240, 150)
    assert page.locator("#docs li:visible").count() == 250


def test_back_restores_the_search_and_the_filters(repo, visit):
    build_large(repo)
    page = visit()
    page.click(".legend button:has-text('Needs review')")
    page.fill("#search", "note 49")
    page.goto("about:blank")
    page.go_back()
    page.wait_for_selector("#matches:text-is('1 match')")
    assert (page.input_value("#search"), topics(page)) == ("note 49", ["Note 49"])
