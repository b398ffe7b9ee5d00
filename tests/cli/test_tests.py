"""`covfold tests`, the ranking by risk, and the order and missed lines of a summary."""

import json
import random

import pytest
from repository import commit, git
from site_support import check_site, page
from support import covfold, section, totals, write

ALL = "Suite.F deep t/g.info t/idle.info"


def run_of(test, *called):
    """f is on lines 1 to 5, with a lambda on 3 and 4; g is on 8 to 9."""
    places = {"f": (1, 5), "inner": (3, 4), "g": (8, 9)}
    records = []
    for name, (first, last) in places.items():
        records += [f"FN:{first},{last},{name}", f"FNDA:{int(name in called)},{name}"]
        records += [
            f"DA:{first},{int(first != 3 or 'f' in called)}",
            f"DA:{first + 1},{int(name in called)}",
        ]
    return section("src/a.c", *records, test=test)


@pytest.fixture
def runs():
    write("t/a.info", run_of("Suite.F", "f") + run_of("deep", "f", "inner") + run_of("Suite.F"))
    write("t/g.info", run_of("", "g"))
    write("t/idle.info", section("src/b.c", "DA:1,0"))


def test_each_test_has_its_lines_and_those_that_only_it_hits(runs):
    assert covfold("tests", "t").stdout.splitlines() == [
        "lines hit  only here  test",
        "        4          0  Suite.F",
        "        5          1  deep",
        "        3          1  t/g.info",
        "        0          0  t/idle.info",
        "4 tests hit 6 of 7 lines; 2 hit no line alone.",
    ]
    assert json.loads(covfold("tests", "t", "--json", "--minimal").stdout)["tests"] == [
        {"name": "deep", "hit": 5, "unique": 1},
        {"name": "t/g.info", "hit": 3, "unique": 1},
    ]


@pytest.mark.parametrize(
    "hunk, chosen, is_judged",
    [
        ("@@ -2 +2 @@\n-x\n+y", "Suite.F deep", True),
        ("@@ -4 +4 @@\n-x\n+y", "deep", True),
        ("@@ -8,0 +9 @@\n+y", "t/g.info", True),
        ("@@ -4,6 +3,0 @@" + "\n-x" * 6, ALL, False),
        ("@@ -6 +6 @@\n-x\n+y", ALL, False),
        ("@@ -9,0 +10 @@\n+y", ALL, False),
    ],
)
def test_changed_by(runs, hunk, chosen, is_judged):
    write("d", f"--- a/src/a.c\n+++ b/src/a.c\n{hunk}\n")
    result = covfold("tests", "t", "--changed-by", "d")
    assert result.stdout.split() == chosen.split()
    assert ("src/a.c" not in result.stderr) == is_judged


def test_every_file_that_cannot_be_judged_is_named(runs):
    names = [f"doc/{n}.txt" for n in range(15)] + ["src/b.c"]
    diff = "".join(f"--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-x\n+y\n" for name in names)
    write("d", diff + "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+y\n")
    result = covfold("tests", "t", "--changed-by", "d")
    assert result.stdout.split() == ALL.split()
    assert all(name in result.stderr for name in [*names, "new.c"])
    covfold("tests", "t", "--changed-by", "d", "--strict", status=1)
    assert (
        covfold("tests", "t", "--changed-by=d", "--minimal", "--include=src").stdout
        == result.stdout
    )
    excluded = ("--exclude=doc/", "--exclude=new.c", "--exclude=b.c")
    assert covfold("tests", "t", "--changed-by=d", *excluded, "--strict").stdout == ""


def measure_two_functions():
    """Commits them, and returns their text."""
    text = "".join(f"int {name}(void)\n{{\n    return 0 * {name}_;\n}}\n" for name in "fg")
    git("init", "-b", "main")
    write(".git/info/exclude", "/t.*\n/d\n")
    write("src/a.c", text)
    write("src/b.c", "int h;\n")
    commit()
    runs = [
        section("src/a.c", "FN:1,4,f", "FN:5,8,g", f"FNDA:1,{name}", f"DA:{line},1", test=name)
        for name, line in (("f", 3), ("g", 7))
    ]
    covfold(
        "merge",
        "-",
        "-o",
        "t.covfold",
        input="".join(runs) + section("src/b.c", "DA:1,0", test="f"),
    )
    return text


def chosen(*options):
    result = covfold("tests", "t.covfold", *options)
    assert ("all are listed" in result.stderr) == (result.stdout == "f\ng\n")
    return result.stdout.split()


@pytest.mark.parametrize("tree", ["before", "after", "other"])
@pytest.mark.parametrize("context", ["-U0", "-U3"])
@pytest.mark.parametrize("lines_off", [0, 4])
def test_the_diff_must_start_at_the_measured_text(tree, context, lines_off):
    measured = measure_two_functions()
    start = "/* x */\n" * lines_off + measured
    write("src/a.c", start)
    git("commit", "--allow-empty", "-am", "Start")
    write("src/a.c", start.replace("return 0", "return 1", 1))
    write("d", git("diff", context))
    if tree != "after":
        write("src/a.c", measured if tree == "before" else "int other;\n")
    expected = ["f", "g"] if lines_off else ["f"]
    assert chosen("--changed-by=d") == expected


def test_since_and_changes_that_the_diff_lacks():
    text = measure_two_functions()
    write("src/a.c", "/* Two functions. */\n\n" + text)
    assert chosen("--since=main") == []
    write("src/a.c", text.replace("int g", "/*\nint g") + "*/\n")
    assert chosen("--since=main") == ["g"]
    write("src/a.c", text.replace("return 0", "return 1", 1))
    assert chosen("--since=main") == ["f"]
    write("d", git("diff"))
    write("src/b.c", "int h = 1;\n")
    assert chosen("--changed-by=d") == ["f", "g"]


@pytest.mark.threads
@pytest.mark.parametrize("seed", range(4))
def test_a_minimal_set_keeps_all_coverage_and_has_no_needless_test(seed):
    draw = random.Random(seed)

    def count():
        return int(draw.random() < 0.15)

    for test in range(14):
        lines = [f"DA:{n},{count()}\nBRDA:{n},0,{n % 3},{count()}" for n in range(1, 9)]
        write(f"t/{test}.info", section(f"{test % 2}.c", *lines, "FN:1,f", f"FNDA:{count()},f"))

    def hits(inputs):
        return [hit for hit, _ in totals(*inputs).values()]

    chosen = covfold("tests", "t", "--minimal", "-j3").stdout.split()
    assert (
        hits(chosen) == hits(["t"])
        and chosen == covfold("tests", "t", "--minimal", "-j1").stdout.split()
    )
    for left_out in chosen:
        assert hits(set(chosen) - {left_out}) != hits(chosen)


def test_a_summary_sorts_and_shows_missed_lines():
    many = [f"DA:{n},{int(n not in (2, 4, 9))}" for n in (1, 2, 4, 5, 6, 7, 8, 9)]
    write("a.info", section("a.c", "DA:1,1") + section("b.c", "DA:1,0") + section("c.c", *many))
    for key, order in (("name", "abc"), ("lines", "bca"), ("missed", "cba")):
        rows = covfold("summary", "a.info", "--sort", key, "--show-missed").stdout.splitlines()[2:5]
        assert "".join(row[0] for row in rows) == order
    assert rows[0].endswith("5/8   2-4, 9")
    files = json.loads(covfold("summary", "a.info", "--json", "--show-missed").stdout)["files"]
    assert [file["missed"] for file in files] == [[], [[1, 1]], [[2, 4], [9, 9]]]


def test_names_are_kept_as_given_in_every_step():
    names = ["Suite/Case.Works/(1, 2)", "a b", "a-b", "a_b", '<b>&"end_of_record']
    for line, name in enumerate(names, 1):
        write(f"t/{line}.info", section("a.c", f"DA:{line},1", test=name))
    covfold("merge", "t", "-o", "all.info")
    assert sorted(covfold("tests", "all.info", "--minimal").stdout.splitlines()) == sorted(names)
    covfold("report", "all.info", "--html=site", "--show-details")
    check_site()
    assert all(name in page("tests.html").get_text() for name in names)
    assert "one line" in covfold("capture", ".", "-t", "a\nSF:x", status=2).stderr
