"""lcov's ways to carry data elsewhere: packages, a kernel's tree, --diff, and its message log."""

import os
import shutil
from pathlib import Path

import pytest
from capture_support import LINES, build, parse
from drop_ins import genhtml, lcov, sources
from site_support import code_lines, page
from support import covfold, debian_lcov, records, run, section, write


def lines_of(*arguments):
    result = lcov("-q", "-c", *arguments)
    assert result.stderr == ""
    return {name: source.lines for name, source in parse(result.stdout).items()}


@pytest.mark.slow
def test_packages_pass_between_covfold_and_lcov():
    build(directory="obj")
    obj = Path("obj").resolve()
    lcov("-c", "-d", obj, "-b", obj, "--to-package", "ours.tgz")
    run(debian_lcov("lcov"), "-c", "-d", obj, "-b", obj, "--to-package", "theirs.tgz")
    os.remove("obj/p.gcda")
    for package in ("ours.tgz", "theirs.tgz"):
        assert lines_of("--from-package", package) == {"obj/p.c": LINES}
    run(debian_lcov("lcov"), "-c", "--from-package", "ours.tgz", "-o", "ref.info")
    assert parse(Path("ref.info").read_text())["obj/p.c"].lines == LINES


@pytest.mark.parametrize("option", ["--tempdir=scratch", "--rc=lcov_tmp_dir=scratch"])
def test_scratch_files_go_where_they_are_told(option, monkeypatch):
    build(directory="obj")
    write(".lcovrc", "")  # or the system's file may set lcov_tmp_dir
    lcov("-c", "-d", "obj", "--to-package", "p.tgz")
    monkeypatch.setenv("TMPDIR", "nowhere")
    unpack = ("-c", "--from-package", "p.tgz", "-o", "out.info")
    assert "set TMPDIR" in lcov(*unpack, status=1).stderr
    assert "scratch: cannot make" in lcov(*unpack, option, status=1).stderr
    os.mkdir("scratch")
    lcov(*unpack, option)
    assert os.listdir("scratch") == []


def test_a_package_of_counters_alone_and_a_damaged_one():
    build(directory="obj")
    os.renames("obj/p.gcda", "run/p.gcda")
    lcov("-c", "-d", "run", "--to-package", "p.tgz")
    assert lines_of("--from-package", "p.tgz", "-b", "obj") == {"obj/p.c": LINES}
    write("cut.tgz", Path("p.tgz").read_bytes()[:-30])
    assert "cut.tgz" in lcov("-c", "--from-package", "cut.tgz", status=1).stderr


def test_a_kernels_tree():
    for part in ("fs", "mm"):
        build(directory=f"linux/{part}")
        write(f"gcov/{part}/p.gcda", Path(f"linux/{part}/p.gcda").read_bytes())
        os.symlink(Path(f"linux/{part}/p.gcno").resolve(), f"gcov/{part}/p.gcno")
        os.remove(f"linux/{part}/p.gcda")
    write("gcov/reset", "")
    tree = ["--rc", "lcov_gcov_dir=gcov"]
    assert lines_of(*tree) == {"linux/fs/p.c": LINES, "linux/mm/p.c": LINES}
    assert list(lines_of(*tree, "-k", "mm")) == ["linux/mm/p.c"]
    lcov("-c", *tree, "-k", "fs", "--to-package", "k.tgz")
    lcov("-z", *tree)
    assert Path("gcov/reset").read_text() == "0" and Path("gcov/fs/p.gcda").exists()
    shutil.rmtree("gcov")
    assert lines_of("--from-package", "k.tgz") == {"linux/fs/p.c": LINES}
    assert "--directory" in lcov("-c", *tree, status=1).stderr


@pytest.mark.parametrize("landmark", [True, False])
def test_a_part_of_a_kernel_starts_at_the_top_of_its_build(landmark):
    mirror = f"gcov{Path('linux').resolve()}"
    for part, name in [("fs", "p"), ("mm", "p")] + [("kernel/gcov", "base")] * landmark:
        build(directory=f"linux/{part}")
        write(f"{mirror}/{part}/{name}.gcda", Path(f"linux/{part}/p.gcda").read_bytes())
        os.symlink(Path(f"linux/{part}/p.gcno").resolve(), f"{mirror}/{part}/{name}.gcno")
    base = [] if landmark else ["-b", Path("linux").resolve()]
    tree = ["--rc", "lcov_gcov_dir=gcov", *base]
    assert list(lines_of(*tree, "-k", "mm")) == ["linux/mm/p.c"]
    lcov("-c", *tree, "--to-package", "k.tgz")
    assert list(lines_of("--from-package", "k.tgz", "-k", "fs")) == ["linux/fs/p.c"]


def test_diff_moves_and_renames():
    old = section("/w/src/a.c", "FN:2,f", "FNDA:1,f", "DA:1,1", "DA:2,2", "DA:3,3", test="t")
    write("old.info", old + section("/w/b.c", "DA:1,1"))
    write(
        "d", "--- v1/x/src/a.c\n+++ v2/x/src/c.c\n@@ -1,3 +1,4 @@\n-one\n+1\n+1.5\n two\n three\n"
    )
    moved = lcov("--diff", "old.info", "d", "--strip", "2").stdout
    assert (
        records(moved, "FN", "DA") == ["DA:1,1", "FN:3,f", "DA:3,2", "DA:4,3"] and "TN:t" in moved
    )
    renamed = lcov("--diff", "old.info", "d", "--strip", "2", "--path", "/w", "--convert-filenames")
    assert sources(renamed.stdout) == ["/w/b.c", "/w/src/c.c"]
    assert "nothing is converted" in lcov("--diff", "old.info", "d").stderr


@pytest.mark.parametrize(
    "expected, status",
    [("unused:1", 0), ("unused:0", 1), ("unused:%C > 0 && %C <= 2,format:0", 0), ("unused:x", 1)],
)
def test_messages_are_counted_and_logged(expected, status):
    write("a.info", section("a.c", "DA:1,1"))
    options = ["--expect-message-count", expected, "--msg-log", "-o", "out.info"]
    result = lcov("-r", "a.info", "none", *options, status=status)
    assert Path("out.msg").read_text() == result.stderr != ""


def test_genhtml_saves_its_inputs():
    write("a.c", "x\n")
    for name in ("new/a.info", "old/a.info"):
        write(name, section("a.c", "DA:1,1", test=name[:3]))
    genhtml("new/a.info", "-b", "old/a.info", "-o", "site", "--save")
    assert "TN:old" in Path("site/baseline_a.info").read_text()
    assert "TN:new" in Path("site/current_a.info").read_text()


def test_sources_in_another_charset():
    write("a.c", "// 表示 <\n".encode("shift_jis"))
    arguments = ["report", write("a.info", section("a.c", "DA:1,1")), "--html", "site"]
    assert covfold(*arguments, "--source-charset", "CP932").stderr == ""
    assert code_lines(page("a.c.gcov.html")) == ["// 表示 <"]
    assert "is not in ASCII" in covfold(*arguments, "--source-charset", "ASCII").stderr
    assert "iconv -l" in covfold(*arguments, "--source-charset", "runes", status=2).stderr
