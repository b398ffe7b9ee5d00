"""--baseline: what was gained and lost, in lcov's categories."""

import json
import re
from pathlib import Path

import pytest
from repository import git, make_repository
from support import CACHE, covfold, run, section, totals, write

GENHTML = CACHE / "covfold-peers" / "lcov-2.3" / "genhtml"
KEYS = {
    "UNC": "new_missed",
    "LBC": "lost",
    "UIC": "included_missed",
    "UBC": "still_missed",
    "GBC": "gained",
    "GIC": "included_hit",
    "GNC": "new_hit",
    "CBC": "still_hit",
    "EUB": "excluded_missed",
    "ECB": "excluded_hit",
    "DUB": "deleted_missed",
    "DCB": "deleted_hit",
}


def summary(*options):
    return covfold("summary", "new.info", "--baseline", "old.info", *options)


def changes(*options):
    return json.loads(summary("--json", *options).stdout)["changes"]


def prepare(old, new, hunks=""):
    write("old.info", section("a.c", *old.split()))
    write("new.info", section("a.c", *new.split()))
    write("diff", "--- a.c\n+++ a.c\n" + hunks)


def test_every_category():
    prepare(
        "DA:1,1 DA:2,0 DA:3,1 DA:4,1 DA:5,1 DA:6,0 DA:7,0 DA:8,0",
        "DA:1,1 DA:2,0 DA:4,1 DA:5,0 DA:7,1 DA:8,0 DA:10,1 DA:11,0",
        "@@ -1,2 +1,3 @@\n-a\n-b\n+A\n+B\n+C\n",
    )
    result = changes("--diff=diff")
    assert result["lines"] == {key: 1 for key in KEYS.values()}
    assert result["baseline"]["lines"] == {"hit": 4, "found": 8}
    (entry,) = result["files"]
    assert (entry["path"], entry["gained"], entry["lost"]) == ("a.c", [[7, 7]], [[5, 5]])


def test_console_without_a_diff():
    prepare("DA:1,1 DA:2,1 DA:3,0 DA:4,1 FN:1,f FNDA:1,f", "DA:1,0 DA:2,0 DA:3,1 DA:4,1 FN:1,f")
    assert summary().stdout.endswith(
        "\nSince the baseline                  Lines  Functions\n"
        "  rate, in percentage points       -25.00    -100.00\n"
        "  new and missed                        0          0\n"
        "  lost                                  2          1\n"
        "  gained                                1          0\n"
        "\nLost:\n  a.c:1-2\n"
        "\nGained:\n  a.c:3\n"
    )


def test_branches_and_conditions_move_with_their_lines():
    prepare(
        "DA:1,1 BRDA:1,0,0,1 BRDA:2,0,yes,1 BRDA:2,0,no,0 BRDA:2,1,0,1 MCDC:2,1,t,0,0,a",
        "DA:1,1 BRDA:1,0,0,1 BRDA:3,0,yes,0 BRDA:3,0,no,1 BRDA:3,U1,0,1 MCDC:3,1,t,1,0,a",
        "@@ -1 +1,2 @@\n-a\n+b\n+c\n",
    )
    result = changes("--diff=diff")
    assert result["branches"] == dict.fromkeys(
        "new_hit lost gained excluded_hit deleted_hit".split(), 1
    )
    assert result["conditions"] == {"gained": 1, "still_missed": 1}
    assert result["baseline"]["branches"] == {"hit": 3, "found": 4}


@pytest.mark.parametrize(
    "hunk, new, expected",
    [
        ("@@ -1,0 +2 @@\n+x\n", "FN:3,5,f FNDA:1,f DA:2,1 DA:5,1", {"still_hit": 1}),
        ("@@ -2,0 +3 @@\n+// x\n", "FN:2,5,f FNDA:1,f DA:5,1", {"still_hit": 1}),
        ("@@ -2,0 +3 @@\n+x\n", "FN:2,5,f FNDA:1,f DA:3,1 DA:5,1", {"new_hit": 1}),
        ("@@ -4 +3,0 @@\n-x\n", "FN:2,3,f FNDA:1,f DA:9,1", {"new_hit": 1}),
        ("@@ -4 +3,0 @@\n-x\n", "FN:2,3,f DA:9,1", {"lost": 1}),
        ("@@ -2 +2 @@\n-x\n+y\n", "FN:2,4,f DA:4,0", {"new_missed": 1, "deleted_hit": 1}),
        ("", "FN:2,4,f FNDA:1,f DA:3,1 DA:4,1", {"new_hit": 1}),
    ],
)
def test_a_function_is_new_if_its_code_has_changed(hunk, new, expected):
    prepare("FN:2,4,f FNDA:1,f DA:4,1", new, hunk)
    assert changes("--diff=diff")["functions"] == expected


def test_folded_instances_are_compared_as_one():
    write("a.c", "f();\n")
    prepare("FN:1,f1 FN:1,f2 FNDA:1,f1 DA:1,1", "FN:1,f2 FN:1,f3 FNDA:1,f3 DA:1,1")
    assert changes()["functions"] == {"still_missed": 1, "included_hit": 1, "excluded_hit": 1}
    assert changes("--filter=function")["functions"] == {"still_hit": 1}


def test_filters_see_the_baseline_under_todays_line_numbers():
    write("a.c", "added();\nkept();\nskipped(); // LCOV_EXCL_LINE\n")
    prepare("DA:1,1 DA:2,0", "DA:1,1 DA:2,1 DA:3,0", "@@ -0,0 +1 @@\n+added();\n")
    assert changes("--diff=diff", "--filter=region")["lines"] == {"new_hit": 1, "still_hit": 1}


def test_files_that_only_one_side_has():
    write("old.info", section("a.c", "DA:1,1") + section("gone.c", "DA:1,1"))
    write("new.info", section(Path("a.c").resolve(), "DA:1,1") + section("fresh.c", "DA:1,0"))
    result = changes()
    assert result["lines"] == {"still_hit": 1, "included_missed": 1}
    assert {entry["path"]: entry["lines"] for entry in result["files"]} == {
        "fresh.c": {"included_missed": 1},
        "gone.c": {"excluded_hit": 1},
    }
    assert changes("--new-file-as-baseline")["lines"] == {"still_hit": 1, "still_missed": 1}


def test_a_baseline_from_another_directory_is_pointed_out():
    write("old.info", section("/main/a.c", "DA:1,1"))
    write("new.info", section("/topic/a.c", "DA:1,0"))
    assert "--substitute" in summary().stderr
    assert changes("--substitute=s#^/main#/topic#")["lines"] == {"lost": 1}


def test_a_diff_does_not_hide_that_the_baseline_is_from_another_directory():
    for name, top in (("old.info", "/main"), ("new.info", "/topic")):
        write(name, section(f"{top}/a.c", "DA:1,1") + section(f"{top}/b.c", "DA:1,1"))
    write("diff", "--- a.c\n+++ a.c\n@@ -1 +1 @@\n-a\n+b\n")
    message = summary("--diff=diff").stderr
    assert "/main/b.c" in message and "/topic/b.c" in message


def test_an_option_of_the_baseline_needs_one():
    assert "needs --baseline" in covfold("summary", "x", "--new-file-as-baseline", status=2).stderr


def test_a_missing_baseline_is_an_error():
    write("new.info", section("a.c", "DA:1,0"))
    assert "old.info" in covfold("summary", "new.info", "--baseline=old.info", status=1).stderr


@pytest.mark.threads
@pytest.mark.parametrize("seed", range(5))
def test_the_categories_account_for_both_sides(seed):
    make_repository(seed)
    write("diff", git("diff", "main..."))
    result = changes("--diff=diff", "-j4")
    assert result == changes("--diff=diff", "-j1")

    files = {Path(entry["path"]).name: entry["lines"] for entry in result["files"]}
    assert "c.c" not in files and "still_hit" in files["moved.c"]
    assert set(files["d.c"]) == {"deleted_hit", "deleted_missed"}
    assert set(files["added.c"]) == {"new_hit", "new_missed"}

    def count(*codes):
        return sum(lines.get(KEYS[code], 0) for lines in files.values() for code in codes)

    def hit_and_missed(tracefile):
        hit, found = totals(tracefile)["lines"]
        return hit, found - hit

    assert hit_and_missed("old.info") == (
        count("CBC", "LBC", "ECB", "DCB"),
        count("GBC", "UBC", "EUB", "DUB"),
    )
    assert hit_and_missed("new.info") == (
        count("CBC", "GBC", "GIC", "GNC"),
        count("LBC", "UBC", "UIC", "UNC"),
    )


@pytest.mark.slow
@pytest.mark.skipif(not GENHTML.exists(), reason="lcov 2.3 is not installed")
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_genhtml(seed):
    make_repository(seed, rename=seed % 2)
    top = Path.cwd()
    write("diff", git("diff", f"--src-prefix={top}/", f"--dst-prefix={top}/", "main..."))
    options = ("--baseline-file=old.info", "--diff-file=diff", "--rc=check_data_consistency=0")
    ignored = "--ignore-errors=inconsistent,unsupported"
    closing = run(GENHTML, "new.info", "-o", "html", ignored, *options).stdout.split("Overall")[1]
    lines, functions = (
        {KEYS[code]: int(count) for code, count in re.findall(r"([A-Z]{3})\.+: (\d+)", part)}
        for part in closing.split("functions.")
    )
    write("diff", git("diff", "main..."))
    ours = changes("--diff=diff")
    assert len(lines) == len(KEYS) and (ours["lines"], ours["functions"]) == (lines, functions)


def test_line_0_is_not_taken_for_a_deleted_line():
    prepare("DA:0,1 DA:1,1", "DA:0,1 DA:2,1", "@@ -0,0 +1 @@\n+x\n")
    assert changes("--diff=diff")["lines"] == {"still_hit": 2}


def test_a_source_that_only_the_baseline_has_is_not_missed_by_the_filters():
    write("a.c", "kept();\n")
    write("old.info", section("a.c", "DA:1,1") + section("gone.c", "DA:1,1"))
    write("new.info", section("a.c", "DA:1,1"))
    assert summary("--filter=line", "--strict").stderr == ""
