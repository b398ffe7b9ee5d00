"""The --fail-under thresholds. That of the patch is tested with the diffs."""

from pathlib import Path

import pytest
from support import covfold, section, write


def lines(hit, found):
    return [f"DA:{number},{int(number <= hit)}" for number in range(1, found + 1)]


@pytest.fixture(autouse=True)
def tracefile(isolated):
    others = (
        "FN:1,f",
        "FN:2,g",
        "FNDA:1,f",
        "BRDA:1,0,0,0",
        "MCDC:1,1,t,1,0,a",
        "MCDC:1,1,f,0,0,a",
    )
    write(
        "a.info",
        section("/p/core/a.c", *lines(9, 10), *others)
        + section("/p/core/b.c", *lines(7, 10))
        + section("/p/ui=x/c.c", *lines(4, 20)),
    )


def failures(*options, status=1):
    return covfold("summary", "a.info", *options, status=status).stderr.splitlines()


def test_each_missed_threshold_is_named_and_the_reports_are_written():
    kinds = ("lines", "functions", "branches", "conditions")
    gates = [f"--fail-under-{kind}=50.5" for kind in kinds]
    result = covfold("report", "a.info", "--json=out.json", *gates, status=1)
    assert result.stderr.splitlines() == [
        "covfold: line coverage must be at least 50.5%, but is 50.0% (20/40)",
        "covfold: function coverage must be at least 50.5%, but is 50.0% (1/2)",
        "covfold: branch coverage must be at least 50.5%, but is 0.0% (0/1)",
        "covfold: condition coverage must be at least 50.5%, but is 50.0% (1/2)",
    ]
    assert Path("out.json").exists()


@pytest.mark.parametrize(
    "hit, found, percent", [(57, 100, "57"), (29, 100, "29%"), (1, 1000, "0.1")]
)
def test_an_equal_rate_passes(hit, found, percent):
    write("a.info", section("a.c", *lines(hit, found)))
    assert failures("--fail-under-lines", percent, status=0) == []


def test_the_rate_is_not_rounded():
    write("a.info", section("a.c", *lines(2, 3)))
    assert failures("--fail-under-lines=66.67") == [
        "covfold: line coverage must be at least 66.67%, but is 66.667% (2/3)"
    ]


def test_the_files_of_a_pattern_count_together():
    assert failures("--fail-under-lines=*/core/*=80", "--fail-under-lines=50", status=0) == []
    assert failures("--fail-under-lines=./core=81", "--fail-under-lines=ui=x=21") == [
        "covfold: line coverage of core must be at least 81%, but is 80.0% (16/20)",
        "covfold: line coverage of ui=x must be at least 21%, but is 20.0% (4/20)",
    ]


def test_many_failures_are_all_named():
    assert len(failures(*(f"--fail-under-lines=core={81 + i / 2}" for i in range(30)))) == 30


def test_nothing_measured_does_not_pass():
    assert failures("--fail-under-branches=b.c=1", "--fail-under-lines=typo=1") == [
        "covfold: branch coverage of b.c must be at least 1%, but no branches were measured",
        "covfold: line coverage of typo must be at least 1%, but no file matches the pattern",
    ]


def test_merge_has_gates_too():
    covfold("merge", "a.info", "-o", "out.info", "--fail-under-lines=51", status=1)
    assert Path("out.info").exists()


@pytest.mark.parametrize("value", ["", "101", "-1", "nan", "high", "=5", "core="])
def test_a_bad_threshold_is_wrong_usage(value):
    assert "from 0 to 100" in failures(f"--fail-under-lines={value}", status=2)[0]
