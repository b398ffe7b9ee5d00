"""The grammar of covfold's own commands, their help, and the manual."""

import os
import pty
import re
import subprocess
import time
from pathlib import Path

import pytest
from support import COVFOLD, ROOT, covfold, records, section, write

COMMANDS = ["merge", "report", "summary", "functions", "tests", "capture", "run", "bazel-merger"]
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
        ("merge a --dialect 3", "1.16, 2.0, 2.5 or covfold"),
        ("merge a --ignore-errors all", "unknown class 'all'"),
        ("functions a --top -1", "whole number"),
        ("merge a --all", "--all needs --capture"),
        ("report a --cobertura-no-methods", "--cobertura-no-methods needs --cobertura"),
        ("report a --cobertura-max-size 1M", "--cobertura-max-size needs --cobertura"),
        ("report a --clean --strict --fail-on-lost", "--fail-on-lost needs --baseline"),
        ("summary a --fail-on-drop 1", "--fail-on-drop needs --baseline or --history"),
        ("summary a --fail-under-patch 1", "--fail-under-patch needs --diff"),
        ("summary a --fail-under-patch-branches 1", "--fail-under-patch-branches needs --diff"),
        ("summary a --build-label x", "--build-label needs --history"),
        ("summary a --history-read-only", "--history-read-only needs --history"),
        ("summary a --owners-rules github", "--owners-rules needs --owners"),
        ("merge a --root-of a=b --paths-as-written", "--paths-as-written does not go with"),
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
        re.findall(r"(?m)^  ([a-z-]+)   ?\s*[a-z]+ [a-zA-Z]", covfold("--help").stdout)[:8]
        == COMMANDS
    )


def test_the_manual_and_the_help_list_the_same_options():
    helps = "".join(covfold("help", command).stdout for command in COMMANDS)
    assert covfold("merge", "--help").stdout in helps
    manual = (ROOT / "man" / "covfold.1").read_text().replace("\\-", "-")
    headings = "\n".join(re.findall(r"(?m)^\.T[PQ]\n(.*)", manual))
    in_help = set(re.findall(r"(?m)^  (?:-\w,|   ) (--[\w-]+)", helps))
    assert set(re.findall(r"--[\w-]+", headings)) == in_help


VALUES = {
    "N": "2",
    "[PATTERN=]N": "1",
    "POINTS": "1",
    "KIND": "flat",
    "KINDS": "function",
    "KEY": "missed",
    "SIZE": "1M",
    "LOW,HIGH": "10,20",
    "NAME": "latin1",
    "CLASSES": "empty",
    "PATTERN=DIR": "a=.",
    "s/OLD/NEW/": "s/x/y/",
}
OUTPUTS_OF = {"Site": "--html", "Tracefile": "--lcov", "JSON": "--json"}


def options_in_help(command):
    """Each option's heading, and the words that give it with a valid value."""
    for heading, rows in re.findall(r"(?m)^(.+):\n((?:  .*\n)+)", covfold("help", command).stdout):
        for name, kind in re.findall(r"(?m)^  (?:-\w,|   ) (--[\w-]+)(?: (\S+))?", rows):
            value = VALUES.get(kind, kind.split("|")[0] if "|" in kind else name[2:])
            yield heading, [name, value] if kind else [name]


def idle(*arguments):
    """What the warnings say of each option."""
    messages = covfold(*arguments, status=None).stderr
    return dict(re.findall(r"warning: (\S+) has no effect (.*) \[", messages))


@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_options_of_an_output_that_is_not_asked_for_draw_a_warning(command):
    options = list(options_in_help(command))
    assert len(options) > 20
    for heading, words in options:
        output = OUTPUTS_OF.get(heading)
        needed = output and output + " or --badge" * (words[0] == "--rate-limits")
        assert idle(command, "none", *words) == ({words[0]: f"without {needed}"} if output else {})
        for output in needed.split(" or ") if needed else []:
            assert idle(command, "none", *words, output, "out") == {}


def test_an_option_that_is_called_idle_changes_no_output(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1")
    write("t.info", TRACE + section("b.c", "FN:1,2,f", "DA:1,1", "DA:2,0"))
    write("a.c", "a();\n")
    write("b.c", "\tb(); // \u00e9\nc();\n")
    options = list(options_in_help("report"))
    outputs = {words[0] for heading, words in options if heading == "Outputs"} - {"--annotations"}

    def written(names, *words):
        result = covfold("report", "t.info", *(f"{name}={name[2:]}" for name in names), *words)
        for name in ("about.html", "covfold-manifest.txt"):  # the warnings, and that page's size
            Path("html", name).unlink(missing_ok=True)
        files = [path for name in names for path in (Path(name[2:]), *Path(name[2:]).rglob("*"))]
        return result.stdout, {path: path.read_bytes() for path in files if path.is_file()}

    for words in (words for heading, words in options if heading in OUTPUTS_OF):
        others = outputs - set(idle("report", "t.info", *words)[words[0]].split())
        assert written(others, *words) == written(others), words


def test_an_idle_option_is_fatal_under_strict_but_a_key_of_an_lcovrc_is_not():
    words = "report", write("t.info", TRACE), "--strict", "--json=out.json"
    assert "--legend has no effect" in covfold(*words, "--legend", status=1).stderr
    assert not os.path.exists("out.json")
    assert covfold(*words, "--legend", "--ignore-errors=usage").stderr == ""
    assert covfold(*words, "--config-file", write("rc", "genhtml_legend = 1\n")).stderr == ""


@pytest.mark.parametrize("option", ["--output=x", "--dialect=2.0", "--fail-under-lines=1"])
def test_zeroing_counters_writes_nothing(option):
    counters = write("build/a.gcda", "")
    covfold("capture", "build", "-z", option, "--strict", status=1)
    assert counters.exists()
    assert idle("capture", "build", "-z", option) == {option.split("=")[0]: "with --zero-counters"}
    assert not counters.exists()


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
    assert b"] Reading: 1 of 1" in shown if on_terminal else shown == b"end"
