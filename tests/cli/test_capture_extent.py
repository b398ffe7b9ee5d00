"""What a capture takes for the project: objects that never ran, probes and external sources."""

import os
import shutil
from pathlib import Path

import pytest
from capture_support import LINES, PROGRAM, build, capture, capture_as_lcov, parse
from support import covfold, run, write

INLINE = "static inline int {0}(void)\n{{\n    return 0;\n}}\n"


def build_with(headers, source="src/main.c", directory="build"):
    """A program that calls a function of each header."""
    text = calls = ""
    for number, header in enumerate(headers):
        write(header, INLINE.format(f"f{number}"))
        text += f'#include "{Path(header).absolute()}"\n'
        calls += f" + f{number}()"
    text += f"int main(void)\n{{\n    return 0{calls};\n}}\n"
    build(Path(source).stem, directory, str(Path(source).absolute()), text=text)


def names(*arguments, **options):
    return sorted(Path(path).name for path in capture(*arguments, **options))


def test_a_build_in_which_nothing_ran_is_an_error_unless_all_is_given():
    build(runs=0)
    build("conftest", "meson-private")
    assert "no .gcda files" in covfold("capture", ".", status=1).stderr
    assert names(".", "--all") == ["p.c"]


@pytest.mark.parametrize(
    "directory, name",
    [
        ("CMakeFiles/3.25.1/CompilerIdC", "a-CMakeCCompilerId"),
        ("sub/CMakeFiles/CMakeScratch/TryCompile-1/CMakeFiles/cmTC_1.dir", "src"),
        ("meson-private", "sanitycheckc"),
        (".sconf_temp", "probe"),
        (".", "a-conftest"),
    ],
)
@pytest.mark.parametrize("runs", [0, 1])
def test_probes_are_left_out_but_by_the_drop_ins(directory, name, runs):
    build("real", "b/CMakeFiles/real.dir")
    build(name, f"b/{directory}", runs=runs)
    write("b/config.log", "")
    assert names("b") == names("b", "--initial") == names("b", "--external") == ["real.c"]
    assert len(capture_as_lcov("b", "--all")) == 2


def test_code_that_is_only_named_like_a_probe_counts():
    for name in ("conftest", "conf_check_main", "flag_check"):
        build(name)
    write("config.log", "")
    assert len(names(".")) == 3


def test_an_earlier_compilation_of_an_edited_source_is_left_out():
    build("p", "old", "../p.c", runs=0, text="\n" * 20 + PROGRAM)
    build("p", "new", "../p.c")
    os.utime("old/p.gcno", (1, 1))
    result = covfold("capture", ".", "--strict")
    assert "has changed since" in result.stderr and parse(result.stdout)["p.c"].lines == LINES
    build("idle", runs=0)
    os.utime("idle.gcno", (1, 1))
    assert "idle.c" in covfold("capture", ".").stdout


def test_an_object_whose_source_was_deleted_is_left_out_if_the_other_sources_are_there():
    build("ran")
    build("old", runs=0)
    build("generated")
    Path("generated.c").unlink()
    Path("old.c").unlink()
    result = covfold("capture", ".", "--strict", "--no-markers")
    assert "old.c is gone" in result.stderr and "old.c" not in result.stdout
    Path("ran.c").unlink()
    assert "old.c" in covfold("capture", ".").stdout


def test_the_project_is_the_top_the_roots_and_their_repository():
    headers = ["repo/top/a.h", "repo/beside/b.h", "root/c.h", "outside/d.h"]
    build_with(headers, "repo/top/src/main.c", "repo/top/build")
    inside = {"cwd": "repo/top"}
    assert names("build", **inside) == ["a.h", "main.c"]
    run("git", "init", "-q", "repo")
    assert names("build", **inside) == ["a.h", "b.h", "main.c"]
    roots = ("--source-root", ".", "--source-root", "../../root")
    assert names("build", *roots, **inside) == ["a.h", "b.h", "c.h", "main.c"]
    assert len(names("build", "--external", **inside)) == len(capture_as_lcov("repo")) == 5

    (note,) = covfold("capture", "-q", "build", "--strict", **inside).stderr.splitlines()
    assert "note: 2 sources outside the project" in note and "outside/d.h" in note


@pytest.mark.parametrize("mark", ["CMakeLists.txt", "meson.build", ".git"])
def test_from_a_build_directory_the_project_is_the_tree_of_the_main_sources(mark):
    build_with(["p/include/a.h", "p/test/b.h", "outside/c.h"], "p/test/main.c")
    assert names(".", cwd="build") == ["b.h", "main.c"]
    write(f"p/{mark}", "")
    assert names(".", cwd="build") == ["a.h", "b.h", "main.c"]


@pytest.mark.parametrize("jobs", ["1", "4"])
def test_a_header_counts_in_every_object_if_it_lies_with_any_main_source(jobs):
    build_with(["lib/a.h"], "app/one.c")
    build("two", "build", str(Path("lib/two.c").absolute()), runs=0)
    assert names(".", "-j", jobs, cwd="build") == ["a.h", "one.c", "two.c"]


@pytest.mark.parametrize("cache", [".conan2/p", "build/_deps/x-src", "vcpkg_installed/x64"])
def test_packages_are_external_unless_the_project_is_among_them(cache):
    build_with([f"{cache}/include/a.h"])
    build_with([], f"{cache}/lib.c")
    assert names("build") == ["main.c"]
    assert names("build", "--source-root", cache) == ["a.h", "lib.c", "main.c"]


def test_the_systems_headers_are_external_even_from_the_root():
    text = "#include <vector>\nint main() { return std::vector<int>(1)[0]; }\n"
    build(source="./p.cpp", compiler="g++", text=text)
    assert names(Path.cwd(), cwd="/") == ["p.cpp"]
    covfold("capture", ".", "--strict", "--exclude", "/usr/*")


def test_sources_that_are_not_here_are_kept():
    build_with(["p/include/a.h"], "p/src/main.c")
    shutil.rmtree("p")
    assert names(".", "--no-markers", cwd="build") == ["a.h", "main.c"]


@pytest.mark.parametrize("victim", ["p.gcda", "p.gcno"])
@pytest.mark.parametrize("command", ["capture . -o", "report --capture . --json", "geninfo . -o"])
def test_no_output_replaces_the_compilers_files(command, victim):
    build()
    before = Path(victim).read_bytes()
    assert "this is an input" in covfold(*command.split(), victim, status=1).stderr
    assert Path(victim).read_bytes() == before
