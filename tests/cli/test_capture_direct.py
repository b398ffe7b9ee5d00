"""The reader of .gcno and .gcda files: against each compiler's gcov, and with no gcov at all."""

import importlib.util
import os
import shutil
import sys
from pathlib import Path

import pytest
from capture_support import LINES, NO_TOOLS, build, capture, parse, unpack
from support import COVFOLD, ROOT, covfold, records, run, section, totals, write

COMPILERS = ROOT / "tests" / "compilers"
spec = importlib.util.spec_from_file_location("compare", COMPILERS / "compare.py")
compare = sys.modules["compare"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(compare)


@pytest.mark.slow
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_systems_compilers(compiler):
    options = ["--covfold", COVFOLD, "--sources", "small,coroutines"]
    assert ": same" in run(sys.executable, COMPILERS / "compare.py", *options, compiler).stdout


@pytest.mark.parametrize("archive", sorted(COMPILERS.glob("objects/*")), ids=lambda path: path.name)
def test_objects_of_other_compilers(archive):
    unpack(archive)
    references = sorted(Path.cwd().glob("*/*.info"))
    assert len(references) == 6
    for reference in references:
        found = compare.capture(str(COVFOLD), reference.parent, reference.stem)
        name = archive.name.removesuffix(".tar.xz")
        assert compare.differences(name, reference.read_text(), found) == []


@pytest.mark.parametrize(
    "command",
    ["capture .", "merge --capture .", "lcov -c -d .", "geninfo . -o - --gcov-tool gcov-99"],
)
def test_no_gcov_is_needed(command):
    build()
    assert parse(covfold(*command.split(), env=NO_TOOLS).stdout)["p.c"].lines == LINES


def test_gcov_is_run_when_asked_for():
    build()
    asked = NO_TOOLS | {"COVFOLD_VIA_GCOV": "1"}
    assert "gcov" in covfold("capture", ".", env=asked, status=1).stderr
    assert "gcov" in covfold("capture", ".", "--via-gcov", env=NO_TOOLS, status=1).stderr


def test_a_format_that_is_not_known_goes_to_gcov_with_one_note():
    for name in "pq":
        build(name)
    for path in Path().glob("*.gc??"):
        path.write_bytes(path.read_bytes()[:4] + b"*19C" + path.read_bytes()[8:])
    message = covfold("capture", ".", env=NO_TOOLS, status=1).stderr
    assert message.count("GCC 29.1 are read by gcov") == 1


def test_one_step_gives_what_two_do():
    build(directory="obj", text="int main(void)\n{\n    return 0; // LCOV_EXCL_LINE\n}\n")
    write("a.py", "x = 1  # LCOV_EXCL_LINE\n")
    other = write("py.info", section("a.py", "DA:1,0"))
    covfold("capture", "obj", "-o", "obj.info")
    assert totals("--capture", "obj", other) == totals("obj.info", other)
    covfold("report", "--capture", "obj", "--html", "site", "--cobertura", "coverage.xml")
    assert totals("coverage.xml") == totals("obj.info") and Path("site/index.html").exists()
    assert "main" in covfold("functions", "--capture", "obj").stdout
    assert "--all needs --capture" in covfold("summary", other, "--all", status=2).stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("suffix", ["gcno", "gcda"])
def test_a_cut_or_a_tail_of_zeros_is_never_a_wrong_figure_in_silence(compiler, suffix):
    build(compiler=compiler)
    right, whole = capture("."), Path(f"p.{suffix}").read_bytes()
    for size in range(0, len(whole), 12):
        for damaged in (whole[:size], whole[:size].ljust(len(whole), b"\0")):
            write(f"p.{suffix}", damaged)
            result = covfold("capture", ".", "-q", status=None)
            assert "p.gc" in result.stderr or parse(result.stdout) == right, size


def test_counts_that_break_the_flow():
    build()
    whole = Path("p.gcda").read_bytes()
    three = (3).to_bytes(8, "little")
    at = whole.rindex(three) + 8
    write("p.gcda", whole[:at] + (1000).to_bytes(8, "little") + whole[at + 8 :])
    assert "negative counts" in covfold("capture", ".").stderr


def test_a_line_with_very_many_cycles():
    choices = "if (i % 2) n++; else n--; " * 200
    build(text=f"int main(void) {{ int n = 0; for (int i = 0; i < 4; i++) {{ {choices} }} }}\n")
    assert capture(".")["p.c"].lines == {1: 5}


def test_each_path_of_an_object_is_found_on_its_own():
    write("src/util.h", "static int util(void) { return 0; }\n")
    write("obj/made.h", "static int made(void) { return 0; }\n")
    write("made.h", "a namesake\n")
    write(
        "src/p.c",
        '#include "util.h"\n#include "made.h"\nint main(void) { return util() + made(); }',
    )
    flags = [f"-ffile-prefix-map={Path.cwd()}/src=src", "-I."]
    run("gcc", "--coverage", *flags, Path("src/p.c").resolve(), cwd="obj")
    run("./a.out", cwd="obj")
    for route in ((), ("--via-gcov",)):
        assert sorted(capture("obj", *route)) == ["obj/made.h", "src/p.c", "src/util.h"]


def test_a_namesake_does_not_hide_where_a_link_leads():
    write("src/p.c", "a namesake\n")
    build(directory="disk/obj", source="../src/p.c", compiler="clang")
    os.symlink("disk/obj", "obj")
    assert list(capture("obj")) == ["disk/src/p.c"]


def test_counters_in_a_profile_directory_find_their_notes():
    build(directory="obj", flags=[f"-fprofile-dir={Path.cwd()}/counters"])
    assert capture("counters")["obj/p.c"].lines == LINES
    shutil.move("obj", "moved")
    assert capture("counters", "--build-directory", "moved")["moved/p.c"].lines == LINES


def test_what_only_an_exception_reaches_is_no_branch():
    text = "#include <string>\nint main(int n, char **v)\n{\n    std::string a(*v), b(a + a);\n}\n"
    build(source="p.cpp", compiler="g++", text=text)
    arguments = ["capture", ".", "--include", "p.cpp"]
    assert records(covfold(*arguments).stdout, "BRDA")
    assert records(covfold(*arguments, "--filter", "exception").stdout, "BRDA") == []
