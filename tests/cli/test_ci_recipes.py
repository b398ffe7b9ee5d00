"""Runs the commands that the pages on CI, changes and Cobertura give."""

import os
import re
from pathlib import Path

import pytest
from cobertura_rules import checked
from manual import blocks, text_of
from repository import commit, git
from support import COVFOLD, covfold, run, section, write

RECIPES = text_of("ci")


@pytest.fixture(autouse=True)
def project(isolated, monkeypatch):
    git("init", "-b", "main")
    write("src/core/a.c", "one();\n")
    commit()
    covfold("merge", "-", "-o", "main.covfold", input=section("src/core/a.c", "DA:1,0"))
    git("checkout", "-b", "topic")
    source = write("src/core/a.c", "one();\ntwo();\n").resolve()
    commit()
    write("traces/a.info", section(source, "FN:1,f", "BRDA:2,0,0,1", "DA:1,1", "DA:2,1"))

    os.mkdir("bin")
    Path("bin/covfold").symlink_to(COVFOLD)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "step.md")


def run_recipe(heading, status=0, **variables):
    recipe = RECIPES.split(f"## {heading}")[1].split("\n## ")[0]
    commands = re.findall(r"^ *(?:sh '|- run: |- )((?:covfold|git|cat) .*?)'?$", recipe, re.M)
    assert any("covfold report" in command for command in commands)
    log = run("sh", "-ec", "\n".join(commands), status=status, env=os.environ | variables).stdout
    assert Path("site/index.html").exists()
    return log


def commit_of(name):
    return git("rev-parse", name).strip()


def let_main_move_on():
    """Someone else adds eight covered lines. Returns where the topic began."""
    start = commit_of("main")
    git("checkout", "main")
    write("src/other.c", "".join(f"other{n}();\n" for n in range(8)))
    commit()
    git("checkout", "topic")
    return start


def check_out_the_merge():
    git("checkout", "--detach", "main")
    git("merge", "--no-ff", "-m", "Merge", "topic")
    write("traces/other.info", section("src/other.c", *(f"DA:{n},1" for n in range(1, 9))))


def measure_the_patch(count):
    write("traces/a.info", section("src/core/a.c", "DA:1,1", f"DA:2,{count}"))


def test_jenkins_publishes_after_a_missed_threshold():
    run_recipe("Jenkins")
    measure_the_patch(0)
    run_recipe("Jenkins", status=1)
    assert checked("coverage.xml").find(".//class").get("filename") == "src/core/a.c"
    assert re.search(r"recordCoverage\(.*enabledForFailure: true", RECIPES)
    assert re.search(r"cobertura coberturaReportFile.*onlyStable: false", RECIPES)


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize("merged_results", [False, True])
def test_gitlab_judges_only_the_merge_requests_lines(merged_results, count):
    assert '- if: $CI_PIPELINE_SOURCE == "merge_request_event"' in RECIPES
    start = let_main_move_on()
    if merged_results:
        check_out_the_merge()
    measure_the_patch(count)
    log = run_recipe(
        "GitLab",
        status=1 - count,
        CI_MERGE_REQUEST_DIFF_BASE_SHA=start,
        CI_MERGE_REQUEST_TARGET_BRANCH_SHA=commit_of("main") if merged_results else "",
    )
    assert f"({count}/1 changed lines)" in log and checked("coverage.xml") is not None


def test_gitlab_on_the_default_branch():
    pattern = re.search(r"coverage: '/(.*)/'", RECIPES)[1]
    assert re.search(pattern, run_recipe("GitLab"), re.M)[0].endswith(" 100.0%")


@pytest.mark.parametrize("count", [0, 1])
def test_github_judges_only_the_pull_requests_lines(count, monkeypatch):
    of_request, of_push = re.search(r"== 'pull_request' && '(.*)' \|\| '(.*)' ", RECIPES).groups()
    let_main_move_on()
    check_out_the_merge()
    measure_the_patch(count)
    depth = re.search(r"fetch-depth: (\d+)", RECIPES)[1]
    git("clone", "--depth", depth, Path.cwd().as_uri(), "runner")
    os.rename("traces", "runner/traces")
    monkeypatch.chdir("runner")
    log = run_recipe("GitHub", status=1 - count, BASE=of_request)
    assert ("::warning file=src/core/a.c,line=2," in log) == (count == 0)
    assert f"**{100 * count}.0%** of the changed lines" in Path("summary.md").read_text()
    run_recipe("GitHub", BASE=of_push)
    assert Path("step.md").exists() and "%" in Path("site/badge.svg").read_text()


@pytest.mark.parametrize("page, output", [("changes", "summary.md"), ("cobertura", "coverage.xml")])
def test_examples(page, output):
    write("python/coverage.xml", covfold("report", "traces", "--cobertura=-").stdout)
    run("sh", "-ec", "".join(blocks(page)))
    assert Path(output).exists()


def test_five_builds_and_a_pull_request():
    on_main, choose, on_request = blocks("teams")
    source = "".join(f"int f{n}(void)\n{{\n    return {n};\n}}\n" for n in range(5))

    def run_tests(count):
        run("rm", "-rf", "traces")
        run("gcc", "--coverage", "-c", "src/core/a.c")
        for n in range(count):
            write("t.c", f"int f{n}(void);\nint main(void) {{ f{n}(); }}\n")
            run("sh", "-ec", "gcc -c t.c; gcc --coverage a.o t.o; rm -f a.gcda; ./a.out")
            covfold("capture", "a.gcda", "-t", f"test{n}", "-o", f"traces/{n}.info")

    git("checkout", "main")
    write(".git/info/exclude", "/t.c\n/site/\n")
    write(".github/CODEOWNERS", "/src/core/ @acme/core\n")
    for build, (tests, status) in enumerate([(2, 0), (4, 0), (3, 1), (3, 1), (4, 0)], 1):
        write("src/core/a.c", source + f"/* {build} */\n")
        commit()
        run_tests(tests)
        run("sh", "-ec", on_main, status=status, env=os.environ | {"BUILD": f"b{build}"})
    top = Path("site/index.html").read_text()
    assert top.partition("The latest builds")[2].count("failed the ratchet") == 2
    assert "points since b4" in top
    assert commit_of("main") in Path("cache/history.jsonl").read_text()

    git("checkout", "-B", "topic")
    write("src/core/a.c", source.replace("return 1", "return 9") + "/* 5 */\n")
    commit()
    run("sh", "-ec", choose)
    assert Path("tests-to-run").read_text() == "test1\n"
    run_tests(3)
    assert "must keep its coverage" in run("sh", "-ec", on_request, status=1).stderr
    assert "| `@acme/core` | 60.0% |" in Path("summary.md").read_text()
    assert Path("cache/history.jsonl").read_text().count("\n") == 5
