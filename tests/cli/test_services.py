"""SonarQube's XML, Coveralls' JSON and GitHub's workflow commands."""

import hashlib
import json
import os
import re
import shutil
import xml.etree.ElementTree as ElementTree
from pathlib import Path
from urllib.parse import unquote

import pytest
from manual import blocks
from support import COVFOLD, ROOT, covfold, run, section, totals, write

ODD = 'a,b:c%0A &<"é\t::x.c'


def sonarqube(*arguments):
    result = covfold("report", *arguments, "-q", "--sonarqube", "-")
    root = ElementTree.fromstring(result.stdout)
    assert (root.tag, root.attrib) == ("coverage", {"version": "1"})
    rows = {file.get("path"): [tuple(line.attrib.values()) for line in file] for file in root}
    return rows, result.stderr


def coveralls(*arguments, **variables):
    result = covfold("report", *arguments, "-q", "--coveralls", "-", env=variables)
    return json.loads(result.stdout), result.stderr


def annotations(lines, name="a.c", also=""):
    """Changes every line of a file with these counts, and reads the commands as the runner does."""
    write(name, "x\n" * len(lines))
    write("in.info", section(name, *(f"DA:{n},{count}" for n, count in enumerate(lines, 1))))
    quoted = json.dumps("b/" + name, ensure_ascii=False)
    diff = f"--- /dev/null\n+++ {quoted}\n@@ -0,0 +1,{len(lines)} @@\n" + "+x\n" * len(lines)
    printed = covfold("report", "in.info", "--diff", write("d", diff + also), "--annotations", "-")
    commands = []
    for line in printed.stdout.splitlines():
        kind, properties, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups()
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        commands.append((kind, {key: unquote(value) for key, value in pairs}, unquote(message)))
    return commands


def test_sonarqube_has_lines_and_branches_from_the_top():
    write(f"src/{ODD}", "x\n" * 5)
    branches = ["BRDA:1,0,0,1", "BRDA:1,0,1,-", "BRDA:1,U0,2,0", "BRDA:4,0,0,0"]
    write(
        "in.info",
        section(Path("src", ODD).resolve(), "DA:0,1", "DA:1,9", "DA:3,1", "DA:5,0", *branches),
    )
    rows = [("1", "true", "2", "1"), ("3", "true", "1", "0"), ("5", "false")]
    assert sonarqube("in.info")[0] == {f"src/{ODD}": rows}


def test_sonarqube_gets_no_line_beyond_the_source():
    write("a.c", "x\r\ny")
    write("in.info", section("a.c", "DA:2,1", "DA:3,0") + section("gone.c", "DA:9,0"))
    rows, warnings = sonarqube("in.info")
    assert rows == {"a.c": [("2", "true")], "gone.c": [("9", "false")]}
    assert "a.c: the counts after line 2 are left out" in warnings


def test_coveralls_has_counts_branches_and_the_digest_of_the_bytes():
    source = write(f"src/{ODD}", "\ufeffa\r\nb\r\nc\r\nd")
    branches = ["BRDA:1,0,yes,3", "BRDA:1,0,no,-", "BRDA:3,e1,4,2", "BRDA:3,U1,5,0"]
    write("in.info", section(source.resolve(), f"DA:1,{2**64 - 1}", "DA:3,0", *branches))
    job, warnings = coveralls("in.info", SOURCE_DATE_EPOCH="86400")
    file = {
        "name": f"src/{ODD}",
        "source_digest": hashlib.md5(source.read_bytes()).hexdigest(),
        "coverage": [2**64 - 1, None, 0, None],
        "branches": [1, 0, 0, 0, 1, 0, 1, 3, 3, 1, 4, 2],
    }
    assert (job, warnings) == ({"run_at": "1970-01-02T00:00:00Z", "source_files": [file]}, "")


def test_coveralls_says_what_is_wrong_with_a_source():
    write("short.c", "x\n")
    write(
        "in.info", section("gone.c", "DA:2,1", f"DA:{2**32 - 1},1") + section("short.c", "DA:2,0")
    )
    job, warnings = coveralls("in.info")
    assert job["source_files"][0] == {"name": "gone.c", "coverage": [None, 1]}
    assert job["source_files"][1]["coverage"] == [None, 0]
    assert all(words in warnings for words in ("no digest", "left out", "where the source ends"))


@pytest.mark.parametrize(
    "service, variables, pull_request",
    [
        (
            "github",
            "GITHUB_ACTIONS GITHUB_RUN_ID GITHUB_SHA GITHUB_HEAD_REF GITHUB_REF",
            "refs/pull/12/merge",
        ),
        (
            "github",
            "GITHUB_ACTIONS GITHUB_RUN_ID GITHUB_SHA GITHUB_REF_NAME GITHUB_REF",
            "refs/heads/pull/3",
        ),
        (
            "gitlab-ci",
            "GITLAB_CI CI_JOB_ID CI_COMMIT_SHA CI_COMMIT_REF_NAME CI_MERGE_REQUEST_IID",
            "12",
        ),
        ("jenkins", "JENKINS_URL BUILD_ID GIT_COMMIT BRANCH_NAME CHANGE_ID", "12"),
        (
            "circleci",
            "CIRCLECI CIRCLE_BUILD_NUM CIRCLE_SHA1 CIRCLE_BRANCH CIRCLE_PULL_REQUEST",
            "https://x/pull/12",
        ),
        (
            "travis-ci",
            "TRAVIS TRAVIS_JOB_ID TRAVIS_COMMIT TRAVIS_BRANCH TRAVIS_PULL_REQUEST",
            "false",
        ),
        ("true", "CI_NAME CI_JOB_ID CI_COMMIT_ID CI_BRANCH CI_PULL_REQUEST", "12"),
    ],
)
def test_coveralls_takes_the_job_from_the_service_but_no_token(service, variables, pull_request):
    values = dict(zip(variables.split(), ["true", "77", "abc", 'to"pic', pull_request]))
    path = write("in.info", section("a.c", "DA:1,1"))
    job, _ = coveralls(path, COVERALLS_REPO_TOKEN="secret", GITHUB_TOKEN="secret", **values)
    assert (job["service_name"], job["service_job_id"], job["commit_sha"]) == (service, "77", "abc")
    assert job["git"] == {"head": {"id": "abc"}, "branch": 'to"pic'}
    assert job.get("service_pull_request") == ("12" if "12" in pull_request else None)
    assert "secret" not in json.dumps(job)


def test_coveralls_tells_the_jobs_of_a_parallel_build_apart():
    path = write("in.info", section("a.c", "DA:1,1"))
    github = {"GITHUB_ACTIONS": "true", "GITHUB_RUN_ID": "77", "GITHUB_JOB": "test"}
    job, _ = coveralls(path, **github, COVERALLS_PARALLEL="true", COVERALLS_FLAG_NAME='a"b')
    assert (job["service_number"], job["service_job_id"]) == ("77", "test")
    assert job["parallel"] is True and job["flag_name"] == 'a"b'
    for no in ("", "0", "false"):
        assert not {"parallel", "flag_name"} & set(coveralls(path, COVERALLS_PARALLEL=no)[0])
    own = {"COVERALLS_SERVICE_NAME": "mine", "COVERALLS_SERVICE_JOB_ID": "test-2"}
    for service in (github, {}):
        job, _ = coveralls(path, **service, **own)
        assert (job["service_name"], job["service_job_id"]) == ("mine", "test-2")


def test_annotations_mark_runs_of_missed_lines():
    commands = annotations([0, 1, 0, 0], ODD)
    assert [(kind, at["file"], at["line"], at["endLine"]) for kind, at, _ in commands] == [
        ("warning", ODD, "1", "1"),
        ("warning", ODD, "3", "4"),
    ]
    assert annotations([1, 1]) == []


@pytest.mark.parametrize("places", [10, 11, 2000])
def test_annotations_stay_within_githubs_limits(places):
    commands = annotations([0, 1] * places, ODD)
    assert [kind for kind, _, _ in commands] == ["warning"] * 10 + ["notice"] * (places > 10)
    if places > 10:
        message = commands[-1][2]
        assert f"{places - 10} more:\n{ODD}:21" in message and len(message) <= 4096


def test_annotations_name_what_nothing_measures():
    write("new.c", "int x;\n")
    added = "--- /dev/null\n+++ b/new.c\n@@ -0,0 +1 @@\n+int x;\n"
    ((kind, _, message),) = annotations([1], also=added)
    assert kind == "notice" and message.endswith("\nnew.c:1")


def test_annotations_need_a_diff():
    message = covfold("report", "in.info", "--annotations", "-", status=2).stderr
    assert "--annotations needs --diff" in message


def test_the_recipes_write_the_totals():
    shutil.copytree(ROOT / "examples" / "calc", ".", dirs_exist_ok=True)
    for uploader in ("sonar-scanner", "coveralls", "codecovcli"):
        write(f"bin/{uploader}", "#!/bin/sh\n").chmod(0o755)
    os.symlink(COVFOLD, "bin/covfold")
    commit = "git -c user.name=t -c user.email=t@t commit -q --allow-empty -m"
    recipes = blocks("services")
    script = f"PATH=$PWD/bin:$PATH; git init -q; {commit} 1; git add src; {commit} 2\n"
    assert "::warning file=src/" in run("sh", "-ec", script + "".join(recipes)).stdout

    expected = totals("traces")
    rows = ElementTree.parse("sonar-coverage.xml").findall("file/lineToCover")
    files = json.loads(Path("coveralls.json").read_text())["source_files"]
    lines = [count for file in files for count in file["coverage"] if count is not None]
    branches = [count for file in files for count in file.get("branches", [])[3::4]]
    assert expected == totals("coverage.info")
    assert expected["lines"] == (sum(row.get("covered") == "true" for row in rows), len(rows))
    assert expected["lines"] == (sum(map(bool, lines)), len(lines))
    assert expected["branches"] == (sum(map(bool, branches)), len(branches))
    assert expected["branches"] == tuple(
        sum(int(row.get(key, 0)) for row in rows) for key in ("coveredBranches", "branchesToCover")
    )


def test_code_hosts_get_names_from_the_root_of_the_repository():
    run("git", "init", "-q", ".")
    diff = ""
    for path in ("web/src/a.js", "lib/b.js", "web/new.js"):
        write(path, "a();\n")
        diff += f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+a();\n"
    write("web/t.info", section("src/a.js", "DA:1,0") + section("../lib/b.js", "DA:1,0"))
    outputs = [f"--{name}={name}" for name in ("annotations", "markdown", "coveralls", "sonarqube")]
    covfold("report", "t.info", "--diff=-", *outputs, input=diff, cwd="web")
    for name in ("annotations", "markdown", "coveralls"):
        text = Path("web", name).read_text()
        assert "web/src/a.js" in text and "lib/b.js" in text and "/lib/b.js" not in text
        assert ("web/new.js" in text) == (name != "coveralls")
    assert 'path="src/a.js"' in Path("web/sonarqube").read_text()
