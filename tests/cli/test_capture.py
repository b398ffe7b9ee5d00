"""Capture of real builds: the records, the sources' paths, and the ways to name gcov."""

import os
import shutil
from pathlib import Path

import pytest
from capture_support import (
    LINES,
    build,
    capture,
    capture_as_lcov,
    capture_with_lcov,
    fake_gcov,
    needs_clang,
    parse,
    script,
)
from support import CACHE, covfold, records, run, totals, write

LLVM = ("--gcov-tool", "llvm-cov gcov")
ZEROS = dict.fromkeys(LINES, 0)

HEADER = """\
template <class T> T larger(T a, T b)
{
    if (a > b && a > 0)
        return a;
    return b;
}
"""
TEMPLATES = """\
#include <map>
#include <stdexcept>
#include <string>
#include "larger.h"
int check(int x)
{
    if (x > 2)
        throw std::runtime_error("large");
    return x;
}
int main(int argc, char **)
{
    std::map<std::string, int> seen;
    try {
        for (int i = 0; i < 5; i++)
            seen[std::to_string(check(i))] = larger(i, 1) + larger(2.0, 1.0);
    } catch (const std::exception &) {
        return argc > 3 ? larger('a', 'b') : 0;
    }
    return 1;
}
"""


def build_templates(compiler, level="-O0"):
    write("src/larger.h", HEADER)
    for name in ("one", "two"):
        build(name, "obj", f"../src/{name}.cpp", compiler, text=TEMPLATES, flags=[level])


def other_gcc(version, program):
    """A program of a GCC release that was installed beside the peers."""
    found = sorted((CACHE / "covfold-peers" / f"gcc-{version}" / "bin").glob(f"*-gnu-{program}"))
    return found[0] if found else shutil.which(f"{program}-{version}") or pytest.skip("no such GCC")


def test_records_of_a_c_program():
    build()
    text = covfold("capture", ".", "-t", "unit").stdout
    assert records(text, "TN", "SF", "FN", "FNDA", "BRDA") == [
        "TN:unit",
        f"SF:{Path.cwd()}/p.c",
        "FN:1,4,never",
        "FN:5,13,main",
        "FNDA:0,never",
        "FNDA:1,main",
        "BRDA:8,0,0,3",
        "BRDA:8,0,1,1",
        "BRDA:10,0,0,0",
        "BRDA:10,0,1,1",
    ]
    assert parse(text)["p.c"].lines == LINES


def test_branches_of_template_instances_add_up():
    build_templates("g++")
    header = capture("obj")["src/larger.h"]
    assert header.branches == {(3, 0, 0): 12, (3, 0, 1): 4, (3, 0, 2): 12, (3, 0, 3): 0}
    assert sorted(header.calls.values()) == [0, 8, 8]


def test_dialect_decides_on_end_lines_and_flags():
    build_templates("g++")
    for dialect, function, blocks in [
        ("1.16", "FN:5,_Z5checki", {"0"}),
        ("2.0", "FN:5,10,_Z5checki", {"0", "e0"}),
        ("2.5", "FNL:0,5,10", {"0", "e0", "f0"}),
    ]:
        result = covfold("capture", "-q", "obj", "--include", "*/one.cpp", "--dialect", dialect)
        assert result.stderr == "", dialect
        assert function in records(result.stdout, "FN", "FNL")
        assert {record.split(",")[1] for record in records(result.stdout, "BRDA")} == blocks


@pytest.mark.slow
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_gcc_gives_the_records_of_lcov(level):
    build_templates("g++", level)
    for mode in ((), ("--initial",), ("--no-external", "-b", "src")):
        assert capture_as_lcov("obj", *mode) == capture_with_lcov("obj", *mode) != {}, mode


@needs_clang
def test_clang_gives_the_records_of_lcov():
    build_templates("clang++")
    tool = ("--gcov-tool", Path(script("llvm-gcov", 'exec llvm-cov gcov "$@"')).resolve())
    for mode in ((), ("--initial",)):
        assert (
            capture_as_lcov("obj", *tool, *mode) == capture_with_lcov("obj", *tool, *mode) != {}
        ), mode


@needs_clang
def test_a_gcov_with_only_the_annotated_format_gives_the_records_of_lcov():
    write("src/larger.h", HEADER)
    build("t", "obj", f"{Path.cwd()}/src/t.cpp", "clang++", text=TEMPLATES)
    old = script("old-gcov", 'llvm-cov gcov "$@" | grep -v intermediate; exit 0')
    arguments = ("obj", "--gcov-tool", Path(old).resolve(), "--no-external", "-b", "src")
    ours = capture_as_lcov(*arguments)
    assert ours["src/t.cpp"].calls["_Z5checki"] == 4
    assert ours == capture_with_lcov(*arguments)


@pytest.mark.slow
@pytest.mark.parametrize("version", [7, 8, 9, 14])
def test_other_releases_of_gcc_give_the_records_of_lcov(version):
    build_templates(other_gcc(version, "g++"))
    tool = ("--gcov-tool", other_gcc(version, "gcov"))
    for mode in ((), ("--initial",)):
        assert (
            capture_as_lcov("obj", "--via-gcov", *tool, *mode)
            == capture_with_lcov("obj", *tool, *mode)
            != {}
        )


def test_large_counts_of_gcc_9_are_not_rounded_as_by_its_gcov():
    text = "int main(void)\n{\n    for (int i = 0; i < 12345678; i++)\n        ;\n}\n"
    build(compiler=other_gcc(9, "gcc"), text=text)
    tool = ("--gcov-tool", other_gcc(9, "gcov"))
    assert capture(".", *tool)["p.c"].lines[3] == 12345679
    assert capture(".", *tool, "--via-gcov")["p.c"].lines[3] == 12345700


def test_conditions_of_gcc_14():
    text = "int main(int c, char **v)\n{\n    if (c > 0 && c > 5)\n        return 1;\n}\n"
    build(compiler=other_gcc(14, "gcc"), text=text, flags=["-fcondition-coverage"])
    result = covfold("capture", ".", "--gcov-tool", other_gcc(14, "gcov"))
    assert records(result.stdout, "MCDC") == [
        "MCDC:3,2,t,0,0,0",
        "MCDC:3,2,f,0,0,0",
        "MCDC:3,2,t,0,1,1",
        "MCDC:3,2,f,1,1,1",
    ]


@pytest.mark.parametrize("route", [(), ("--via-gcov",)])
def test_two_expressions_on_a_line_have_their_own_conditions(route):
    text = "int main(int c, char **v)\n{\n    if (c > 1) c++; if (c > 0) c--;\n    return c;\n}\n"
    build(compiler=other_gcc(14, "gcc"), text=text, flags=["-fcondition-coverage"])
    found = totals("--capture", ".", *route, "--gcov-tool", other_gcc(14, "gcov"))
    assert found["conditions"] == (2, 4)


@needs_clang
@pytest.mark.parametrize(
    "words", [["llvm-cov", "gcov"], ["llvm-cov gcov"], ["llvm-cov,gcov"], ["llvm-cov"], ["./a b"]]
)
def test_ways_to_name_llvm_cov(words):
    build(compiler="clang")
    script("a b", 'exec llvm-cov gcov "$@"')
    source = capture(".", "--via-gcov", *(f"--gcov-tool={word}" for word in words))["p.c"]
    assert source.calls == {"main": 1, "never": 0}
    assert (source.lines[9], source.lines[11]) == (3, 0)
    assert [count for key, count in source.branches.items() if key[0] == 10] == [0, 1]


def test_gcov_is_found_through_a_relative_entry_of_path(monkeypatch):
    build()
    script("bin/my-gcov", 'echo "starting gcov"; gcov "$@"; echo done')
    monkeypatch.setenv("PATH", "bin:" + os.environ["PATH"])
    assert capture(".", "--gcov-tool", "my-gcov")["p.c"].lines == LINES


COMPILERS = [
    ("gcc", ()),
    ("gcc", ("--via-gcov",)),
    pytest.param("clang", ("--via-gcov", *LLVM), marks=needs_clang),
]


@pytest.mark.parametrize("compiler, tool", COMPILERS)
def test_odd_names_stay_names_and_the_tree_is_left_alone(compiler, tool, monkeypatch):
    names = ["-b", "two words", "a;$(touch x)'\"", "größe", "@list", "n" * 230, "a.b"]
    for name in names:
        build(name, "-tree x", compiler=compiler)
    Path("tmp").mkdir()
    monkeypatch.setenv("TMPDIR", "tmp")
    before = sorted(Path().rglob("*"))
    sources = capture(*tool, "--", "-tree x")
    assert {path: source.lines[9] for path, source in sources.items()} == {
        f"-tree x/{name}.c": 3 for name in names
    }
    assert sorted(Path().rglob("*")) == before


@pytest.mark.threads
@pytest.mark.parametrize("compiler, tool", COMPILERS)
def test_many_objects_of_one_name_in_any_number_of_batches(compiler, tool):
    build(directory="first", source=f"{Path.cwd()}/p.c", compiler=compiler)
    for copy in range(149):
        shutil.copytree("first", f"copy{copy}", ignore=shutil.ignore_patterns("program", "*.o"))
    outputs = {covfold("capture", ".", *tool, "-j", jobs).stdout for jobs in (1, 2, 7)}
    assert len(outputs) == 1
    assert parse(outputs.pop())["p.c"].lines[9] == 450


def test_gcov_runs_in_batches_and_is_not_asked_for_what_is_dropped():
    for name in "abcdef":
        build(name)
    tool = fake_gcov(f'echo "$*" >>{Path.cwd()}/calls; exec gcov "$@"')
    sources = capture(".", "-j1", "--gcov-tool", tool, "--no-branch-coverage")
    assert [source.branches for source in sources.values()] == [{}] * 6
    (call,) = Path("calls").read_text().splitlines()
    assert "-b" not in call.split()


def test_what_never_ran_is_missed_and_initial_ignores_counters():
    build("ran")
    build("idle", runs=0)
    run("gcc", "--coverage", "-c", write("data.c", "int data;\n"))

    def lines(*options):
        return {path: source.lines for path, source in capture(".", *options).items()}

    assert lines("--no-all") == {"ran.c": LINES}
    assert lines("--initial") == {"idle.c": ZEROS, "ran.c": ZEROS}
    assert lines() == lines("--all") == {"idle.c": ZEROS, "ran.c": LINES}
    assert set(capture(".", "-i")["ran.c"].branches.values()) == {None}


def test_single_files_as_operands():
    build("a")
    build("b")
    assert list(capture("a.gcda", "--no-external")) == ["a.c"]
    assert capture("b.gcno", "--initial")["b.c"].lines == ZEROS
    assert "expected a build directory" in covfold("capture", "a.c", status=1).stderr


def test_an_object_counts_once_however_it_is_reached():
    build(directory="obj")
    Path("link").symlink_to("obj")
    assert capture(".", "obj", "link", "obj/p.gcda", "--all")["obj/p.c"].lines == LINES


def test_recursion_and_links():
    build("top", "tree")
    build("deep", "tree/sub")
    build("far", "elsewhere")
    Path("tree/link").symlink_to("../elsewhere")
    assert list(capture("tree", "--no-recursion")) == ["tree/top.c"]
    assert list(capture("tree")) == ["tree/sub/deep.c", "tree/top.c"]
    assert "elsewhere/far.c" in capture("tree", "--follow", "--no-external")


def test_lcovs_no_external_keeps_the_operands_and_the_base_directory():
    build("in", "obj")
    build("near", "obj", f"{Path.cwd()}/obj-src/near.c")
    Path("link").symlink_to("obj")
    assert list(capture_as_lcov("obj", "--no-external")) == ["obj/in.c"]
    assert list(capture_as_lcov("link", "--no-external")) == ["obj/in.c"]
    both = capture_as_lcov("obj", "--no-external", "-b", "obj-src")
    assert list(both) == ["obj-src/near.c", "obj/in.c"]


def test_a_source_that_is_a_link_can_be_resolved():
    build()
    Path("p.c").rename("real.c")
    Path("p.c").symlink_to("real.c")
    assert list(capture(".")) == ["p.c"]
    rc = write("rc", "geninfo_follow_file_links = 1\n")
    assert list(capture(".", "--config-file", rc)) == ["real.c"]


def test_base_directory_finds_sources_that_have_moved():
    build(directory="old/obj", source="../src/p.c")
    Path("old").rename("new")
    assert list(capture("new")) == ["new/src/p.c"]
    assert list(capture("new", "--no-markers", "--substitute", "s#/old/#/x/#")) == ["x/src/p.c"]
    assert list(capture("new", "-b", "new/obj")) == ["new/src/p.c"]


@needs_clang
def test_the_compilers_directory_is_worked_out_where_it_is_not_recorded():
    build(directory="lib", source="p.c", compiler="clang")
    Path("lib/.libs").mkdir()
    for name in ("p.gcno", "p.gcda"):
        Path("lib", name).rename(Path("lib/.libs", name))
    fixed = ("--no-markers", "--config-file", write("rc", "geninfo_auto_base = 0\n"))
    assert list(capture(".", *LLVM, *fixed)) == ["lib/p.c"]
    assert list(capture(".", *LLVM, *fixed, "--no-compat-libtool")) == ["lib/.libs/p.c"]
    assert list(capture(".", *LLVM, "--no-compat-libtool")) == ["lib/p.c"]


@pytest.mark.parametrize("strip", [0, 99])
def test_counters_under_gcov_prefix(strip):
    build(directory="obj", runs=0)
    run("obj/program", env={"GCOV_PREFIX": f"{Path.cwd()}/run", "GCOV_PREFIX_STRIP": str(strip)})
    for more in ((), ("--all",)):
        assert capture("run", "--build-directory", "obj", *more)["obj/p.c"].lines == LINES


def test_lines_that_ran_in_part():
    build()
    report = (
        '{"files": [{"file": "p.c", "lines": ['
        '{"line_number": 1, "count": 4, "unexecuted_block": true, "branches": []},'
        '{"line_number": 2, "count": 4, "unexecuted_block": true, "branches": [{"count": 4}]}]}]}'
    )
    tool = ("--gcov-tool", fake_gcov(f"echo '{report}'"))
    rc = ("--config-file", write("rc", "geninfo_unexecuted_blocks = 1\n"))
    assert capture(".", *tool)["p.c"].lines == {1: 4, 2: 4}
    assert capture(".", *tool, *rc, "--no-branch-coverage")["p.c"].lines == {1: 0, 2: 4}


def test_test_name_with_the_system():
    build()
    rc = write("rc", "geninfo_adjust_testname = 1\n")
    (name,) = records(covfold("capture", ".", "-t", "unit", "--config-file", rc).stdout, "TN")
    assert name.startswith(f"TN:unit__{os.uname().sysname}_") and name[3:].isidentifier()


def test_markers_and_checksums():
    build(text="int main(void)\n{\n    return 0; // LCOV_EXCL_LINE\n}\n")
    assert capture(".")["p.c"].lines == {1: 1}
    assert capture(".", "--no-markers")["p.c"].lines == {1: 1, 3: 1}
    (line,) = records(covfold("capture", ".", "--checksum").stdout, "DA")
    assert line == "DA:1,1,KwKq0a6p4T/ODzQZIfIr8w"


def test_zero_counters_deletes_only_counters():
    build("top")
    build("deep", "sub")
    covfold("capture", "--zero-counters", "--no-recursion", ".", ".")
    assert [str(path) for path in Path().rglob("*.gcda")] == ["sub/deep.gcda"]
    covfold("capture", "-z", ".")
    covfold("capture", "-z", ".")
    assert sorted(path.suffix for path in Path().rglob("*.gc*")) == [".gcno", ".gcno"]
