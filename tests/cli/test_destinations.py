"""Where outputs go: none destroys data or shares a file, and standard output carries only data."""

import gzip
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from drop_ins import lcov
from support import COVFOLD, at_once, covfold, run, section, write

TRACE = section("a.c", "FN:1,f", "FNDA:1,f", "DA:1,1", "DA:2,0")
DIFF = "--- a/a.c\n+++ b/a.c\n@@ -1 +1 @@\n-x\n+y\n"


@pytest.fixture(autouse=True)
def project():
    write("a.c", "y\nz\n")
    write("in.info", TRACE)


def tree():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refused(command, status=1):
    before = tree()
    message = covfold(*command.split(), status=status).stderr
    assert tree() == before
    return message


@pytest.mark.parametrize(
    "command",
    [
        *(f"report in.info --{kind} old" for kind in ("json", "cobertura", "markdown", "badge")),
        "lcov_cobertura in.info -o old",
        "lcov -a in.info --map-functions -o old",
        "gendesc a.c -o old",
    ],
)
@pytest.mark.parametrize(
    "content",
    [TRACE, gzip.compress(TRACE.encode()), "\ufeff" + "# a comment\r\n" * 200 + TRACE],
    ids=["plain", "gzipped", "commented"],
)
def test_only_a_tracefile_replaces_a_tracefile(command, content):
    write("old", content)
    assert "old: this is a tracefile" in refused(command)
    covfold("merge", "in.info", "-o", "old")


@pytest.mark.parametrize(
    "command",
    [
        "report in.xml --json in.xml",
        "merge in.xml -o in.xml",
        "report in.info --baseline in.xml --markdown link.xml",
        "report in.info --diff pr.diff --markdown pr.diff",
        "report in.info --diff pr.diff --lcov ./pr.diff",
        "merge @list -o list",
        "merge in.info --config-file rc -o rc",
        "lcov -a in.info --config-file rc -o rc",
        "report in.info --html site --css-file my.css --badge my.css",
        "report in.info --template-dir . --html .",
        "gendesc list -o list",
    ],
)
def test_no_other_kind_of_output_replaces_an_input(command):
    covfold("report", "in.info", "--cobertura", "in.xml")
    os.symlink("in.xml", "link.xml")
    for name, text in {"pr.diff": DIFF, "list": "in.info\n", "my.css": "p {}", "rc": "#\n"}.items():
        write(name, text)
    assert "would replace it" in refused(command)


def test_an_output_replaces_an_input_of_its_own_kind_and_earlier_outputs():
    command = "--cobertura o.xml --json o.json --markdown o.md --badge o.svg --lcov in.info".split()
    covfold("report", "in.info", *command)
    covfold("report", "o.xml", "--baseline", "in.info", *command)
    assert "DA:1,1" in Path("in.info").read_text()
    for _ in range(2):
        covfold("gendesc", write("tests.txt", "unit\n  The units.\n"), "-o", "tests.desc")


@pytest.mark.parametrize(
    "outputs, status",
    [
        ("--lcov new/out --json new/sub/../out", 2),
        ("--lcov dir/out --json link/out", 2),
        ("--lcov out --json dangling", 2),
        ("--html out --json out/", 2),
        ("--lcov - --json /dev/fd/1", 2),
        ("--lcov out --json out/inside", 1),
        ("--html site --json site/index.html", 1),
        ("--cobertura c.xml --cobertura-max-size 1K --json c-2.xml", 1),
    ],
)
def test_two_outputs_do_not_share_a_file(outputs, status):
    write("in.info", TRACE + TRACE.replace("a.c", "./dir/b.c"))
    write("dir/b.c", "y\nz\n")
    os.symlink("dir", "link")
    os.symlink("out", "dangling")
    assert "two outputs go to" in refused("report in.info " + outputs, status)


def test_any_number_of_outputs_go_to_dev_null():
    result = covfold("report", "in.info", "--json", "/dev/null", "--lcov", "/dev/null")
    assert "1/2" in result.stdout


@pytest.mark.parametrize(
    "command",
    ["merge in.info -o", "lcov -a in.info -o", "lcov_cobertura in.info -o", "gendesc a.c -o"],
)
def test_directories_are_made(command):
    covfold(*command.split(), "new/deep/out")
    assert Path("new/deep/out").stat().st_size > 0


def test_a_failed_run_removes_only_the_directories_that_it_made():
    Path("old").mkdir()
    assert "No space" in refused(
        "report in.info --html old/a/b/site --lcov old/a/c/out --badge x/y/z --json /dev/full"
    )
    assert "is empty" in refused("merge in.info -o new/")


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1", "link"])
def test_standard_output_by_any_name_carries_only_data(name):
    os.symlink("/dev/stdout", "link")
    result = covfold("report", "in.info", "--json", name)
    assert json.loads(result.stdout)["schema"] == 1 and "1/2" in result.stderr
    result = lcov("-a", "in.info", "-o", name, "--fail-under-lines", "90", status=1)
    assert result.stdout == covfold("merge", "in.info").stdout
    assert "Summary" in result.stderr and "Failed" in result.stderr


def test_an_output_that_standard_output_is_redirected_to():
    with open("out.json", "w") as out:
        subprocess.run([COVFOLD, "report", "in.info", "--json", "out.json"], stdout=out, check=True)
        assert os.path.samestat(os.fstat(out.fileno()), os.stat("out.json"))
    assert json.loads(Path("out.json").read_text())["schema"] == 1


@pytest.mark.parametrize("operation", ["--list", "--summary", "-o /dev/null --exclude *b* -a"])
def test_the_drop_ins_print_no_escape_codes(operation):
    names = ["/\x1b[2Jdir/\x1b]0;a\x07.c", "/x/\x9b1mb.c", "/y/" + "\x1b[1m" * 40]
    path = write("\x1b[31m.info", "".join(section(name, "DA:1,1") for name in names))
    printed = lcov(*operation.split(), path).stdout
    assert "[31m" in printed and not set(printed) & set("\x1b\x07\x9b")


@pytest.mark.slow
def test_a_signal_while_publishing_is_the_one_that_ends_the_run():
    write("in.info", "".join(section(f"{i}.c", "DA:1,1") for i in range(1000)))
    for attempt in range(6):
        site = Path(f"site{attempt}")
        command = [COVFOLD, "report", "in.info", "-q", "--ignore-errors=source", "--html", site]
        process = subprocess.Popen(command)
        while not (site / "0.c.gcov.html").exists():
            assert process.poll() in (None, 0)
            time.sleep(0.0002)
        process.terminate()
        assert process.wait() in (0, -signal.SIGTERM)
        assert (site / "index.html").exists()


def test_runs_that_add_to_one_tracefile_at_once_are_all_kept():
    for name in ("total.info", "one.info"):
        write(name, section("a.c", *(f"DA:{line},1" for line in range(1, 20000))))
    at_once([["merge", "total.info", "one.info", "-o", "total.info"]] * 10)
    assert "DA:1,11\n" in Path("total.info").read_text()
    run("flock", "total.info", COVFOLD, "lcov", "-a", "total.info", "-o", "total.info")


@pytest.mark.parametrize("victim", ["go.mod", "excluded.go", "templates/footer.html"])
def test_an_output_replaces_nothing_that_the_run_has_looked_up(victim):
    for name, text in [("go.mod", "module m\n"), ("a.go", "x\n"), ("excluded.go", "x\n")]:
        write(name, text)
    write("templates/footer.html", "<p>mine")
    write("cover.out", "mode: set\nm/a.go:1.1,1.2 1 1\nm/excluded.go:1.1,1.2 1 1\n")
    before = Path(victim).read_text()
    options = ["--exclude=excluded.go", "--html=site", "--template-dir=templates"]
    result = covfold("report", "cover.out", *options, "--json", victim, status=1)
    assert "would replace it" in result.stderr and Path(victim).read_text() == before


def test_runs_never_wait_for_each_other_or_for_themselves():
    write("t.info", section("a.c", "DA:1,1"))
    covfold("report", "t.info", "--cobertura=t.xml")
    outputs = ["--lcov=t.info", "--cobertura=t.xml"]
    at_once(["report", "t.info", "t.xml", *outputs[::way]] for way in [1, -1] * 8)
    covfold("report", "t.info", "--html=s", "--history=s/covfold-manifest.txt", status=1)
