"""Coverage by author and by age."""

import collections
import json
import os
import random
import re
from datetime import datetime
from pathlib import Path

import pytest
from repository import git
from site_support import column, follow, genhtml, page, report, table, words
from support import covfold, run, section, write

NOW, DAY = 1700000000, 24 * 3600


def commit_as(name, days_ago, directory="."):
    git("-C", directory, "add", ".")
    author = f"--author={name} <{name.lower()}@example.org>"
    git("-C", directory, "commit", author, f"--date=@{NOW - days_ago * DAY}", "-m", "Change")


@pytest.fixture(autouse=True)
def project(isolated):
    git("init", "-b", "main")
    write(".gitignore", "site\n*.info\n")
    write("a.c", "one\ntwo\n// three\n")
    commit_as("Ann", 200)
    write("a.c", "one\ntwo\n// three\nfour\nfive\n")
    commit_as("Bob & Co", 10)
    write("a.info", section("a.c", "DA:1,1", "DA:2,1", "DA:4,0", "DA:5,1", "BRDA:5,0,0,0"))


def groups(*inputs, **options):
    data = json.loads(covfold("summary", "--json", "--blame", *inputs, **options).stdout)
    return [
        {group["name"]: list(group["lines"].values()) for group in data[kind] if group["files"]}
        for kind in ("authors", "ages")
    ]


def cells(name="a.c.gcov.html"):
    return {cell.parent["id"]: cell.text for cell in page(name).select("small.who")}


def test_each_figure_leads_to_its_lines():
    assert "Bob & Co    50.0% 1/2" in report("a.info", "--blame").stdout
    short = git("rev-parse", "--short=7", "HEAD").strip()
    assert cells() == dict.fromkeys(["L4", "L5"], f"Bob & Co · 2023-11-04 · {short}")
    authors = page("authors.html")
    assert [row[:3] for row in table(authors)] == [
        ["Bob & Co", "50.0% 1/2", "1"],
        ["Ann", "100.0% 2/2", ""],
    ]
    for name in ("Bob & Co", "8 to 30 days"):
        lines = page(follow("authors.html", authors.find("a", string=name))).select(".ranges a")
        assert [link["href"] for link in lines] == ["a.c.gcov.html#L4", "a.c.gcov.html#L5"]
    report("a.info")
    assert not list(Path("site").glob("a[ug]*"))


def test_edits_untracked_files_submodules_mailmap_and_outsiders(tmp_path_factory):
    library = tmp_path_factory.mktemp("library")
    git("init", library)
    write(library / "l.c", "lib\n")
    commit_as("Cy", 1, library)
    git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    write(".mailmap", "Ann Smith <ann@example.org>\n")
    write("a.c", "one\nedited\n// three\nfour\nfive\n")
    outsider = write(tmp_path_factory.mktemp("outside") / "o.h", "x\n")
    paths = ["lib/l.c", write("-new file.c", "x\n"), outsider, "gone.c"]
    more = write("more.info", "".join(section(path, "DA:1,0") for path in paths))
    assert groups("a.info", more) == [
        {"Ann Smith": [1, 1], "Bob & Co": [1, 2], "Cy": [0, 1]}
        | {"Not committed yet": [1, 2], "Unknown": [0, 2]},
        {
            "Up to 7 days": [1, 3],
            "8 to 30 days": [1, 2],
            "Over 180 days": [1, 1],
            "Unknown": [0, 2],
        },
    ]


def test_a_shallow_clone_gets_a_warning():
    git("clone", "--depth=1", Path.cwd().as_uri(), "shallow")
    assert covfold("summary", "a.info", "--blame").stderr == ""
    assert "--unshallow" in covfold("summary", "../a.info", "--blame", cwd="shallow").stderr


@pytest.mark.native
def test_without_git_or_a_repository():
    no_git = os.environ | {"PATH": "/nonexistent"}
    assert "come from git" in covfold("summary", "a.info", "--blame", env=no_git, status=1).stderr
    run("rm", "-rf", ".git")
    assert "no source has an author" in covfold("summary", "a.info", "--blame", status=1).stderr


def test_genhtmls_options_drive_the_same_views():
    name = f"{Path.cwd().name}/a.c.gcov.html"
    blame = ["a.info", "--annotate-script", "gitblame.pm,--domain,example.org"]
    genhtml(*blame, "--date-bins", "100", "--date-labels", "new,old")
    assert column(page("authors.html")) == ["new", "old"]
    assert list(cells(name)) == ["L1", "L2", "L4", "L5"]
    genhtml("--show-owners", *blame, "--show-noncode")
    assert column(page("authors.html")) == ["bob & co"] and cells(name)["L3"].startswith("ann · ")
    genhtml(*blame, "--show-owners", "all")
    assert column(page("authors.html")) == ["bob & co", "ann"]
    assert words(page("authors.html").select("h2")[1]) == "By when that was"
    assert "4 date bins, but 1" in covfold("genhtml", *blame, "--date-labels=x", status=1).stderr


@pytest.mark.parametrize(
    "key, value",
    [
        ("i18n.logOutputEncoding", "ISO-8859-1"),
        ("i18n.logOutputEncoding", "UTF-16"),
        ("i18n.commitEncoding", "ISO-8859-1"),
        ("blame.showEmail", "true"),
        ("color.ui", "always"),
    ],
)
def test_names_do_not_depend_on_gits_settings(key, value):
    write("a.c", "1\n2\n3\n4\n5\n")
    commit_as("Zoë", 1)
    git("config", key, value)
    assert groups("a.info", env=os.environ | {"GIT_ICASE_PATHSPECS": "1"})[0] == {"Zoë": [3, 4]}


@pytest.mark.parametrize(
    "date, time",
    [
        ("2023-11-13", "2023-11-13T00:00:00"),
        ("2023-11-13T22:13Z", "2023-11-13T22:13:00"),
        ("2023-11-13T23:43:20.25+01:30", "2023-11-13T22:13:20"),
        ("2023-11-13 17:13:20 -0500", "2023-11-13T22:13:20"),
        ("2023-11-14T07:13:20+09", "2023-11-13T22:13:20"),
        ("2023-11-13T22:13:20+01:99", None),
        ("2023-11-13T22:13:20+", None),
        ("2023-11-13T22:13:20 CET", None),
        ("2023-13-01", None),
    ],
)
def test_the_dates_of_an_annotate_script(date, time):
    """A line turns a day old at just the right second."""
    write("who", f'#!/bin/sh\nsed "s/^/c1|ann|{date}|/" "$1"\n').chmod(0o755)
    options = ["a.info", "--annotate-script=./who", "--date-bins=0", "--date-labels=new,old"]
    if not time:
        assert "not COMMIT|AUTHOR|DATE|TEXT" in covfold("genhtml", *options, status=1).stderr
        return
    next_day = int(datetime.fromisoformat(time + "+00:00").timestamp()) + DAY
    for now, age in ((next_day - 1, "new"), (next_day, "old")):
        genhtml(*options, env=os.environ | {"SOURCE_DATE_EPOCH": str(now)})
        assert [row[0] for row in table(page("authors.html")) if "3/4" in row[1]] == [age]


@pytest.mark.parametrize("when", ["2023-11-10T23:30:00-08:00", "2023-11-10T00:30:00+05:30"])
def test_a_day_is_the_authors_own(when):
    write("a.c", "one\ntwo\n// three\nFOUR\nfive\n")
    git("commit", "-am", "Change", f"--date={when}")
    assert "2023-11-10" in git("blame", "-L4,4", "a.c")
    report("a.info", "--blame")
    assert "2023-11-10" in cells()["L4"]
    write("annotate", f"#!/bin/sh\nsed 's/^/1|Ann|{when}|/' $1\n").chmod(0o755)
    covfold("genhtml", "-o", "site", "a.info", "--annotate-script", "./annotate")
    assert "2023-11-10" in cells(f"{Path.cwd().name}/a.c.gcov.html")["L4"]


def test_ranges_say_who_and_when_with_the_newest_first():
    write("a.c", "ONE\ntwo\n// three\nfour\nfive\nsix\n")
    commit_as("Cy", 9)
    write("z.c", "z\n")
    commit_as("Di", 8)
    missed = section("a.c", *(f"DA:{n},0" for n in (1, 2, 4, 5, 6))) + section("z.c", "DA:1,0")
    report(write("a.info", missed), "--blame")
    soup = page(follow("authors.html", page("authors.html").find("a", string="8 to 30 days")))
    assert [words(span).rsplit(" · ", 1)[0] for span in soup.select(".ranges > span")] == [
        "1 Di · 2023-11-06",
        "1 6 Cy · 2023-11-05",
        "4-5 Bob & Co · 2023-11-04",
    ]
    assert column(soup, -1) == ["2023-11-06", "2023-11-05"]


@pytest.mark.parametrize("seed", range(4))
def test_every_line_has_the_author_that_git_blame_gives(seed):
    """Files are added, edited, renamed and merged, and some are edited after the last commit."""
    rng = random.Random(seed)
    write(".mailmap", "Mapped <p1@example.org>\n")

    def change(step, directory):
        old = sorted(Path(directory).glob("*.c"))
        kind = rng.choice(["add", "add", "edit", "rename"]) if old else "add"
        if kind == "rename":
            rng.choice(old).rename(f"{directory}/moved {step}.c")
        else:
            path = rng.choice(old) if kind == "edit" else Path(f"{directory}/é{step}.c")
            write(path, (path.read_text() if kind == "edit" else "") + f"line {step}\n" * 3)

    for step in range(0, 24, 4):
        change(step, "main")
        commit_as(f"P{step}", 100 - step)
        git("checkout", "-b", f"side{step}")
        for side in (step + 1, step + 2):
            change(side, "side")
            commit_as(f"P{side}", 100 - side)
        git("checkout", "main")
        git("merge", rng.choice(["--no-ff", "--ff"]), "--no-edit", f"side{step}")
    paths = sorted(Path().glob("*/*.c"))
    for path in rng.sample(paths, 2):
        write(path, "edited\n" + path.read_text())

    expected = collections.Counter()
    for path in paths:
        names = re.findall(r"(?m)^author (.*)", git("blame", "--line-porcelain", path))
        expected.update(name.replace("Committed Yet", "committed yet") for name in names)
        lines = [f"DA:{number + 1},1" for number in range(len(names))]
        write(f"{path}.info", section(str(path), *lines))
    assert groups("main", "side")[0] == {name: [n, n] for name, n in expected.items()}


def test_a_file_of_one_commit_is_not_blamed(monkeypatch):
    write("b.c", "one\n")
    commit_as("Cy", 1)
    monkeypatch.setenv("GIT_TRACE", str(Path("trace").resolve()))
    assert groups("a.info", write("b.info", section("b.c", "DA:1,0")))[0]["Cy"] == [0, 1]
    assert re.findall(r"git blame .* (\S+)", Path("trace").read_text()) == ["a.c"]


def test_a_file_is_blamed_in_the_nearest_repository_and_as_its_bytes_are():
    write("inner/b.c", "one\n")
    write("c.c", "one\n")
    commit_as("Outer", 1)
    git("init", "inner")
    commit_as("Inner", 1, "inner")
    write("c.c", "\ufeffone\n")
    write("b.info", section("inner/b.c", "DA:1,0") + section("c.c", "DA:1,1"))
    assert groups("b.info")[0] == {"Inner": [0, 1], "Not committed yet": [1, 1]}
