"""The history of builds, and the gates that compare with an earlier one."""

import json
from pathlib import Path

import pytest
from site_support import column, page, report, words
from support import at_once, covfold, section, write


def trace(hit, name="a.info", more=""):
    lines = [f"DA:{n},{int(n <= hit)}" for n in range(1, 11)]
    return write(name, section("src/core/a.c", *lines) + more)


def build(hit, *options, **more):
    return covfold("report", trace(hit), "--history", "h.jsonl", *options, **more)


def builds():
    return [json.loads(line) for line in Path("h.jsonl").read_text().splitlines()]


def test_a_label_replaces_its_build_and_reading_only_adds_none():
    for label, hit in (("a", 5), ('b "é"', 6), ("c", 7), ('b "é"', 9)):
        out = build(hit, "--build-label", label).stdout
    assert "Since build a, in percentage points: lines +40.00" in out
    assert [(it["label"], it["totals"]["lines"]["hit"]) for it in builds()] == [
        ("a", 5),
        ('b "é"', 9),
        ("c", 7),
    ]
    assert builds()[0]["directories"] == {"src/": {"core/": [5, 10]}} and builds()[0]["schema"] == 1
    before = Path("h.jsonl").read_bytes()
    build(2, "--history-read-only", "--markdown", "s.md", "--json", "s.json")
    assert Path("h.jsonl").read_bytes() == before
    assert (
        "| -50.00 |" in Path("s.md").read_text() and "since build `c`" in Path("s.md").read_text()
    )
    assert json.loads(Path("s.json").read_text())["previous_build"]["label"] == "c"


def test_other_line_ends_and_newer_schemas():
    build(5)
    newer = '{"schema": 2, "totals": [1,  2]}'
    write("h.jsonl", "\ufeff" + Path("h.jsonl").read_text().replace("\n", "\r\n\r\n") + newer)
    assert "a newer covfold" in build(4, "--fail-on-drop", "0", status=1).stderr
    assert Path("h.jsonl").read_text().splitlines()[1] == newer and len(builds()) == 3


@pytest.mark.parametrize("damage", ['{"schema": 1, "tot', "<<<<<<< HEAD", "{}", '{"schema": 1}'])
def test_a_damaged_line_is_named_and_nothing_is_lost(damage):
    build(5)
    text = write("h.jsonl", Path("h.jsonl").read_text() * 2 + damage + "\n").read_text()
    assert "h.jsonl:3: this line of the history is damaged" in build(6, status=1).stderr
    assert Path("h.jsonl").read_text() == text


def test_the_history_replaces_no_other_file_and_no_other_output_replaces_it():
    assert "this is a tracefile" in covfold("report", trace(1), "--history=a.info", status=1).stderr
    assert "two outputs" in build(1, "--history-read-only", "--json", "h.jsonl", status=2).stderr


@pytest.mark.parametrize("labels", ["abcde", "abbbb", "aaaaa"])
def test_a_retry_does_not_pass_the_ratchet(labels):
    steps = [(8, 0), (6, 1), (6, 1), (7, 0), (6, 1)]
    for label, (hit, status) in zip(labels, steps):
        result = build(hit, "--fail-on-drop", "10", "--build-label", label, status=status)
        assert ("nothing to compare with" in result.stderr) == (hit == 8)
        assert ("lines fell by 20, from 80.00% to 60.00%" in result.stderr) == (status == 1)


def test_a_baseline_comes_before_the_history_and_a_kind_of_data_may_not_vanish():
    build(9)
    build(5, "--baseline", trace(5, "old.info"), "--fail-on-drop", "0")
    old = trace(5, "old.info", section("src/core/a.c", "BRDA:1,0,0,1"))
    message = covfold("summary", "a.info", "--baseline", old, "--fail-on-drop=5", status=1).stderr
    assert "branches are no longer measured" in message


@pytest.mark.parametrize(
    "before, now, finding",
    [
        (["DA:1,1", "DA:2,0"], ["DA:1,0", "DA:2,1"], "lost on 1 line: a.c:1;"),
        (
            ["DA:2,1", "BRDA:2,0,0,1"],
            ["DA:2,1", "BRDA:2,0,0,0"],
            "lost on 1 branch: a.c:2 (branch)",
        ),
        (["DA:1,1"], [], "a.c (no longer measured)"),
        (["DA:1,1", "BRDA:1,0,0,1"], ["DA:1,1"], "1 branch: a.c:1 (branch)"),
        (["DA:1,0"], ["DA:1,0", "DA:2,0"], None),
    ],
)
def test_unchanged_code_keeps_its_coverage(before, now, finding):
    write("a.c", "x\ny\n")
    write("old.info", section("a.c", *before) + section("b.c", "DA:1,1"))
    write("new.info", section("a.c", *now) + section("b.c", "DA:1,1"))
    command = ["summary", "new.info", "--baseline", "old.info", "--fail-on-lost"]
    assert (finding or "") in covfold(*command, status=int(bool(finding))).stderr


def test_covered_lines_that_stop_being_code_get_a_word():
    write("old.info", section("a.c", "DA:1,1", "DA:2,1"))
    write("new.info", section("a.c", "DA:1,1"))
    message = covfold("summary", "new.info", "--baseline=old.info", "--fail-on-lost").stderr
    assert "1 covered line is no longer measured" in message


def test_each_file():
    trace(9, more=section("b.c", "DA:1,1", "DA:2,0") + section("c.c", "DA:1,0"))
    message = covfold("summary", "a.info", "--fail-under-each-file", "60", status=1).stderr
    assert "is 0.0% (0/1) in c.c, the worst of 2 files" in message
    covfold("summary", "a.info", "--fail-under-each-file", "src/=90")


@pytest.mark.parametrize(
    "branches, finding",
    [
        (["BRDA:1,0,0,1", "BRDA:1,0,1,0", "BRDA:2,0,0,1"], "is 50.0% (1/2)"),
        (["BRDA:2,0,0,0"], None),
        ([], "no branches were measured"),
    ],
)
def test_the_branches_of_a_patch(branches, finding):
    write("a.info", section("a.c", "DA:1,1", "DA:2,1", *branches))
    write("d", "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-x\n+y\n")
    command = ["summary", "a.info", "--diff", "d", "--fail-under-patch-branches", "51"]
    assert (finding or "") in covfold(*command, status=int(bool(finding))).stderr


@pytest.mark.parametrize(
    "option",
    ["--fail-on-lost", "--fail-on-drop=1", "--build-label=x", "--fail-under-patch-branches=1"],
)
def test_a_gate_with_nothing_to_go_by_is_wrong_usage(option):
    assert " need" in covfold("summary", trace(1), option, status=2).stderr


def test_the_top_page_shows_the_trend_and_each_directorys_change():
    trace(5, more=section("src/old/o.c", "DA:1,0") + section("doc/d.c", "DA:1,1"))
    report("a.info", "--history", "h.jsonl", "--build-label", "<1>")
    assert "the first build" in words(page("index.html").select_one(".trend"))
    trace(
        8,
        more=section("doc/d.c", "DA:1,1")
        + section("lib/l.c", "DA:1,1")
        + section("src/m.c", "DA:1,1"),
    )
    report("a.info", "--history", "h.jsonl", "--build-label", "2", "--clean")
    top = page("index.html")
    assert words(top.select_one("figcaption")) == "Lines 84.6% +34.62 points since <1>"
    assert top.select_one(".lines path")["d"] == "M0.0 97.3L1000.0 3.7"
    assert [words(row.td) for row in top.select(".index tbody tr")] == [
        "doc/",
        "lib/ new",
        "src/ +36.36",
    ]
    assert column(page("src/index.html")) == ["core/ +30.00", "m.c"]


def test_runs_that_make_a_history_at_once_are_all_kept():
    trace = write("t.info", section("a.c", "DA:1,1"))
    at_once(["summary", trace, "--history=new/h", f"--build-label={n}"] for n in range(16))
    assert len(Path("new/h").read_text().splitlines()) == 16
    assert [path.name for path in Path("new").iterdir()] == ["h"]


def test_a_failed_run_leaves_no_history():
    trace = write("t.info", section("missing.c", "DA:1,1"))
    covfold("report", trace, "--history=new/h", "--html=site", "--strict", status=1)
    assert not Path("new").exists() and not Path("site").exists()
