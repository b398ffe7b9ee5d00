"""The programs that the drop-ins run for lcov's --*-script options, and its modules' twins."""

import json
import os
from pathlib import Path

import pytest
from capture_support import build, script
from drop_ins import genhtml, lcov, sources
from repository import commit, git
from site_support import page, table, words
from support import covfold, records, section, write

RECORDS = ["FN:1,f", "FNDA:1,f", "DA:1,1", "DA:2,0", "BRDA:1,0,0,1", "BRDA:1,0,1,0"]


@pytest.fixture(autouse=True)
def project():
    write("a.info", section(write("src/a.c", "f();\ng();\n").resolve(), *RECORDS))


def spy(body="", name="spy"):
    """A script that keeps each call's arguments."""
    Path("calls").mkdir(exist_ok=True)
    return script(name, f"printf '%s\\0' \"$@\" > calls/$$\n{body}")


def calls():
    return sorted(path.read_text().split("\0")[:-1] for path in Path("calls").iterdir())


def site(*options, **more):
    return genhtml("a.info", "-o", "site", *options, **more)


@pytest.mark.parametrize(
    "options",
    [
        ["--criteria-script", "./s py,a b,$HOME;x"],
        ["--criteria-script", "'./s py' 'a b' '$HOME;x'"],
        ["--criteria-script", "./s py", "--criteria-script", "a b", "--criteria-script=$HOME;x"],
        ["--rc", "split_char=+", "--rc", "criteria_script=./s py+a b+$HOME;x"],
    ],
)
def test_ways_to_give_arguments(options):
    spy(name="s py")
    site(*options, "--rc", "criteria_callback_levels=top")
    assert [call[:4] for call in calls()] == [["a b", "$HOME;x", "top", "top"]]


def test_no_shell_runs():
    assert "needs a shell" in site("--criteria-script", "true $(touch x)", status=1).stderr
    assert not Path("x").exists()


def test_criteria_get_the_counts_of_each_level():
    who = script("who", 'sed "s/^/c1|ann|2023-11-14T00:00:00Z|/" "$1"')
    more = ["--annotate-script", who, "--rc", "criteria_callback_data=date,owner"]
    result = site("--branch-coverage", "--criteria-script", spy('echo "saw $2"'), *more)
    assert (
        'Coverage criteria:\n  top: "saw top"\n  directory "src": "saw directory"' in result.stdout
    )
    assert [call[:2] for call in calls()] == [
        [str(Path("src/a.c").resolve()), "file"],
        ["src", "directory"],
        ["top", "top"],
    ]
    counts = {"hit": 1, "found": 2, "UNC": 1, "GNC": 1}
    for data in (json.loads(call[2]) for call in calls()):
        assert data["line"] == counts | {"0": counts, "ann": counts}
        assert data["branch_owners"] == {"ann": counts} and data["line_age"] == {"0": counts}


def test_criteria_fail_lcov_after_it_has_written():
    result = lcov("-a", "a.info", "-o", "out", "--criteria-script", spy("exit 3"), status=1)
    assert "exited with status 3" in result.stdout and Path("out").exists()


@pytest.mark.parametrize(
    "command, status, remark",
    [
        ("/none/threshold.pm,--line,50,--function,100", 0, ""),
        ("threshold.pm,--line,50.1", 1, 'top: "line: 50.00 < 50.10"'),
        ("threshold.pm --line=60 --signoff", 0, "line: 50.00 < 60.00"),
        ("/none/criteria", 1, "UNC + LBC + UIC != 0: 1 + 0 + 0"),
        ("criteria.pm,--signoff", 0, "UNC + LBC + UIC != 0"),
        ("threshold.pm,--branch,90", 0, "checks no branches"),
        ("threshold.pm,--lines,90", 1, "has no option '--lines'"),
        ("mine.pm", 1, "mine.pm is a Perl module"),
        pytest.param("./none", 1, "cannot be run", marks=pytest.mark.native),
    ],
)
def test_built_in_criteria(command, status, remark):
    result = site("--criteria-script", command, status=status)
    assert remark in result.stdout + result.stderr


@pytest.mark.parametrize("status, result", [(0, "Passed"), (1, "Failed")])
def test_the_site_gives_the_verdict_of_the_criteria(status, result):
    site("--criteria-script", spy(f'echo "saw <$2>"; exit {status}'), status=status)
    gate = words(page("index.html").select_one(".gates"))
    assert gate.startswith(result) and 'top: "saw <top>"' in gate


def test_a_program_of_a_built_ins_name_is_run_and_a_module_of_that_name_is_not():
    assert "mine" in site("--criteria-script", script("criteria", "echo mine")).stdout
    module = write("criteria.pm", "1;\n")
    assert "is not read" in site("--criteria-script", module, status=1).stderr


@pytest.mark.parametrize(
    "option, body, cause",
    [
        ("annotate", "echo nonsense", "not COMMIT|AUTHOR|DATE|TEXT"),
        ("annotate", "echo 'c|a|yesterday|x'", "not COMMIT|AUTHOR|DATE|TEXT"),
        ("annotate", "echo 'c|a|2020-01-01|x'", "printed 1 lines, but the source has 2"),
        ("annotate", "sed 's/^/NONE|NONE|NONE|/' $1", "no source has an author"),
        ("annotate", "echo why >&2; exit 2", "exited with status 2: why"),
        ("version", "exit 1", "exited with status 1"),
        ("select", "echo maybe", "must print 1 or 0"),
        ("simplify", "true", "one name for each function"),
        ("context", "exit 1", "exited with status 1"),
        ("criteria", "kill -9 $$", "ended by signal 9"),
    ],
)
def test_a_callback_that_fails_or_prints_nonsense(option, body, cause):
    assert cause in site(f"--{option}-script", script("bad", body), status=1).stderr
    assert not Path("site").exists()


def test_versions_are_recorded_checked_and_compared():
    build()
    version = spy('[ "$1" = --compare ] && exit "$DIFFER"; cat version')
    write("version", "one\n")
    lcov("-c", "-d", ".", "-o", "a.info", "--version-script", version)
    assert records(Path("a.info").read_text(), "VER") == ["VER:one"]
    site("--version-script", version)
    write("version", "two\n")
    write("b.info", Path("a.info").read_text().replace("VER:one", "VER:two"))
    for differ in (0, 1):
        options = {"env": os.environ | {"DIFFER": str(differ)}, "status": differ}
        site("--version-script", version, **options)
        lcov("-a", "a.info", "-a", "b.info", "--version-script", version, **options)
    assert ["--compare", "one", "two", str(Path("p.c").resolve())] in calls()


def test_the_built_in_gitversion():
    git("init")
    commit()
    assert "its data has none" in site("--version-script", "gitversion.pm", status=1).stderr
    stamp = ["--version-script", "gitversion.pm,--local-change", "--rc", "compute_file_version=1"]
    lcov("-a", "a.info", "-o", "a.info", *stamp)
    assert f"VER:SHA {git('rev-parse', 'HEAD')}" in Path("a.info").read_text()
    site(*stamp)
    write("src/a.c", "h();\ng();\n")
    assert " edited " in site(*stamp, status=1).stderr


def test_missing_sources_and_notes_are_resolved_once_each():
    write("gone.info", section("/gone/a.c", "DA:1,1") * 3 + section("/gone/b.c", "DA:1,1"))
    resolve = spy("case $1 in */a.c) echo src/a.c;; *.gcno) echo obj/p.gcno;; esac")
    merged = lcov("-a", "gone.info", "-a", "a.info", "--resolve-script", resolve).stdout
    assert sources(merged) == ["/gone/b.c", str(Path("src/a.c").resolve())] and "DA:1,4" in merged
    assert calls() == [["/gone/a.c"], ["/gone/b.c"]]
    build(directory="obj")
    os.renames("obj/p.gcda", "run/p.gcda")
    assert "DA:8,4" in lcov("-c", "-d", "run", "--resolve-script", resolve).stdout


@pytest.mark.parametrize("answer", ["[ $4 = 5 ] && echo 1 || echo 0", "[ $4 != 5 ]", None])
def test_selected_lines_keep_their_neighbours(answer):
    source = write("src/a.c", "x();\n" * 9).resolve()
    write("old.info", section(source, *(f"DA:{n},1" for n in range(1, 10))))
    write("a.info", section(source, *(f"DA:{n},{int(n != 5)}" for n in range(1, 10))))
    select = spy(answer) if answer else "select.pm,--tla,LBC;UNC"
    out = site("-b", "old.info", "--select-script", select, "--rc", "num_context_lines=1").stdout
    assert "(2 of 3 lines)\n       LBC....: 1\n       CBC....: 2\n" in out and "ECB" not in out
    assert not answer or ['[1, ["LBC", 0, null],null]', "null", str(source), "5"] in calls()


def test_thresholds_judge_the_lines_that_are_not_selected_too():
    select = ["--select-script", script("first", '[ "$4" != 1 ]'), "--rc", "num_context_lines=0"]
    assert "(1 of 1 line)" in site(*select, "--fail-under-lines", "90", status=1).stdout


def test_a_select_script_that_crashes_selects_nothing_in_silence():
    crash = script("crash", "printf 'Traceback:\\n  here\\nKeyError: 1\\n' >&2; exit 1")
    assert "exited with status 1: KeyError: 1" in site("--select-script", crash, status=1).stderr


def test_a_profile_is_written_without_a_context_too():
    lcov("-a", "a.info", "-o", "b.info", "--profile=p.json")
    assert json.loads(Path("p.json").read_text()) == {"context": {}}


def test_names_are_simplified_only_for_show_and_demangled_by_any_filter():
    site("--simplify-script", script("short", 'echo "<$1>"'))
    assert table(page("src/a.c.func.html"))[0][0].startswith("<f>")
    upper = script("upper", 'tr "$@"')
    for command in (["--demangle-cpp", f"{upper} a-z A-Z"], ["--rc", "demangle_cpp=tr,a-z,A-Z"]):
        assert "FN:1,F\n" in lcov("-a", "a.info", *command).stdout
    Path("a.info").chmod(0o755)
    genhtml("--demangle-cpp", "./a.info", "-o", "site")


def test_context_is_kept():
    context = script("context", "echo host a; echo user b; echo host c")
    lcov("-a", "a.info", "-o", "out.info", "--context-script", context)
    assert json.loads(Path("out.info.json").read_text()) == {
        "context": {"host": "a\nc", "user": "b"}
    }
    site("--context-script", context)
    assert "user b" in page("about.html").text


@pytest.mark.parametrize(
    "key, status",
    [("criteria_script", 2), ("version_script", 2), ("demangle_cpp", 2), ("geninfo_gcov_tool", 0)],
)
def test_own_commands_run_no_program_that_a_file_names(key, status):
    build()
    rc = write("rc", f"{key} = {spy()}\n")
    result = covfold("capture", ".", "--via-gcov", "--config-file", rc, status=status)
    assert "only the drop-ins run" in result.stderr and calls() == []


@pytest.mark.parametrize("arguments", [["short"], ["0"], ["a.info", "a b"]])
def test_a_repeated_demangler_takes_any_word_as_an_argument(arguments):
    words = [word for value in (spy("cat"), *arguments) for word in ("--demangle-cpp", value)]
    site(*words)
    assert calls() == [arguments]


def test_a_repeated_bare_demangler_takes_no_tracefile():
    assert len(sources(lcov("-a", "--demangle-cpp", "--demangle-cpp", "a.info").stdout)) == 1


@pytest.mark.parametrize("key", ["simplify_script", "simplify_function"])
def test_both_keys_name_a_simplifier(key):
    site("--rc", f"{key}={spy('echo short')}", "--rc", f"{key}=argument")
    assert calls() == [["argument", "f"]]
    write("rc", f"{key} = ./spy\n")
    assert "only the drop-ins" in covfold("summary", "a.info", "--config-file=rc", status=2).stderr
