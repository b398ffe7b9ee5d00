"""The site tells of each gate and each doubt, as the Markdown does."""

import json
import os
import re
from pathlib import Path

import pytest
from repository import git
from site_support import page, report, words
from support import covfold, section, write

TEXT = "x;\ny;\n"
EDIT = "--- a/src/a.c\n+++ b/src/a.c\n@@ -1 +1 @@\n-w;\n+x;\n"
RECORDS = ("DA:1,1", "DA:2,1", "BRDA:1,0,0,1", "BRDA:2,1,0,1", "BRDA:7,2,0,1")
DIFF = ["--diff", "a.diff"]


@pytest.fixture(autouse=True)
def project(isolated):
    write("src/a.c", TEXT)
    write("lib/b.c", TEXT)
    write("a.info", section("src/a.c", "DA:1,1", "DA:2,1", "BRDA:1,0,0,1"))
    write("b.info", section("lib/b.c", "DA:1,1"))
    write("a.diff", EDIT)


def with_diff(text):
    write("a.diff", text)
    return ["a.info", *DIFF]


def saved_and_edited():
    covfold("merge", "a.info", "-o", "a.covfold")
    write("src/a.c", "x;\nz;\n")
    return "a.covfold"


def edited():
    return [saved_and_edited(), *DIFF]


def not_carried_forward():
    write("src/c.c", TEXT)
    return [write("c.info", section("src/c.c", "DA:1,1")), "--carry-forward", saved_and_edited()]


def past_the_end():
    return [write("a.info", section("src/a.c", "DA:1,1", "DA:9,1")), *DIFF]


def two_meanings():
    for package in ("ui", "api"):
        write(f"{package}/src/p.c", TEXT)
    return [write(f"{n}.info", section("src/p.c", f"DA:{n},1")) for n in (1, 2)]


def renumbered_branches():
    write("src/a.c", TEXT * 4)
    one = write("1.info", section("src/a.c", *RECORDS))
    return [one, write("2.info", section("src/a.c", "BRDA:1,0,0,1", "BRDA:7,1,0,1"))]


def regions_of_some_inputs():
    blocks = [f"{write(f'src/{name}.go', TEXT)}:1.1,1.3 1 1\n" for name in "ab"]
    plain = write("c.info", section("src/a.go", "DA:1,1"))
    return [write("c.out", "mode: set\n" + "".join(blocks)), plain]


def reversed_diff():
    return with_diff(EDIT.replace("-w;\n+x;", "-x;\n+w;"))


def undone_deletion():
    return with_diff("--- a/src/a.c\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-x;\n-y;\n")


def under_another_path():
    return with_diff(EDIT.replace("src/", "other/tree/src/"))


def of_another_tree():
    return with_diff(EDIT.replace("src/a.c", "elsewhere/z.c"))


def binary():
    return with_diff(
        "diff --git a/src/a.c b/src/a.c\nBinary files a/src/a.c and b/src/a.c differ\n"
    )


def strange_baseline():
    return ["a.info", "--baseline", write("old.info", section("/far/z.c", "DA:1,1"))]


def baseline_without_its_text():
    return ["a.info", "--baseline", saved_and_edited()]


def shallow_clone():
    git("init", "origin")
    for number in range(2):
        write("origin/src/a.c", TEXT)
        write("origin/other", str(number))
        git("-C", "origin", "add", ".")
        git("-C", "origin", "commit", "-m", "Change")
    git("clone", "--depth=1", Path("origin").resolve().as_uri(), "clone")
    return ["a.info", "--source-root=clone", "--blame"]


LINES = {"index.html": "Lines Branches", "src/index.html": "Lines Branches"}
PATCH = {"index.html": "", "changes.html": "Changed lines"}
BASELINE = {"index.html": "", "changes.html": "Lines Branches"}


@pytest.mark.parametrize(
    "cause, pages",
    [
        (edited, LINES | {"changes.html": "Changed lines", "src/a.c.gcov.html": "Lines Branches"}),
        (past_the_end, {"index.html": "Lines", "changes.html": "Changed lines"}),
        (not_carried_forward, {"index.html": "Lines", "src/index.html": "Lines"}),
        (two_meanings, {"index.html": "Lines"}),
        (renumbered_branches, dict.fromkeys([*LINES, "src/a.c.gcov.html"], "Branches")),
        (regions_of_some_inputs, dict.fromkeys(LINES, "Regions")),
        *((cause, PATCH) for cause in (reversed_diff, undone_deletion, binary)),
        *((cause, PATCH) for cause in (under_another_path, of_another_tree)),
        *((cause, BASELINE) for cause in (strange_baseline, baseline_without_its_text)),
        (
            shallow_clone,
            {"index.html": "", "authors.html": "", "authors-of-Test.html": "Lines Branches"},
        ),
    ],
)
def test_each_doubt_stands_beside_the_figures_that_it_touches(cause, pages):
    report(*cause(), "--markdown", "a.md", "--json", "a.json")
    doubts = [f"In doubt: {it['text']}." for it in json.loads(Path("a.json").read_text())["doubts"]]
    quoted = [line[2:] for line in Path("a.md").read_text().splitlines() if line.startswith("> ")]
    notices = [words(p) for p in page("index.html").select(".notice")]
    assert [re.sub("[` ]", "", text) for text in notices] == [re.sub("[` ]", "", q) for q in quoted]
    for name, doubted in pages.items():
        soup = page(name)
        assert soup.select(".banner") or set(doubts) <= {words(p) for p in soup.select(".notice")}
        if name == "changes.html":
            assert " ".join(words(span) for span in soup.select(".cards .doubted span")) == doubted
            assert not soup.select(".cards .Hi") and "No measured code" not in soup.text
        else:
            assert (
                " ".join(words(li).split()[1] for li in soup.select(".rates .doubted")) == doubted
            )


def test_a_doubt_leaves_other_files_alone_and_is_cleared_with_its_class():
    arguments = [*edited(), "b.info"]
    report(*arguments)
    assert not page("lib/index.html").select(".notice, .doubted")
    rows = page("files.html").select("tbody tr")
    assert [words(row.td) for row in rows if row.select(".doubted")] == ["src/a.c"]
    report(*arguments, "--ignore-errors=source")
    assert not page("changes.html").select(".notice, .doubted")


def test_the_pages_of_tests_tell_of_doubts():
    report(
        saved_and_edited(),
        write("c.info", section("lib/b.c", "DA:1,1", test="b")),
        "--show-details",
    )
    assert page("tests.html").select("tbody .doubted") and page("tests-only-b.html").select(
        ".notice"
    )


def test_a_source_that_seems_edited_gives_the_patch_no_colour_and_fails_no_gate():
    write("src/a.c", "x;\n// moved\ny;\nz;\n")
    os.utime("a.info", (1, 1))
    report("a.info", *DIFF, "--fail-under-patch=90", "--no-source")
    soup = page("changes.html")
    assert "src/a.c may have changed" in words(soup.select_one(".notice"))
    assert soup.select(".cards .doubted") and not soup.select(".gates .failed")


def test_about_lists_the_doubts_for_which_other_pages_have_no_room():
    paths = [write(f"src/{n}.c", TEXT) for n in range(7)]
    write("a.info", "".join(section(path, "DA:1,1") for path in paths))
    covfold("merge", "a.info", "-o", "a.covfold")
    for path in paths:
        write(path, "z;\n")
    report("a.covfold")
    assert [words(p) for p in page("src/index.html").select(".notice")][5:] == [
        "In doubt: 2 more.",
        "All doubts",
    ]
    assert len(page("about.html").select("#doubts + dd li")) == 7


def test_every_gate_is_on_the_top_page_and_with_the_changes():
    write("src/<b>.c", "int f() { return 1; }\n")
    write(
        "a.diff", EDIT + "--- /dev/null\n+++ b/src/<b>.c\n@@ -0,0 +1 @@\n+int f() { return 1; }\n"
    )
    report("a.info", *DIFF, "--fail-under-patch=90", "--fail-on-unmeasured", status=1)
    for name in ("index.html", "changes.html"):
        assert [words(li) for li in page(name).select(".gates li")] == [
            "Failed: all changed code must be measured, but src/<b>.c:1 is not.",
            "Passed: patch coverage must be at least 90%, and is 100.0% (1/1).",
        ]
    soup = page("changes.html")
    assert words(soup.select_one(".unmeasured")) == "src/<b>.c: 1"
    assert not soup.select(".cards .Hi")
