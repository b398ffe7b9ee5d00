"""A note never fails a run, and under --strict every warning does."""

from pathlib import Path

import pytest
from support import covfold, section, write

CLEAN = section("a.c", "DA:1,1")
FIRST_BUILD = ("a.info", "--history", "h.jsonl", "--fail-on-drop", "0")


@pytest.fixture(autouse=True)
def inputs():
    write("a.c", "int a;\n")
    write("a.info", CLEAN)


def test_a_first_build_is_a_note_and_no_warning_of_the_site():
    said = covfold("report", *FIRST_BUILD, "--strict", "--html", "site").stderr
    assert said.startswith("covfold: note: ") and "warning" not in said
    assert "Warnings<dd>None" in Path("site/about.html").read_text()


def test_a_note_can_be_silenced():
    assert covfold("summary", *FIRST_BUILD, "--ignore-errors", "empty").stderr == ""


def test_a_drop_in_prints_and_counts_a_note():
    write("traces/a.info", CLEAN)
    write("traces/go/cover.out", "mode: set\na.go:1.1,2.2 1 1\n")
    strict = ("--rc", "treat_warning_as_error=1", "--expect-message-count", "unused:1")
    result = covfold("lcov", "-a", "traces", "-o", "out.info", *strict)
    assert result.stderr.startswith("lcov: NOTE: (unused) ")
    assert "1 note message:" in result.stdout


@pytest.mark.parametrize(
    "command, fault",
    [
        ("summary a.info --history none.jsonl --history-read-only", "missing"),
        ("summary a.info --history newer.jsonl --history-read-only", "unsupported"),
        ("summary a.info --config-file unknown.rc", "usage"),
        ("summary a.info --config-file tool.rc", "usage"),
        ("summary a.info --owners CODEOWNERS", "usage"),
        ("tests a.info --minimal", "unmapped"),
    ],
)
def test_a_warning_is_fatal_wherever_strict_stands(command, fault):
    write("newer.jsonl", '{"schema": 2}\n')
    write("unknown.rc", "no_such_key = 1\n")
    write("tool.rc", "geninfo_gcov_tool = gcov\n")
    write("CODEOWNERS", "/src @team\n")
    write("a.info", section("src/a.c", "DA:1,1"))
    name, *words = command.split()
    assert "warning: " in covfold(name, *words).stderr
    for line in (["--strict", *words], [*words, "--strict"]):
        said = covfold(name, *line, status=1).stderr
        assert "error: " in said and "warning: " not in said
    assert covfold(name, *words, "--strict", "--ignore-errors", fault).stderr == ""


def test_a_warning_in_an_lcovrc_is_fatal_if_that_file_says_so():
    write("rc", "no equals sign\ntreat_warning_as_error = 1\n")
    result = covfold("lcov", "--config-file", "rc", "-a", "a.info", "-o", "out.info", status=1)
    assert "ERROR: (format)" in result.stderr and not Path("out.info").exists()


def test_an_ignored_error_is_the_warning_that_passes():
    result = covfold("summary", "a.info", "none.info", "--strict", "--ignore-errors", "missing")
    assert "warning: none.info" in result.stderr
