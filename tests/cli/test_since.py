"""--since: the diff that covfold has git make."""

import json
import os
from pathlib import Path

import pytest
from repository import commit, git
from support import covfold, section, write


@pytest.fixture(autouse=True)
def project(isolated):
    git("init", "-b", "main")
    write("src/a.c", "one();\ntwo();\n")
    write("src/old.c", "".join(f"kept{n}();\n" for n in range(9)))
    commit()
    git("checkout", "-b", "topic")


def measure(*paths):
    write("t.info", "".join(section(path, "DA:1,0", "DA:2,0", "DA:3,0") for path in paths))


def missed(*options, **more):
    result = covfold("summary", "t.info", "--since=main", "--json", "--strict", *options, **more)
    return {file["path"]: file["missed"] for file in json.loads(result.stdout)["patch"]["files"]}


SETTINGS = {
    "usual": "",
    "prefixes": "[diff]\nnoprefix = true\nmnemonicPrefix = true\nrelative = true\n",
    "colour": "[color]\nui = always\ndiff = always\n",
    "programs": '[diff]\nexternal = true\n[diff "x"]\ntextconv = true\ncommand = true\n',
    "quiet": "[diff]\nrenames = false\nrenameLimit = 1\norderFile = gone\n"
    "[status]\nshowUntrackedFiles = no\n",
}


@pytest.mark.parametrize("attribute", ["-diff", "diff=x"])
@pytest.mark.parametrize("settings", SETTINGS)
def test_commits_edits_and_untracked_files_count_whatever_the_settings(settings, attribute):
    git("checkout", "main")
    write("src/theirs.c", "a();\nb();\nc();\n")
    commit()
    git("checkout", "topic")
    write("src/a.c", "zero();\none();\ntwo();\n")
    git("mv", "src/old.c", "src/moved.c")
    commit()
    write("src/a.c", "zero();\r\none();\r\nlast();\r\n")
    write("src/né w.c", "a();\n// b\nc();\n")
    measure("src/a.c", "src/moved.c", "src/né w.c")
    write(".gitconfig", SETTINGS[settings])
    write(".git/info/attributes", f"*.c {attribute}\n")
    assert missed(env=os.environ | {"GIT_DIFF_OPTS": "-u9", "GIT_EXTERNAL_DIFF": "true"}) == {
        "src/a.c": [[1, 1], [3, 3]],
        "src/né w.c": [[1, 1], [3, 3]],
    }


def test_in_a_subdirectory_a_namesake_above_is_another_file(monkeypatch):
    write("pkg/src/new.c", "a();\nb();\nc();\n")
    git("add", "pkg")
    git("commit", "-m", "Package")
    git("branch", "-f", "main")
    write("src/new.c", "d();\n")
    monkeypatch.chdir("pkg")
    measure("src/new.c")
    assert missed() == {}


def test_the_lines_of_a_submodule_count():
    git("init", "-b", "main", "lib")
    write("lib/b.c", "a();\nb();\nc();\n")
    git("-C", "lib", "add", ".")
    git("-C", "lib", "commit", "-m", "Library")
    git("add", "lib")
    git("commit", "-m", "Add it")
    git("branch", "-f", "main")
    write("lib/b.c", "a();\nother();\nc();\n")
    git("-C", "lib", "commit", "-am", "Change it")
    write("lib/c.c", "a();\nb();\nc();\n")
    measure("lib/b.c", "lib/c.c")
    write(".gitconfig", SETTINGS["programs"])
    assert missed() == {"lib/b.c": [[2, 2]], "lib/c.c": [[1, 3]]}
    git("branch", "-f", "main", "HEAD^")
    assert missed() == {"lib/b.c": [[1, 3]], "lib/c.c": [[1, 3]]}


def test_code_that_comes_out_of_a_comment_has_changed():
    write("src/a.c", "/*\none();\ntwo();\n*/\nthree();\n")
    commit()
    git("branch", "-f", "main")
    write("src/a.c", "one();\ntwo();\nthree();\n")
    measure("src/a.c")
    assert missed() == {"src/a.c": [[1, 2]]}


@pytest.mark.parametrize("fault", ["typo", "option", "shallow", "no repository", "no git"])
def test_a_failure_of_git_fails_the_run(fault, monkeypatch):
    write("src/a.c", "other();\n")
    commit()
    if fault == "shallow":
        git("clone", "--depth=1", "--no-single-branch", Path.cwd().as_uri(), "runner")
        monkeypatch.chdir("runner")
    elif fault == "no repository":
        os.rename(".git", "gone")
    elif fault == "no git":
        monkeypatch.setenv("PATH", "/nowhere")
    revision = {"typo": "mian", "option": "--all", "shallow": "origin/main"}.get(fault, "main")
    measure("src/a.c")
    result = covfold("report", "t.info", f"--since={revision}", "--json=out.json", status=1)
    assert f"cannot find where HEAD left '{revision}'" in result.stderr
    assert not Path("out.json").exists()


def test_no_change_passes_and_a_diff_does_not_go_with_it():
    measure("src/old.c")
    assert missed("--fail-under-patch=100", "--fail-on-unmeasured") == {}
    covfold("summary", "t.info", "--since=main", "--diff=t.info", status=2)
