"""What no output may publish, and what no log may take for a command."""

import hashlib
import os
import re
from pathlib import Path

import pytest
from support import covfold, run, section, write

TEXT = "marker_of_the_text\n"


@pytest.fixture(autouse=True)
def in_a_repository(monkeypatch):
    run("git", "init", "-q", ".jenkins/repo")
    Path(".jenkins/repo/top").mkdir()
    monkeypatch.chdir(".jenkins/repo/top")


def is_published(path, *options):
    trace = write("t.info", section(path, "DA:1,1"))
    result = covfold("report", trace, "--html=site", "--coveralls=c.json", *options)
    covfold("genhtml", trace, "-o", "old-style")
    shown = [
        any(TEXT.strip() in page.read_text() for page in Path(site).rglob("*.html"))
        for site in ("site", "old-style")
    ]
    has_digest = hashlib.md5(Path(path).read_bytes()).hexdigest() in Path("c.json").read_text()
    assert shown == [has_digest] * 2 and has_digest != ("withheld" in result.stderr)
    return has_digest


@pytest.mark.parametrize(
    "path, is_shown",
    [
        ("table.def", True),
        ("../table.def", True),
        (".hidden/a.py", True),
        ("../../outside/lib.c", True),
        ("../../outside/include/c++/vector", True),
        (".env", False),
        ("include/.env", False),
        ("../.aws/credentials", False),
        ("mirror.git/config", False),
        ("../../notes.txt", False),
        ("../../a.c/notes", False),
        ("../.git/hooks/hook.py", False),
        ("../.git/include/x", False),
    ],
)
def test_only_sources_are_shown_and_a_link_goes_by_its_target(path, is_shown):
    write(path, TEXT)
    assert is_published(path) == is_published(os.path.abspath(path)) == is_shown
    for link in ("link.c", ".link"):
        Path(link).symlink_to(path)
        assert is_published(link) == is_published(link, "--paths-as-written") == is_shown


def test_a_script_is_known_by_its_first_line():
    assert is_published(write("../../bin/tool", f"#!/bin/sh\n{TEXT}"))


def test_confined_sources_do_not_take_in_git():
    write("../.git/config", TEXT)
    assert not is_published("../.git/config", "--source-root=..", "--confine-sources")


def test_the_page_of_a_source_goes_once_it_is_excluded():
    for name in ("src/a.c", "src/secret/b.c", "src/gone.c"):
        write(name, TEXT)
    both = [section(os.path.abspath(name), "DA:1,1") for name in ("src/a.c", "src/secret/b.c")]
    covfold("report", write("t.info", "".join(both) + section("src/gone.c", "DA:1,1")), "--html=s")
    covfold("report", write("t.info", "".join(both)), "--html=s", "--exclude=secret/*")
    pages = {page.name for page in Path("s").rglob("*.gcov.html")}
    assert pages == {"a.c.gcov.html", "gone.c.gcov.html"}
    covfold("report", "t.info", "--html=s", "--no-source")
    assert not list(Path("s").rglob("*.gcov.html"))


@pytest.mark.parametrize(
    "name", ["::error::x", " ::error::x", "\u00a0::error::x", "x ##[error]y", "##vso[task.y]"]
)
@pytest.mark.parametrize(
    "command",
    [
        "summary t.info --show-missed --diff d.diff --baseline old.info --fail-under-each-file 99",
        "report t.info --diff d.diff --baseline old.info --fail-on-lost --html site",
        "tests t.info",
        "tests t.info --minimal",
        "functions t.info",
        "lcov --list t.info --list-full-path",
    ],
)
def test_no_name_becomes_a_command_in_a_log(command, name):
    for file, count in (("t.info", 0), ("old.info", 1)):
        records = [f"FN:1,{name}", f"FNDA:1,{name}", "DA:1,1", f"DA:2,{count}", "DA:3,0"]
        write(file, section(f"{name}.c", *records, test=name))
    write("d.diff", f"--- a/{name}.c\n+++ b/{name}.c\n@@ -3 +3 @@\n-a\n+b\n")
    result = covfold(*command.split(), status=None)
    assert name.strip()[-5:] in result.stdout + result.stderr
    assert not re.search(r"(?m)^\s*::|##\w*\[", result.stdout + "\n" + result.stderr)


def test_a_message_of_several_lines_starts_none_with_a_command():
    message = covfold("summary", "x\n::error::y", status=1).stderr
    assert "::error::y" in message and not re.search(r"(?m)^\s*::", message)


def test_no_page_stays_of_a_link_that_is_excluded_or_of_what_may_be_no_source():
    write("../private/k.c", TEXT)
    Path("vendor").symlink_to("../private")
    paths = ["a.c", "vendor/k.c", "settings"]
    for count, options in ((3, []), (2, ["--exclude=vendor"])):
        trace = write("t.info", "".join(section(path, "DA:1,1") for path in paths[:count]))
        covfold("report", trace, "--html=s", "--paths-as-written", *options)
    assert [page.name for page in Path("s").rglob("*.gcov.html")] == ["a.c.gcov.html"]
