"""--diff: reading diffs, finding their files, and the coverage of the changed lines."""

import json
import os
from pathlib import Path

import pytest
from repository import commit, git, make_repository
from support import CACHE, covfold, run, section, write

DIFF_COVER = CACHE / "consumers" / "bin" / "diff-cover"
HUNK = "@@ -1,3 +1,7 @@\n a\n-b\n+B\n+-- x\n+++ y\n+\n+z\n \n\\ No newline at end of file\n"
RECORDS = ("DA:1,0", "DA:2,1", "DA:3,0", "DA:4,0", "DA:6,0", "DA:7,0")


def git_diff(*paths):
    return "".join(f"diff --git a/{p} b/{p}\n--- a/{p}\n+++ b/{p}\n{HUNK}" for p in paths)


def measure(*paths):
    write("a.info", "".join(section(path, *RECORDS) for path in paths))


def summary(diff, *options, status=0):
    return covfold("summary", "a.info", "--diff", write("d", diff), *options, status=status)


def missed(diff, *options):
    patch = json.loads(summary(diff, "--json", *options).stdout)["patch"]
    return {entry["path"]: entry["missed"] for entry in patch["files"]}


def test_console_json_and_gate():
    measure("/ci/src/a.c")
    text = covfold("summary", "a.info", "--diff", "-", input=git_diff("src/a.c")).stdout
    assert text.endswith(
        "\nPatch coverage: 25.0% (1/4 changed lines)\n\n"
        "Changed lines that are not covered:\n  /ci/src/a.c:3-4\n  /ci/src/a.c:6\n"
    )
    diff = git_diff("src/a.c", "README")
    assert json.loads(summary(diff, "--json").stdout)["patch"] == {
        "hit": 1,
        "found": 4,
        "diff_files": 2,
        "diff_files_found": 1,
        "files": [{"path": "/ci/src/a.c", "hit": 1, "found": 4, "missed": [[3, 4], [6, 6]]}],
    }
    summary(diff, "--fail-under-patch=25")
    assert summary(diff, "--fail-under-patch=26", "--fail-under-patch=src=30", status=1).stderr == (
        "covfold: patch coverage must be at least 26%, but is 25.0% (1/4)\n"
        "covfold: patch coverage of src must be at least 30%, but is 25.0% (1/4)\n"
    )


FORMS = {
    "crlf": git_diff("src/a.c").replace("\n", "\r\n"),
    "cr": git_diff("src/a.c").replace("\n", "\r"),
    "cr in a line": git_diff("src/a.c").replace("+z", "+z\rz"),
    "mark": "\ufeff" + git_diff("src/a.c"),
    "stripped": git_diff("src/a.c").replace("\n \n", "\n\n"),
    "trailing spaces": git_diff("src/a.c").replace("\n", "  \n"),
    "mail": "Subject: x\n\n--- not a header\n---\n src/a.c | 6\n"
    + git_diff("src/a.c")
    + "-- \n2.39\n",
    "plain": "--- src/a.c.orig\t2024-01-01 10:00\n+++ src/a.c\t2024-01-02 10:00\n" + HUNK,
    "trees": "diff -ru old/src/a.c new/src/a.c\n--- old/src/a.c\n+++ new/src/a.c\n" + HUNK,
    "svn": "Index: src/a.c\n=====\n--- src/a.c\t(revision 1)\n+++ src/a.c\t(working copy)\n" + HUNK,
    "windows": "--- .\\src\\a.c\n+++ .\\src\\a.c\n" + HUNK,
    "absolute": "--- /ci/src/a.c\n+++ /ci/src/a.c\n" + HUNK,
}


@pytest.mark.parametrize("diff", FORMS.values(), ids=FORMS)
def test_forms_of_one_diff(diff):
    measure("/ci/src/a.c", "/ci/lib/a.c")
    assert missed(diff) == {"/ci/src/a.c": [[3, 4], [6, 6]]}


@pytest.mark.parametrize(
    "command",
    [
        "diff main",
        "diff -U0 main",
        "diff --binary main",
        "diff --no-prefix main",
        "diff --src-prefix=old/ --dst-prefix=newer/ main",
        "-c diff.mnemonicPrefix=true -c core.quotePath=false diff main",
        "format-patch --stdout main",
    ],
)
def test_what_git_writes(command):
    names = ["src/with space.c", 'src/größe "1".c', "src/tab\t.c", "src/crlf.c"]
    text = "".join(f"line {number}\r\n" for number in range(1, 11))
    git("init", "-b", "main")
    for name in [*names, "src/old näme.c", "src/same.c", "src/gone.c", "src/mode.c"]:
        write(name, text.replace("line", name))
    write("src/image.png", b"\0old")
    commit()
    git("checkout", "-b", "topic")
    os.rename("src/old näme.c", "src/new näme.c")
    os.rename("src/same.c", "src/only moved.c")
    os.remove("src/gone.c")
    os.chmod("src/mode.c", 0o755)
    edited = [*names, "src/new näme.c"]
    for name in edited:
        write(name, Path(name).read_bytes().replace(b" 3\r", b" three\r"))
    write("src/added.c", "one\ntwo\nthree")
    write("src/image.png", b"\0new")
    commit()

    paths = [*edited, "src/added.c", "src/only moved.c", "src/mode.c"]
    measure(*(f"/ci/{path}" for path in paths))
    assert missed(git(*command.split())) == {
        **{f"/ci/{name}": [[3, 3]] for name in edited},
        "/ci/src/added.c": [[1, 1], [3, 3]],
    }


@pytest.mark.parametrize(
    "measured, changed, found",
    [
        (["/r/a.c", "/r/lib/a.c", "/r/data.c"], ["a.c"], ["/r/a.c"]),
        (["a.c", "/r/a.c"], ["a.c"], ["a.c"]),
        (["/r/a.c", "/r/b.c", "/x/a.c"], ["a.c", "b.c"], ["/r/a.c", "/r/b.c"]),
        (["/r/src/b.c", "/r/lib/a.c"], ["src/b.c", "a.c"], ["/r/src/b.c"]),
        (["/r/src/b.c", "/usr/include/time.h"], ["src/b.c", "time.h"], ["/r/src/b.c"]),
        (["/r/c/a.c", "py/b.py"], ["c/a.c", "py/b.py"], ["/r/c/a.c", "py/b.py"]),
        (["/r/a/x.c", "/r/x.c"], ["a/x.c"], ["/r/a/x.c"]),
        (["C:\\r\\src\\a.c"], ["src/a.c"], ["C:/r/src/a.c"]),
        (
            ["/r/i.py", "/r/d/b.c", *(f"/r/{i}/i.py" for i in range(99))],
            ["i.py", "d/b.c"],
            ["/r/d/b.c", "/r/i.py"],
        ),
    ],
)
def test_which_file_a_path_means(measured, changed, found):
    measure(*measured)
    assert list(missed(git_diff(*changed))) == found


def test_a_run_in_a_subdirectory(monkeypatch):
    os.mkdir("app")
    monkeypatch.chdir("app")
    measure("src/a.c")
    assert list(missed(git_diff("app/src/a.c"))) == ["src/a.c"]


def test_an_ambiguous_path_is_not_guessed():
    os.mkdir("two")
    measure(Path("one/a.c").resolve(), Path("two/a.c").resolve())
    assert "--source-root" in summary(git_diff("a.c"), "--fail-under-patch=1", status=1).stderr
    assert list(missed(git_diff("a.c"), "--source-root=two")) == [str(Path("two/a.c").resolve())]


def test_paths_that_do_not_line_up_are_not_taken_for_full_coverage():
    measure("/ci/src/a.c")
    result = summary(git_diff("lib/a.c"))
    assert "Patch coverage: none, as no file of the diff matches" in result.stdout
    assert "lib/a.c" in result.stderr and "/ci/src/a.c" in result.stderr
    assert (
        "must be at least 1%"
        in summary(git_diff("lib/a.c"), "--fail-under-patch=1", status=1).stderr
    )


@pytest.mark.parametrize(
    "diff",
    [
        "",
        "Only in new: notes\n\nBinary files old/x and new/x differ\n",
        git_diff("README.md"),
        git_diff("a.c"),
        "--- lib/a.c\n+++ lib/a.c\n@@ -4,0 +5 @@\n+// x\n",
    ],
    ids=["empty", "remarks", "document", "unmeasured namesake", "comment"],
)
def test_a_change_with_nothing_to_cover_passes(diff):
    write("a.c", "")
    measure("lib/a.c")
    result = summary(diff, "--fail-under-patch=100")
    assert "Patch coverage: none" in result.stdout
    assert result.stderr == "" if diff else "note: d: the diff is empty" in result.stderr


@pytest.mark.parametrize(
    "diff, cause",
    [
        ("2c2\n< a\n---\n> b\n", "not a unified diff"),
        ("Only in new: b.c\ndiff -r old/a.c new/a.c\n2c2\n< a\n---\n> b\n", "not a unified diff"),
        ("--- a.c\n+++ a.c\n@@ -1 +1 @@\n    return [-1-]{+2+};\n", "changes no line"),
        ("--- a.c\n+++ a.c\n@@ -0,0 +1 @@\n+a\n+b\n", "more lines than"),
        (git_diff("a.c").partition("+z")[0], "cut off"),
        (git_diff("a.c").replace("-b", "[-b-]"), "does not fit"),
        (git_diff("a.c").replace("+1,7", "+1,99999999999"), "expected '@@"),
        (git_diff("a.c") + HUNK, "before the last one ends"),
        (git_diff("a.c", "a.c"), "a second time"),
        ("--- a.c\n+++ ", "names no file"),
        (HUNK, "without '---'"),
        ("\x1b[1m" + git_diff("a.c"), "--no-color"),
        ("diff --cc a.c\n--- a/a.c\n+++ b/a.c\n@@@ -1 -1 +1 @@@\n", "combined diff"),
        (git_diff("a.c").encode("utf-16-le"), "UTF-16"),
    ],
    ids=lambda value: value if len(value) < 25 and "\n" not in value else "",
)
def test_a_bad_diff_is_an_error(diff, cause):
    measure("a.c")
    assert cause in summary(diff, status=1).stderr


def test_a_measured_file_that_git_takes_for_binary_is_pointed_out():
    measure("a.c")
    diff = "diff --git a/{0} b/{0}\nindex 1..2 100644\nBinary files a/{0} and b/{0} differ\n"
    assert "--text" in summary(diff.format("a.c")).stderr
    assert summary(diff.format("a.png")).stderr == ""


def test_wrong_usage():
    measure("a.c")
    assert "--diff" in covfold("summary", "a.info", "--fail-under-patch=5", status=2).stderr
    assert "standard input" in covfold("summary", "-", "--diff=-", input="", status=2).stderr


@pytest.mark.slow
@pytest.mark.skipif(not DIFF_COVER.exists(), reason="diff-cover is not installed")
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_diff_cover(seed):
    make_repository(seed)
    outputs = ("--cobertura=c.xml", "--json=ours.json")
    covfold("report", "new.info", "--diff=-", *outputs, input=git("diff", "main..."))
    run(DIFF_COVER, "c.xml", "--compare-branch=main", "--json-report", "theirs.json")
    ours = json.loads(Path("ours.json").read_text())["patch"]
    theirs = json.loads(Path("theirs.json").read_text())
    assert ours["found"] == theirs["total_num_lines"] > 0
    assert {
        os.path.relpath(entry["path"]): [n for a, b in entry["missed"] for n in range(a, b + 1)]
        for entry in ours["files"]
    } == {path: entry["violation_lines"] for path, entry in theirs["src_stats"].items()}


def test_a_real_directory_is_not_taken_for_a_prefix():
    write("lib/a.c", "x\n")
    measure("a.c")
    assert missed("--- /dev/null\n+++ lib/a.c\n@@ -0,0 +1 @@\n+x\n") == {}
    assert missed("--- /dev/null\n+++ b/a.c\n@@ -0,0 +1 @@\n+x\n") == {"a.c": [[1, 1]]}


def test_genhtml_can_match_by_base_name():
    write("src/a.c", "\n" * 7)
    measure("src/a.c")
    write("d", git_diff("elsewhere/a.c"))
    command = ("genhtml", "a.info", "-o", "html", "--diff-file", "d", "--ignore-errors", "path")
    assert "GNC" not in covfold(*command).stdout
    assert "GNC....: 1" in covfold(*command, "--elide-path-mismatch").stdout
