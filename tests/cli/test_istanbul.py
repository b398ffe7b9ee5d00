"""Istanbul's JSON, as its several producers write it and as its own merger pairs it."""

import itertools
import json
from pathlib import Path

import pytest
from support import covfold, records, section, write


def at(line, column, end_column=None, end_line=None):
    return {
        "start": {"line": line, "column": column},
        "end": {"line": end_line or line, "column": end_column},
    }


def measured(lines, branches=(), functions=(), **more):
    """Lines are {line: count}, branches (type, loc, [(place, count), ...]) and functions
    (name, line, calls)."""
    return {
        "path": "a.js",
        "statementMap": {n: at(line, 0, 9) for n, line in enumerate(lines)},
        "s": dict(enumerate(lines.values())),
        "branchMap": {
            n: {"type": kind, "loc": loc, "locations": [place for place, _ in arms]}
            for n, (kind, loc, arms) in enumerate(branches)
        },
        "b": {n: [count for _, count in arms] for n, (_, _, arms) in enumerate(branches)},
        "fnMap": {n: {"name": f[0], "loc": at(f[1], 0, 9)} for n, f in enumerate(functions)},
        "f": {n: f[2] for n, f in enumerate(functions)},
        **more,
    }


def report(name, *arguments, **more):
    write(name, json.dumps({"a.js": measured(*arguments, **more)}))
    return name


def rates(*inputs):
    found = json.loads(covfold("summary", "--json", *inputs).stdout)["totals"]
    return {metric: (ratio["hit"], ratio["found"]) for metric, ratio in found.items()}


def merged_in_every_way(inputs, suffix):
    """Asserts the merge laws for three inputs, and returns the name of the result."""
    results, whole = set(), "whole" + suffix
    for first, second, third in itertools.permutations(inputs):
        covfold("merge", first, second, "-o", "part" + suffix)
        covfold("merge", third, "-o", "last" + suffix)
        for stage in ([first, second, third], ["last" + suffix, "part" + suffix]):
            covfold("merge", "-j1", *stage, "-o", whole)
            results.add(Path(whole).read_text())
    assert len(results) == 1
    return whole


def ternary(yes, no, end=20):
    return "cond-expr", at(2, 4, end), [(at(2, 13, end and 14), yes), (at(2, 17, end), no)]


def operands(left, right):
    return "binary-expr", at(2, 4, 10), [(at(2, 4, 5), left), (at(2, 9, 10), right)]


def v8_range(line, count):
    return "branch", at(line, 2, 8), [(at(line, 2, 8), count)]


@pytest.mark.parametrize("suffix", [".covfold", ".info"])
def test_branches_pair_by_place(suffix):
    inputs = [
        report("a.json", {2: 1}, [operands(1, 0), ternary(1, 0)]),
        report("b.json", {2: 1}, [ternary(0, 2, end=None)]),
        report("c.json", {2: 1}, [ternary(4, 0), operands(4, 0)]),
    ]
    whole = merged_in_every_way(inputs, suffix)
    counts = [record.split(",")[-1] for record in records(Path(whole).read_text(), "BRDA")]
    assert counts == ["5", "0", "5", "2"]


def test_branches_at_one_place_stay_apart():
    report("a.json", {2: 1}, [operands(1, 0), operands(0, 0), operands(1, 1)])
    assert rates("a.json", "a.json")["branches"] == (3, 6)


def test_the_tools_own_tracefile_does_not_double_the_branches():
    write("lcov.info", "SF:a.js\nDA:2,1\nBRDA:2,0,0,1\nBRDA:2,0,1,0\nend_of_record\n")
    assert rates("lcov.info", report("a.json", {2: 1}, [ternary(1, 0)]))["branches"] == (1, 2)


def test_v8s_shards_are_doubted_only_if_they_list_different_branches():
    report("a.json", {1: 1}, [v8_range(1, 1), v8_range(2, 0)])
    report("b.json", {1: 1}, [v8_range(2, 0), v8_range(1, 1)])
    report("c.json", {1: 1}, [v8_range(1, 1)])
    assert covfold("summary", "a.json", "b.json").stderr == ""
    whole = merged_in_every_way(["a.json", "b.json", "c.json"], ".covfold")
    assert "c8 report" in covfold("summary", whole, "--fail-under-branches=1", status=1).stderr


def placeholder(name):
    lines = dict.fromkeys(range(1, 6), 0)
    return report(name, lines, [v8_range(1, 0)], [("(empty-report)", 1, 0)], all=True)


@pytest.mark.parametrize("real", ["real.json", "real.info"])
def test_a_placeholder_gives_way(real):
    report("real.json", {2: 1, 3: 0}, [v8_range(2, 0)], [("f", 2, 1)], all=False)
    covfold("merge", "real.json", "-o", "real.info")
    whole = merged_in_every_way([placeholder("a.json"), placeholder("b.json"), real], ".covfold")
    assert Path(whole).read_text() == covfold("merge", real, "--dialect=covfold").stdout


def test_a_placeholder_counts_until_then():
    assert rates(placeholder("a.json"), placeholder("b.json"))["lines"] == (0, 5)


def test_counts_are_never_a_placeholder():
    report("a.json", {1: 1}, all=True)
    assert rates("a.json", report("b.json", {2: 1}))["lines"] == (2, 2)


def test_unapplied_source_maps_are_refused_once():
    file = measured({1: 1}, inputSourceMap={"version": 3, "mappings": ";AAOA"})
    write("out.json", json.dumps({name: {**file, "path": name} for name in ("a.ts", "b.ts")}))
    (message,) = covfold("merge", "out.json", "-o", "out.info", status=1).stderr.splitlines()
    assert "`nyc report" in message and not Path("out.info").exists()
    assert rates("out.json", "--ignore-errors", "format")["lines"] == (2, 2)


@pytest.mark.parametrize("source_map", [None, {}, {"version": 3, "mappings": ""}])
def test_a_source_map_that_maps_nothing_is_harmless(source_map):
    assert rates(report("a.json", {1: 1}, inputSourceMap=source_map))["lines"] == (1, 1)


def test_a_table_of_lines_beats_the_statements():
    files = {"a.js": measured({2: 7, 9: 1}, l={2: 1, 3: 0}), "b.js": measured({4: 1}, path="b.js")}
    for sort_keys in (False, True):
        write("a.json", json.dumps(files, sort_keys=sort_keys))
        assert records(covfold("merge", "a.json").stdout, "DA") == ["DA:2,1", "DA:3,0", "DA:4,1"]


def test_what_old_istanbul_was_told_to_skip_is_not_missed():
    file = measured({1: 1, 2: 0}, [ternary(1, 0)], [("f", 1, 1), ("g", 2, 0)])
    for skipped in file["statementMap"][1], file["fnMap"][1], file["branchMap"][0]["locations"][1]:
        skipped["skip"] = True
    write("a.json", json.dumps({"a.js": file}))
    assert set(rates("a.json").values()) == {(1, 1)}


def test_a_large_file_may_begin_with_its_counts():
    file = measured(dict.fromkeys(range(1, 20001), 1))
    write("a.json", json.dumps({"a.js": {"s": file.pop("s"), **file}}))
    assert rates("a.json")["lines"] == (20000, 20000)


def test_null_in_place_of_a_range():
    report("a.json", {2: 1}, [("if", None, [(at(2, 0), 1), (None, 0)])])
    assert rates("a.json")["branches"] == (1, 2)


def test_jests_report():
    results = {"numTotalTestSuites": 1, "testResults": [{"message": "x" * 100000}]}
    write("bare.json", json.dumps(results))
    write("jest.json", json.dumps({**results, "coverageMap": {"a.js": measured({1: 1, 2: 0})}}))
    assert rates("jest.json")["lines"] == (1, 2)
    assert "--coverage" in covfold("summary", "bare.json", status=1).stderr


def test_a_search_gives_each_formats_own_advice():
    write("t/lcov.info", "SF:a.js\nDA:1,1\nend_of_record\n")
    write("t/py/coverage.json", '{"meta": {"branch_coverage": true}}')
    report("t/web/coverage-final.json", {1: 1})
    python, web = sorted(covfold("summary", "t").stderr.splitlines())
    assert "run `coverage lcov`" in python and "name it as an input" in web


def test_a_lines_only_branch_pairs_with_that_of_the_tools_tracefile():
    choice = ("if", at(1, 0, 9), [(at(1, 0, 9), 1), (at(1, 0, 9), 0)])
    report("a.json", {1: 1}, [choice])
    write("lcov.info", section("a.js", "DA:1,1", "BRDA:1,7,0,0", "BRDA:1,7,1,1"))
    assert rates("a.json", "lcov.info")["branches"] == (2, 2)
    covfold("summary", "a.json", "--baseline", "lcov.info", "--fail-on-lost", status=1)
