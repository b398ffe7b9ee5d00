"""The reader of .profraw files, on Clang's programs: against llvm-cov, and with no LLVM at all."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from capture_support import NO_TOOLS, capture, parse, script, unpack
from manual import follow_recipe
from support import COVFOLD, ROOT, covfold, run, totals, write

COMPILERS = ROOT / "tests" / "compilers"
FLAGS = ["-fprofile-instr-generate", "-fcoverage-mapping"]
PROGRAM = """\
int sign(int n)
{
    if (n < 0)
        return -1;
    return 1;
}
int main(int argc, char **argv)
{
    return sign(argc) - 1;
}
"""
LINES = {2: 1, 3: 1, 4: 0, 5: 1, 6: 1, 8: 1, 9: 1, 10: 1}
MISSED = dict.fromkeys(LINES, 0)


def build(name="p", text=PROGRAM, flags=(), runs=1, output=None):
    output = output or f"build/{name}"
    os.makedirs("build", exist_ok=True)
    if text:
        write(f"{name}.c", text)
    run("clang", *FLAGS, *flags, f"{name}.c", "-o", output)
    for _ in range(runs):
        run(output, env={"LLVM_PROFILE_FILE": f"build/{name}-%p.profraw"})


def lines_of(*arguments, **options):
    return {path: source.lines for path, source in capture(*arguments, **options).items()}


def the_profile():
    (profile,) = Path("build").glob("*.profraw")
    return profile


@pytest.mark.slow
def test_the_systems_clang():
    options = ["--covfold", COVFOLD, "--sources", "small,flow"]
    assert ": same" in run(sys.executable, COMPILERS / "compare_llvm.py", *options, "clang").stdout


@pytest.mark.parametrize("archive", sorted(COMPILERS.glob("profiles/*")), ids=lambda p: p.name)
def test_programs_of_other_compilers(archive):
    unpack(archive)
    shutil.copytree(COMPILERS / "programs/llvm", ".", dirs_exist_ok=True)
    found = covfold("capture", ".", "--dialect", "covfold", env=NO_TOOLS).stdout
    found = re.sub("(?m)^#(covfold |BLOB:).*\n", "", found)
    assert found.replace(f"SF:{Path.cwd()}/", "SF:") == Path("expected.info").read_text()


def test_the_manuals_recipe_for_cmake():
    write(
        "CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.20)\nproject(demo C CXX)\nenable_testing()\n"
        "add_library(twice SHARED twice.cpp)\nadd_executable(p p.c)\n"
        "add_executable(q q.c)\ntarget_link_libraries(q twice)\n"
        "add_test(p p)\nadd_test(again p)\nadd_test(q q)\n",
    )
    write("p.c", PROGRAM)
    write("q.c", "int twice(int);\nint main(void) { return twice(0); }\n")
    write("twice.cpp", 'extern "C" int twice(int n) { return 2 * n; }\n')
    # The calls of the two mains are pooled, as llvm-cov has them.
    doubled = {line: 3 if line > 7 else 2 * count for line, count in LINES.items()}
    for _ in range(2):
        assert "covfold:" not in follow_recipe("CMake and Clang").stderr
        assert lines_of("build") == {"p.c": doubled, "q.c": {2: 3}, "twice.cpp": {1: 1}}
        write("p.c", PROGRAM.replace("return 1", "return 0 + 1"))


def test_programs_and_profiles_may_be_operands():
    build()
    build("q", text="int main(void) { return 0; }\n", runs=0)
    profile = the_profile().rename("renamed")
    assert lines_of("build/p", profile, profile, env=NO_TOOLS) == {"p.c": LINES}
    assert "expected a build directory" in covfold("capture", "p.c", status=1).stderr


def test_a_copy_of_a_program_counts_once():
    build()
    shutil.copy("build/p", "build/installed")
    assert lines_of("build") == {"p.c": LINES}


def test_a_program_that_never_ran_is_missed_even_if_it_is_like_one_that_did():
    build()
    build("q", runs=0)
    assert lines_of("build") == {"p.c": LINES, "q.c": MISSED}
    assert lines_of("build", "--no-all") == {"p.c": LINES}
    assert lines_of("build", "--initial") == {"p.c": MISSED, "q.c": MISSED}


def test_a_long_inline_function_counts_though_an_earlier_program_does_not_use_it():
    bodies = [f"inline void f{n}(int a) {{ {'if (a) a++; ' * n}}}" for n in range(8, 16)]
    write("inline.h", "".join(body + "\n" for body in bodies))
    calls = "".join(f"f{n}(1);" for n in range(8, 16))
    for name, body in (("p", ""), ("q", calls)):
        build(name, f'#include "inline.h"\nint main() {{ {body} }}\n', flags=["-xc++"])
    assert list(capture("build")["inline.h"].calls.values()) == [1] * 8


def test_programs_without_profiles():
    build()
    covfold("capture", "-z", "build")
    assert "LLVM_PROFILE_FILE" in covfold("capture", "build", status=1).stderr
    assert lines_of("build", "--all") == {"p.c": MISSED}


def test_zeroing_one_file_deletes_no_other():
    for name in ("p.gcda", "p.profraw", "q.gcda", "q.profraw"):
        write(name, "")
    covfold("capture", "-z", "p.gcda", "q.profraw")
    assert sorted(os.listdir()) == ["p.profraw", "q.gcda"]


def test_the_default_name_of_a_profile_draws_a_note():
    build(runs=0)
    build("q", text="int main(void) { return 0; }\n", runs=0)
    for program in "pq":
        run(f"./{program}", cwd="build")
    assert "overwrites" in covfold("capture", "build").stderr


def test_programs_without_a_build_id():
    build(flags=["-Wl,--build-id=none"])
    build(
        "q", text="int main(int n) { return n ? 0 : 1; }\n", flags=["-Wl,--build-id=none"], runs=2
    )
    assert lines_of("build") == {"p.c": LINES, "q.c": {1: 2}}


@pytest.mark.parametrize(
    "flag",
    ["-fcoverage-compilation-dir=.", "-fcoverage-prefix-map={}=.", "-ffile-prefix-map={}=src/.."],
)
def test_relative_paths_are_found(flag):
    build(flags=[flag.format(Path.cwd())])
    assert lines_of("build") == {"p.c": LINES}
    assert list(parse(covfold("capture", ".", cwd="build").stdout)) == ["p.c"]


def test_a_path_that_leads_nowhere_can_be_substituted():
    build(flags=[f"-fcoverage-prefix-map={Path.cwd()}=/builder/demo"])
    assert lines_of("build", "--substitute", f"s#/builder/demo#{Path.cwd()}#") == {"p.c": LINES}


def test_gcovs_objects_may_lie_beside_them():
    build()
    write("g.c", "int main(void) { return 0; }\n")
    run("gcc", "--coverage", "g.c", "-o", "build/g")
    run("build/g")
    assert lines_of("build") == {"p.c": LINES, "g.c": {1: 1}}


def test_a_program_of_an_older_text_adds_no_line():
    build(text="\n\n" + PROGRAM + "int gone(void) { return 0; }\n", output="build/old", runs=0)
    build()
    result = covfold("capture", "build")
    assert parse(result.stdout)["p.c"].lines == LINES
    assert "1 program of an older build is passed over" in result.stderr


def test_a_program_that_was_not_built_again_still_tells_of_its_own_source():
    shared = write("shared.c", "int shared(void)\n{\n    return 0;\n}\n")
    build("q", flags=[shared], runs=0)
    write(shared, "int shared(void) { return 0; }\n")
    build(flags=[shared])
    assert lines_of("build", "--ignore-errors", "source") == {
        "p.c": LINES,
        "q.c": MISSED,
        "shared.c": {1: 0},
    }


def test_twins_without_a_build_id_draw_a_warning():
    build(flags=["-Wl,--build-id=none"])
    build("q", flags=["-Wl,--build-id=none"], runs=0)
    assert "-Wl,--build-id" in covfold("capture", "build", "--strict", status=1).stderr


def test_a_static_function_does_not_get_the_calls_of_its_namesake():
    for name in "ab":
        helper = "static int helper(void) { return 0; }\n"
        write(f"{name}/util.c", f"{helper}int {name}(void) {{ return helper(); }}\n")
    build(text="int b(void);\nint main(void) { return b(); }\n", flags=["a/util.c", "b/util.c"])
    result = covfold("capture", "build")
    assert parse(result.stdout)["a/util.c"].lines == {1: 0, 2: 0}
    assert "two functions called util.c:helper" in result.stderr


def test_names_like_those_of_cargos_build_scripts_mean_nothing_in_c():
    name = "build_script_parser"
    build(name, PROGRAM.replace("sign", "build_script_path"))
    assert lines_of("build") == {f"{name}.c": LINES}
    build(name)
    assert "fits no program" in covfold("capture", "build", status=1).stderr


def test_a_merged_profile_of_an_earlier_build_draws_a_warning():
    build()
    run("llvm-profdata", "merge", the_profile(), "-o", "build/all.profdata")
    assert "all.profdata" in covfold("capture", "-z", "build").stderr
    build(text=PROGRAM.replace("n < 0", "n < 0 && n"), runs=0)
    assert "newer than every profile" in covfold("capture", "build").stderr


def test_a_program_whose_source_is_gone_adds_no_line():
    build("q", runs=0)
    os.remove("q.c")
    build()
    assert list(parse(covfold("capture", "build").stdout)) == ["p.c"]


@pytest.mark.parametrize("flags", [[], ["-Wl,--build-id=none"]])
def test_a_profile_of_an_earlier_build_is_an_error(flags):
    build(text=PROGRAM.replace("n < 0", "n < 0 && n"), flags=flags)
    stale = the_profile()
    build(flags=flags)
    message = covfold("capture", "build", status=1).stderr
    assert f"{stale}: this profile fits no program" in message
    assert lines_of("build", "--ignore-errors", "mismatch,mismatch") == {"p.c": LINES}


def test_a_profile_without_its_program_is_an_error():
    build()
    assert "fits no program" in covfold("capture", the_profile(), status=1).stderr


def test_a_cut_or_a_tail_of_zeros_is_never_a_wrong_figure_in_silence():
    build()
    profile = the_profile()
    whole = profile.read_bytes()
    for size in range(0, len(whole), 7):
        for damaged in (whole[:size], whole[:size].ljust(len(whole), b"\0")):
            write(profile, damaged)
            result = covfold("capture", "build", status=None, env=NO_TOOLS)
            assert ".profraw" in result.stderr or parse(result.stdout)["p.c"].lines == LINES, size
    write(profile, whole[:-9])
    assert "cut short" in covfold("capture", "build", status=1).stderr


def test_an_empty_profile_draws_a_warning():
    build()
    write("build/killed.profraw", "")
    result = covfold("capture", "build")
    assert "killed.profraw: this profile is empty" in result.stderr
    assert parse(result.stdout)["p.c"].lines == LINES


def test_a_damaged_mapping_is_an_error():
    build()
    write("junk", b"\xff" * 64)
    run("objcopy", "--update-section", "__llvm_covfun=junk", "build/p")
    assert "mapping of this program is damaged" in covfold("capture", "build", status=1).stderr


def test_expressions_of_any_depth():
    exits = "".join(f"    if (n == {n}) return 0;\n" for n in range(3000, 0, -1))
    build(text=f"int main(int n, char **v)\n{{\n{exits}    return 1;\n}}\n")
    assert totals("--capture", "build")["branches"] == (3000, 6000)


def test_llvm_cov_gives_the_same():
    build()
    build("q", text="int other(void) { return 0; }\nint main(void) { return other(); }\n", runs=2)
    assert capture("build", "--via-gcov") == capture("build")
    assert "cannot find llvm-profdata" in (
        covfold("capture", "build", "--via-gcov", env=NO_TOOLS, status=1).stderr
    )


def test_a_merged_profile_goes_to_llvm_cov_unless_raw_ones_are_there():
    build()
    run("llvm-profdata", "merge", the_profile(), "-o", "build/all.profdata")
    assert lines_of("build", env=NO_TOOLS) == {"p.c": LINES}
    the_profile().unlink()
    result = covfold("capture", "build")
    assert parse(result.stdout)["p.c"].lines == LINES and "must read" in result.stderr


def test_another_version_goes_to_the_tools_that_are_named():
    build()
    whole = the_profile().read_bytes()
    write(the_profile(), whole[:8] + b"\x63" + whole[9:])
    script("tools/llvm-profdata", "echo unknown version >&2; exit 1")
    result = covfold("capture", "build", "--gcov-tool", script("tools/llvm-cov", ""), status=1)
    assert "tools/llvm-profdata" in result.stderr and "unknown version" in result.stderr


@pytest.mark.parametrize("command", ["lcov -c -d build", "geninfo build"])
def test_the_drop_ins_read_no_profiles(command):
    build()
    assert "`covfold capture` reads" in covfold(*command.split(), status=1).stderr
    covfold("lcov", "-z", "-d", "build")
    assert the_profile()


def test_a_profile_as_a_tracefile_is_told_how_it_is_read():
    build()
    assert "--capture" in covfold("summary", the_profile(), status=1).stderr
