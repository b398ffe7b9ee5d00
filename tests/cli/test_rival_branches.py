"""Branches that are numbered in two ways never add up."""

import itertools
import json
import random
from pathlib import Path

import pytest
from capture_support import build, needs_clang
from support import covfold, records, run, section, totals, write

# The block, and how an id is spelt.
NUMBERINGS = [(0, "{}"), (0, "arm {}"), (1000000000, "{}"), (1100000000, "{}"), (2000000000, "{}")]
ONE_ARM = "int n;\nint main(int c, char **v)\n{\n    if (c > 5)\n        n++;\n    return 0;\n}\n"


def arms(line, numbering, counts):
    block, spelling = numbering
    return [f"BRDA:{line},{block},{spelling.format(i)},{count}" for i, count in enumerate(counts)]


def trace(name, *branches, test=""):
    return write(name, section("a.c", "DA:1,1", *branches, test=test))


@pytest.mark.parametrize("one, other", itertools.permutations(NUMBERINGS, 2))
def test_the_larger_share_counts(one, other):
    first = trace("1.info", *arms(1, one, [1, 0]), *arms(2, one, "--"))
    second = trace("2.info", *arms(1, other, [0, 1]), *arms(2, other, [1, 1]))
    assert totals(first, second)["branches"] == (3, 4)
    both = covfold("merge", first, second).stdout
    assert len(records(both, "BRDA")) == 8 and records(both, "BRF", "BRH") == ["BRF:4", "BRH:3"]


@pytest.mark.parametrize("seed", range(5))
def test_any_tree_of_merges_gives_the_same_bytes_and_the_best_union(seed):
    rng = random.Random(seed)
    taken, files = {}, []
    for number in range(8):
        numbering, branches = rng.choice(NUMBERINGS), []
        for line in rng.sample(range(1, 6), 3):
            counts = [rng.randrange(3) // 2 for _ in range(4)]
            hits = taken.setdefault(line, {}).setdefault(numbering, set())
            hits.update(i for i, count in enumerate(counts) if count)
            branches += arms(line, numbering, counts)
        files.append(trace(f"{number}.info", *branches, test=rng.choice("tu")))
    whole = covfold("merge", *files).stdout
    best = sum(max(map(len, line.values())) for line in taken.values())
    assert totals(*files)["branches"] == (best, 4 * len(taken))
    while len(files) > 1:
        rng.shuffle(files)
        covfold("merge", files.pop(), files[-1], "-o", files[-1])
    assert files[0].read_text() == whole


def test_every_output_has_only_the_branches_that_count():
    write("a.c", "if (x) y();\n")
    both = trace("t.info", *arms(1, NUMBERINGS[0], [1, 0, 0, 0]), *arms(1, NUMBERINGS[2], [0, 7]))
    outputs = ["--cobertura=c.xml", "--sonarqube=s.xml", "--coveralls=c.json", "--html=site"]
    covfold("report", both, *outputs)
    assert "(1/2)" in Path("c.xml").read_text()
    assert 'branchesToCover="2"' in Path("s.xml").read_text()
    (source,) = json.loads(Path("c.json").read_text())["source_files"]
    assert source["branches"] == [1, 0, 0, 0, 1, 0, 1, 7]
    assert "<summary>1/2</summary>" in Path("site/a.c.gcov.html").read_text()


def test_filters_and_set_operations_see_all_and_come_before_the_choice():
    gcc = ["BRDA:1,0,0,1", "BRDA:1,0,1,1", "BRDA:1,0,2,0", "BRDA:1,e0,3,0"]
    both = trace("t.info", *gcc, *arms(1, NUMBERINGS[2], [1, 1, 0]))
    assert totals(both)["branches"] == (2, 3)
    assert totals(both, "--filter", "exception")["branches"] == (2, 2)
    assert len(records(covfold("merge", both, "--filter", "exception").stdout, "BRDA")) == 5
    assert len(records(covfold("merge", both, "--intersect", both).stdout, "BRDA")) == 7


@pytest.mark.parametrize(
    "before, now, status",
    [([1, 0], [0, 1], 0), ([1, 1], [0, 1], 1), ([1, 1, 1, 0, 0, 0, 0], [1, 0], 0)],
)
def test_against_another_numbering_only_a_fall_of_the_share_is_a_loss(before, now, status):
    baseline = trace("old.info", *arms(1, NUMBERINGS[0], before))
    today = trace("new.info", *arms(1, NUMBERINGS[2], now))
    covfold("summary", today, "--baseline", baseline, "--fail-on-lost", status=status)


@needs_clang
def test_gcc_with_either_kind_of_clangs_coverage():
    for compiler in ("gcc", "clang"):
        build("p", compiler, "../p.c", compiler, text=ONE_ARM)
    covfold("capture", "gcc", "-o", "gcc.info")
    for options in (["--dialect=1.16"], ["--via-gcov", "--gcov-tool=llvm-cov"]):
        covfold("capture", "clang", *options, "-o", "clang.info")
        assert totals("gcc.info", "clang.info")["branches"] == (1, 2)

    covfold("geninfo", "clang", "--branch-coverage", "-o", "clang.info")
    assert totals("gcc.info", "clang.info")["branches"] == (1, 2)
    for_lcov = covfold("merge", "gcc.info", "clang.info", "--dialect=2.0")
    assert len(records(for_lcov.stdout, "BRDA")) == 2 and "two producers" in for_lcov.stderr

    run("clang", "-fprofile-instr-generate", "-fcoverage-mapping", "p.c")
    run("./a.out")
    run("llvm-profdata", "merge", "default.profraw", "-o", "all")
    export = write("llvm.json", run("llvm-cov", "export", "a.out", "-instr-profile=all").stdout)
    assert totals("clang.info", export)["branches"] == (1, 2)


def test_v8s_shards_fail_a_gate_on_branches_even_after_a_merge():
    one = trace("1.info", "BRDA:1,0,0,1", "BRDA:2,1,0,1", "BRDA:7,2,0,1")
    two = trace("2.info", "BRDA:1,0,0,1", "BRDA:7,1,0,1")
    covfold("merge", one, two, "-o", "both.info")
    for inputs in ([one, two], ["both.info"]):
        assert "in doubt" in covfold("summary", *inputs, "--fail-under-branches=1", status=1).stderr
        covfold("summary", *inputs, "--fail-under-lines=100")
        covfold("summary", *inputs, "--fail-under-branches=1", "--ignore-errors=branch")
