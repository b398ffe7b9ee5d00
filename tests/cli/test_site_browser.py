"""The site in three browsers, each of which is started once."""

from pathlib import Path

import pytest
from browsers import BROWSERS, JENKINS_POLICIES, Visitor, serving
from repository import commit, git
from selenium.webdriver.common.keys import Keys
from site_support import page_names, report, write_other_changes, write_project
from support import covfold, section, write

pytestmark = pytest.mark.slow

NAMES = "tbody td:first-child > a:first-child"
LIGHT, DARK = "rgb(247, 248, 250)", "rgb(14, 17, 22)"

# The lowest contrast of any visible text against what is behind it.
LOWEST_CONTRAST = """
const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
const light = (colour) => channels(colour).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return channels(colour)[3] === 0 ? behind(node.parentElement) : colour;
};
return Math.min(...[...document.body.querySelectorAll("*")]
    .filter((node) => node.checkVisibility())
    .filter((node) => [...node.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
    .map((node) => light(getComputedStyle(node).color) / light(behind(node)))
    .map((ratio) => Math.max(ratio, 1 / ratio)));
"""

# What is cut off or hidden, of the things that tell rows and pages apart.
CUT_OFF = """
return [...document.querySelectorAll("h1, .crumbs a, .worst span, main .list :is(th, td)")]
    .filter((node) => !node.closest("[hidden], .changes, details:not([open])"))
    .filter((node) => !node.checkVisibility() || node.scrollWidth > node.clientWidth + 1)
    .map((node) => node.textContent);
"""


@pytest.fixture(scope="module", params=BROWSERS)
def driver(request):
    with BROWSERS[request.param]() as browser:
        browser.set_window_size(1300, 900)
        yield browser


@pytest.fixture
def visitor(driver, tmp_path):
    with serving(tmp_path) as server:
        yield Visitor(driver, server)
        is_chromium = driver.name.startswith("chrome")
        messages = [entry["message"] for entry in driver.get_log("browser")] if is_chromium else []
        driver.get("about:blank")
    assert all(("script" in m.lower() and server.policy) or "search.js" in m for m in messages)


def write_full_site():
    """A site with every kind of page, and names that are hard to fit."""
    name = "_Z" + "90" + "w" * 90 + "I{}EvT_"
    functions = [f"FN:1,{name.format(kind)}" for kind in "id"]
    records = [*functions, f"FNDA:{2**63},{name.format('i')}", "DA:1,5", "DA:2,0"]
    path = write("src/" + "long_directory/" * 5 + "long_name" * 9 + ".cc", "x" * 400 + "\n\n")
    write("wide.info", section(path, *records, "MCDC:1,1,t,0,0,a", test="other" * 20))
    write("old.info", section("src/core/parse.c", "DA:7,1", "DA:8,0", "BRDA:6,0,0,1"))
    inputs = [write_project(), "wide.info"]
    write("CODEOWNERS", f"/src/ @{'organisation' * 3}/{'team' * 9}\n")
    teams = ["--owners", "CODEOWNERS", "--history", "history.jsonl"]
    for earlier in ("old.info", "project.info"):
        covfold("summary", earlier, *teams)
    git("init")
    commit()
    report(*inputs, *teams, "--blame", "--show-details", "--baseline", "old.info", "--legend")
    of_groups = [name for name in page_names() if name.startswith(("owners", "authors-of-Test"))]
    return [
        *("functions-risk.html", "authors.html", *(n for n in of_groups if "-sort-" not in n)),
        *("index.html", "files.html", "src/index-detail.html", "functions.html", "tests.html"),
        *(next(name for name in page_names() if "only-other" in name), "changes.html"),
        *(f"{path}.gcov.html", f"{path}.func.html", "src/core/parse.c.gcov.html", "about.html"),
    ]


@pytest.mark.parametrize("policy", JENKINS_POLICIES)
def test_clicks_alone_reach_a_missed_line_in_jenkins(visitor, policy):
    write("other.info", section("src/core/parse.c", "DA:8,1", test="other"))
    report(write_project(), "other.info", "--show-details")
    visitor.serve(policy)
    visitor.open("index.html")
    assert not visitor.texts("button, input[type=search]")
    bars = "[...document.querySelectorAll('.list tbody meter')].map((m) => [m.value, m.max])"
    assert visitor.evaluate(bars) == [[5, 8], [2, 3]]
    visitor.find("td.folder a").click()
    visitor.arrive("src/index.html")
    visitor.find("#gaps-only").click()
    assert visitor.texts(f"{NAMES}, tfoot td:first-child") == ["core/", "1 not fully covered"]
    visitor.click("core/", "core/index.html")
    visitor.click("parse.c", "parse.c.gcov.html")
    visitor.click("First gap", "#L6")
    visitor.find(":target summary").click()
    assert visitor.texts("#L6 p") == ["branch 0 not taken", "branch 1 taken 340,999×"]
    visitor.find(":target var a").click()
    visitor.arrive("#L7")
    assert visitor.style(":target", "background-color") == "rgb(255, 233, 232)"

    visitor.find("#heat").click()
    assert "255, 122, 0" in visitor.style("#L4 var", "background-color")
    assert not visitor.texts("button:not([popovertarget])")
    visitor.find("#L8 button").click()
    assert visitor.texts(".set li") == ["(unnamed)", "other"]
    corner = visitor.evaluate("document.querySelector(':popover-open').getBoundingClientRect()")
    assert corner["left"] > 100 and corner["top"] > 100


def test_tables_sort_both_ways_in_jenkins(visitor):
    report(write_project())
    visitor.serve(JENKINS_POLICIES[0])
    visitor.open("files.html")
    for ending in ("files-sort-f.html", "files-sort-f-reverse.html"):
        visitor.find("th:nth-child(4) a").click()
        visitor.arrive(ending)
    assert visitor.texts(NAMES) == ["src/main.c", "util/log.c", "src/core/parse.c"]
    visitor.open("src/core/parse.c.func.html")
    visitor.find("#reverse").click()
    assert visitor.texts(NAMES) == ["unused", "sign"]
    assert visitor.style("th:nth-child(2)", "color") != visitor.style("th:nth-child(3)", "color")


def test_search_takes_what_people_paste(visitor):
    write_project()
    write("b.info", section("/top/a b/#.c", 'FN:1,<img src=x>"\\', "FN:2,_ZN2ns1fEi"))
    covfold("report", "project.info", "b.info", "--html", "site")
    visitor.open("util/log.c.gcov.html")
    for query, *hits in [
        ("main", "main src/main.c:1", "main.c src/main.c"),
        ("./src/main.c", "main.c src/main.c"),
        ("util\\log.c", "log.c util/log.c"),
        ("/top/a b/#.c", "#.c a b/#.c"),
        ("/home/me/src/core/parse.c:7:5:", "parse.c src/core/parse.c:7"),
        ("parse.c sign", "sign src/core/parse.c:4"),
        ("ns::f(int)", "ns::f(int) a b/#.c:2"),
        ("<img", '<img src=x>"\\ a b/#.c:1'),
    ]:
        visitor.press("/")
        visitor.find("dialog input").send_keys(Keys.BACKSPACE + query)
        visitor.see("#hits a", *hits)
        visitor.press(Keys.ESCAPE)
    visitor.press("/" + Keys.ENTER)
    visitor.arrive("/site/a%20b/%23.c.gcov.html#L1")
    visitor.press("/main")
    visitor.see("#hits code", "main", "main.c")
    visitor.press(Keys.DOWN + Keys.ENTER)
    visitor.arrive("/site/src/main.c.gcov.html")


def test_search_tries_again_and_keeps_an_early_enter(visitor):
    report(write_project())
    visitor.serve()
    index = Path("site/covfold-search.js").rename("away.js")
    visitor.open("about.html")
    visitor.press("/unus")
    visitor.see("dialog p", "The search index could not be loaded. Enter tries again.")
    index.rename("site/covfold-search.js")
    visitor.server.index_may_load.clear()
    visitor.press(Keys.ENTER)
    visitor.see("dialog p", "Loading…")
    visitor.server.index_may_load.set()
    visitor.arrive("/site/src/core/parse.c.gcov.html#L11")
    visitor.see("#function", "unused")


@pytest.mark.parametrize("served", [False, True])
def test_a_table_keeps_its_order_and_filter(visitor, served):
    write("b.info", section("src/Zed.c", "DA:1,0", "BRDA:1,0,0,1"))
    report(write_project(), "b.info")
    if served:
        visitor.serve()
    visitor.open("files.html")
    visitor.find("th:last-child button").click()
    visitor.press(Keys.ENTER)
    assert visitor.texts(NAMES) == ["src/Zed.c", "src/core/parse.c", "src/main.c", "util/log.c"]
    visitor.find("#gaps-only").click()
    visitor.find("input[type=search]").send_keys("src/")
    address = "files.html?sort=branches&order=descending&hide=covered&filter=src%2F"
    visitor.click("Zed.c", "Zed.c.gcov.html")
    for way_back in (visitor.driver.back, visitor.driver.refresh):
        way_back()
        visitor.arrive(address)
        visitor.see(NAMES, "src/Zed.c", "src/core/parse.c")
        assert visitor.texts("tfoot") == ["2 matching 42.9% 3/7 4 50.0% 1/2 66.7% 2/3"]
        visitor.wait(lambda: visitor.find("input[type=search]").get_property("value") == "src/")
    visitor.find("input[type=search]").send_keys(Keys.END + Keys.BACKSPACE * 4)
    visitor.find("#gaps-only").click()
    assert visitor.texts("tfoot") == ["Total 58.3% 7/12 5 75.0% 3/4 66.7% 2/3"]


def test_a_filter_finds_files_in_subdirectories(visitor):
    sixteenth = [f"DA:{n},{int(n == 1)}" for n in range(1, 17)]
    report(write_project(), write("b.info", section("util/parse.h", *sixteenth)))
    visitor.open("index.html?filter=parse")
    visitor.see(
        ".list :is(tbody, tfoot) tr",
        "src/core/parse.c 50.0% 3/6 3 50.0% 1/2 50.0% 1/2",
        "util/parse.h 6.2% 1/16 15 – –",
        "2 matching 18.2% 4/22 18 50.0% 1/2 50.0% 1/2",
    )
    visitor.open("index.html?filter=util")
    visitor.see(f"{NAMES}, .note", "util/", "")
    visitor.open("src/index.html?filter=log")
    visitor.see(".note", "No match here. Search the whole report")
    visitor.find(".note button").click()
    visitor.see("#hits code", "log.c")


def test_the_filter_passes_over_the_table_of_builds(visitor):
    for _ in range(2):
        report(write_project(), "--history", "history.jsonl")
    visitor.open("index.html?filter=util")
    visitor.see(".list:not(.builds .list) tbody td:first-child", "util/")


def test_a_table_in_pieces_filters_and_sorts_as_one(visitor):
    write("a.info", "".join(section(f"f{n}.c", f"DA:1,{n % 2}") for n in range(2002)))
    covfold("report", "a.info", "--html", "site", "--no-source")
    visitor.open("files.html?filter=f2001")
    visitor.see(NAMES, "f2001.c")
    visitor.find("th a").click()
    visitor.arrive("files-sort-name.html?filter=f2001")
    visitor.see(NAMES, "f2001.c")


def test_names_and_calls_sort_exactly(visitor):
    calls = [f"FNDA:{2**63},Zed", f"FNDA:{2**63 + 1},a10", "FNDA:9,a2"]
    report(write("a.info", section("a.c", "FN:1,Zed", "FN:2,a10", "FN:3,a2", *calls)))
    visitor.open("a.c.func.html")
    by_name = visitor.texts(NAMES)
    visitor.find("th:nth-child(2) button").click()
    assert visitor.texts(NAMES) == ["a10", "Zed", "a2"]
    visitor.find("th button").click()
    assert visitor.texts(NAMES) == by_name == ["a2", "a10", "Zed"]


def test_keys(visitor):
    report(write_project())
    visitor.open("src/core/parse.c.gcov.html")
    gaps = ["#L6", "#L7", "#L11", "#L6", "#L11"]
    pages = ["main.c.gcov.html", "parse.c.gcov.html", "core/index.html", "src/index.html"]
    for key, ending in zip("jjjjk][uu", gaps + pages):
        visitor.press(key)
        visitor.arrive(ending)
    visitor.press("?")
    assert "Next gap or row" in visitor.texts("dialog")[0]
    visitor.press(Keys.ESCAPE)
    visitor.see("dialog")
    visitor.press("jj" + Keys.ENTER)
    visitor.arrive("src/main.c.gcov.html")


def test_stepping_through_the_changes_alone(visitor):
    write_other_changes()
    report("new.info", "--baseline", "old.info")
    visitor.open("changes.html")
    for key, ending in zip(
        "nnnnnp", ["#L1", "#L2", "#L3", "c.c.gcov.html#L1", "a.c.gcov.html#L1", "#L3"]
    ):
        visitor.press(key)
        visitor.arrive(ending)
    visitor.find("#changes-only").click()
    assert visitor.texts("main li > a") == ["1", "2", "3", "4"]
    visitor.press("n")
    visitor.arrive("c.c.gcov.html?only=changes#L1")
    visitor.wait(lambda: visitor.find("#changes-only").is_selected())


def test_a_far_line_of_a_long_file_is_in_view_and_little_else_is_laid_out(visitor):
    write("a.c", "int x;\n" * 20000)
    covfold("report", write("a.info", section("a.c", "DA:15000,0")), "--html", "site")
    visitor.open("a.c.gcov.html#15000")
    visitor.arrive("#L15000")
    visitor.wait(lambda: 84 <= visitor.evaluate("L15000.getBoundingClientRect().top") < 800)
    assert not visitor.evaluate("L5000.checkVisibility({contentVisibilityAuto: true})")


def test_code_starts_high_and_copies_without_gutters(visitor):
    report(write_project())
    visitor.open("src/core/parse.c.gcov.html")
    assert visitor.evaluate("L1.getBoundingClientRect().top") <= 120
    assert {visitor.style(f"#L6 > {part}", "webkitUserSelect") for part in ("a", "var")} == {"none"}
    if visitor.driver.name.startswith("chrome"):  # The others apply that only to real copying.
        visitor.evaluate("getSelection().setBaseAndExtent(L5, 0, L8, L8.childNodes.length)")
        copied = visitor.evaluate("getSelection().toString()")
        assert copied.rstrip() == "{\n    if (x < 0)\n        return -1;\n    return x > 0;"


@pytest.mark.parametrize("served", [False, True])
def test_a_chosen_theme_is_there_before_the_page_and_after_back(visitor, served):
    write("mine/footer.html", "<script src={{root}}probe.js></script><a href={{root}}about.html>")
    write("site/probe.js", "var themeWhileLoading = document.documentElement.dataset.theme;")
    report(write_project(), "--template-dir", "mine")
    if served:
        visitor.serve()
    visitor.open("index.html")
    assert visitor.style("body", "background-color") == LIGHT
    visitor.press("t")
    visitor.click("Files", "files.html")
    assert visitor.evaluate("window.themeWhileLoading") == "dark"
    assert visitor.style("body", "background-color") == DARK
    visitor.press("t")
    visitor.driver.back()
    visitor.arrive("index.html")
    visitor.wait(lambda: visitor.style("body", "background-color") == LIGHT)


@pytest.mark.parametrize("width, scheme", [(390, "light"), (700, "dark"), (1120, "dark")])
def test_every_page_fits_and_is_legible(visitor, width, scheme):
    names = write_full_site()
    visitor.serve()
    for name in names:
        with visitor.in_frame(name, width):
            visitor.evaluate(f"document.documentElement.dataset.theme = '{scheme}'")
            assert visitor.evaluate("document.documentElement.scrollWidth") <= width, name
            assert visitor.driver.execute_script(LOWEST_CONTRAST) >= 4.5, name
            if width == 390:
                assert visitor.driver.execute_script(CUT_OFF) == [], name
            if name == "files.html":
                assert visitor.evaluate("document.querySelector('td').offsetWidth") >= 300
