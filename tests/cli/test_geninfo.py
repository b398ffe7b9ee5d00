"""Capture through the drop-ins, where lcov's habits differ from those of `covfold capture`."""

import os
from pathlib import Path

import pytest
from capture_support import LINES, PROGRAM, build, fake_gcov, parse
from drop_ins import lcov
from support import covfold, write


def geninfo(*arguments, **options):
    return covfold("geninfo", "-q", *arguments, **options)


def written():
    return {str(path): parse(path.read_text()) for path in Path().rglob("*.info")}


@pytest.mark.parametrize(
    "words", [("--substitute", "s#/old/#/new/#"), ("--rc", "geninfo_adjust_src_path=/old/=>/new/")]
)
def test_a_build_that_has_moved_is_internal_where_a_substitution_puts_it(words):
    write("outside.h", "static inline int zero(void) { return 0; }\n")
    text = '#include "../outside.h"\nint main(void) { return zero(); }\n'
    build(directory="old", text=text)
    os.rename("old", "new")
    result = geninfo("new", "-o", "-", "--no-external", *words)
    assert (list(parse(result.stdout)), result.stderr) == (["new/p.c"], "")


def test_a_substitution_does_not_make_an_internal_source_external():
    build()
    result = geninfo(".", "-o", "-", "--no-external", "--substitute", f"s#{Path.cwd()}/##")
    assert parse(result.stdout)["p.c"].lines == LINES


@pytest.mark.parametrize(
    "damage, fault",
    [("missing", "gcov"), ("missing", "path"), ("empty", "gcov")],
)
def test_the_classes_that_get_lcov_past_a_bad_object(damage, fault):
    build("good")
    build("bad")
    if damage == "missing":
        os.remove("bad.gcno")
    else:
        write("bad.gcno", "")
    words = ["-q", "-c", "-d", "."]
    lcov(*words, status=1)
    result = lcov(*words, "--ignore-errors", fault)
    assert list(parse(result.stdout)) == ["good.c"] and "bad" in result.stderr
    assert lcov(*words, "--ignore-errors", f"{fault},{fault}").stderr == ""


def test_an_operand_that_does_not_exist_is_reported_once():
    build()
    result = lcov("-q", "-c", "-d", ".", "-d", "absent", "--ignore-errors", "missing")
    assert list(parse(result.stdout)) == ["p.c"] and result.stderr.count("absent") == 1


def test_the_last_gcov_tool_wins_in_1_16(monkeypatch):
    build()
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    result = geninfo(".", "-o", "-", "--gcov-tool", "absent", "--gcov-tool", "gcov")
    assert parse(result.stdout)["p.c"].lines == LINES


def test_a_gcov_tool_from_rc_replaces_the_files():
    build()
    write("lcovrc", "geninfo_gcov_tool = absent\ngeninfo_gcov_tool = --argument\n")
    result = geninfo(".", "-o", "-", "--config-file", "lcovrc", "--rc", "geninfo_gcov_tool=gcov")
    assert parse(result.stdout)["p.c"].lines == LINES


def test_zeroing_before_the_build_exists_is_a_warning():
    write("d/x.gcda", "")
    assert "WARNING: (missing) absent" in lcov("-z", "-d", "absent", "-d", "d").stderr
    assert not Path("d/x.gcda").exists()


@pytest.mark.parametrize("threads", [1, 3])
def test_each_object_gets_its_own_tracefile(threads):
    marked = PROGRAM.replace("return 7;", "return 7; // LCOV_EXCL_LINE")
    for runs, name in enumerate("abc", 1):
        build(name, source="same.c", runs=runs, text=marked)
    geninfo(".", "-j", threads, "--gcov-tool", fake_gcov(f'echo >>{Path.cwd()}/ran; gcov "$@"'))
    assert {name: sources["same.c"].lines for name, sources in written().items()} == {
        f"{name}.gcda.info": {line: count * runs for line, count in LINES.items() if line != 3}
        for runs, name in enumerate("abc", 1)
    }
    assert len(Path("ran").read_text()) == threads


def test_a_build_directory_is_not_repeated_in_each_tracefile():
    build("a", "one", runs=0)
    build("b", "two", runs=0)
    geninfo("--initial", "one", "--build-directory", "two")
    assert {name: list(sources) for name, sources in written().items()} == {
        "one/a.gcno.info": ["one/a.c"],
        "two/b.gcno.info": ["two/b.c"],
    }


def test_no_tracefile_is_written_if_one_object_fails():
    for name in "abz":
        build(name)
    tool = fake_gcov('case "$*" in *z.gcda*) exit 3;; esac; exec gcov "$@"')
    assert "z.gcda" in geninfo(".", "--gcov-tool", tool, status=1).stderr
    assert written() == {} and not list(Path().glob(".covfold*"))


def test_a_repeated_gcov_tool_may_list_arguments():
    build()
    wrapper = write("wrapper", '#!/bin/sh\n[ "$1 $2" = "a b" ] && shift 2 && exec gcov "$@"\n')
    wrapper.chmod(0o755)
    result = geninfo(".", "-o", "-", "--gcov-tool", "./wrapper", "--gcov-tool", "a,b")
    assert parse(result.stdout)["p.c"].lines == LINES
