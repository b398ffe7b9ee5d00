"""The grammar of covfold's own commands, their help, and the manual."""

import os
import pty
import re
import subprocess
import time

import pytest
from support import COVFOLD, ROOT, covfold, records, section, write

COMMANDS = ["merge", "report", "summary", "functions", "tests", "capture", "bazel-merger"]
TRACE = section("a.c", "DA:1,1")


@pytest.mark.parametrize(
    "words, message",
    [
        ("", "Usage:"),
        ("blend a", "unknown command 'blend'"),
        ("merge", "no input"),
        ("capture", "no input"),
        ("merge a --out x", "unknown option '--out'"),
        ("merge a -Z", "unknown option '-Z'"),
        ("merge a -o", "needs a value"),
        ("merge a --strict=1", "takes no value"),
        ("merge a -j many", "whole number"),
        ("merge a --dialect 3", "1.16, 2.0 or 2.5"),
        ("merge a --ignore-errors all", "unknown class 'all'"),
        ("functions a --top -1", "whole number"),
        ("bazel-merger --output_file=x", "--reports_file"),
    ],
)
def test_wrong_usage(words, message):
    assert message in covfold(*words.split(), status=2).stderr


def test_spellings_of_options():
    write("-odd.info", TRACE)
    for words in ("-qj2 -ox", "--jobs=2 --output=x", "-q -j 2 --output x"):
        covfold("merge", *words.split(), "--", "-odd.info")
        assert "DA:1,1" in open("x").read()
        os.remove("x")


def test_version_and_overview():
    assert re.fullmatch(r"covfold \d+\.\d+\.\d+\n", covfold("--version").stdout)
    assert (
        re.findall(r"(?m)^  ([a-z-]+)   ?\s*[a-z]+ [a-zA-Z]", covfold("--help").stdout)[:7]
        == COMMANDS
    )


def test_the_manual_and_the_help_list_the_same_options():
    helps = "".join(covfold("help", command).stdout for command in COMMANDS)
    assert covfold("merge", "--help").stdout in helps
    manual = (ROOT / "man" / "covfold.1").read_text().replace("\\-", "-")
    headings = "\n".join(re.findall(r"(?m)^\.T[PQ]\n(.*)", manual))
    in_help = set(re.findall(r"(?m)^  (?:-\w,|   ) (--[\w-]+)", helps))
    assert set(re.findall(r"--[\w-]+", headings)) == in_help


def test_bazels_protocol_tolerates_its_empty_files():
    files = [write("a/coverage.dat", TRACE), write("b/coverage.dat", "")]
    files.append(write("baseline_coverage.dat", "SF:b.c\nend_of_record\n"))
    write("lcov_files.tmp", "".join(f"{path}\n" for path in files + files[:1]))
    result = covfold("bazel-merger", "--reports_file=lcov_files.tmp", "--output_file=report.dat")
    assert result.stderr == "" and records(open("report.dat").read(), "DA") == ["DA:1,2"]


@pytest.mark.parametrize("on_terminal", [True, False])
def test_long_work_shows_progress_on_a_terminal_only(on_terminal):
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    command = [COVFOLD, "merge", "-", "-o", "out.info"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=writer) as process:
        process.stdin.write(TRACE.encode() * 9000)  # more than a pipe holds, so it has started
        time.sleep(0.6)
    os.write(writer, b"end")
    shown = os.read(reader, 9999)
    assert process.returncode == 0
    assert b"\rReading: 1 of 1" in shown if on_terminal else shown == b"end"
