"""The site in three browsers, each of which is started once."""

import pytest
from browsers import JENKINS_POLICIES, NAMES
from repository import commit, git
from selenium.webdriver.common.keys import Keys
from site_support import page_names, report, write_other_changes, write_project
from support import covfold, section, write

pytestmark = pytest.mark.slow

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


def test_changes_only_hides_no_line_that_a_key_or_a_link_leads_to(visitor):
    write("a.c", "x;\n" * 30)
    write("a.diff", "--- a/a.c\n+++ b/a.c\n@@ -10 +10 @@\n-y;\n+x;\n@@ -20 +20 @@\n-y;\n+x;\n")
    records = [f"DA:{n},{int(n not in (2, 7, 8, 9, 10, 20, 28))}" for n in range(1, 31)]
    report(write("a.info", section("a.c", *records)), "--diff", "a.diff")
    visitor.open("a.c.gcov.html?only=changes")
    for ending in ("#L9", "#L20", "#L9"):
        visitor.press("j")
        visitor.arrive(ending)
    visitor.open("a.c.gcov.html?only=changes#L2")
    visitor.see("main li > a", "2", "9", "10", "11", "19", "20", "21")


def test_a_line_number_links_to_its_line(visitor):
    report(write_project())
    visitor.open("src/core/parse.c.gcov.html")
    visitor.find("#L13 > a").click()
    visitor.arrive("#L13")
    visitor.see(":target > a, #function", "unused", "13")


def test_a_lines_tests_open_and_lead_to_what_only_each_hits(visitor):
    write("b.info", section("src/core/parse.c", "DA:7,1", "DA:8,1", test="other"))
    report(write_project(), "b.info", "--show-details")
    visitor.open("src/core/parse.c.gcov.html")
    visitor.find("#L8 button").click()
    visitor.see(".set li", "(unnamed)", "other")
    visitor.press(Keys.ESCAPE)
    visitor.find(".bar button").click()
    visitor.find("#tests tr:last-child a").click()
    visitor.arrive("tests-only-other.html#S0")
    assert visitor.texts(".hot") == ["Lines that no test but other hits: 1"]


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
    visitor.find("#L1").click()
    visitor.evaluate("getSelection().setBaseAndExtent(L5, 0, L8, L8.childNodes.length)")
    assert visitor.copy().rstrip() == "{\n    if (x < 0)\n        return -1;\n    return x > 0;"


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


def test_on_a_phone_figures_stay_under_their_heads_and_a_file_keeps_its_name(visitor):
    records = [f"DA:{n},{n % 2}\nBRDA:{n},0,0,1\nMCDC:{n},1,t,1,0,a" for n in range(1, 12000)]
    write("src/a.c", "x;\n" * 200)
    write("a.info", section("big.c", "FN:1,f", *records) + section("src/a.c", "DA:150,0"))
    covfold("report", "a.info", "--html", "site")
    visitor.serve()
    with visitor.in_frame("files.html", 360):
        edges = visitor.evaluate(
            """[...document.querySelectorAll("tr:not([hidden])")].map((row) =>
                [...row.cells].map((cell) => Math.round(cell.getBoundingClientRect().right)))"""
        )
        assert edges == [edges[0]] * 4
    with visitor.in_frame("src/a.c.gcov.html#L150", 360):
        visitor.wait(lambda: visitor.evaluate("scrollY") > 1000)
        assert visitor.texts(".way-up") == ["a.c"]
        assert (
            0
            <= visitor.evaluate("document.querySelector('.way-up').getBoundingClientRect().top")
            < 20
        )
        visitor.find(".way-up").click()
        visitor.arrive("src/index.html")


def test_deep_crumbs_are_whole(visitor):
    names = "services billing src main java com example billing invoices adapters".split()
    paths = ["/".join([*names[:depth], "A.java"]) for depth in range(len(names) + 1)]
    write("a.info", "".join(section(p, "DA:1,1", "FN:1,f", "BRDA:1,0,0,1") for p in paths))
    covfold("report", "a.info", "--html", "site")
    visitor.serve()
    with visitor.in_frame(f"{paths[-1]}.gcov.html", 1120):
        assert visitor.texts(".crumbs a") == ["Coverage", *names]
        assert visitor.driver.execute_script(CUT_OFF) == []
