"""The ratchet's mark, and what counts as lost."""

import json
from pathlib import Path

import pytest
from support import covfold, section, write


def trace(name, hit, found):
    return write(name, section("a.c", *(f"DA:{n},{int(n <= hit)}" for n in range(1, found + 1))))


GATE = "--fail-on-drop=1"
STORIES = {
    "deletions forgive no small steps": [
        (900, 1000, GATE, 0),
        (900, 1008, GATE, 0),
        (899, 1007, GATE, 0),
        (899, 1015, GATE, 1),
    ],
    "tested code is deleted": [
        (90, 100, GATE, 0),
        (40, 50, GATE, 0),
        (40, 50, GATE, 0),
        (39, 50, GATE, 1),
    ],
    "and a line is missed with it": [(90, 100, GATE, 0), (39, 50, GATE, 1), (39, 50, GATE, 1)],
    "deleted after a small step": [
        (98, 100, GATE, 0),
        (97, 100, GATE, 0),
        (47, 50, GATE, 0),
        (47, 50, GATE, 0),
    ],
    "a deletion mends no failure": [(90, 100, GATE, 0), (80, 100, GATE, 1), (79, 99, GATE, 1)],
    "a look raises the mark": [(50, 100, GATE, 0), (90, 100, "-q", 0), (80, 100, GATE, 1)],
    "the gate and the acceptance at once": [
        (90, 100, GATE, 0),
        (50, 100, f"{GATE} --accept-drop", 0),
        (50, 100, GATE, 0),
    ],
    "reading accepts nothing for later": [
        (90, 100, GATE, 0),
        (50, 100, f"{GATE} --accept-drop --history-read-only", 0),
        (50, 100, GATE, 1),
    ],
}


@pytest.mark.parametrize("story", STORIES)
def test_the_mark(story):
    for hit, found, options, status in STORIES[story]:
        covfold(
            "summary", trace("t.info", hit, found), "--history=h", *options.split(), status=status
        )


def test_figures_in_doubt_do_not_move_the_mark():
    write("a.c", "x();\n" * 10)
    covfold("merge", trace("t.info", 10, 10), "-o", "stale.covfold")
    write("a.c", "y();\n" * 10)
    covfold("summary", trace("t.info", 5, 10), "--history=h")
    covfold("summary", "stale.covfold", "--history=h")
    covfold("summary", "t.info", "--history=h", GATE)
    assert json.loads(Path("h").read_text().splitlines()[1])["mark"]["lines"]["hit"] == 5


@pytest.mark.parametrize("output", ["--lcov=main.info", "--cobertura=main.xml"])
@pytest.mark.parametrize("gate", ["--fail-on-lost", GATE])
def test_a_failed_run_keeps_its_baseline_and_writes_the_rest(output, gate):
    baseline = Path(output.split("=")[1])
    covfold("report", trace("t.info", 9, 10), output)
    before = baseline.read_text()
    command = ("report", trace("t.info", 5, 10), output, f"--baseline=./{baseline}", gate)
    assert "is left as it is" in covfold(*command, "--json=s.json", status=1).stderr
    assert baseline.read_text() == before and Path("s.json").exists()
    covfold(*command, "--accept-drop")
    assert baseline.read_text() != before


def test_a_file_that_drops_out_of_the_data_is_not_deleted():
    write("old.info", trace("t.info", 1, 2).read_text() + section("b.c", "DA:1,1", "DA:2,1"))
    command = ("summary", "t.info", "--baseline=old.info", GATE)
    covfold(*command)
    write("b.c", "a();\nb();\n")
    covfold(*command, status=1)


def test_a_reworded_comment_hides_no_fall():
    write("a.go", "// Why.\nc()\nb()\n")
    write("d", "--- a/a.go\n+++ b/a.go\n@@ -1 +1,2 @@\n-// How.\n+// Why.\n+c()\n")
    write("old.info", section("a.go", "DA:1,0", "DA:2,1"))
    write("t.info", section("a.go", "DA:1,0", "DA:2,0", "DA:3,1"))
    covfold("summary", "t.info", "--baseline=old.info", "--diff=d", "--fail-on-drop=0", status=1)


def test_a_counted_comment_moves_no_rate():
    write("a.go", "a()\n// Why.\nb()\n")
    write("d", "--- a/a.go\n+++ b/a.go\n@@ -1,0 +2 @@\n+// Why.\n")
    write("old.info", section("a.go", "DA:1,0", "DA:2,1"))
    write("t.info", section("a.go", "DA:1,0", "DA:2,0", "DA:3,1"))
    covfold("summary", "t.info", "--baseline=old.info", "--diff=d", "--fail-on-drop=0")


def lost(before, now, *options):
    """Line 5 was line 2."""
    write("d", "--- a/a.js\n+++ b/a.js\n@@ -0,0 +1,3 @@\n+a\n+b\n+c\n")
    write("old.info", section("a.js", "DA:2,1", *before))
    write("t.info", section("a.js", "DA:5,1", *now))
    command = ("summary", "t.info", "--baseline=old.info", "--diff=d", "--fail-on-lost", "--json")
    result = covfold(*command, *options, status=None)
    files = json.loads(result.stdout)["changes"]["files"]
    lines = [
        n for file in files for n in file.get("lost_branches", []) + file.get("lost_functions", [])
    ]
    assert result.returncode == bool(lines and not options)
    return lines


def arms(line, *pairs):
    return [f"BRDA:{line},{name},{count}" for name, count in pairs]


def jumps(line, *pairs):
    return arms(line, *((f"0,jump to line {target}", count) for target, count in pairs))


def functions(line, *pairs):
    return [
        r
        for n, calls in pairs
        for r in (f"FN:{line},(anonymous_{n})", f"FNDA:{calls},(anonymous_{n})")
    ]


@pytest.mark.parametrize(
    "before, now, expected",
    [
        (arms(2, ("0,0", 1), ("0,1", 0)), arms(5, ("7,0", 0), ("7,1", 1)), [5]),
        (jumps(2, (3, 1), (7, 0)), jumps(5, (6, 1), (10, 0)), []),
        (jumps(2, (3, 1), (7, 0)), jumps(5, (6, 0), (10, 1)), [5]),
        (jumps(2, (1, 0), (3, 1)), jumps(5, (6, 1), (7, 0)), []),
        (
            arms(2, ("0,0", 1), ("0,1", 0)),
            arms(5, ("0,0", 0), ("0,1", 0), ("0,2", 1), ("0,3", 0)),
            [],
        ),
        (functions(2, (8, 1), (9, 0)), functions(5, (9, 1), (10, 0)), []),
        (functions(2, (8, 0), (9, 1)), functions(5, (9, 0), (10, 1)), []),
        (
            arms(2, ("1000000000,0", 1), ("1000000000,1", 0)),
            arms(5, ("1000000000,0", 0), ("1000000000,1", 1)),
            [],
        ),
        (
            ["FN:2,_ZZ1fvENKUlvE_clEv", "FNDA:1,_ZZ1fvENKUlvE_clEv"],
            ["FN:5,_ZZ1fvENKUlvE0_clEv"],
            [5],
        ),
        (functions(2, (0, 1)), functions(5, (1, 0)), [5]),
    ],
)
def test_records_pair_whatever_their_ids(before, now, expected):
    assert lost(before, now) == expected


@pytest.mark.parametrize("place", ["a.js", "*.js:5", "./a.js:4-6"])
def test_ignore_lost(place):
    assert lost(arms(2, ("0,0", 1)), arms(5, ("0,0", 0)), f"--ignore-lost={place}", "--strict") == [
        5
    ]


def test_ignore_lost_elsewhere():
    command = (
        "summary",
        trace("t.info", 1, 3),
        "--baseline",
        trace("old.info", 3, 3),
        "--fail-on-lost",
    )
    assert "1 line: a.c:3;" in covfold(*command, "--ignore-lost=a.c:2", status=1).stderr
    assert "'b.c' is unused" in covfold(*command, "--ignore-lost=b.c", status=1).stderr
    for bad in ("a.c:", ":2", "a.c:3-2", "a.c:2x"):
        assert "PATTERN:LINE" in covfold(*command, f"--ignore-lost={bad}", status=2).stderr


def test_max_missed_lines():
    write("t.info", section("a.c", "DA:1,0", "DA:2,0") + section("b.c", "DA:1,1"))
    covfold("summary", "t.info", "--max-missed-lines=2", "--max-missed-lines=b.c=0")
    gates = [f"--max-missed-lines={limit}" for limit in ("0", "a.c=1", "c.c=9")]
    assert covfold("summary", "t.info", *gates, status=1).stderr.splitlines() == [
        "covfold: the number of missed lines must be at most 0, but is 2",
        "covfold: the number of missed lines of a.c must be at most 1, but is 2",
        "covfold: the number of missed lines of c.c must be at most 9, but "
        "no file matches the pattern",
    ]
    for bad in ("-1", "1.5", "=1", "a.c="):
        covfold("summary", "t.info", f"--max-missed-lines={bad}", status=2)
