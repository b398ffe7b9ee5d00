"""A repository that git will not read is never taken for no repository."""

import json
import os
import shutil
from pathlib import Path

import pytest
from repository import commit, git
from support import covfold, section, write

VERSIONS = ["lcov", "-a", "a.info", "--version-script=gitversion", "--rc=compute_file_version=1"]


@pytest.fixture(autouse=True)
def project(isolated):
    git("init", "-b", "main")
    write("src/a.c", "one();\n")
    write("a.info", section("src/a.c", "DA:1,1"))


@pytest.fixture(params=["owner", "setting", "worktree"])
def cause(request, monkeypatch):
    """Makes git refuse, and gives words of the message."""
    commit()
    covfold("merge", "a.info", "-o", "old.covfold")
    if request.param == "owner":
        monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        return f"run `git config --global --add safe.directory {Path.cwd()}`"
    if request.param == "setting":
        write(".git/config", "[broken\n")
        return "bad config line"
    shutil.rmtree(".git")
    write(".git", "gitdir: /gone/.git/worktrees/a\n")
    return "/gone/.git/worktrees/a"


def test_a_history_gets_no_empty_commit(cause):
    history = ["summary", "a.info", "--history", "h"]
    assert cause in covfold(*history, status=1).stderr and not os.path.exists("h")
    assert cause in covfold(*history, "--ignore-errors", "utility").stderr
    assert cause in covfold(*history, "--history-read-only").stderr


def test_what_needs_git_fails(cause):
    for words in (
        ["summary", "a.info", "--blame"],
        ["summary", "a.info", "--since=main"],
        VERSIONS,
    ):
        assert cause in covfold(*words, status=1).stderr


def test_what_can_do_without_it_warns(cause):
    assert cause in covfold("summary", "a.info", "--sources", "src").stderr
    write("src/a.c", "two();\n")
    assert cause in covfold("summary", "a.info", "--baseline", "old.covfold").stderr


@pytest.mark.parametrize("has_repository", [True, False])
def test_no_commit_and_no_repository_are_no_refusals(has_repository):
    if not has_repository:
        shutil.rmtree(".git")
    covfold("summary", "a.info", "--history", "h", "--sources", "src", "--strict")
    assert json.loads(Path("h").read_text())["commit"] == ""
    result = covfold(*VERSIONS)
    assert "VER:" in result.stdout and "git" not in result.stderr
