"""`covfold run`: a command or CTest's tests, each with counters of its own; and `tests --as`."""

import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest
from capture_support import needs_clang, script
from support import COVFOLD, at_once, covfold, run, section, totals, write

PROGRAM = """\
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int one(void) { return 0; }
int two(void) { return 0; }
int main(int argc, char **argv)
{
    const char *task = argc > 1 ? argv[1] : getenv("TASK");
    if (!strcmp(task, "crash")) abort();
    if (!strcmp(task, "one")) return one();
    if (!strcmp(task, "two")) return two();
    return !strcmp(task, "fail") ? 3 : access(task, F_OK) != 0;
}
"""
IDLE = "int main(void) { return 0; }\n"
LLVM = "-fprofile-instr-generate", "-fcoverage-mapping"


@pytest.fixture(autouse=True)
def scratch(isolated, tmp_path, monkeypatch):
    """Every run leaves it empty."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    write("p.c", PROGRAM)
    write("idle.c", IDLE)
    yield
    assert not list((tmp_path / "tmp").glob(".covfold*"))


def build(*compiler):
    os.makedirs("build", exist_ok=True)
    for name in ("p", "idle"):
        run(*(compiler or ("gcc", "--coverage")), f"../{name}.c", "-o", name, cwd="build")


def calls(*inputs):
    listed = json.loads(covfold("functions", "--json", *inputs).stdout)["functions"]
    return {f"{Path(f['path']).stem}.{f['name']}": f["calls"] for f in listed}


def called(*inputs):
    return {name: count for name, count in calls(*inputs).items() if count}


def names(*inputs):
    return [
        test["name"] for test in json.loads(covfold("tests", "--json", *inputs).stdout)["tests"]
    ]


def wrap(*words, **options):
    return covfold("run", "--capture", "build", *words, **options)


# One command.


@pytest.mark.parametrize("compiler", [(), pytest.param(("clang", *LLVM), marks=needs_clang)])
def test_a_command_has_only_its_own_counts(compiler, monkeypatch):
    build(*compiler)
    monkeypatch.setenv("LLVM_PROFILE_FILE", "build/earlier.profraw")
    run("build/p", "two")
    before = {path: path.read_bytes() for path in Path("build").iterdir()}
    monkeypatch.setenv("GCOV_PREFIX_STRIP", "3")
    result = wrap("-t", "first, one", "-o", "one.covfold", "--", "build/p", "one")
    assert result.stdout + result.stderr == ""
    assert calls("one.covfold") == {"p.main": 1, "p.one": 1, "p.two": 0, "idle.main": 0}
    assert names("one.covfold") == ["first, one"]
    assert {path: path.read_bytes() for path in Path("build").iterdir()} == before


@pytest.mark.parametrize("compiler", [(), pytest.param(("clang", *LLVM), marks=needs_clang)])
@pytest.mark.parametrize("task, status, runs", [("fail", 3, 1), ("crash", 128 + signal.SIGABRT, 0)])
def test_the_status_is_passed_on_and_old_counts_never_stay(compiler, task, status, runs):
    build(*compiler)
    wrap("-o", "t.info", "build/p", "one")
    result = wrap("-o", "t.info", "build/p", task, status=status)
    assert sum(calls("t.info").values()) == runs
    assert ("the test 'p crash' has no counts" in result.stderr) == (task == "crash")


def test_the_command_keeps_its_options_and_its_streams():
    build()
    words = "sh", "-c", 'cat; echo "$@" >&2', "sh", "--help", "-o", "--"
    result = wrap("-o", "t.info", "--strict", *words, input="in\n")
    assert result.stdout == "in\n" and result.stderr.startswith("--help -o --\n")


def test_the_command_may_read_the_terminal():
    build()
    child, terminal = pty.fork()
    if child == 0:
        os.execv(COVFOLD, [COVFOLD, *"run --capture build -o t.info sh -c".split(), "read a"])
    os.write(terminal, b"line\n")
    assert os.waitpid(child, 0)[1] == 0
    os.close(terminal)


def test_what_cannot_be_run_or_captured_is_an_error():
    build()
    assert "cannot be run" in wrap("-o", "t.info", "./nothing", status=127).stderr
    os.mkdir("plain")
    result = covfold("run", "--capture", "plain", "-o", "t.info", "build/p", "one", status=1)
    assert "--coverage" in result.stderr and not os.path.exists("t.info")


def test_a_build_that_has_moved_is_found():
    build()
    os.rename("build", "moved")
    covfold("run", "--capture", "moved", "-o", "t.info", "moved/p", "one")
    assert called("t.info") == {"p.main": 1, "p.one": 1} and not os.path.exists("build")


def test_the_objects_of_a_deleted_source_do_not_count():
    build()
    os.remove("idle.c")
    wrap("-o", "t.info", "true")
    assert "idle.main" not in calls("t.info")


def test_many_at_a_time_into_one_folder_lose_nothing():
    build()
    at_once([("run", "--capture", "build", "-o", "traces", "build/p", "one")] * 12)
    assert called("traces") == {"p.main": 12, "p.one": 12} and names("traces") == ["p one"]
    for _ in range(2):
        wrap("-o", "traces", "-t", "../a b", "build/p", "two")
    assert called("traces")["p.two"] == 1 and len(os.listdir("traces")) == 13


def test_the_project_file_applies_but_not_its_thresholds():
    build()
    run("git", "init")
    write(
        "covfold.cfg", "capture = build\nexclude = idle.c\nfail-under-lines = 100\ntest-name = x\n"
    )
    covfold("run", "-o", "../t.info", "./p", "one", cwd="build")
    assert list(calls("t.info", "--no-project-file")) == ["p.one", "p.main", "p.two"]
    assert names("t.info") == ["p one"]


def test_an_interrupted_command_may_clean_up():
    build()
    test = "trap 'touch cleaned; exit' TERM; touch started; while :; do sleep 0.05; done"
    with subprocess.Popen(
        [COVFOLD, *"run --capture build -o t.info sh -c".split(), test]
    ) as process:
        while not os.path.exists("started"):
            assert process.poll() is None
            time.sleep(0.02)
        process.terminate()
    assert process.returncode == -signal.SIGTERM and os.path.exists("cleaned")


@pytest.mark.parametrize(
    "words, message",
    [
        ("-o t -- true", "--capture"),
        ("--capture b -- true", "--output"),
        ("--capture b -o t", "no test"),
        ("--capture b -o t -i true", "--initial"),
        ("--capture b -o - --ctest", "needs a directory"),
        ("--capture b -o t --ctest -t a", "does not go with"),
    ],
)
def test_wrong_usage(words, message):
    assert message in covfold("run", *words.split(), status=2).stderr


# CTest.


def cmake(*tests, flags="--coverage", compiler="gcc"):
    start = "cmake_minimum_required(VERSION 3.19)\nproject(p C)\ninclude(CTest)\n"
    programs = "add_executable(p p.c)\nadd_executable(idle idle.c)\n"
    write("CMakeLists.txt", start + programs + "\n".join(tests))
    run("cmake", "-B", "build", f"-DCMAKE_C_FLAGS={flags}", f"-DCMAKE_C_COMPILER={compiler}")
    run("cmake", "--build", "build")


def add(name, command, properties=""):
    text = f"add_test(NAME [[{name}]] COMMAND {command})\n"
    return text + f"set_tests_properties([[{name}]] PROPERTIES {properties})" * bool(properties)


def ctest(*words, **options):
    return wrap("--ctest", "-o", "traces", *words, **options)


@pytest.mark.parametrize(
    "options", [{}, pytest.param({"flags": " ".join(LLVM), "compiler": "clang"}, marks=needs_clang)]
)
def test_each_test_gets_a_file_and_together_they_are_the_whole_build(options, monkeypatch):
    cmake(add("a", "p one"), add("b", "p two"), add("c", "p two"), **options)
    result = ctest("-j2")
    assert "100% tests passed" in result.stdout and result.stderr == ""
    assert (
        ".covfold-" not in result.stdout and Path("build/Testing/Temporary/LastTest.log").exists()
    )
    assert sorted(os.listdir("traces")) == [f"{name}.covfold.gz" for name in "abc"]
    assert called("traces/b.covfold.gz") == {"p.main": 1, "p.two": 1}
    monkeypatch.setenv("LLVM_PROFILE_FILE", str(Path("build/%p.profraw").resolve()))
    run("ctest", cwd="build")
    whole = covfold("capture", "build").stdout
    assert covfold("merge", "traces", "--forget-test-names").stdout == whole and "idle.c" in whole


def test_fixtures_environment_directory_and_verdicts_are_ctests():
    os.mkdir("work")
    in_work = "WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/work"
    cmake(
        add("user", "p made", f"FIXTURES_REQUIRED f {in_work}"),
        add("clean", "rm made", f"FIXTURES_CLEANUP f {in_work}"),
        add("make", 'sh -c "sleep 0.2; touch made"', f"FIXTURES_SETUP f {in_work}"),
        add("env", "p", 'ENVIRONMENT "TASK=two;GCOV_PREFIX=/nowhere"'),
        add("expected", "p fail", "WILL_FAIL ON"),
        add("skipped", "p fail", "SKIP_RETURN_CODE 3"),
        add("off", "p one", "DISABLED ON"),
    )
    ctest("-j4")
    assert names("traces") == ["clean", "env", "expected", "make", "skipped", "user"]
    assert called("traces") == {"p.main": 4, "p.two": 1} and os.listdir("work") == []


def test_a_test_that_fails_or_crashes_is_named_and_the_others_are_kept():
    tests = add("bad", "p fail"), add("dead", "p crash"), add("good", "p one")
    cmake(*tests, add("slow", "sleep 9", "TIMEOUT 0.2"), add("gone", "/nothing"))
    result = ctest("-q", status=1)
    for name, verdict in ("bad", "Failed"), ("dead", "abort"), ("slow", "Timeout"), ("gone", "Not"):
        (line,) = (line for line in result.stderr.splitlines() if f"'{name}' has not" in line)
        assert verdict in line
    assert "good" not in result.stdout + result.stderr
    assert called("traces") == {"p.main": 2, "p.one": 1}


def test_damaged_counters_cost_only_their_test():
    damage = script("damage", '"$1" one; find "$GCOV_PREFIX" -type f -exec truncate -s 30 {} +')
    cmake(add("a", f"../{damage} $<TARGET_FILE:p>"), add("b", "p two"))
    assert "the counts of the test 'a' are lost" in ctest(status=1).stderr
    assert calls("traces") == {"p.main": 1, "p.two": 1, "p.one": 0, "idle.main": 0}


def test_counters_that_come_after_a_test_has_ended_are_its_too():
    serve = 'while [ ! -e stop ]; do sleep 0.1; done; "$1" two; rm stop'
    server = script("server", f'"$1" one; ({serve}) >/dev/null 2>&1 &')
    stop = script("stopper", "sleep 0.5; touch stop; while [ -e stop ]; do sleep 0.1; done")
    cmake(add("a", "idle"), add("start", f"../{server} $<TARGET_FILE:p>"), add("z", f"../{stop}"))
    ctest("-j1")
    assert called("traces/start.covfold.gz") == {"p.main": 2, "p.one": 1, "p.two": 1}


ODD_NAMES = [
    "a b",
    "a/b",
    "a_b",
    "../up",
    'q"$x\\',
    "x ... y",
    "c++(1)|[a]*?",
    "é",
    ".a",
    "n" * 300,
]


def test_tests_of_any_name_are_kept_apart_and_can_be_chosen():
    write("sub/CMakeLists.txt", add("a b", "p two"))
    cmake(*(add(name, "p one") for name in [*ODD_NAMES, "a bc"]), "add_subdirectory(sub)")
    ctest("--", "-E", "^a bc$")
    assert names("traces") == sorted(ODD_NAMES) and len(os.listdir("traces")) == len(ODD_NAMES)
    assert called("traces") == {"p.main": 11, "p.one": 10, "p.two": 1}
    chosen = covfold("tests", "traces", "--as", "ctest").stdout.strip()
    assert "Total Tests: 11\n" in run("ctest", "-N", "-R", chosen, cwd="build").stdout


def test_the_files_of_tests_that_are_gone_go_too_and_no_others():
    cmake(add("a", "p one"), add("b", "p two"), add("c", "p two"))
    ctest()
    wrap("-o", "traces", "-t", "mine", "build/idle")
    cmake(add("a", "p one"), add("b", "p two", "DISABLED ON"))
    ctest("--", "-R", "a")
    assert names("traces") == ["a", "b", "c", "mine"]
    ctest()
    assert names("traces") == ["a", "mine"]


def test_a_selection_may_be_empty_or_only_crash():
    cmake(add("a", "p one"), add("b", "p two"))
    ctest()
    assert ctest("--", "-R", "^()$").stderr == ""
    cmake(add("a", "p crash"), add("b", "p two"))
    assert "--coverage" not in ctest("--", "-R", "a", status=1).stderr
    assert called("traces") == {"p.main": 1, "p.two": 1}


def test_ctests_own_level_of_parallelism_holds(monkeypatch):
    cmake(add("a", 'sh -c "sleep 0.2; touch made"'), add("b", "p made"))
    monkeypatch.setenv("CTEST_PARALLEL_LEVEL", "1")
    ctest()


def test_a_test_that_runs_only_excluded_code_is_no_error():
    cmake(add("a", "p one"), add("b", "idle"))
    assert "'b' has no counts" in ctest("--exclude", "idle.c", "--strict").stderr
    assert names("traces") == ["a", "b"] and totals("traces")["functions"] == (2, 3)


def test_a_build_without_tests_or_counters_is_an_error():
    os.mkdir("build")
    assert "enable_testing()" in ctest(status=1).stderr
    cmake(flags="")
    assert "no tests" in ctest(status=1).stderr
    cmake(add("a", "p one"), flags="")
    assert "--coverage" in ctest(status=1).stderr and not os.path.exists("traces")


def test_a_terminal_gets_a_bar_in_place_of_the_tests_that_pass():
    cmake(add("a", "p one"), add("b", "sleep 0.6"))
    reader, writer = pty.openpty()
    command = [COVFOLD, *"run --capture build --ctest -o traces -j1".split()]
    assert b"Passed" not in subprocess.check_output(command, stderr=writer)
    assert b"=] testing: 2 of 2" in os.read(reader, 9999)


def test_an_interrupted_run_ends_its_tests_and_keeps_whole_files():
    cmake(add("a", "idle"), add("b", "p one"), add("c", 'sh -c "echo $$ > pid; exec sleep 60"'))
    command = [COVFOLD, *"run --capture build --ctest -o traces -j1".split()]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        pid = Path("build/pid")
        while not (pid.exists() and pid.read_text() and os.path.exists("traces/b.covfold.gz")):
            assert process.poll() is None
            time.sleep(0.02)
        process.terminate()
    assert process.returncode == -signal.SIGTERM and os.listdir("traces") == ["b.covfold.gz"]
    while "sleep" in run("cat", f"/proc/{int(pid.read_text())}/cmdline", status=None).stdout:
        assert time.time() < pid.stat().st_mtime + 30


# Filters.


def suite(names):
    return write("t.info", "".join(section("p.c", "FN:4,4,one", "DA:4,1", test=n) for n in names))


def test_a_choice_of_no_test_is_a_filter_that_runs_none():
    write("build/CTestTestfile.cmake", "add_test(a true)")
    words = "tests", suite("ab"), "--changed-by", write("none.diff", ""), "--as"
    assert covfold(*words, "gtest").stdout == "-*\n"
    listed = run("ctest", "-N", "-R", covfold(*words, "ctest").stdout.strip(), cwd="build")
    assert "Total Tests: 0" in listed.stdout and "rror" not in listed.stdout + listed.stderr


def test_a_filter_misses_no_test_that_coverage_knows_nothing_of():
    counts = {"crashed": (0, 0), "of_one": (1, 0), "of_two": (0, 1)}
    functions = "FN:4,4,one", "FN:5,5,two"
    write(
        "t.info",
        "".join(
            section(
                "p.c",
                *functions,
                f"FNDA:{a},one",
                f"FNDA:{b},two",
                f"DA:4,{a}",
                f"DA:5,{b}",
                test=name,
            )
            for name, (a, b) in counts.items()
        ),
    )
    edit = "--- a/p.c\n+++ b/p.c\n@@ -4 +4 @@\n-int one(void) { return 0; }\n+int one(void) { }\n"
    words = "tests", "t.info", "--changed-by", "-", "--as"
    assert covfold(*words, "gtest", input=edit).stdout == "crashed:of_one\n"
    new_test = "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+int x;\n"
    assert covfold(*words, "gtest", input=new_test).stdout == "*\n"
    assert covfold(*words, "ctest", input=new_test).stdout == ".*\n"


def test_more_names_than_ctest_takes_are_shortened_and_none_is_lost():
    many = [f"Suite{i // 10}.the_case_number_{i}" for i in range(5000)]
    write("build/CTestTestfile.cmake", "".join(f"add_test({n} true)\n" for n in [*many, "other"]))
    result = covfold("tests", suite(many), "--as", "ctest")
    assert "may run more tests" in result.stderr
    assert "Total Tests: 5000" in run("ctest", "-N", "-R", result.stdout[:-1], cwd="build").stdout


def test_googletests_filter():
    result = covfold("tests", suite(["A.b", "In/A.c/0", "A.x-y:z"]), "--as", "gtest")
    assert (result.stdout, result.stderr) == ("A.b:A.x?y?z:In/A.c/0\n", "")
    assert "--as ctest" in covfold("tests", suite(["A.b<int>"]), "--as", "gtest").stderr
    assert "ctest or gtest" in covfold("tests", "t.info", "--as", "jest", status=2).stderr
