"""A patch gate passes only if the diff is understood and its files are placed."""

import json
import os
from pathlib import Path

import pytest
from repository import commit, git
from site_support import page, words
from support import covfold, run, section, write


def change(*paths, mode="100644"):
    """Each file's first line becomes "x;"."""
    return "".join(
        f"diff --git a/{p} b/{p}\nindex 1..2 {mode}\n--- a/{p}\n+++ b/{p}\n@@ -1 +1 @@\n-y;\n+x;\n"
        for p in paths
    )


def sources(*paths):
    for path in paths:
        write(path, f"x;\n// {path}\n")


def measure(*paths, hit=1, tracefile="a.info"):
    write(tracefile, "".join(section(path, f"DA:1,{hit}") for path in paths))


def gate(diff, *options, status):
    options = ("--diff=-", "--fail-under-patch=80", *options)
    return covfold("summary", "a.info", *options, input=diff, status=status)


def commit_all():
    git("init")
    git("add", ".")
    git("commit", "-m", "Start")


def patch(diff, *options):
    return json.loads(gate(diff, "--json", *options, status=None).stdout)["patch"]


@pytest.mark.parametrize(
    "label",
    [
        "        2024-01-02 10:00:00.000000000 +0100",
        " 2024-01-02 10:00",
        "  Tue Jan  2 10:00:00 2024",
        " (working copy)",
    ],
)
@pytest.mark.parametrize("old", ["old/src/a b.c", "/dev/null"])
def test_headers_whose_tabs_are_spaces(old, label):
    measure("src/a b.c", hit=0)
    diff = f"--- {old}{label}\n+++ new/src/a b.c{label}\n@@ -0,0 +1 @@\n+x;\n"
    assert "is 0.0% (0/1)" in gate(diff, status=1).stderr


@pytest.mark.parametrize(
    "measured, cure",
    [
        ("lib/cart.js", "--root-of"),
        ("/app/lib/cart.js", "--substitute"),
        ("/ci/App/Lib/Cart.js", "--substitute"),
        ("../lib/cart.js", "--substitute"),
    ],
)
def test_a_covered_file_does_not_hide_one_that_is_not_placed(measured, cure):
    sources("main.js", "shop/app/lib/cart.js")
    measure("main.js", measured)
    errors = gate(change("main.js", "shop/app/lib/cart.js"), status=1).stderr
    assert "shop/app/lib/cart.js in the diff may be" in errors and cure in errors
    assert "is 100.0% (1/1), which is in doubt; --ignore-errors path accepts it" in errors


def test_an_installed_copy_is_not_taken_for_another_file():
    write("src/pkg/a.py", "x;\n")
    write(".tox/site-packages/pkg/a.py", "x;\n")
    measure(".tox/site-packages/pkg/a.py", hit=0)
    assert "--substitute" in gate(change("src/pkg/a.py"), status=1).stderr
    assert patch(change("src/pkg/a.py"), "--substitute=s#.tox/site-packages#src#")["found"] == 1


def test_a_namesake_from_another_machine_lends_no_coverage():
    sources("src/a.c", "pkg/src/a.c")
    measure("/ci/pkg/src/a.c")
    assert patch(change("src/a.c"))["unmeasured"] == ["src/a.c"]
    gate(change("src/a.c"), status=0)
    measure("/ci/src/a.c", "/ci2/pkg/src/a.c")
    assert patch(change("src/a.c", "pkg/src/a.c"))["found"] == 2


def test_a_run_below_the_top_of_the_repository(monkeypatch):
    git("init")
    write("src/a.c", "x;\n")
    write("app/src/a.c", "z;\n")
    monkeypatch.chdir("app")
    measure("src/a.c")
    assert patch(change("src/a.c"))["found"] == 0
    assert patch(change("src/a.c").replace("+x", "+z"))["found"] == 1
    assert patch(change("app/src/a.c").replace("+x", "+z") + change("src/a.c"))["hit"] == 1


def test_two_files_of_the_diff_cannot_be_one():
    sources("src/a.c")
    os.symlink("src", "app")
    measure("src/a.c")
    assert "both match" in gate(change("app/a.c", "src/a.c"), status=1).stderr


def test_a_changed_link_is_not_a_change_of_its_target():
    sources("a.c")
    os.symlink("a.c", "b.c")
    measure("a.c", hit=0)
    assert gate(change("b.c", mode="120000"), status=0).stderr == ""


@pytest.fixture
def trees():
    write("old/a.c", "y;\n")
    sources("old/gone.c", "new/a.c", "old/lib/same.c")
    write("new/lib/same.c", Path("old/lib/same.c").read_text())


def diff_of_trees(options="-ru"):
    return run("diff", options, "old", "new", status=1, env={**os.environ, "LC_ALL": "C"}).stdout


@pytest.mark.parametrize("prefix", ["new/", "/ci/"])
@pytest.mark.parametrize("added", ["b.c", "net/b.c"])
def test_files_that_are_only_in_one_tree(trees, prefix, added):
    measure(f"{prefix}a.c")
    assert gate(diff_of_trees(), "--fail-on-unmeasured", status=0).stderr == ""
    sources(f"new/{added}")
    assert patch(diff_of_trees())["unmeasured"] == [f"new/{added}"]
    measure(f"{prefix}a.c", f"{prefix}{added}")
    assert "-ruN" in gate(diff_of_trees(), status=1).stderr
    gate(diff_of_trees("-ruN"), status=0)


def test_directories_that_were_not_compared(trees):
    measure("new/a.c", "new/lib/same.c")
    assert "new/lib without its lines" in gate(diff_of_trees("-u"), status=1).stderr


@pytest.mark.parametrize("remark", ["Nur in new: b.c.", "Seulement dans new/lib : b.c"])
def test_remarks_in_another_language(trees, remark):
    measure("new/a.c")
    gate(f"A new version: see the notes.\n{diff_of_trees()}", status=0)
    assert "LC_ALL=C" in gate(f"{diff_of_trees()}{remark}\n", status=1).stderr


@pytest.mark.parametrize("header", ["diff --git a/a.c b/a.c\n", ""])
def test_a_measured_file_without_its_lines(header):
    measure("a.c")
    assert "--text" in gate(f"{header}Binary files a/a.c and b/a.c differ\n", status=1).stderr


def test_a_submodule_without_its_lines_is_a_doubt():
    measure("vendor/lib/a.c")
    assert "--submodule=diff" in gate(change("vendor/lib", mode="160000"), status=1).stderr


@pytest.mark.parametrize("end", ["--- a/b.c\n", "+++ b/b.c\n"])
def test_a_diff_that_is_cut_off_in_a_header(end):
    measure("a.c", "b.c")
    assert "cut off" in gate("".join(change("a.c", "b.c").partition(end)[:2]), status=1).stderr


def test_lines_beyond_the_counts_of_a_hunk():
    measure("a.c")
    assert "more lines" in gate(change("a.c") + " z;\n+w;\n", status=1).stderr


def test_a_diff_that_does_not_end_at_the_sources():
    write("a.c", "\ufeff  x;\r\n")
    measure("a.c")
    gate(change("a.c"), "--strict", status=0)
    write("a.c", "y;\n")
    assert "a.c:1: this line is not as the diff" in gate(change("a.c"), status=1).stderr
    gate(change("a.c"), "--ignore-errors=mismatch", status=0)


LINES = [f"step({number});\n" for number in range(1, 13)]


@pytest.mark.parametrize("context", ["-U0", "-U3"])
@pytest.mark.parametrize(
    "old",
    [LINES[:9], LINES[2:], LINES[:5] + LINES[7:], [*LINES[:11], "y;\n"], [*LINES, "y;\n"], None],
    ids=["appended", "prepended", "inserted", "replaced", "deleted", "new"],
)
def test_a_reversed_diff_fails_and_the_right_one_passes(old, context):
    git("init")
    write("src/b.c", "")
    if old:
        write("a.c", "".join(old))
        git("add", "a.c")
    commit()
    write("a.c", "".join(LINES))
    git("add", "a.c")
    write("a.info", section("a.c", *(f"DA:{number},1" for number in range(1, 13))))
    gate(git("diff", context, "HEAD"), "--strict", status=0)
    assert "not as the diff" in gate(git("diff", context, "-R", "HEAD"), status=1).stderr


@pytest.mark.parametrize("context", ["-U3", "-U0"])
@pytest.mark.parametrize("machine", ["", "/ci/work/"])
@pytest.mark.parametrize(
    "edit",
    [
        "echo 'more;' >>src/a.c",
        "git mv src/a.c src/b.c",
        "echo 'more;' >src/new.c",
        "echo 'more;' >>unmeasured.c",
    ],
)
def test_the_tree_shows_a_reversed_diff_wherever_it_was_measured(edit, machine, context):
    sources("src/a.c", "unmeasured.c")
    commit_all()
    run("sh", "-c", edit + " && git add .")
    measure(*(machine + str(path) for path in Path("src").iterdir()))
    gate(git("diff", context, "HEAD"), "--strict", status=0)
    gate(git("diff", context, "-R", "HEAD"), "--fail-on-unmeasured", status=1)


@pytest.mark.parametrize(
    "edit",
    [
        "sed -i 2d a.py",  # The next line differs only in its indentation.
        "git rm -q --cached made.py && echo made.py >.gitignore && git add .gitignore",
    ],
)
def test_a_deletion_that_only_looks_undone_passes(edit):
    write("a.py", "if a:\n    return\nreturn\n")
    sources("made.py")
    commit_all()
    run("sh", "-c", edit)
    measure("a.py", "made.py")
    gate(git("diff", "-U0", "HEAD"), "--strict", status=0)


def test_a_keyword_that_version_control_fills_in_is_no_mismatch():
    write("a.c", "x;\n/* $Id: 1234 $ */\n")
    measure("a.c")
    gate("--- a/a.c\n+++ b/a.c\n@@ -1,2 +1,2 @@\n-y;\n+x;\n /* $Id$ */\n", "--strict", status=0)


def test_counts_past_the_end_are_found_under_another_machines_path():
    sources("src/a.c")
    write("a.info", section("/ci/src/a.c", "DA:1,1", "DA:9,1"))
    assert "past the end" in gate(change("src/a.c"), status=1).stderr


def test_counts_that_outrun_the_tops_file_may_be_of_a_changed_namesake():
    write("src/a.c", "z;\n")
    sources("ui/src/a.c")
    write("a.info", section("src/a.c", "DA:1,0", "DA:2,0"))
    assert "--root-of" in gate(change("ui/src/a.c"), status=1).stderr


def test_unmeasured_sources_are_named_everywhere():
    new = ["lib/new.ts", "src/<b>`new`.js"]
    changed = [*new, "src/a.js", "README.md", "package.json", "types.d.ts", "src/empty.js"]
    sources(*changed)
    write("a.info", section("src/a.js", "DA:1,1") + section("src/empty.js"))
    outputs = ("--json=out.json", "--markdown=out.md", "--html=site")
    result = covfold("report", "a.info", "--diff=-", *outputs, input=change(*changed))
    assert result.stdout.endswith("nothing measures:\n  lib/new.ts:1\n  src/<b>`new`.js:1\n")
    assert json.loads(Path("out.json").read_text())["patch"]["unmeasured"] == new
    assert "| `lib/new.ts` | 1 |\n| `` src/<b>`new`.js `` | 1 |\n" in Path("out.md").read_text()
    assert (
        words(page("changes.html").select_one(".unmeasured")) == "lib/new.ts: 1 src/<b>`new`.js: 1"
    )

    gate(change(*changed), status=0)
    assert gate(change(*changed), "--fail-on-unmeasured", status=1).stderr == (
        "covfold: all changed code must be measured, but lib/new.ts:1 and 1 more are not\n"
    )
    options = ("--fail-on-unmeasured", "--exclude=*/lib/*", "--exclude=src/<*", "--strict")
    gate(change(*changed), *options, status=0)
    assert patch(change(*changed), "--include=src/*")["unmeasured"] == new[1:]
    assert "needs --diff" in covfold("summary", "a.info", "--fail-on-unmeasured", status=2).stderr


@pytest.mark.parametrize(
    "name, added, status",
    [("b.c", " * more", 0), ("b.py", "# more", 0), ("b.py", "", 0), ("b.py", " * more", 1)],
)
def test_a_new_comment_needs_no_measuring(name, added, status):
    sources("a.c")
    measure("a.c")
    write(name, f"/*\n{added}\n */\n")
    diff = f"--- a/{name}\n+++ b/{name}\n@@ -1,0 +2 @@\n+{added}\n"
    gate(change("a.c") + diff, "--fail-on-unmeasured", status=status)


def test_an_excluded_file_from_another_machine_is_placed():
    measure("/ci/src/a.c", "/ci/gen/b.c")
    gate(change("gen/b.c"), "--exclude=/ci/gen/*", "--fail-on-unmeasured", "--strict", status=0)


def test_the_markdown_gives_each_gates_result():
    sources("app/src/a.c")
    measure("src/a.c", hit=0, tracefile="app/a.info")
    gates = ("--fail-on-unmeasured", "--fail-under-patch=app/src/*=50")
    arguments = ("report", "app", "--diff=-", "--markdown=-", *gates)
    text = covfold(*arguments, input=change("app/src/a.c"), status=1).stdout
    assert (
        "| **failed** | patch coverage of `app/src/*` must be at least 50% | is 0.0% (0/1) |\n"
        "| passed | all changed code must be measured | it is |\n"
    ) in text
    assert "| `app/src/a.c` | 1 |" in text


@pytest.mark.parametrize(
    "option, notice",
    [("--diff=d", "No file of the diff matches"), ("--baseline=b", "In doubt: no path of the b")],
)
def test_what_matches_nothing_is_said_first(option, notice):
    measure("/ci/src/a.c")
    measure("/old/src/a.c", tracefile="b")
    write("d", change("lib/b.c"))
    covfold("report", "a.info", option, "--html=site", "--markdown=out.md")
    assert Path("out.md").read_text().startswith(f"## Coverage\n\n> {notice}")


def test_any_case_holds_for_the_diff_the_baseline_and_patterns():
    measure("C:\\ci\\Src\\A.c", "C:\\ci\\Gen\\b.c", hit=0)
    write("b.info", section("c:/CI/src/a.c", "DA:2,1"))
    write("d", "--- src/a.c\n+++ src/a.c\n@@ -0,0 +1 @@\n+x;\n")
    options = ("--diff-file=d", "--baseline-file=b.info", "--exclude=*/gen/*", "--no-html")
    result = covfold("genhtml", "a.info", "--rc", "case_insensitive=1", *options)
    assert "UNC....: 1" in result.stdout and "ECB....: 1" in result.stdout
    assert result.stderr == ""


def test_a_deleted_file_of_a_package_is_found_in_its_baseline():
    sources("app/src/a.c")
    measure("src/a.c", tracefile="app/a.info")
    measure("src/a.c", "src/gone.c", tracefile="main.info")
    diff = "--- a/app/src/gone.c\n+++ /dev/null\n@@ -1 +0,0 @@\n-x;\n"
    text = covfold(
        "summary", "app", "--baseline=main.info", "--diff=-", "--json", input=diff
    ).stdout
    (gone,) = json.loads(text)["changes"]["files"]
    assert (gone["path"], gone["lines"]) == ("src/gone.c", {"deleted_hit": 1})


@pytest.mark.parametrize("lines", [1, 2, 3, 4])
def test_a_diff_that_ends_within_a_header(lines):
    measure("a.c", "b.c")
    diff = change("a.c") + "".join(change("b.c").splitlines(keepends=True)[:lines])
    assert "cut off" in gate(diff, status=1).stderr


def test_a_diff_may_end_with_a_new_empty_file():
    measure("a.c")
    gate(
        change("a.c") + "diff --git a/e b/e\nnew file mode 100644\nindex 0000..e69de29\n", status=0
    )
