"""Drives Chromium, Firefox and WebKit over a site on the disk, or on a loopback server."""

import os
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.support.ui import WebDriverWait
from selenium.webdriver.webkitgtk.options import Options as WebKitOptions
from support import CACHE
from urllib3.exceptions import ReadTimeoutError

NAMES = "tbody td:first-child > a:first-child"
JENKINS = "default-src 'none'; img-src 'self'; style-src 'self';"
JENKINS_POLICIES = [f"sandbox allow-same-origin; {JENKINS}", f"sandbox; {JENKINS}"]
CHROMIUM_FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update"""
# Where scripts/check puts it, as Debian has none.
GECKODRIVER = shutil.which("geckodriver") or CACHE / "covfold-geckodriver/bin/geckodriver"
# WebKit's driver may never answer a script that reaches a page as it is being left.
SECONDS_FOR_AN_ANSWER = 45
RemoteConnection.set_timeout(SECONDS_FOR_AN_ANSWER)


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in CHROMIUM_FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    return webdriver.Chrome(service=ChromeService(shutil.which("chromedriver")), options=options)


def firefox():
    if not Path(GECKODRIVER).exists():
        pytest.skip("there is no geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    # As in a user's Firefox, where each file is an origin of its own.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    service = FirefoxService(str(GECKODRIVER), log_path=os.devnull)
    return webdriver.Firefox(service=service, options=options)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a display of its own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = WebKitOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    display = ("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp")
    with running(*display, stdout=subprocess.PIPE) as screen:
        environment = {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}"}
        with running("WebKitWebDriver", f"--port={port}", env=environment):
            WebDriverWait(port, 60, 0.05).until(webdriver.common.utils.is_connectable)
            with webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver:
                yield driver


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "covfold-search.js" in self.path:
            self.server.index_may_load.wait()
        super().do_GET()

    def end_headers(self):
        if self.server.policy:
            self.send_header("Content-Security-Policy", self.server.policy)
        super().end_headers()

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(directory):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=directory)) as server:
        server.policy = None
        server.index_may_load = threading.Event()
        server.index_may_load.set()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.index_may_load.set()
            server.shutdown()


class Visitor:
    """Reads site/ from the disk, until serve() is called."""

    def __init__(self, driver, server):
        self.driver, self.server = driver, server
        self.top = Path("site").resolve().as_uri()

    def serve(self, policy=None):
        self.server.policy = policy
        self.top = f"http://127.0.0.1:{self.server.server_port}/site"

    def open(self, name):
        self.driver.get(f"{self.top}/{name}")

    @contextmanager
    def in_frame(self, name, width):
        """No browser's window is as narrow as a phone. The site must be served."""
        frame = f'<iframe src="{name}" width={width} height=700 frameborder=0></iframe>'
        holder = Path("site", f"frame{hash(frame)}.htm")
        holder.write_text(f"<link rel=icon href=data:,>{frame}")
        self.open(holder.name)
        self.driver.switch_to.frame(0)
        yield
        self.driver.switch_to.default_content()

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        """Of the elements that can be seen, from the top down."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility())
            .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
            .map((node) => node.innerText)"""
        texts = self.driver.execute_script(script, selector)
        if texts is None:
            raise WebDriverException("the page is being left")
        return [" ".join(text.split()) for text in texts]

    def style(self, selector, name):
        return self.evaluate(f"getComputedStyle(document.querySelector({selector!r}))[{name!r}]")

    def click(self, text, ending):
        self.driver.find_element(By.PARTIAL_LINK_TEXT, text).click()
        self.arrive(ending)

    def press(self, keys):
        ActionChains(self.driver).send_keys(keys).perform()

    def copy(self):
        """Copies the selection as a user does, and returns what is then pasted."""
        self.press_with_control("c")
        self.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
        self.press_with_control("v")
        self.wait(lambda: self.find("textarea").get_property("value"))
        return self.find("textarea").get_property("value")

    def press_with_control(self, key):
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL
        ).perform()

    def wait(self, condition):
        """Asks again after an error or a lost answer, so it may follow what leaves a page."""
        passing = [WebDriverException, ReadTimeoutError]
        waiting = WebDriverWait(self.driver, 3 * SECONDS_FOR_AN_ANSWER, 0.05, passing)
        waiting.until(lambda _: condition())

    def see(self, selector, *texts):
        try:
            self.wait(lambda: self.texts(selector) == list(texts))
        except WebDriverException:
            assert self.texts(selector) == list(texts), self.texts(selector)

    def arrive(self, ending):
        self.wait(lambda: str(self.evaluate("location.href")).endswith(ending))
        self.wait(lambda: self.evaluate("document.readyState") == "complete")

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")
