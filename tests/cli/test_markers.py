"""Exclusion markers in the source."""

import pytest
from support import covfold, records, section, write

BOTH = ("--filter", "region,branch_region")


def survivors(source, *options, counts=None, status=0):
    """Gives each line a count, a function and a branch. Returns the lines that keep each."""
    write("a.c", source)
    numbers = range(1, len(counts or source.splitlines()) + 1)
    data = []
    for n in numbers:
        data += [f"DA:{n},{counts[n - 1] if counts else 0}", f"FN:{n},f{n}", f"BRDA:{n},0,0,1"]
    write("a.info", section("a.c", *data))
    result = covfold("merge", "a.info", *options, status=status)
    kept = {
        tag: [int(line.split(":")[1].split(",")[0]) for line in records(result.stdout, tag)]
        for tag in ("DA", "FN", "BRDA")
    }
    return kept, result.stderr


def everything(*numbers):
    return {tag: list(numbers) for tag in ("DA", "FN", "BRDA")}


def configured(**keys):
    write("rc", "".join(f"{key} = {value}\n" for key, value in keys.items()))
    return ("--config-file", "rc")


@pytest.mark.parametrize("stem", ["EXCL", "EXCL_BR", "EXCL_EXCEPTION_BR", "UNREACHABLE"])
@pytest.mark.parametrize("forms", [("START", "STOP"), ("STOP", "START")])
def test_a_line_with_a_start_and_a_stop_opens_no_region(stem, forms):
    both = " and ".join(f"LCOV_{stem}_{form}" for form in forms)
    assert survivors(f"a\n// {both}\nb\n", *BOTH) == (everything(1, 2, 3), "")


def test_a_line_with_a_start_and_a_stop_ends_a_region():
    source = "LCOV_EXCL_START\nLCOV_EXCL_START LCOV_EXCL_STOP\nb\n"
    assert survivors(source, *BOTH) == (everything(2, 3), "")


@pytest.mark.parametrize("stem", ["LCOV_EXCL", "LCOV_UNREACHABLE"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_and_region_drop_everything_but_the_stop_line(stem, end):
    lines = ["\ufeffa", f"b // {stem}_LINE", "c", f"{stem}_START", "d", f"{stem}_STOP", "e"]
    assert survivors(end.join(lines), *BOTH) == (everything(1, 3, 6, 7), "")


def test_branch_markers_drop_only_branches():
    source = "a\nLCOV_EXCL_BR_LINE\nLCOV_EXCL_BR_START\nb\nLCOV_EXCL_BR_STOP\n"
    assert survivors(source, *BOTH) == ({**everything(1, 2, 3, 4, 5), "BRDA": [1, 5]}, "")


def test_each_filter_applies_its_own_markers_and_a_merge_none():
    source = "LCOV_EXCL_LINE\nLCOV_EXCL_BR_LINE\n"
    assert survivors(source)[0] == everything(1, 2)
    assert survivors(source, "--filter", "region")[0] == everything(2)
    assert survivors(source, "--filter", "branch_region")[0] == {**everything(1, 2), "BRDA": [1]}


def test_line_marker_counts_on_a_stop_line():
    source = "LCOV_EXCL_START\nLCOV_EXCL_STOP LCOV_EXCL_LINE\na\n"
    assert survivors(source, *BOTH)[0] == everything(3)


def test_exception_markers_drop_both_arms_of_a_call_and_leave_decisions():
    write("a.cc", "LCOV_EXCL_EXCEPTION_BR_LINE\nb\nLCOV_EXCL_EXCEPTION_BR_START\n")
    with open("a.cc", "a") as source:
        source.write("LCOV_EXCL_EXCEPTION_BR_STOP\n")
    arms = ["0,0,1", "e0,1,0", "0,2,1", "0,3,0"]
    write("a.info", section("a.cc", *(f"BRDA:{n},{arm}" for n in (1, 2, 3, 4) for arm in arms)))
    assert records(covfold("merge", "a.info", *BOTH).stdout, "BRDA") == [
        f"BRDA:{n},{arm}" for n in (1, 2, 3, 4) for arm in (arms[2:] if n % 2 else arms)
    ]


def test_markers_drop_conditions_and_reach_every_test():
    write("a.c", "a\nLCOV_EXCL_BR_LINE\nLCOV_EXCL_LINE\n")
    data = [f"MCDC:{n},1,t,1,0,x" for n in (1, 2, 3)] + ["DA:1,1", "DA:3,1"]
    write("a.info", section("a.c", *data, test="t") + section("a.c", "DA:3,1", test="u"))
    merged = covfold("merge", "a.info", *BOTH).stdout
    assert records(merged, "TN", "MCDC", "DA") == [
        "TN:t",
        "MCDC:1,1,t,1,0,x",
        "MCDC:1,1,f,0,0,x",
        "DA:1,1",
    ]


@pytest.mark.parametrize(
    "source, kept, message",
    [
        ("a\nLCOV_EXCL_START\nb\n", [1], "a.c:2: LCOV_EXCL_START has no LCOV_EXCL_STOP"),
        ("a\nLCOV_EXCL_STOP\n", [1, 2], "a.c:2: LCOV_EXCL_STOP has no LCOV_EXCL_START"),
        ("LCOV_EXCL_START\nLCOV_EXCL_START\nLCOV_EXCL_STOP\n", [3], "began on line 1"),
    ],
)
def test_unpaired_markers_warn(source, kept, message):
    found, warnings = survivors(source, *BOTH)
    assert found == everything(*kept) and message in warnings
    survivors(source, *BOTH, "--strict", status=1)


def test_unreachable_line_that_ran_is_an_error():
    source = "LCOV_UNREACHABLE_START\na\nb\nLCOV_UNREACHABLE_STOP\n"
    counts = [0, 7, 0, 1]
    _, errors = survivors(source, *BOTH, counts=counts, status=1)
    assert "a.c:2" in errors and "count is 7" in errors and "--ignore-errors unreachable" in errors

    ignoring = (*BOTH, "--ignore-errors", "unreachable")
    assert survivors(source, *ignoring, counts=counts)[0] == everything(2, 4)
    dropping = configured(retain_unreachable_coverpoints_if_executed=0)
    assert survivors(source, *ignoring, *dropping, counts=counts)[0] == everything(4)


def test_patterns_replace_the_usual_words():
    options = configured(
        lcov_excl_line=r"^\s*abort\(",
        lcov_excl_br_line="LCOV_EXCL_BR_LINE|g_assert",
        lcov_excl_start="BEGIN",
        lcov_excl_stop="END",
    )
    source = "LCOV_EXCL_LINE\n abort();\ng_assert_true(a);\nBEGIN\nEND\nLCOV_EXCL_BR_LINE\n"
    assert survivors(source, *BOTH, *options)[0] == {**everything(1, 3, 5, 6), "BRDA": [1, 5]}


def test_bad_pattern_is_named():
    _, errors = survivors("a\n", *BOTH, *configured(lcov_excl_line="(oops"), status=1)
    assert "(oops" in errors


@pytest.mark.parametrize("prefix", ["GCOVR", "GCOV"])
def test_gcovrs_markers_nest(prefix):
    forms = ["LINE", "START", "START", "STOP", "STOP", "BR_LINE", "BR_START", "BR_STOP"]
    source = "".join(f"x // {prefix}_EXCL_{form}\r\n" for form in forms)
    assert survivors(source, *BOTH) == ({**everything(5, 6, 7, 8), "BRDA": [5, 8]}, "")
    assert survivors(source, "--filter", "region")[0] == everything(5, 6, 7, 8)
    assert survivors(source)[0] == everything(*range(1, 9))
    assert "DA:1,0" in covfold("lcov", "-a", "a.info", *BOTH).stdout


@pytest.mark.parametrize(
    "form", ["START", "STOP", "BR_START", "FUNCTION", "BR_SOURCE", "BR_WITHOUT_HIT: 1/1"]
)
def test_a_gcovr_marker_that_excludes_nothing_says_so(form):
    kept, warnings = survivors(f"a\nb // GCOVR_EXCL_{form}\nc\n", *BOTH)
    assert kept == everything(1, 2, 3) and "a.c:2: GCOVR_EXCL_" in warnings


def test_gcovrs_markers_that_go_by_the_records():
    write("a.c", "f // GCOVR_EXCL_FUNCTION\n\n\n\n}\ng // LCOV_EXCL_BR_WITHOUT_HIT: 1/2\n")
    lines = [f"DA:{n},1" for n in range(1, 7)]
    functions = ["FN:1,5,f", "FN:3,3,lambda", "FN:6,6,g"]
    write("a.info", section("a.c", *functions, *lines, "BRDA:6,0,0,1", "BRDA:6,0,1,0"))
    text = covfold("merge", "a.info", *BOTH, "--strict").stdout
    assert records(text, "FN", "BRDA", "DA") == ["FN:3,3,lambda", "FN:6,6,g", "DA:3,1", "DA:6,1"]
