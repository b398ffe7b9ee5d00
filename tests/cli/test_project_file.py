"""covfold.cfg: where it is found, how it reads, which keys apply, and what it may not name."""

import json
import os
from pathlib import Path

import pytest
from support import covfold, records, run, section, totals, write

TRACE = (
    section("src/a.c", "DA:1,1", "DA:2,0")
    + section("src/b.c", "DA:1,1")
    + section("tests/t.c", "DA:1,0")
)


@pytest.fixture(autouse=True)
def project(isolated):
    run("git", "init", "-q", "-b", "main", "project")
    os.chdir("project")
    write("traces/all.info", TRACE)
    for source in ("src/a.c", "src/b.c", "tests/t.c"):
        write(source, "a();\nb();\n")
    run("git", "add", ".")
    run("git", "-c", "user.name=t", "-c", "user.email=t@t", "commit", "-qm", "start")


def configure(*lines):
    write("covfold.cfg", "".join(f"{line}\n" for line in ("input = traces", *lines)))


def files(*words):
    return [
        file["path"] for file in json.loads(covfold("summary", "--json", *words).stdout)["files"]
    ]


def build():
    write("p.c", "int main(void) { return 0; }\n")
    os.mkdir("build")
    run("gcc", "--coverage", "../p.c", "-o", "p", cwd="build")
    run("build/p")


@pytest.mark.parametrize("directory", [".", "src", "tests/deep/er"])
def test_report_alone_does_the_same_anywhere_in_the_repository(directory):
    configure("html = out/site", "cobertura = out/c.xml", "exclude = tests/*", "title = Calc")
    os.makedirs(directory, exist_ok=True)
    result = covfold("report", cwd=directory)
    assert "2/3" in result.stdout and result.stderr == ""
    assert 'filename="src/a.c"' in Path("out/c.xml").read_text()
    assert "Calc" in Path("out/site/index.html").read_text()
    assert "<code>covfold.cfg</code>" in Path("out/site/about.html").read_text()


def test_the_paths_of_the_command_line_start_where_it_is_typed():
    configure()
    covfold("report", "../traces/all.info", "--json", "here.json", cwd="src")
    assert Path("src/here.json").exists()


def test_the_search_stops_at_the_nearest_file_and_at_the_repository():
    write("../covfold.cfg", "nonsense\n")
    assert len(files("traces")) == 3
    configure("exclude = tests")
    write("src/covfold.cfg", "exclude = b.c\n")
    listed = covfold("summary", "../traces", "--source-root", "..", cwd="src").stdout
    assert "t.c" in listed and "b.c" not in listed
    write("../plain/a.info", TRACE)
    covfold("summary", "a.info", cwd="../plain")
    assert "unknown key" in covfold("summary", "plain", cwd="..", status=2).stderr


def test_it_can_be_passed_over_and_the_drop_ins_never_read_it():
    write("covfold.cfg", "nonsense\n")
    covfold("report", "traces", "--no-project-file", "--html", "site")
    assert "covfold.cfg" not in Path("site/about.html").read_text()
    covfold("lcov", "--summary", "traces/all.info")
    covfold("report", "--help")


@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbfexclude = tests/*\r\nstrict\r\n",
        b"# why\n\n  exclude=tests/*   # ours\n; off\n\tstrict = Yes",
        b"--exclude = 'tests/*' # it's quoted\r--strict\r",
        b'exclude = "tests\\*"\nlegend = no\n',
        "exclude = tests/*\r\n".encode("utf-16"),
    ],
)
def test_it_reads_as_people_save_it(text):
    write("covfold.cfg", text)
    assert files("traces") == ["src/a.c", "src/b.c"]


def test_a_hash_within_a_word_or_quotes_is_no_comment():
    configure("substitute = s#src/a#src/b# # joins them", "html = out\\site", 'title = "Build #5"')
    assert files() == ["src/b.c", "tests/t.c"]
    covfold("report")
    assert "Build #5" in Path("out/site/index.html").read_text()


@pytest.mark.parametrize(
    "line, message",
    [
        ("exlude = x", "unknown key 'exlude'; the nearest is 'exclude'"),
        ("fail_under_lines = 1", "the nearest is 'fail-under-lines'"),
        ("fail-under = 1", "the nearest is 'fail-under-lines'"),
        ("HTML = x", "unknown key 'HTML'"),
        ("x" * 500, "unknown key"),
        ("[report]", "expected OPTION = VALUE"),
        ("exclude tests", "expected OPTION = VALUE"),
        ("exclude: tests", "expected OPTION = VALUE"),
        ("exclude =", "exclude needs a value"),
        ("strict = maybe", "strict takes yes or no"),
        ("jobs = many", "needs a whole number"),
        ("filter = nonsense", "nonsense"),
    ],
)
def test_a_fault_is_an_error_with_its_line(line, message):
    configure("", line)
    error = covfold("summary", status=2).stderr
    assert error.startswith("covfold: error: covfold.cfg:3: ") and message in error


def test_the_command_line_wins():
    configure("json = a.json", "fail-under-lines = 99", "fail-under-lines = src/b.c=100")
    covfold("report", status=1)
    os.remove("a.json")
    covfold("report", "--json", "b.json", "--fail-under-lines", "10")
    assert Path("b.json").exists() and not Path("a.json").exists()
    configure("fail-under-lines = 99", "fail-under-lines = src/a.c=100")
    assert "src/a.c" in covfold("report", "--fail-under-lines", "10", status=1).stderr
    covfold("report", "--fail-under-lines", "10", "--fail-under-lines", "src/a.c=50")


def test_the_command_line_wins_over_an_opposite():
    configure("since = nowhere", "paths-as-written")
    covfold("summary", "--diff", write("empty.diff", ""), "--paths-from-top")
    build()
    write("q.c", "int q(void) { return 0; }\n")
    run("gcc", "--coverage", "-c", "../q.c", cwd="build")
    write("covfold.cfg", "capture = build\nno-all\n")
    assert len(files()) == 1 and len(files("--all")) == 2


def test_two_keys_that_exclude_each_other_are_an_error():
    configure("since = main", "diff = a.diff")
    assert "--since does not go with --diff" in covfold("summary", status=2).stderr


def test_lists_add_up():
    configure("exclude = tests/*", "ignore-errors = unused")
    words = "--exclude", "b.c", "--exclude", "none", "--ignore-errors", "source", "--strict"
    assert files(*words) == ["src/a.c"]


@pytest.mark.parametrize("line, kept", [("exclude = project/*", 3), ("include = t/*", 0)])
def test_a_pattern_ignores_where_the_checkout_is(line, kept):
    write("traces/all.info", TRACE.replace("SF:", f"SF:{os.getcwd()}/"))
    configure(line, "ignore-errors = empty")
    assert len(files()) == kept


def test_a_capture_of_the_files_build_counts_once():
    build()
    write("covfold.cfg", "capture = build\n")
    covfold("capture", "-o", "p.info")
    assert records(covfold("merge", "p.info").stdout, "DA") == ["DA:1,1"]
    covfold("capture", "-z")
    assert not list(Path("build").glob("*.gcda"))


def test_keys_that_are_not_in_use_are_passed_over():
    configure(
        *(
            "html = site",
            "json = a.json",
            "top = 1",
            "cobertura-no-methods",
            "no-all",
            "blame = no",
        ),
        *("annotations = -", "fail-on-lost", "ignore-lost = a.c", "strict", "exclude = gone/*"),
    )
    for command in ("merge", "summary", "functions", "tests"):
        assert "warning" not in covfold(command).stderr
    assert not Path("site").exists() and not Path("a.json").exists()
    assert covfold("summary").stdout.startswith("File")
    assert "warning" not in covfold("report").stderr


def test_patterns_that_share_a_line_draw_a_warning():
    configure("exclude = a.c, b.c")
    assert "'a.c, b.c' is unused" in covfold("summary").stderr


def test_the_projects_own_tracefile_is_no_input():
    configure("lcov = traces/total.info", "forget-test-names")
    merged = covfold("merge").stdout
    covfold("report")
    assert covfold("merge").stdout == merged and "all.info" in covfold("tests").stdout


def test_a_gate_waits_for_what_it_needs_and_says_so():
    configure("fail-under-patch = 100")
    write("src/a.c", "a();\nc();\n")
    assert "note: covfold.cfg:2: fail-under-patch is not checked" in covfold("report").stderr
    covfold("report", "--since", "main", status=1)
    configure("since = main")
    covfold("report", "--fail-under-patch", "100", status=1)


def test_a_shard_is_not_held_to_the_whole_project():
    write("src/unloaded.c", "int f(void)\n{\n    return 1;\n}\n")
    configure("fail-under-lines = 99", "sources = src/*")
    assert "unloaded" not in covfold("merge").stdout
    assert "unloaded" in covfold("summary", status=1, cwd="tests").stdout


def test_root_of_starts_at_the_file():
    write("traces/all.info", section("a.c", "DA:1,1"))
    configure("root-of = all.info=src")
    os.chdir("tests")
    assert files() == ["src/a.c"] and totals()["lines"] == (1, 1)


@pytest.mark.parametrize(
    "key", ["html", "css-file", "input", "source-root", "history", "sources", "root-of = a"]
)
@pytest.mark.parametrize(
    "path", ["../out", "/etc", "link", "link/new", "src/../../out", "..\\out", ".git/x", "C:\\out"]
)
def test_no_key_names_a_path_outside(key, path):
    os.mkdir("../out")
    os.symlink("../out", "link")
    configure("html = site", f"{key}={path}")
    assert "covfold.cfg:3: a key names only paths within" in covfold("report", status=2).stderr
    assert os.listdir("../out") == []


@pytest.mark.parametrize(
    "key",
    "cobertura lcov json markdown badge sonarqube coveralls template-dir capture base-directory "
    "build-directory carry-forward diff baseline owners intersect subtract".split(),
)
def test_every_path_is_confined(key):
    configure("html = site", "capture = src", f"{key} = ../out")
    assert "covfold.cfg:4: a key names only paths within" in covfold("report", status=2).stderr


@pytest.mark.parametrize(
    "line", ["gcov-tool = sh", "config-file = rc", "zero-counters", "input = @list", "diff = -"]
)
def test_no_key_runs_a_program_deletes_or_names_further_files(line):
    configure(line)
    assert "on the command line" in covfold("report", status=2).stderr


def test_no_output_replaces_it():
    configure("markdown = covfold.cfg")
    assert "this is an input" in covfold("report", status=1).stderr
