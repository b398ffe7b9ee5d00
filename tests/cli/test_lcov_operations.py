"""What lcov's operations write and print."""

import random
from pathlib import Path

import pytest
from drop_ins import lcov, peer, sources
from support import records, run, section, write

A = ["FN:1,f", "FN:5,g", "FNDA:1,f", "FNDA:0,g", "BRDA:2,0,0,1", "BRDA:2,0,1,0"]
A += ["DA:1,1", "DA:2,1", "DA:3,0", "DA:5,0"]
NO_MESSAGES = "Message summary:\n  no messages were reported\n"


@pytest.fixture(autouse=True)
def inputs(isolated):
    write("a.info", section("/p/src/a.c", *A) + section("/p/src/sub/b.c", "DA:1,1"))
    write("b.info", section("/p/src/a.c", "FN:5,g", "FNDA:2,g", "DA:5,2"))


@pytest.fixture
def old(monkeypatch):
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")


def test_summary():
    assert lcov("--summary", "a.info", "--branch-coverage").stdout == (
        "Reading tracefile a.info.\n"
        "Summary coverage rate:\n"
        "  source files: 2\n"
        "  lines.......: 60.0% (3 of 5 lines)\n"
        "  functions...: 50.0% (1 of 2 functions)\n"
        "  branches....: 50.0% (1 of 2 branches)\n" + NO_MESSAGES
    )


def test_summary_in_1_16(old):
    assert lcov("--summary", "b.info").stdout == (
        "Reading tracefile b.info\n"
        "Summary coverage rate:\n"
        "  lines......: 100.0% (1 of 1 line)\n"
        "  functions..: 100.0% (1 of 1 function)\n"
        "  branches...: no data found\n"
    )


@pytest.mark.parametrize(
    "hit, found, rate", [(1, 16, "6.2"), (3, 16, "18.8"), (2999, 3000, "99.9"), (1, 3000, "0.1")]
)
def test_rounding(hit, found, rate):
    write("r.info", section("r.c", *(f"DA:{n + 1},{int(n < hit)}" for n in range(found))))
    assert f": {rate}% ({hit} of {found} lines)" in lcov("--summary", "r.info").stdout


def test_progress_leaves_standard_output_to_the_tracefile():
    to_file = lcov("-a", "a.info", "-o", "out.info")
    assert to_file.stderr == "" and "Writing data to out.info\nSummary" in to_file.stdout
    for output in [], ["-o", "-"]:
        piped = lcov("-a", "a.info", *output)
        assert piped.stdout == Path("out.info").read_text()
        assert piped.stderr == to_file.stdout.replace("Writing data to out.info\n", "")


def test_quiet_hides_all_but_the_list():
    assert lcov("-q", "--summary", "a.info").stdout == ""
    assert "Summary" in lcov("-q", "-v", "--summary", "a.info").stdout
    assert lcov("-q", "-l", "a.info").stdout.splitlines()[-1].startswith("      Total:|60.0%")


def test_messages_are_counted_by_class():
    result = lcov("-r", "a.info", "nothing", "nought", "-o", "/dev/null")
    assert result.stdout.endswith("Message summary:\n  2 warning messages:\n    unused: 2\n")
    assert "lcov: WARNING: (unused)" in result.stderr


def test_remove_and_extract_in_place():
    printed = lcov("-r", "a.info", "-o", "a.info", "*/sub/*").stdout
    assert printed.startswith("Excluding /p/src/sub/b.c\nRemoved 1 files\nWriting data to a.info\n")
    lcov("-e", "a.info", "a.c", "-o", "a.info")
    assert sources(Path("a.info").read_text()) == ["/p/src/a.c"]


def test_patterns_match_anywhere_except_in_1_16(monkeypatch):
    result = lcov("-r", "a.info", "/sub/*")
    assert sources(result.stdout) == ["/p/src/a.c"]
    assert any("WARNING" in line and "/p/src/sub/b.c" in line for line in result.stderr.split("\n"))
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    assert len(sources(lcov("-r", "a.info", "/sub/*").stdout)) == 2


def test_removing_everything_is_an_error_except_in_1_16(monkeypatch):
    assert "(empty)" in lcov("-r", "a.info", "*", "-o", "out.info", status=1).stderr
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    lcov("-r", "a.info", "*", "-o", "out.info")
    assert Path("out.info").read_text() == ""


def test_the_written_format_follows_the_dialect(monkeypatch):
    write("e.info", section("e.c", "FN:1,3,f", "FNDA:1,f", "BRDA:1,e0,0,1", "DA:1,1"))
    command = ["-a", "e.info", "--branch-coverage"]
    assert records(lcov(*command).stdout, "FN", "BRDA") == ["FN:1,3,f", "BRDA:1,e0,0,1"]
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    assert records(lcov(*command).stdout, "FN", "BRDA") == ["FN:1,f", "BRDA:1,0,0,1"]


def test_checksums_are_kept_and_compared_only_if_asked():
    write("s.c", "int x;\n")
    write("s.info", section("s.c", "DA:1,1"))
    summed = lcov("-a", "s.info", "--checksum").stdout
    assert len(records(summed, "DA")[0].split(",")[2]) == 22
    write("one.info", summed)
    write("two.info", section("s.c", "DA:1,1," + "A" * 22))
    assert records(lcov("-a", "one.info", "two.info").stdout, "DA") == ["DA:1,2"]
    lcov("-a", "one.info", "two.info", "--checksum", status=1)


def test_options_that_read_the_source():
    write("src/s.c", "int f() {\n  log();\n  x(); // LCOV_EXCL_LINE\n}\nint g() {}\n")
    functions = ["FN:1,4,f", "FN:5,5,g", "FNDA:1,f", "FNDA:1,g"]
    write("s.info", section("s.c", *functions, "DA:1,1", "DA:2,1", "DA:3,1", "DA:5,1"))

    def lines(*options):
        text = lcov("-a", "s.info", "--source-directory", "src", *options).stdout
        return [int(record[3]) for record in records(text, "DA")]

    assert lines() == [1, 2, 3, 5]
    assert lines("--omit-lines", r"log\(") == [1, 3, 5]
    assert lines("--filter", "region") == [1, 2, 5]
    assert lines("--filter", "region", "--rc", "lcov_excl_line=log") == [1, 3, 5]
    assert lines("--erase-functions", "^f$") == [5]


def test_comments_and_test_names():
    write("t.info", section("t.c", "DA:1,1", test="one") + section("t.c", "DA:1,2", test="two"))
    text = lcov("-a", "t.info", "--comment", "nightly", "--forget-test-names").stdout
    assert text.startswith("#nightly\nTN:\n") and records(text, "DA") == ["DA:1,3"]


def test_set_operations():
    assert records(lcov("a.info", "--intersect", "b*.info").stdout, "DA") == ["DA:5,2"]
    rest = lcov("--subtract", "b.info", "a.info").stdout
    assert records(rest, "DA") == ["DA:1,1", "DA:2,1", "DA:3,0", "DA:1,1"]


def test_prune_tests():
    write("same.info", section("/p/src/a.c", "DA:1,7", "DA:3,0"))
    write("branch.info", section("/p/src/a.c", "BRDA:2,0,1,1", "DA:2,1"))
    write("named.info", section("/p/src/a.c", "DA:1,1", test="other"))
    command = ["--prune-tests", "-a", "a.info", "same.info", "b.info", "branch.info", "named.info"]
    assert lcov(*command).stdout == "a.info\nb.info\nnamed.info\n"
    printed = lcov(*command, "--branch-coverage", "-o", "list").stdout
    assert Path("list").read_text() == "a.info\nb.info\nbranch.info\nnamed.info\n"
    assert "Pruned result: retained 4 of 5 files\n" in printed


def test_prune_tests_takes_a_pipe():
    piped = section("/p/src/a.c", "DA:9,1")
    assert lcov("--prune-tests", "-a", "a.info", "-", input=piped).stdout == "a.info\n-\n"


def test_inputs_keep_their_functions_through_demangling():
    for name in "fg":
        symbol = f"_Z1{name}v"
        write(f"{name}.info", section("/p/a.cc", f"FN:1,{symbol}", f"FNDA:1,{symbol}", "DA:1,1"))
    command = ("--demangle-cpp", "-a", "f.info", "g.info")
    assert lcov("--prune-tests", *command).stdout == "f.info\ng.info\n"
    assert lcov("--map-functions", *command).stdout == (
        "f(): /p/a.cc:1\n  f.info\ng(): /p/a.cc:1\n  g.info\n"
    )


def test_map_functions():
    write("c.info", section("/p/src/a.c", "FN:1,f", "FN:7,h", "FNDA:3,f", "FNDA:0,h", "DA:1,3"))
    assert lcov("--map-functions", "-a", "?.info").stdout == (
        "f: /p/src/a.c:1\n  a.info\n  c.info\ng: /p/src/a.c:5\n  b.info\n"
    )


def test_thresholds():
    lcov("--summary", "a.info", "--fail-under-lines", "60")
    result = lcov("-a", "a.info", "-o", "out.info", "--fail-under-lines", "99", status=1)
    assert "Failed 'line' coverage criteria: 0.60 < 0.99" in result.stdout + result.stderr
    assert Path("out.info").exists()
    lcov("--list", "a.info", "--fail-under-lines", "99")
    lcov("--summary", "a.info", "--fail-under-branches", "51", "--branch-coverage", status=1)
    assert "--branch-coverage" in lcov("--summary", "a.info", "--fail-under-branches", "51").stderr


def test_thresholds_of_1_16_apply_only_to_the_summary(monkeypatch):
    write(".lcovrc", "lcov_fail_under_lines = 99\n")
    lcov("-a", "a.info")
    lcov("--summary", "a.info", status=1)
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    lcov("-a", "a.info", "--fail-under-lines", "99")


def test_zero_counters():
    for name in "d/x.gcda", "d/x.gcno", "d/sub/y.gcda":
        write(name, "")
    lcov("-z", "-d", "[d]", "--no-recursion")
    assert sorted(path.name for path in Path("d").rglob("*.gc*")) == ["x.gcno", "y.gcda"]
    assert lcov("-z", "-d", "d").stdout.startswith("Deleting all .da files in d and subdirectories")
    assert not Path("d/sub/y.gcda").exists()


def test_list():
    assert lcov("-l", "a.info").stdout == (
        "Reading tracefile a.info.\n"
        "            |Lines       |Functions  \n"
        "Filename    |Rate     Num|Rate    Num\n"
        "=====================================\n"
        "[/p/src/]\n"
        "a.c         |50.0%      4|50.0%     2\n"
        "sub/b.c     | 100%      1|    -     0\n"
        "=====================================\n"
        "      Total:|60.0%      5|50.0%     2\n" + NO_MESSAGES
    )


def test_list_shortens_names_and_numbers(old):
    name = "/p/" + "abcdefghij" * 6 + ".c"
    write("l.info", section(name, *(f"DA:{n + 1},1" for n in range(123456))))
    row = "abcdefghijabcdefghijab...abcdefghijabcdefghij.c| 100%  123k|    -   0|    -    0\n"
    assert row in lcov("-l", "l.info").stdout
    assert f"\n{name}| 100% 123456|" in lcov("-l", "l.info", "--rc", "lcov_list_full_path=1").stdout


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "--summary a.info --summary b.info",
        "-a a.info -a b.info -o out.info",
        "-r a.info *b.c -o out.info",
        "-e a.info *b.c -o out.info",
        "-l a.info --list-full-path",
        "-z -d .",
    ],
)
@pytest.mark.parametrize("release", ["1.16", "2.3"])
def test_console_text_is_the_peers(words, release, monkeypatch):
    monkeypatch.setenv("COVFOLD_DIALECT", release)
    command = words.split()
    if release == "2.3":
        command += ["--rc", "derive_function_end_line=0", "--ignore-errors", "inconsistent"]
    ours = lcov(*command).stdout
    if release == "2.3":  # Only 2.5 says this before a list.
        ours = ours.replace("Reading tracefile a.info.\n", "")
    assert ours == run(peer(release, "lcov"), *command).stdout


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_list_is_laid_out_as_the_peers(seed, old):
    chance = random.Random(seed)
    directories = ["src", "lib", "a_rather_long_directory", "another_long_one_of_those"]
    paths = {
        "/".join(["", "p", *chance.choices(directories, k=chance.randrange(4)), f"file{n}.c"])
        for n in range(chance.randrange(1, 12))
    }
    write("l.info", "".join(section(path, *A) for path in paths))
    assert lcov("-l", "l.info").stdout == run(peer("1.16", "lcov"), "-l", "l.info").stdout


def test_a_glob_that_matches_nothing_is_of_class_empty():
    words = ("-q", "-a", "a.info", "-a", "none*.info")
    assert "(empty) no file matches 'none*.info'" in lcov(*words, status=1).stderr
    assert lcov(*words, "--ignore-errors", "empty").stdout == lcov("-q", "-a", "a.info").stdout
    assert lcov("-q", "-a", "none*.info", "--ignore-errors", "empty").stdout == ""
