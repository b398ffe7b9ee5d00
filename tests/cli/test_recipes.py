"""Runs docs/recipes.md and docs/tests.md on a small project for each tool."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from capture_support import needs_clang
from manual import blocks, follow_recipe, shell, text_of
from repository import commit, git
from support import CACHE, covfold, run, write

RUST = run("rustc", "--print", "sysroot").stdout.strip()
GRADLE = CACHE / "covfold-gradle"
JEST = shutil.which("jest") or CACHE / "covfold-jest/node_modules/.bin/jest"

C = {
    "lib.c": "int one(void)\n{\n    return 0;\n}\nint two(void)\n{\n    return 0;\n}\n"
    "int idle(void)\n{\n    return 1;\n}\n",
    "check.c": "int one(void), two(void);\n"
    "int main(int argc, char **argv) { return argc > 1 ? two() : one(); }\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.20)\nproject(p C)\nenable_testing()\n"
    "add_executable(check check.c lib.c)\nadd_test(one check)\nadd_test(two check x)\n",
    "meson.build": "project('p', 'c')\ncheck = executable('check', 'check.c', 'lib.c')\n"
    "test('one', check)\ntest('two', check, args: 'x')\ntest('script', find_program('true'))\n",
    "configure.ac": "AC_INIT(p, 1)\nAM_INIT_AUTOMAKE(foreign)\nAC_PROG_CC\n"
    "AC_CONFIG_FILES(Makefile)\nAC_OUTPUT\n",
    "Makefile.am": "check_PROGRAMS = p\np_SOURCES = check.c lib.c\nTESTS = p\n",
    ".gitignore": "build\nsite\ntraces\n",
}
CARGO = {
    "Cargo.toml": '[package]\nname = "p"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": "pub fn one() {}\npub fn idle() {}\n",
    "tests/outside.rs": "#[test]\nfn check() {\n    p::one();\n}\n",
}
GO = {
    "go.mod": "module example.org/p\n",
    "lib/lib.go": "package lib\nfunc One() int { return 0 }\nfunc Idle() int { return 1 }\n",
    "p_test.go": 'package p\nimport ("testing"; "example.org/p/lib")\n'
    "func TestOne(t *testing.T) { lib.One() }\n",
}
JAVASCRIPT = {
    "package.json": "{}",
    "src/one.js": "exports.one = () => 0;\n",
    "src/idle.js": "idle();\n",
    "src/one.test.js": "test('one', () => { require('./one').one(); });\n",
}
PYTHON = {
    "src/lib.py": "def one():\n    return 0\ndef idle():\n    return 1\n",
    "test_lib.py": "from src.lib import one\ndef test_one():\n    one()\n",
}
# Debian's JaCoCo and JUnit serve, so that nothing is fetched.
JAVA = {
    "src/main/java/p/Lib.java": "package p;\ninterface Lib {\n"
    "static int one() { return 0; }\nstatic int idle() { return 1; }\n}\n",
    "src/test/java/p/LibTest.java": "package p;\n"
    "public class LibTest { @org.junit.Test public void one() { Lib.one(); } }\n",
    "gradle.properties": "org.gradle.daemon=false\n",
    "build.gradle": "plugins { id 'java' }\n"
    "repositories { maven { url = 'file:///usr/share/maven-repo' } }\n"
    "dependencies { testImplementation 'junit:junit:4.x' }\n"
    "tasks.withType(JavaCompile) { options.release = 11 }\n"
    + "".join(blocks("recipes", "groovy"))
    + "jacoco.toolVersion = '0.8.6'\ntest.jacoco.includes = ['p.*']\n",
}
# Each recipe's project, and the hit and found lines of each of its sources but the tests.
RECIPES = {
    "CMake": (C, {"lib.c": (4, 6)}),
    "CMake and Clang": (C, {"lib.c": (6, 9)}),
    "Meson": (C, {"lib.c": (4, 6)}),
    "Autotools": (C, {"lib.c": (2, 6)}),
    "Cargo": (CARGO, {"src/lib.rs": (1, 2)}),
    "Go": (GO, {"lib/lib.go": (1, 2)}),
    "Jest": (JAVASCRIPT, {"src/idle.js": (0, 1), "src/one.js": (1, 1)}),
    "pytest": (PYTHON, {"src/lib.py": (3, 4)}),
    "Gradle": (JAVA, {"src/main/java/p/Lib.java": (1, 2)}),
}
MARKS = {
    "CMake and Clang": [needs_clang],
    "Go": [pytest.mark.slow],
    "Jest": [pytest.mark.slow, pytest.mark.skipif(not Path(JEST).exists(), reason="no jest")],
    "Gradle": [pytest.mark.slow, pytest.mark.skipif(not GRADLE.exists(), reason="no gradle")],
}


@pytest.fixture(autouse=True)
def tools(isolated, monkeypatch, tmp_path):
    for directory in ("/usr/bin", f"{GRADLE}/bin", f"{RUST}/bin"):
        monkeypatch.setenv("PATH", directory, prepend=os.pathsep)
    monkeypatch.setenv("JAVA_HOME", f"{GRADLE}/lib/jvm")
    monkeypatch.setenv("GRADLE_USER_HOME", str(tmp_path / ".gradle"))
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / ".cargo"))
    os.mkdir("project")
    os.chdir("project")


def lay_out(project):
    for path, text in project.items():
        write(path, text)


def lines_by_test(folder):
    listed = json.loads(covfold("tests", folder, "--json").stdout)["tests"]
    return {test["name"]: test["hit"] for test in listed}


@pytest.mark.parametrize(
    "tool",
    [
        pytest.param(tool, marks=MARKS.get(tool, []))
        for tool in re.findall(r"(?m)^## (.*)", text_of("recipes"))
    ],
)
def test_recipe(tool):
    project, expected = RECIPES[tool]
    lay_out(project)
    write("covfold.cfg", "json = result.json\npaths-from-top\nexclude = check.c\n")
    if tool == "Autotools":
        run("autoreconf", "-i")
    assert "covfold: warning" not in follow_recipe(tool, ("npx jest", str(JEST))).stderr
    files = json.loads(Path("result.json").read_text())["files"]
    assert {file["path"]: tuple(file["lines"].values()) for file in files} == expected


BY_CTEST, ONE_COMMAND, BY_MESON, BY_CARGO, CHOICE = blocks("tests")


def test_ctest_and_a_choice():
    lay_out(C)
    git("init")
    commit(".")
    shell(
        "cmake -B build -DCMAKE_C_FLAGS=--coverage; cmake --build build\n" + BY_CTEST + ONE_COMMAND
    )
    assert lines_by_test("traces") == {"one": 3, "two": 3, "smoke": 3}
    write(
        "lib.c", C["lib.c"].replace("two(void)\n{\n    return 0", "two(void)\n{\n    return 0 * 2")
    )
    assert re.findall(r"Start +\d+: (.*)", shell(CHOICE).stdout) == ["two"]


def test_mesons_wrapper():
    lay_out(C)
    shell("meson setup build -Db_coverage=true\n" + BY_MESON * 2)
    assert lines_by_test("traces") == {"check": 3, "check x": 3, "true": 0}
    assert len(os.listdir("traces")) == 3 and not list(Path("build/check.p").glob("*.gcda"))


def test_cargos_runner():
    lay_out(CARGO)
    shell(BY_CARGO)
    hits = {name.split("-")[0]: hit for name, hit in lines_by_test("traces").items()}
    assert hits == {"p": 0, "outside": 4} and not list(Path().rglob("*.profraw"))
