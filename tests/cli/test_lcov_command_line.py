"""How the drop-ins read a command line and lcovrc files, and how they are found by name."""

import os
from pathlib import Path

import pytest
from drop_ins import DROP_INS, genhtml, lcov, sources
from support import COVFOLD, covfold, records, run, section, write

RECORDS = ["FN:1,_Z1fv", "FNDA:1,_Z1fv", "BRDA:1,0,0,1", "BRDA:1,0,1,0", "DA:1,1", "DA:2,0"]


@pytest.fixture(autouse=True)
def inputs(isolated):
    write("a.info", section("/p/a.c", *RECORDS))
    write("b.info", section("/p/b.c", "DA:1,1"))


def merged(*options):
    return lcov("-a", "a.info", "-a", "b.info", *options).stdout


def has_branches(*options):
    return "BRDA:" in merged(*options)


@pytest.mark.parametrize(
    "words",
    [
        "-a a.info -a b.info -o out",
        "--add a.info --ADD-Tracefile b.info --output out",
        "-add-tracefile a.info -add b.info -output-file out",
        "--add-tracefile=a.info -a=b.info -o=out",
        "-A a.info --a b.info -O out",
        "-a a.info b.info -o out",
        "a.info -a -o out b.info",
        "-o out -a -- a.info b.info",
        "-a ?.info -o out",
        "-a . -o out",
        "-a a.info -j b.info -o out",
        "-a a.info b.info -j 2 -o out --parallel",
        "-a a.info --demangle-cpp b.info -o out",
        "-a a.info b.info --demangle-cpp c++filt --demangle-cpp=-n -o out",
        "-a a.info b.info -o out --gcov-tool absent -d absent -b absent -i -t name --no-external",
        "-a a.info b.info -o out --memory 9 --tempdir x --preserve --profile --debug --path x",
    ],
)
def test_spellings_of_one_merge(words):
    lcov(*words.split())
    assert sources(Path("out").read_text()) == ["/p/a.c", "/p/b.c"]


def test_a_name_with_wildcards_is_first_taken_as_it_is():
    write("[ab].info", section("/p/odd.c", "DA:1,1"))
    assert sources(lcov("-a", "[ab].info").stdout) == ["/p/odd.c"]


def test_an_abbreviation_keeps_the_meaning_that_it_first_had():
    assert lcov("--vers").stdout == "lcov: LCOV version 2.5\n"
    assert sources(merged("--sub", "s#/p#/q#")) == ["/q/a.c", "/q/b.c"]
    lcov("--summary", "a.info", "--fail-under", "51", status=1)


@pytest.mark.parametrize(
    "words, complaint",
    [
        ("", "need one of"),
        ("--bogus", "unknown option --bogus"),
        ("-qa a.info", "unknown option -qa"),
        ("-a a.info --no", "ambiguous"),
        ("-a a.info -o", "--output-file needs a value"),
        ("-a a.info --quiet=1", "--quiet takes no value"),
        ("-a a.info -l a.info", "two operations"),
        ("-a", "needs a tracefile"),
        ("-a none*.info", "none*.info"),
        ("-c", "--directory"),
        ("-l a.info --prune-tests", "need -a"),
        ("-a a.info --ignore-errors bogus", "bogus"),
        ("-a a.info --filter bogus", "bogus"),
        ("-a a.info --compat bogus=on", "bogus"),
        ("-a a.info --rc branch_coverage", "KEY=VALUE"),
        ("-a a.info --config-file absent", "absent"),
        ("-l a.info --rc lcov_list_width=wide", "lcov_list_width"),
        ("-a a.info --version-script x.pm", "x.pm is a Perl module"),
        ("-a a.info --rc version_script=x.pm", "x.pm is a Perl module"),
        ("-a a.info --demangle-cpp=./mine.sh", "./mine.sh"),
        ("-a a.info --to-package x", "need -c"),
        ("--diff a.info", "a tracefile and then a diff"),
    ],
)
def test_wrong_usage(words, complaint):
    result = lcov(*words.split(), status=1)
    assert "lcov: ERROR: " in result.stderr and complaint in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("tool", ["lcov", "geninfo", "genhtml", "gendesc"])
def test_version_and_help(tool, monkeypatch):
    assert covfold(tool, "--version").stdout == f"{tool}: LCOV version 2.5\n"
    assert "This is covfold" in covfold(tool, "-?").stdout
    monkeypatch.setenv("COVFOLD_DIALECT", "1.16")
    assert covfold(tool, "-q" if tool != "gendesc" else "x", "-v").stdout.endswith(" 1.16\n")


def test_an_unknown_dialect_is_refused(monkeypatch):
    monkeypatch.setenv("COVFOLD_DIALECT", "old")
    assert "COVFOLD_DIALECT" in lcov("--version", status=1).stderr


def test_branches_and_conditions_are_off_until_asked_for():
    write("b.info", section("/p/b.c", "MCDC:1,1,t,1,0,x", "DA:1,1"))
    assert not has_branches() and has_branches("--branch-coverage")
    assert "MCDC:" not in merged() and "MCDC:" in merged("--mcdc")
    assert "FNDA:" in merged() and "FNDA:" not in merged("--no-function-coverage")


@pytest.mark.parametrize("key", ["branch_coverage", "lcov_branch_coverage", "lcov_br_coverage"])
@pytest.mark.parametrize("dialect", ["2.5", "1.16"])
def test_old_and_new_keys_work_in_both_dialects(key, dialect, monkeypatch):
    monkeypatch.setenv("COVFOLD_DIALECT", dialect)
    result = lcov("-q", "-a", "a.info", "--rc", f"{key}=1")
    assert "BRDA:" in result.stdout and result.stderr == ""


def test_options_beat_rc_which_beats_files():
    write(".lcovrc", "branch_coverage = 1\n")
    assert has_branches()
    assert not has_branches("--rc", "lcov_branch_coverage=0")
    assert has_branches("--branch-coverage", "--rc", "branch_coverage=0")
    assert not has_branches("--no-branch-coverage")


def test_a_new_key_beats_an_old_one_in_the_same_file():
    write(".lcovrc", "branch_coverage = 1\nlcov_branch_coverage = 0\n")
    assert has_branches()


def test_genhtmls_own_key_wins_only_in_genhtml():
    write(".lcovrc", "genhtml_branch_coverage = 1\nlcov_branch_coverage = 0\n")
    assert not has_branches()
    assert "branches" in genhtml("a.info", "--no-html").stdout


def test_the_first_usual_file_is_read_unless_one_is_named(monkeypatch):
    monkeypatch.setenv("LCOV_HOME", "home")
    write("home/etc/lcovrc", "lcov_branch_coverage = 1\nodd_key = 1\n")
    result = lcov("-q", "-a", "a.info")
    assert "BRDA:" in result.stdout and result.stderr == ""
    write(".lcovrc", "exclude = */b.c\n")
    assert not has_branches() and sources(merged()) == ["/p/a.c"]
    write("one", "branch_coverage = 1\n")
    write("two", "substitute = s/p/q/\n")
    text = merged("--config-file", "one", "--config-file", "two")
    assert "BRDA:" in text and sources(text) == ["/q/a.c", "/q/b.c"]


def test_file_syntax(monkeypatch):
    monkeypatch.setenv("DROP", "b")
    write("inner", "exclude=*/$ENV{DROP}.c")
    write("rc", "\ufeff# about\r\n\r\n\tbranch_coverage\t=  1  # on\r\nconfig_file = inner\r\n")
    result = lcov("-q", "-a", "a.info", "b.info", "--config-file", "rc")
    assert "BRDA:" in result.stdout and sources(result.stdout) == ["/p/a.c"]
    assert result.stderr == ""


def test_a_substitution_may_be_delimited_by_the_comment_sign():
    write(".lcovrc", "substitute = s#/p/#/q/#  # moved\n")
    assert sources(merged()) == ["/q/a.c", "/q/b.c"]


def test_faults_in_a_file_are_named_with_their_line():
    write("rc", "nonsense\nodd_key = 1\nexclude = $ENV{NOT_SET_AT_ALL}\n")
    result = lcov("-q", "-a", "a.info", "--config-file", "rc")
    assert sources(result.stdout) == ["/p/a.c"]
    for line, word in enumerate(["nonsense", "odd_key", "NOT_SET_AT_ALL"], 1):
        assert any(f"rc:{line}" in text and word in text for text in result.stderr.splitlines())
    write("rc", "\nparallel = many\n")
    assert "rc:2" in lcov("-a", "a.info", "--config-file", "rc", status=1).stderr


def test_files_that_include_each_other_are_refused():
    write("rc", "config_file = rc\n")
    assert "loop" in lcov("-a", "a.info", "--config-file", "rc", status=1).stderr


def test_list_keys_accumulate_and_an_option_replaces_them():
    write("c.info", section("/p/c.c", "DA:1,1"))
    write(".lcovrc", "exclude = a.c\nexclude = b.c\n")
    assert sources(merged("c.info")) == ["/p/c.c"]
    assert sources(merged("c.info", "--exclude", "c.c")) == ["/p/a.c", "/p/b.c"]


def test_keys_for_the_error_policy():
    write("empty.info", "")
    lcov("-a", "a.info", "empty.info", "-o", "out", status=1)
    assert not Path("out").exists()
    lcov("-a", "a.info", "empty.info", "-o", "out", "--rc", "stop_on_error=0", status=1)
    assert sources(Path("out").read_text()) == ["/p/a.c"]
    lcov("-a", "a.info", "empty.info", "--rc", "ignore_errors=empty")
    lcov("-r", "a.info", "unused", "--rc", "treat_warning_as_error=1", status=1)


def test_ignore_errors_silences_warnings_about_keys():
    options = ["--rc", "lcov_branch_coverage=1", "--rc", "ignore_errors=deprecated"]
    assert lcov("-q", "-a", "a.info", *options).stderr == ""


def test_keys_that_change_records():
    assert records(merged("--rc", "demangle_cpp=c++filt"), "FNDA") == ["FNDA:1,f()"]
    assert sources(merged("--rc", "case_insensitive=1", "--exclude", "B.C")) == ["/p/a.c"]
    assert "_Z1fv" in merged("--rc", "genhtml_demangle_cpp=1")
    assert "/p/a.c" in merged("--rc", "geninfo_adjust_src_path=/p => /q"), "only in a capture"


def test_covfolds_own_commands_read_an_lcovrc_only_if_told():
    write(".lcovrc", "exclude = b.c\n")
    assert sources(covfold("merge", "a.info", "b.info").stdout) == ["/p/a.c", "/p/b.c"]
    text = covfold("merge", "a.info", "b.info", "--config-file", ".lcovrc").stdout
    assert sources(text) == ["/p/a.c"] and "BRDA:" in text


needs_build_tree = pytest.mark.skipif(
    not (COVFOLD.parent / "Makefile").exists(), reason="covfold is not in its build directory"
)


@needs_build_tree
def test_links_in_the_build_directory():
    links = COVFOLD.parent / "compat"
    assert {(links / name).resolve() for name in DROP_INS} == {COVFOLD}
    assert run(links / "genhtml", "--version").stdout == "genhtml: LCOV version 2.5\n"


@pytest.mark.slow
@needs_build_tree
def test_installed_links_are_relative_and_uninstall(tmp_path):
    make = ["make", "-C", COVFOLD.parent, f"DESTDIR={tmp_path}/stage", "prefix=/opt/cf"]
    make += ["bindir=/opt/cf/bin", "libexecdir=/opt/cf/lib/exec"]
    run(*make, "install")
    links = Path("stage/opt/cf/lib/exec/covfold")
    assert {os.readlink(links / name) for name in DROP_INS} == {"../../../bin/covfold"}
    assert os.listdir("stage/opt/cf/bin") == ["covfold"]
    assert run(links / "lcov", "--version").stdout == "lcov: LCOV version 2.5\n"
    run(*make, "uninstall")
    assert [path for path in Path("stage").rglob("*") if not path.is_dir()] == []
