"""What the site tells of where coverage has moved."""

import json
from pathlib import Path

import pytest
from site_support import page, report, words
from support import covfold, section, write


def trace(hits, *more):
    """Each file has ten lines."""
    lines = {path: [f"DA:{n},{int(n <= hit)}" for n in range(1, 11)] for path, hit in hits.items()}
    return write("a.info", "".join(section(path, *lines[path], *more) for path in hits))


def add_build(label, hits, *more):
    covfold("summary", trace(hits, *more), "--history=h.jsonl", f"--build-label={label}")


def steps():
    lists = page("index.html").select(".steps ol")
    return [[f"{li.ins.text} {li.b.text}: {words(li.p)}" for li in ol("li")] for ol in lists]


def test_the_largest_steps_of_the_whole_history_name_their_builds_and_directories():
    add_build("start", {"net/a.c": 10, "ui/a.c": 5, "db/a.c": 9}, "BRDA:1,0,0,1")
    add_build("<fall>", {"net/a.c": 4, "ui/a.c": 6})
    add_build("rise", {"net/a.c": 4, "ui/a.c": 6, "io/a.c": 8})
    for number in range(40):
        add_build(number, {"net/a.c": 4, "ui/a.c": 6 - number % 2, "io/a.c": 8})
    report("a.info", "--history=h.jsonl", "--history-read-only")
    falls, rises = steps()
    assert falls == [
        "-30.00 <fall>: net/ 100.0% → 40.0% db/ gone, was 90.0% gone: all branches",
        *(f"-3.33 {number}: ui/ 60.0% → 50.0%" for number in (39, 37, 35, 33)),
    ]
    assert rises[0] == "+10.00 rise: io/ new, at 80.0%"
    assert page("index.html").select_one(".steps a")["href"] == "net/index.html"


def test_what_has_gone_since_the_last_build_is_named():
    paths = ["a/x.c", "a/b/x.c", "ui/x.c", "ui/<i>/x.c", "ui/<i>/deep/x.c", "web/x.c", "web/y/x.c"]
    add_build("7", dict.fromkeys(paths, 5), "BRDA:1,0,0,1")
    report(trace({"a/b/x.c": 5, "ui/x.c": 5}), "--history=h.jsonl")
    assert words(page("index.html").select_one(".notice")) == (
        "Measured in build 7, but not now: all branches, the files directly in a/ (10 lines), "
        "ui/<i>/ (20 lines), web/ (20 lines)."
    )


@pytest.mark.parametrize(
    "layout, rows",
    [
        ("flat", ["net/a.c +20.00 (its directory)", "ui/a.c"]),
        ("two-levels", ["net/ +20.00", "ui/"]),
    ],
)
def test_every_layout_marks_changes(layout, rows):
    add_build("1", {"net/a.c": 5, "ui/a.c": 5})
    report(trace({"net/a.c": 7, "ui/a.c": 5}), "--history=h.jsonl", "--layout", layout)
    assert [words(row.td) for row in page("index.html").select(".index tbody tr")] == rows


def test_directories_beside_the_top_are_the_same_in_a_moved_workspace(tmp_path):
    for workspace, hit in (("one", 5), ("deeper/two", 8)):
        here = tmp_path / workspace
        paths = [here / "src/a.c", here / "lib/a.c", here / "build/made.c", tmp_path / "deps/a.c"]
        inputs = tmp_path / trace(dict(zip(paths, (hit, 5, 5, 5))))
        (here / "build").mkdir(parents=True)
        outputs = ["--history", tmp_path / "h.jsonl", "--html", tmp_path / "site"]
        covfold(
            "report", inputs, *outputs, "--prefix", here, "--prefix", tmp_path, cwd=here / "build"
        )
    rows = page("index.html").select(".index tbody tr")
    assert [words(row.td) for row in rows] == ["build/", "deps/", "lib/", "src/ +30.00"]
    assert not page("index.html").select(".notice")


def test_a_history_that_lacks_its_top_pairs_such_directories_by_name(tmp_path):
    totals = {"lines": {"hit": 5, "found": 10}}
    build = {"schema": 1, "totals": totals, "directories": {f"{tmp_path}/": {"src/": [5, 10]}}}
    write("h.jsonl", json.dumps(build) + "\n")
    Path("build").mkdir()
    trace({tmp_path / "src/a.c": 7, tmp_path / "lib/a.c": 7})
    covfold("report", "../a.info", "--history=../h.jsonl", "--html=../site", cwd="build")
    assert [words(mark) for mark in page("index.html").select(".index ins")] == ["new", "+20.00"]
