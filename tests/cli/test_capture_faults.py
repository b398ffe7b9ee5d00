"""Capture of stale and damaged files, with a gcov that misbehaves, and under signals."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
from array import array
from pathlib import Path

import pytest
from capture_support import LINES, PROGRAM, build, capture, fake_gcov, needs_clang, parse, script
from support import COVFOLD, covfold, records, write

COMPILERS = [("gcc", "gcov"), pytest.param("clang", "llvm-cov gcov", marks=needs_clang)]


@pytest.fixture(autouse=True)
def scratch(isolated, monkeypatch):
    """Every test here also checks that no temporary file is left."""
    directory = Path("scratch").resolve()
    directory.mkdir()
    monkeypatch.setenv("TMPDIR", str(directory))
    yield
    assert list(directory.iterdir()) == []


def refused(*arguments):
    """The message of a capture that fails, and leaves the earlier output alone."""
    write("out.info", "earlier")
    result = covfold("capture", "-o", "out.info", *arguments, status=1)
    assert Path("out.info").read_text() == "earlier"
    return result.stderr


def survivors(fault, *arguments):
    """The count of one line in each source, when a class of error is ignored."""
    result = covfold("capture", ".", "-j1", "--ignore-errors", fault, *arguments)
    return {path: source.lines[9] for path, source in parse(result.stdout).items()}


def make_stale(compiler):
    build("bad", compiler=compiler, runs=0, text="\n" + PROGRAM)


def cut(name, size):
    return lambda compiler: os.truncate(name, size)


DAMAGE = {
    "stale": (make_stale, "gcov", "bad.gcda", "stale", "delete the .gcda files"),
    "empty": (cut("bad.gcda", 0), "gcov", "bad.gcda", "damaged", "delete the file"),
    "cut": (cut("bad.gcda", 70), "gcov", "bad.gcda", "cut short", "delete the file"),
    "no notes": (lambda _: os.remove("bad.gcno"), "graph", "bad.gcda", "--build-directory"),
    "empty notes": (cut("bad.gcno", 0), "graph", "bad.gcno", "compile the object again"),
}


@pytest.mark.parametrize("kind", DAMAGE)
@pytest.mark.parametrize("compiler, tool", COMPILERS)
def test_a_damaged_object_is_named_and_the_others_can_be_kept(compiler, tool, kind):
    damage, fault, *words = DAMAGE[kind]
    for name in ("a", "bad", "z"):
        build(name, compiler=compiler)
    damage(compiler)
    message = refused(".", "--gcov-tool", tool)
    assert all(word in message for word in (*words, f"--ignore-errors {fault}")), message
    assert survivors(fault, "--gcov-tool", tool) == {"a.c": 3, "z.c": 3}


@pytest.mark.parametrize("compiler, tool", COMPILERS)
def test_counters_cut_at_any_byte_never_pass_in_silence(compiler, tool):
    build(compiler=compiler)
    whole, expected = Path("p.gcda").read_bytes(), capture(".", "--gcov-tool", tool)
    for size in range(len(whole)):
        write("p.gcda", whole[:size])
        result = covfold("capture", ".", "--strict", "--gcov-tool", tool, status=None)
        assert "p.gcda" in result.stderr if result.returncode else parse(result.stdout) == expected


@pytest.mark.parametrize("compiler, tool", COMPILERS)
def test_counters_of_other_functions_under_the_right_stamp(compiler, tool):
    for name in ("a", "bad", "z"):
        build(name, compiler=compiler)
    words = array("I", Path("bad.gcda").read_bytes())
    words[words.index(0x01000000) + 3] ^= 1  # the first function's checksum
    write("bad.gcda", words.tobytes())
    assert "bad.gcda: the counters are stale or damaged" in refused(".", "--gcov-tool", tool)
    assert survivors("gcov", "--gcov-tool", tool) == {"a.c": 3, "z.c": 3}


@needs_clang
@pytest.mark.parametrize(
    "tool, bad, cure, kept",
    [("gcov", "c", "'llvm-cov gcov'", "g.c"), ("llvm-cov", "g", "--gcov-tool gcov-", "c.c")],
)
def test_the_wrong_gcov(tool, bad, cure, kept):
    build("g")
    build("c", compiler="clang")
    message = refused(".", "--via-gcov", "--gcov-tool", tool)
    assert f"{bad}.gcda" in message and "wrong version" in message and cure in message
    assert survivors("version", "--via-gcov", "--gcov-tool", tool) == {kept: 3}


def test_nothing_to_capture():
    assert "no .gcda files found" in refused(".")
    assert "no .gcno files found" in refused(".", "--initial")
    assert "absent: cannot read" in refused("absent")
    assert "no .gcda files found" in refused(".", "--dialect", "1.16")
    assert "no .gcda files found" in covfold("capture", ".", "--ignore-errors", "empty").stderr


def test_counters_that_are_a_pipe_do_not_hang():
    build(runs=0)
    os.mkfifo("p.gcda")
    assert "not a regular file" in refused("p.gcda")


@pytest.mark.native
def test_a_program_that_is_missing_or_is_not_gcov():
    build()
    assert "cannot find the program 'no-gcov'" in refused(".", "--gcov-tool", "no-gcov")
    broken = script("broken", "echo 'llvm_cov: not found' >&2; exit 127")
    assert "llvm_cov: not found" in refused(".", "--gcov-tool", broken)
    write("broken", 'gcov "$@"\n')
    assert "#!" in refused(".", "--gcov-tool", broken)


MISBEHAVIOUR = {
    "crash": ("kill -SEGV $$", "signal 11"),
    "crash after output": ('gcov "$@"; kill -ABRT $$', "signal 6"),
    "failure": ("echo 'out of luck' >&2; exit 3", "status 3: out of luck"),
    "silence": ("exit 0", "wrote no coverage"),
    "half": ('gcov "$@" | head -c 300; exit 0', "cut short"),
    "twice": ('gcov "$@"; gcov "$@"; exit 0', "more JSON"),
    "endless text": ("exec yes", "not JSON"),
    "endless nesting": ("printf '{\"x\":'; yes '['; exit", "nested too deeply"),
    "endless string": ("printf '{\"'; yes; exit", "too long"),
    "other JSON": ("echo '{\"a\": 1}'; exit 0", 'no "files"'),
}


@pytest.mark.parametrize("kind", MISBEHAVIOUR)
def test_a_gcov_that_misbehaves_on_one_object(kind):
    body, words = MISBEHAVIOUR[kind]
    for name in ("a", "bad", "z"):
        build(name)
    tool = fake_gcov(f'case "$*" in *bad*) {body};; esac; exec gcov "$@"')
    message = refused(".", "--gcov-tool", tool)
    assert "bad.gcda" in message and words in message
    assert survivors("gcov", "--gcov-tool", tool) == {"a.c": 3, "z.c": 3}


@pytest.mark.parametrize("mode", [(), ("--initial",)])
def test_what_else_gcov_says_is_a_warning(mode):
    build()
    tool = fake_gcov('for f; do :; done; echo "$f:graph is unsolvable" >&2; exec gcov "$@"')
    result = covfold("capture", ".", "--gcov-tool", tool, *mode)
    assert re.search(r"/p\.gc..: \./fake-gcov says: graph is unsolvable", result.stderr)
    assert parse(result.stdout)["p.c"].lines.keys() == LINES.keys()


def test_blanks_around_a_function_name_are_dropped():
    source = {"file": "/a.c", "functions": [{"name": " f ", "start_line": 1}]}
    assert records(capture_json(json.dumps({"files": [source]})).stdout, "FN") == ["FN:1,f"]


def capture_json(text, **options):
    build()
    tool = fake_gcov(f"cat {write('report.json', text).resolve()}")
    return covfold("capture", ".", "--no-markers", "--gcov-tool", tool, **options)


def test_numbers_and_escapes_in_json():
    counts = ["1e+06", "18446744073709551615", "99999999999999999999", "-4", "2.0"]
    lines = ",".join(f'{{"count": {n}, "line_number": {i + 1}}}' for i, n in enumerate(counts))
    name = json.dumps('/é "\t😀.c')
    result = capture_json(
        f'{{"x": [{{}}, null],\r\n"files": [{{"lines": [{lines}], "file": {name}}}]}}'
    )
    assert list(parse(result.stdout)['/é "\t😀.c'].lines.values()) == [
        10**6,
        *[2**64 - 1] * 2,
        0,
        2,
    ]
    assert "-fprofile-update=atomic" in result.stderr


def test_conditions_in_json():
    group = {"count": 4, "not_covered_true": [1], "not_covered_false": [0, 1]}
    line = {"conditions": [group], "line_number": 3, "count": 1}
    result = capture_json(json.dumps({"files": [{"file": "/a.c", "lines": [line]}]}))
    assert records(result.stdout, "MCDC") == [
        "MCDC:3,2,t,1,0,0",
        "MCDC:3,2,f,0,0,0",
        "MCDC:3,2,t,0,1,1",
        "MCDC:3,2,f,0,1,1",
    ]


@pytest.mark.parametrize(
    "source",
    [
        {"file": "a.c\nDA:1,1"},
        {"lines": []},
        {"file": "a.c", "lines": [{"count": 1}]},
        {"file": "a.c", "lines": [{"line_number": 2**32}]},
        {"file": "a.c", "lines": [{"line_number": 1, "count": "1"}]},
        {"file": "a.c", "lines": [{"line_number": 1, "conditions": [{"count": 10**9}]}]},
        {"file": "a.c", "functions": [{"start_line": 1}]},
    ],
)
def test_json_that_makes_no_sense(source):
    assert "other than coverage" in capture_json(json.dumps({"files": [source]}), status=1).stderr


def text_gcov(option, text):
    """A gcov that knows `option`, and writes `text` to a file."""
    report = write("report.txt", text).resolve()
    answer = f"--help) echo --branch-probabilities {option};;"
    return script("old-gcov", f'case "$1" in {answer} *) cp {report} p.gcov;; esac')


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "option, text, expected",
    [
        (
            "--intermediate-format",
            "version:8.5.0\ncwd:/w\nfile:a.c\nfunction:2,9,5,f\nlcount:3,5,1\nbranch:3,taken\n"
            "branch:3,nottaken\nlcount:3,1,0\nbranch:3,taken\nlcount:4,0,1\nbranch:4,notexec\n",
            "SF:/w/a.c FN:2,9,f FNDA:5,f BRDA:3,0,0,2 BRDA:3,0,1,0 BRDA:4,0,0,- DA:3,6 DA:4,0",
        ),
        (
            "",
            "  -:  0:Source:/w/a.c\n  -:  0:Runs:1\n  -:  1:branch 0\n"
            "function f called 5 returned 100%\n  5:  2:/*EOF*/\n  5:  2-block  1\n"
            "call    0 returned 5\nbranch  1 taken 5 (fallthrough)\nbranch  2 taken 0 (throw)\n"
            "#####:  3:a ? b : c\nbranch  0 never executed\n=====:  4:\n",
            "SF:/w/a.c FN:2,f FNDA:5,f BRDA:2,1,1,5 BRDA:2,e1,2,0 BRDA:3,4294967295,0,- "
            "DA:2,5 DA:3,0 DA:4,0",
        ),
    ],
    ids=["intermediate", "annotated"],
)
def test_text_formats(option, text, expected, line_end):
    build()
    tool = text_gcov(option, text.replace("\n", line_end))
    result = covfold("capture", ".", "--no-markers", "--gcov-tool", tool)
    assert records(result.stdout, "SF", "FN", "FNDA", "BRDA", "DA") == expected.split()


@pytest.mark.parametrize("option", ["--intermediate-format", ""])
@pytest.mark.parametrize("text", ["rubbish\n", "lcount:1,1\n", "1:1:x\n", "file:a.c\nlcount:1,1"])
def test_text_that_makes_no_sense(option, text):
    build()
    assert "other than coverage" in refused(".", "--gcov-tool", text_gcov(option, text))


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
    except (FileNotFoundError, ProcessLookupError):
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def interrupt(number, tool, ready):
    """Sends a signal to a capture once `ready` holds."""
    write("out.info", "earlier")
    command = [COVFOLD, "capture", ".", "-i", "-j4", "-o", "out.info", "--gcov-tool", tool]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as job:
        wait_until(ready)
        job.send_signal(number)
        assert job.wait(60) == -number
    assert [path.read_text() for path in Path().glob("*out.info*")] == ["earlier"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_gcov_and_its_children(number):
    build("a")
    build("b")
    ids = write("ids", "").resolve()
    tool = fake_gcov(f"sleep 100 & echo $$ $! >>{ids}; wait")
    interrupt(number, tool, lambda: len(ids.read_text().split()) == 4)
    wait_until(lambda: not any(map(is_running, ids.read_text().split())))


@pytest.mark.native
def test_a_signal_among_busy_threads_leaves_nothing():
    build(directory="first")
    for copy in range(300):
        shutil.copytree("first", f"copy{copy}", ignore=shutil.ignore_patterns("program", "*.o"))
    tool = fake_gcov("sleep 100")
    for _ in range(10):
        interrupt(signal.SIGTERM, tool, lambda: any(Path("scratch").glob("*/*/*.gcno")))
        assert os.listdir("scratch") == []


@pytest.mark.parametrize("route", [[], ["--via-gcov"]])
@pytest.mark.parametrize("tag", [0x01B10000, 0x01B30000], ids=["conditions", "paths"])
def test_counters_without_arcs_name_the_missing_flag(tag, route):
    """Without -fprofile-arcs, GCC writes such records in the place of the arcs' counters."""
    build()
    words = array("I", Path("p.gcda").read_bytes())
    write("p.gcda", array("I", (tag if word == 0x01A10000 else word for word in words)).tobytes())
    message = refused(".", *route)
    assert "lacks -fprofile-arcs" in message and "stale" not in message
