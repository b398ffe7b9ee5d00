"""Follows docs/tutorial.md from an empty directory to a pull request."""

import os
import re
from pathlib import Path

from capture_support import script
from manual import blocks, shell, text_of
from repository import commit, git
from support import COVFOLD


def follow_the_steps():
    """Each block of commands prints the lines of the block of text that follows it."""
    git("config", "--global", "user.name", "t")
    git("config", "--global", "user.email", "t@t")
    steps = re.findall(r"(?ms)^```(sh|text)\n(.*?)^```$", text_of("tutorial"))
    for (kind, commands), (next_kind, shown) in zip(steps, [*steps[1:], ("", "")]):
        if kind == "sh":
            shown = shown.splitlines() if next_kind == "text" else []
            fails = any(line.startswith("covfold: ") for line in shown)
            result = shell(commands, status=int(fails))
            assert set(shown) <= set((result.stdout + result.stderr).splitlines()), result.stdout
            assert not re.search("covfold: (warning|note)", result.stderr)
            os.chdir("clamp" if os.path.isdir("clamp") else ".")


def run_the_workflow(home, name, status):
    """As GitHub does, but with a clone of covfold whose build is the one under test."""
    (workflow,) = blocks("tutorial", "yaml")
    git("checkout", "--detach", "main")
    git("merge", "--no-ff", "-m", "Merge", "limit")
    git(
        "clone",
        "--depth",
        re.search(r"fetch-depth: (\d+)", workflow)[1],
        Path.cwd().as_uri(),
        home / name,
    )
    git("checkout", "limit")
    steps = re.findall(
        r"- run: (.*)", workflow.replace("${{ vars.COVFOLD_URL }}", f"{home}/covfold")
    )
    commands = "".join(f'({step})\nPATH=$(cat "$GITHUB_PATH"):/usr/bin:/bin\n' for step in steps)
    (home / f"{name}.path").touch()
    variables = {"RUNNER_TEMP": f"{home}/{name}.temp", "GITHUB_PATH": f"{home}/{name}.path"}
    log = shell(f"cd {home / name}\n{commands}", status=status, **variables).stdout
    assert (home / name / re.search(r"path: (.*)", workflow)[1] / "changes.html").exists()
    return log


def test_from_nothing_to_a_gate_in_ci(tmp_path, monkeypatch):
    git("init", "covfold")
    monkeypatch.chdir("covfold")
    script("scripts/build", f"mkdir build; ln -s {COVFOLD} build/covfold")
    commit(".")
    os.chdir(tmp_path)
    follow_the_steps()
    git("commit", "-m", "Limit", "clamp.c")
    git("stash")
    assert "::warning file=clamp.c,line=6," in run_the_workflow(tmp_path, "untested", status=1)
    git("stash", "pop")
    commit(".")
    assert "::warning" not in run_the_workflow(tmp_path, "tested", status=0)
