"""The site in Chromium, served from a sub-path of a loopback server."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait
from site_support import page_names, report, write_project
from support import covfold, section, write

pytestmark = pytest.mark.slow

JENKINS = "default-src 'none'; img-src 'self'; style-src 'self';"
JENKINS_POLICIES = [f"sandbox allow-same-origin; {JENKINS}", f"sandbox; {JENKINS}"]
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""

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


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        super().end_headers()

    def log_message(self, *arguments):
        pass


class Visitor:
    def __init__(self, driver, server):
        self.driver, self.server = driver, server

    def emulate(self, width=1280, scheme="light"):
        screen = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": width < 600}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, name):
        self.driver.get(f"http://127.0.0.1:{self.server.server_port}/site/{name}")

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def visible(self, selector):
        found = self.driver.find_elements(By.CSS_SELECTOR, selector)
        return [element for element in found if element.is_displayed()]

    def texts(self, selector):
        return [" ".join(element.text.split()) for element in self.visible(selector)]

    def click(self, text):
        self.driver.find_element(By.PARTIAL_LINK_TEXT, text).click()

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def wait(self, condition):
        WebDriverWait(self.driver, 60, 0.05).until(lambda _: condition())

    def arrive(self, ending):
        self.wait(lambda: self.driver.current_url.endswith(ending))
        self.wait(lambda: self.evaluate("document.readyState") == "complete")

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as chrome:
        yield chrome


@pytest.fixture
def visitor(driver, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.policy = None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        visitor = Visitor(driver, server)
        visitor.emulate()
        yield visitor
        messages = [entry["message"] for entry in driver.get_log("browser")]
        driver.get("about:blank")
        server.shutdown()
    blocked_script = [m for m in messages if server.policy and "script" in m.lower()]
    assert messages == blocked_script


def write_full_site():
    """A site with every kind of page, and names that are hard to fit."""
    name = "_Z" + "90" + "w" * 90 + "I{}EvT_"
    functions = [f"FN:1,{name.format(kind)}" for kind in "id"] + [
        f"FNDA:{2**63},{name.format('i')}"
    ]
    path = write("src/" + "long_directory/" * 5 + "long_name" * 9 + ".cc", "x" * 400 + "\n")
    write("wide.info", section(path, *functions, "DA:1,5", "MCDC:1,1,t,0,0,a", test="other"))
    write("old.info", section("src/core/parse.c", "DA:7,1", "DA:8,0"))
    report(write_project(), "wide.info", "--show-details", "--baseline", "old.info", "--legend")
    return [name for name in page_names() if name.endswith(".html") and "-sort-" not in name]


@pytest.mark.parametrize("policy", JENKINS_POLICIES)
def test_clicks_alone_reach_a_missed_line_in_jenkins(visitor, policy):
    write("other.info", section("src/core/parse.c", "DA:8,1", test="other"))
    report(write_project(), "other.info", "--show-details")
    visitor.server.policy = policy
    visitor.open("index.html")
    assert not visitor.visible("button, input[type=search]")
    bars = visitor.visible(".list tbody meter")
    assert [(b.get_property("value"), b.get_property("max")) for b in bars] == [(5, 8), (2, 3)]
    visitor.click("src/")
    visitor.find("#gaps-only").click()
    assert visitor.texts("tbody td > a") == ["core/"]
    for link in ("core/", "parse.c", "First gap"):
        visitor.click(link)
    visitor.find(":target summary").click()
    assert visitor.texts("#L6 p") == ["branch 0 not taken", "branch 1 taken 340,999×"]
    visitor.find(":target var a").click()
    assert "return -1;" in visitor.find("li.m:target").text
    assert (
        visitor.find(":target").value_of_css_property("background-color")
        == "rgba(255, 233, 232, 1)"
    )

    visitor.find("#heat").click()
    assert "255, 122, 0" in visitor.find("#L4 var").value_of_css_property("background-color")
    assert not visitor.visible("button:not([popovertarget])")
    visitor.find("#L8 button").click()
    assert visitor.texts(".set li") == ["(unnamed)", "other"]


def test_search_finds_functions_and_files_from_any_page(visitor):
    report(write_project())
    visitor.open("util/log.c.gcov.html")
    visitor.press("/UNUS")
    visitor.wait(lambda: visitor.texts("#hits a") == ["unused src/core/parse.c:11"])
    visitor.press(Keys.ENTER)
    visitor.arrive("/site/src/core/parse.c.gcov.html#L11")
    assert visitor.find("#function").text == "unused"
    visitor.press("/main")
    visitor.wait(lambda: visitor.texts("#hits a") == ["main src/main.c:1", "main.c src/main.c"])
    visitor.press(Keys.DOWN + Keys.ENTER)
    visitor.arrive("/site/src/main.c.gcov.html")


def test_search_works_from_a_disk_among_100000_functions(visitor):
    names = [[f"FN:{n + 1},f{file}_{n}" for n in range(1000)] for file in range(100)]
    write("a.info", "".join(section(f"{n}.c", *file) for n, file in enumerate(names)))
    write("b.info", section("a b/#.c", 'FN:1,<img src=x>"\\'))
    covfold("report", "a.info", "b.info", "--html", "site")
    visitor.driver.get(Path("site/about.html").resolve().as_uri())
    visitor.press("/f77_77")
    visitor.wait(lambda: visitor.find("[role=status]").text == "11 of 11 matches")
    assert visitor.texts("#hits a")[0] == "f77_77 77.c:78"
    visitor.press(Keys.ESCAPE + "/<img")
    visitor.wait(lambda: visitor.texts("#hits code") == ['<img src=x>"\\'])
    visitor.press(Keys.ENTER)
    visitor.arrive("/site/a%20b/%23.c.gcov.html#L1")


def test_tables_sort_and_filter_in_place(visitor):
    report(write_project())
    visitor.open("files.html")
    visitor.find("th.rate button").click()
    assert visitor.texts("tbody td > a") == ["src/core/parse.c", "util/log.c", "src/main.c"]
    visitor.press(Keys.ENTER)
    assert visitor.texts("tbody td > a") == ["src/main.c", "util/log.c", "src/core/parse.c"]
    visitor.find("input[type=search]").send_keys("src/")
    assert visitor.texts("tfoot") == ["2 matching 62.5% 5/8 3 66.7% 2/3 50.0% 1/2"]
    visitor.press(Keys.BACKSPACE * 4)
    assert visitor.texts("tfoot") == ["Total 63.6% 7/11 4 75.0% 3/4 50.0% 1/2"]


def test_calls_sort_exactly_beyond_53_bits(visitor):
    calls = [f"FNDA:{2**63},a", f"FNDA:{2**63 + 1},b", "FNDA:9,c"]
    report(write("a.info", section("a.c", "FN:1,a", "FN:2,b", "FN:3,c", *calls)))
    visitor.open("a.c.func.html")
    visitor.find("th:nth-child(2) button").click()
    assert visitor.texts("tbody a") == ["b", "a", "c"]


def test_keys(visitor):
    report(write_project())
    visitor.open("src/core/parse.c.gcov.html")
    gaps = ["#L6", "#L7", "#L11", "#L6", "#L11"]
    pages = ["main.c.gcov.html", "parse.c.gcov.html", "core/index.html", "src/index.html"]
    for key, ending in zip("jjjjk][uu", gaps + pages):
        visitor.press(key)
        visitor.arrive(ending)
    visitor.press("?")
    assert "Next gap or row" in visitor.find("dialog").text
    visitor.press(Keys.ESCAPE + "jj" + Keys.ENTER)
    visitor.arrive("src/main.c.gcov.html")


def test_a_far_line_of_a_long_file_is_in_view_and_little_else_is_laid_out(visitor):
    write("a.c", "int x;\n" * 20000)
    covfold("report", write("a.info", section("a.c", "DA:15000,0")), "--html", "site")
    visitor.open("a.c.gcov.html#15000")
    visitor.arrive("#L15000")
    assert 84 <= visitor.evaluate("L15000.getBoundingClientRect().top") < 800
    assert not visitor.evaluate("L5000.checkVisibility({contentVisibilityAuto: true})")


def test_code_starts_high_and_copies_without_gutters(visitor):
    report(write_project())
    visitor.open("src/core/parse.c.gcov.html")
    assert visitor.evaluate("L1.getBoundingClientRect().top") <= 120
    visitor.evaluate("getSelection().setBaseAndExtent(L5, 0, L8, L8.childNodes.length)")
    copied = visitor.evaluate("getSelection().toString()")
    assert copied.rstrip() == "{\n    if (x < 0)\n        return -1;\n    return x > 0;"


def test_the_theme_follows_the_system_until_it_is_switched(visitor):
    report(write_project())
    visitor.emulate(scheme="dark")
    visitor.open("index.html")
    assert visitor.find("body").value_of_css_property("background-color") == "rgba(14, 17, 22, 1)"
    visitor.press("t")
    visitor.open("files.html")
    assert (
        visitor.find("body").value_of_css_property("background-color") == "rgba(247, 248, 250, 1)"
    )


@pytest.mark.parametrize("width", [390, 1280])
def test_the_header_shows_a_whole_path_and_one_row_of_views(visitor, width):
    path = write("component/include/component/internal/generated-matchers.h", "x\n")
    write("b.info", section(path, "DA:1,1", test="other"))
    report(write_project(), "b.info", "--show-details", "--baseline", "b.info")
    visitor.emulate(width)
    visitor.open(f"{path}.gcov.html")
    for crumb in visitor.visible(".crumbs a, h1"):
        assert crumb.get_property("scrollWidth") <= crumb.get_property("clientWidth")
    assert visitor.find(".views").size["height"] < 40
    label = visitor.find("#function").value_of_css_property("visibility")
    assert label == ("hidden" if width == 390 else "visible")


@pytest.mark.parametrize("width, scheme", [(390, "light"), (1024, "dark")])
def test_every_page_fits_and_is_legible(visitor, width, scheme):
    visitor.emulate(width, scheme)
    for name in write_full_site():
        visitor.open(name)
        assert visitor.evaluate("document.documentElement.scrollWidth") <= width, name
        assert visitor.driver.execute_script(LOWEST_CONTRAST) >= 4.5, name
