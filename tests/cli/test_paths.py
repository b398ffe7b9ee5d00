"""Which file a record is about, and what the outputs call it."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest
from support import covfold, records, section, write


def measure(tracefile, *paths, hit=1):
    write(tracefile, "".join(section(path, f"DA:1,{hit}") for path in paths))


def sources(*paths):
    for path in paths:
        write(path, f"// {path}\n")


def hits(*arguments):
    result = covfold("summary", "--json", *arguments)
    return {file["path"]: file["lines"]["hit"] for file in json.loads(result.stdout)["files"]}


def from_top(*arguments):
    xml = covfold("report", "-q", "--cobertura", "-", *arguments).stdout
    return sorted(re.findall('filename="([^"]*)"', xml))


def cobertura(path, roots, *names):
    listed = "".join(f"<source>{root}</source>" for root in roots)
    line = '<line number="1" hits="1" branch="true" condition-coverage="50% (1/2)"/>'
    classes = "".join(f'<class filename="{name}"><lines>{line}</lines></class>' for name in names)
    packages = f"<packages><package><classes>{classes}</classes></package></packages>"
    write(path, f"<coverage><sources>{listed}</sources>{packages}</coverage>")


@pytest.fixture
def packages():
    sources("pk/ui/src/a.js", "pk/db/src/a.js")
    measure("pk/ui/coverage/lcov.info", "src/a.js")
    measure("pk/db/coverage/lcov.info", "src/a.js", hit=0)


BOTH = {"pk/db/src/a.js": 0, "pk/ui/src/a.js": 1}


def test_a_name_does_not_depend_on_the_other_inputs(packages):
    assert hits("pk/ui") == {"pk/ui/src/a.js": 1}
    assert from_top("pk/ui") == ["pk/ui/src/a.js"]
    assert records(covfold("merge", "pk/ui").stdout, "SF") == ["SF:pk/ui/src/a.js"]
    assert "`pk/db/src/a.js`" in covfold("report", "pk/db", "--markdown", "-").stdout
    assert covfold("report", "pk/ui", "--html", "site", "--no-prefix").stderr == ""
    assert "pk/ui/src/a.js" in Path("site/pk/ui/src/a.js.gcov.html").read_text()


def test_an_absolute_path_stays_but_on_the_terminal():
    sources("src/a.c")
    measure("a.info", path := str(Path("src/a.c").resolve()))
    assert hits("a.info") == {path: 1}
    assert hits("a.info", "--paths-from-top") == {"src/a.c": 1}
    assert "\nsrc/a.c " in covfold("summary", "a.info").stdout


def test_several_roots_are_named_from_the_top(packages):
    assert hits("pk") == BOTH
    assert hits("pk", "--paths-as-written") == {"src/a.js": 1}
    assert from_top("pk", "--paths-as-written") == ["src/a.js"]


def test_staged_merges(packages):
    for name in "ui", "db":
        covfold("merge", f"pk/{name}", "-o", f"parts/{name}.info")
    assert covfold("merge", "parts").stdout == covfold("merge", "pk").stdout


def test_lcov_adds_equal_paths_up_and_says_so(packages):
    result = covfold("lcov", "-a", "pk/ui/coverage/lcov.info", "-a", "pk/db/coverage/lcov.info")
    assert records(result.stdout, "SF") == ["SF:src/a.js"]
    assert "src/a.js means both pk/db/src/a.js and pk/ui/src/a.js" in result.stderr


@pytest.mark.parametrize(
    "options, kept",
    [
        (["--exclude=pk/db/*"], ["pk/ui/src/a.js"]),
        (["--exclude=*/db/*"], ["pk/ui/src/a.js"]),
        (["--include=pk/db"], ["pk/db/src/a.js"]),
        (["--include=src/*"], list(BOTH)),
    ],
)
def test_patterns_see_the_names_that_are_shown(packages, options, kept):
    assert list(hits("pk", "--strict", *options)) == kept


def test_a_pattern_matches_the_spelling_or_the_name_from_the_top():
    sources("app/src/a.js", "app/tools/b.js")
    os.symlink("tools", "app/bin")
    measure("app/lcov.info", "src/a.js", "bin/b.js")
    for pattern in "bin/*", "app/tools/*":
        assert list(hits("app", "--strict", f"--include={pattern}")) == ["app/tools/b.js"]
        assert list(hits("app", "--strict", f"--exclude={pattern}")) == ["app/src/a.js"]
        covfold("summary", "app", "--strict", f"--fail-under-lines={pattern}=100")


def test_collected_reports_need_their_roots():
    sources(*BOTH)
    measure("build/ui.info", "src/a.js")
    measure("build/db.info", "src/a.js", hit=0)
    warning = covfold("merge", "build").stderr
    assert "may be pk/db/src/a.js or pk/ui/src/a.js" in warning and "--root-of" in warning
    assert hits("build", "--strict", "--root-of=ui.*=pk/ui", "--root-of=db=pk/db") == BOTH
    assert hits("build", "--root-of=ui.info=no/checkout") == {
        "no/checkout/src/a.js": 1,
        "src/a.js": 0,
    }
    assert "'x=pk' is unused" in covfold("merge", "build", "--root-of=x=pk").stderr


def test_a_stage_tells_of_names_that_would_not_lead_back(packages):
    measure("pk/ui/more.info", "src/a.js", "gone.js")
    assert "gone.js is not found" in covfold("merge", "pk/ui").stderr
    covfold("merge", "pk/ui", "--strict", "--root-of=pk/ui=pk/ui")
    write("src/a.js", "other();\n")
    measure("top.info", "src/a.js")
    assert "save the tracefile elsewhere" in covfold("merge", "top.info", "-o", "pk/ui/all").stderr
    covfold("merge", "top.info", "--strict", "-o", "pk/all")


def test_files_whose_names_a_tracefile_cannot_tell_apart_are_one():
    for package in ("p\nq", "p q"):
        write(f"{package}/a.js", package)
        measure(f"{package}/a.info", "a.js")
    assert covfold("merge", "p\nq", "p q").stdout.count("SF:") == 1


def test_a_shard_away_from_its_package_is_pointed_out(packages):
    measure("shard.info", "src/a.js")
    assert "--root-of" in covfold("merge", "pk/ui", "shard.info").stderr
    assert hits("pk/ui", "shard.info", "--strict", "--root-of=shard=pk/ui") == {"pk/ui/src/a.js": 1}


@pytest.mark.parametrize(
    "options", [["--root-of=x"], ["--root-of==x"], ["--paths-as-written", "--paths-from-top"]]
)
def test_wrong_usage(options):
    assert options[0].partition("=")[0] in covfold("merge", "a", *options, status=2).stderr


def test_a_missing_or_copied_file_does_not_rename_the_others():
    sources("app/src/a.js")
    write("app/setup.js", "same\n")
    write("setup.js", "same\n")
    measure("app/coverage/lcov.info", "src/a.js", "src/gone.js", "setup.js")
    assert list(hits("app")) == ["app/src/a.js", "setup.js", "src/gone.js"]


def test_copies_from_windows_are_copies():
    write("src/a.c", "x;\ny;\n")
    write("jobs/windows/src/a.c", "\ufeffx;\r\ny;\r\n")
    write("jobs/edited/src/a.c", "x;\ny;\nz;\n")
    measure("jobs/windows/lcov.info", "src\\a.c")
    measure("jobs/edited/lcov.info", "src/a.c")
    assert list(hits("jobs")) == ["jobs/edited/src/a.c", "src/a.c"]


def test_links(tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    sources("src/a.c", outside / "lib.c")
    os.symlink("src", "include")
    os.symlink(outside, "vendor")
    os.symlink(Path.cwd(), outside / "checkout")
    os.symlink("loop.c", "loop.c")
    measure("a.info", "include/a.c", outside / "checkout/src/a.c", "vendor/lib.c", "loop.c")
    assert list(hits("a.info")) == ["loop.c", "src/a.c", "vendor/lib.c"]
    assert from_top("a.info") == ["loop.c", "src/a.c", "vendor/lib.c"]
    covfold("genhtml", "a.info", "-o", "site", "--no-prefix", "--ignore-errors=source")
    assert list(Path("site").glob("**/include/a.c.gcov.html"))


def test_an_input_behind_a_link(packages, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    measure(outside / "lcov.info", "src/a.js")
    os.symlink(outside, "pk/ui/elsewhere")
    os.symlink("pk/db/coverage/lcov.info", "db.info")
    assert hits("pk/ui/elsewhere/lcov.info", "db.info") == BOTH


@pytest.mark.parametrize(
    "uri, path",
    [
        ("file:///r/a%20b%C3%A4.ts", "/r/a bä.ts"),
        ("FILE://localhost/r/100%.ts", "/r/100%.ts"),
        ("file:/r/a.ts", "/r/a.ts"),
        ("file:///c%3A/r/a.ts", "c:/r/a.ts"),
        ("file://C:/r/a.ts", "C:/r/a.ts"),
        ("file:///r/a%0Ab%00.ts", "/r/a b .ts"),
    ],
)
def test_uris(uri, path):
    measure("a.info", uri)
    assert records(covfold("merge", "a.info").stdout, "SF") == [f"SF:{path}"]
    assert records(covfold("merge", "a.info", "--paths-as-written").stdout, "SF") == [f"SF:{uri}"]


def test_packages_of_the_jvm():
    files = [
        "pay/src/main/java/com/acme/Main.java",
        "pay/src/main/kotlin/com/acme/Tax.kt",
        "ship/src/main/java/com/acme/Main.java",
    ]
    sources(*files, "pay/src/debug/java/com/acme/Main.java")
    measure("pay/target/site/lcov.info", "com/acme/Main.java", "com/acme/Tax.kt")
    measure("ship/target/site/lcov.info", "com/acme/Main.java")
    assert list(hits(".")) == files


@pytest.mark.parametrize(
    "manifest",
    [
        "module x.org/m/v2\n",
        '// module no\r\nmodule "x.org/m/v2" // old\r\n',
        "module (\nx.org/m/v2\n)",
    ],
)
def test_import_paths_of_go(manifest):
    sources("svc/calc/a.go", "svc/tool/calc/a.go")
    write("svc/go.mod", manifest)
    write("svc/tool/go.mod", "module x.org/tool\n")
    measure("svc/tool/out/a.info", "x.org/m/v2/calc/a.go", "x.org/tool/calc/a.go")
    assert from_top("svc") == ["svc/calc/a.go", "svc/tool/calc/a.go"]
    cobertura("svc/c.xml", ["/usr/local/go/src"], "x.org/m/v2/calc/a.go")
    assert from_top("svc/c.xml") == ["svc/calc/a.go"]


def test_the_sources_of_cobertura():
    sources("py/src/a.py", "py/lib/b.py", "py/src/twice.py", "py/lib/twice.py")
    cobertura("py/out/c.xml", ["src", "lib"], "a.py", "b.py")
    assert from_top("py/out/c.xml", "--strict") == ["py/lib/b.py", "py/src/a.py"]
    cobertura("c.xml", ["/ci/py/src", "/ci/py/lib"], "b.py", "twice.py")
    result = covfold("merge", "c.xml", "--substitute=s#^/ci/##")
    assert records(result.stdout, "SF", "BRF") == [
        "SF:py/lib/b.py",
        "BRF:2",
        "SF:py/src/twice.py",
        "BRF:2",
    ]
    assert "may be py/lib/twice.py or py/src/twice.py, and is counted as py/src/" in result.stderr


@pytest.mark.parametrize("former", ["/ci/job (1)/it's#2/", "C:\\agent\\work\\"])
@pytest.mark.parametrize("output", ["--html=site", "--cobertura=c.xml"])
def test_the_warning_spells_out_the_substitution(former, output):
    sources("src/a.c", "src/b.c", "config.h")
    measure("a.info", f"{former}src/a.c", f"{former}src/b.c", "/opt/sdk/config.h")
    assert covfold("merge", "a.info").stderr == ""
    (cure,) = re.findall("--substitute .*'", covfold("report", "a.info", output).stderr)
    assert list(hits("a.info", *shlex.split(cure))) == ["/opt/sdk/config.h", "src/a.c", "src/b.c"]


def baseline_changes(*arguments):
    return json.loads(covfold("summary", "--json", *arguments).stdout)["changes"]["lines"]


def test_a_baseline_pairs_wherever_it_is_kept(packages):
    measure("main.info", "src/a.js")
    assert baseline_changes("pk/db", "--baseline=main.info") == {"lost": 1}
    sources("old/src/a.js")
    measure("old/lcov.info", "src/a.js")
    assert baseline_changes("pk/db", "--baseline=old") == {"lost": 1}
    covfold("merge", "pk", "-o", "all.info")
    assert baseline_changes("pk/db", "--baseline=all.info") == {"still_missed": 1}


def test_a_baseline_does_not_pair_namesakes(packages):
    sources("pk/ui/src/new.js", "pk/db/src/new.js")
    measure("pk/ui/today.txt", "src/a.js", "src/new.js")
    measure("pk/db/more.info", "src/new.js", hit=0)
    assert baseline_changes("pk/ui/today.txt", "--baseline=pk") == {
        "included_hit": 1,
        "still_hit": 1,
    }


def test_set_operations_know_one_file_by_two_paths():
    sources("src/a.c", "src/b.c")
    measure("a.info", "src/a.c", "src/b.c")
    measure("b.info", Path("src/a.c").resolve())
    assert hits("a.info", "--intersect=b.info") == {"src/a.c": 1}


def added_line(path):
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n@@ -0,0 +1 @@\n+// {path}\n"


def assert_contested(*arguments, changed):
    assert "several inputs name" in covfold("merge", *arguments).stderr
    covfold("summary", *arguments, "--fail-under-lines=1", status=1)
    covfold("summary", *arguments, "--fail-under-lines=1", "--ignore-errors=path")
    gate = ("--diff=-", "--fail-under-patch=80")
    for path in changed:
        covfold("summary", *arguments, *gate, input=added_line(path), status=1)
        of_another_text = added_line(path).replace("+// ", "+other ")
        covfold("summary", *arguments, *gate, input=of_another_text, status=1)


@pytest.mark.parametrize("second", ["src/a.js", "./src/a.js", "src\\a.js"])
def test_collected_reports_of_packages_at_any_depth(second):
    paths = ["pk/@scope/ui/src/a.js", "apps/web/v2/core/db/src/a.js"]
    sources(*paths, "core/x.c")
    measure("out/1.info", "src/a.js", "core/x.c")
    measure("out/2.info", second, "core/x.c", hit=0)
    assert_contested("out", changed=paths)
    covfold("summary", "out", "--fail-under-lines=x.c=100")
    covfold("summary", "out", "--diff=-", "--fail-under-patch=80", input=added_line("core/x.c"))


def test_shards_of_the_only_package_with_that_file_are_in_no_doubt():
    sources("pk/ui/src/a.js", "pk/ui/node_modules/x/src/a.js", ".cache/src/a.js")
    measure("out/1.info", "src/a.js")
    measure("out/2.info", "src/a.js", hit=0)
    covfold("summary", "out", "--strict", "--fail-under-lines=100")


def test_source_roots_that_each_have_the_file(packages):
    roots = ("--source-root=.", "--source-root=pk/ui", "--source-root=pk/db")
    measure("out/1.info", "src/a.js")
    measure("out/2.info", "src/a.js", hit=0)
    assert_contested("out", *roots, changed=BOTH)
    assert hits("out", *roots, "--strict", "--root-of=1=pk/ui", "--root-of=2=pk/db") == BOTH


def test_a_package_with_a_namesake_at_the_top():
    sources("src/a.js", "pk/db/src/a.js")
    measure("out/1.info", "src/a.js")
    measure("out/2.info", "src/a.js")
    assert covfold("merge", "out").stderr == ""
    write("out/2.info", section("src/a.js", "DA:1,0", "DA:2,0"))
    assert_contested("out", changed=["src/a.js", "pk/db/src/a.js"])


def test_inputs_beside_their_sources_but_outside_the_top(packages, monkeypatch):
    os.mkdir("elsewhere")
    monkeypatch.chdir("elsewhere")
    assert_contested("../pk", changed=[])


def test_packages_that_were_measured_at_one_path_of_their_containers(packages):
    measure("pk/ui/coverage/lcov.info", "/app/src/a.js")
    measure("pk/db/coverage/lcov.info", "/app/src/a.js", hit=0)
    assert_contested("pk", changed=BOTH)
    assert "--substitute can take /app/ off" in covfold("merge", "pk").stderr
    assert hits("pk", "--strict", "--substitute=s#^/app/##") == BOTH


def test_a_generated_file_that_two_packages_name(packages):
    for name in "ui", "db":
        measure(f"pk/{name}/coverage/lcov.info", "src/a.js", "dist/gen.js")
    assert "may be pk/db/dist/gen.js or pk/ui/dist/gen.js" in covfold("merge", "pk").stderr


def test_the_pattern_of_a_root_in_any_case(packages):
    measure("UI.info", "src/a.js")
    write("rc", "case_insensitive = 1\n")
    assert from_top("UI.info", "--config-file=rc", "--root-of=ui=pk/ui") == ["pk/ui/src/a.js"]


def test_no_output_replaces_a_measured_source(packages):
    result = covfold("report", "pk", "--json=./pk/ui/src/a.js", status=1)
    assert "measured source" in result.stderr
    assert Path("pk/ui/src/a.js").read_text() == "// pk/ui/src/a.js\n"


@pytest.mark.parametrize("root", ["", "/ci/project/"])
def test_shards_of_a_build_matrix_are_not_taken_for_packages(root):
    for path in ("src/main.c", "examples/demo/src/main.c", "tests/main.c", "a/conf.h", "b/conf.h"):
        write(path, f"x;\ny;\n// {path}\n")
    for shard in 1, 2:
        names = ["src/main.c", *["build/conf.h"] * bool(root)]
        write(f"tests/out/{shard}.info", "".join(section(root + n, f"DA:{shard},1") for n in names))
    assert covfold("merge", "tests/out").stderr == ""
