#!/usr/bin/env python3
"""Compares what covfold reads from .gcno and .gcda files with what each compiler's gcov reads.

A COMPILER is a C compiler, such as gcc-12, clang-19 or /opt/gcc/bin/x86_64-linux-gnu-gcc. Its C++
and Fortran compilers and its gcov are found by their names. For GCC the two tracefiles must have
the same bytes. llvm-cov tells only whether a branch was taken, so for Clang only that is compared.
"""

import argparse
import difflib
import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable, Iterable, Optional

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
GOOGLETEST = Path("/usr/src/googletest/googletest")

# The options of each capture that is compared.
MODES: dict[str, list[str]] = {
    "run": ["--no-all"],
    "initial": ["--initial"],
    "unexecuted": ["--no-all", "--config-file", f"{HERE}/unexecuted.lcovrc"],
}


@dataclass
class Compiler:
    c: str
    emulator: list[str]

    @property
    def is_clang(self) -> bool:
        return "clang" in Path(self.c).name

    def sibling(self, of_gcc: str, of_clang: str) -> str:
        return re.sub("(gcc|clang)(?=[^/]*$)", of_clang if self.is_clang else of_gcc, self.c)

    @property
    def major(self) -> int:
        return int(run([self.c, "-dumpversion"]).split(".")[0])

    @property
    def name(self) -> str:
        machine = "-" + run([self.c, "-dumpmachine"]).split("-")[0] if self.emulator else ""
        return f"{'clang' if self.is_clang else 'gcc'}-{self.major}{machine}"

    def driver(self, suffix: str) -> list[str]:
        if suffix == ".f90":
            return [self.sibling("gfortran", "no-fortran")]
        flags = ["-fcondition-coverage", "-w"] if not self.is_clang and self.major >= 14 else []
        if suffix == ".c":
            return [self.c, *flags]
        if not self.is_clang and self.major == 10:
            flags.append("-fcoroutines")
        return [self.sibling("g++", "clang++"), "-std=c++2a", *flags]


def run(command: list[str], directory: Path | None = None) -> str:
    # With this as $PWD, GCC records no real directory.
    environment = {**os.environ, "PWD": "/proc/self/cwd"}
    result = subprocess.run(command, cwd=directory, env=environment, capture_output=True)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr.decode(errors='replace')}")
    return result.stdout.decode(errors="surrogateescape")


@dataclass
class Build:
    compiler: Compiler
    level: str
    directory: Path

    def program(self, sources: list[Path], flags: list[str], *runs: list[str]) -> None:
        """Compiles and links, and runs the program with each list of arguments."""
        driver = self.compiler.driver(sources[0].suffix)
        if not shutil.which(driver[0]):
            return
        objects = [f"{source.stem}.{number}.o" for number, source in enumerate(sources)]
        for source, name in zip(sources, objects):
            command = [*driver, "--coverage", self.level, *flags, "-c", str(source), "-o", name]
            run(command, self.directory)
        static = ["-static"] if self.compiler.emulator else []
        run([*driver, "--coverage", *static, *objects, *flags, "-o", "program"], self.directory)
        for arguments in runs:
            run([*self.compiler.emulator, "./program", *arguments], self.directory)
        for name in ("program", *objects):
            (self.directory / name).unlink()

    def own_programs(self, *names: str) -> None:
        shutil.copytree(HERE / "programs", self.directory, dirs_exist_ok=True)
        for name in names:
            self.program([Path(name)], [], [], [])


def build_small(build: Build) -> None:
    build.own_programs("flow.c", "objects.cpp", "arrays.f90")


def build_coroutines(build: Build) -> None:
    build.own_programs("coroutines.cpp")


def build_googletest(build: Build) -> None:
    names = ["src/gtest-all.cc", "src/gtest_main.cc", "samples/sample6_unittest.cc"]
    flags = [f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include", "-pthread"]
    build.program([GOOGLETEST / name for name in names], flags, ["--gtest_output=xml"])


def write_hash_program(directory: Path) -> Path:
    """Of a header-only library, nearly all of it inlined."""
    shutil.copy("/usr/include/xxhash.h", directory)
    (directory / "hash.c").write_text(
        '#define XXH_INLINE_ALL\n#include "xxhash.h"\nint main(void) {\n'
        "  static char bytes[2000]; volatile long sum = 0;\n"
        "  for (int n = 0; n < 2000; n += 7)\n"
        "    sum ^= XXH32(bytes, n, 1) ^ XXH64(bytes, n, 2) ^ XXH3_128bits(bytes, n).low64;\n"
        "  return 0;\n}\n"
    )
    return Path("hash.c")


def build_xxhash(build: Build) -> None:
    build.program([write_hash_program(build.directory)], [], [])


def covfold_sources() -> tuple[list[Path], list[str]]:
    """And flags. Needs the tree configured in build/, and a compiler that finds its libraries."""
    makefile = (TOP / "build/Makefile").read_text()
    settings = re.findall(r"^(?:LIBS|(?!CMOCKA)\w+_(?:CFLAGS|LIBS)) = (.*)", makefile, re.M)
    flags = [word for word in " ".join(settings).split() if word.startswith(("-I", "-l", "-L"))]
    flags += ["-pthread", f"-I{TOP}", f"-I{TOP}/include", f"-I{TOP}/src/write/site"]
    flags += ["-include", f"{TOP}/build/config.h"]
    return [*sorted(TOP.glob("src/**/*.c")), TOP / "build/embedded_templates.c"], flags


def build_covfold(build: Build) -> None:
    sources, flags = covfold_sources()
    outputs = ["--html", "site", "--cobertura", "out.xml", "--json", "out.json"]
    build.program(sources, flags, ["report", "-j1", f"{TOP}/examples/calc/traces", *outputs])


SOURCES: dict[str, Callable[[Build], None]] = {
    "small": build_small,
    "coroutines": build_coroutines,
    "xxhash": build_xxhash,
    "googletest": build_googletest,
    "covfold": build_covfold,
}


def capture(covfold: str, directory: Path, mode: str, gcov: str | None = None) -> str:
    route = ["--via-gcov", "--gcov-tool", gcov] if gcov else []
    options = ["-q", "--no-markers", "--external", "--dialect", "2.5", *MODES[mode], *route]
    text = run([covfold, "capture", str(directory), *options])
    text = re.sub("(?m)^SF:(/proc/self/cwd|" + re.escape(str(directory)) + ")/", "SF:", text)
    text = re.sub(r"(?m)^(BRDA:\d+,\D*)1000000000,", r"\g<1>0,", text)  # Clang's own block
    # Where a source lies, and so its place in the order, depends on whether it is there.
    return "".join(sorted(re.findall(r"(?s).*?\nend_of_record\n", text)))


def without_branch_counts(tracefile: str) -> str:
    return re.sub(r"(?m)^(BRDA:.*),[1-9]\d*$", r"\1,taken", tracefile)


def with_six_digits(tracefile: str) -> str:
    """The gcov of GCC 9 rounds each count that goes into these sums."""
    return re.sub(r"(?m)^((?:BR|FN)?D?A:.*?,)\d{7,}\b", r"\1millions", tracefile)


def differences(name: str, expected: str, found: str) -> list[str]:
    if name.startswith("clang"):
        expected, found = without_branch_counts(expected), without_branch_counts(found)
    if name == "gcc-9":
        expected, found = with_six_digits(expected), with_six_digits(found)
    if expected == found:
        return []
    return list(difflib.unified_diff(expected.split("\n"), found.split("\n"), "gcov", "covfold"))


def record(archive: Path, files: dict[str, bytes]) -> None:
    with tarfile.open(archive, "w:xz") as tar:
        for name, content in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))


def build_once(directory: Path, build: Callable[[], None]) -> None:
    if not (directory / "done").exists():
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        build()
        (directory / "done").touch()


def print_verdict(subject: str, expected: str, diff: list[str]) -> None:
    print(subject, expected.count("\n"), "records:", "DIFFERENT" if diff else "same")
    print(*(line.rstrip() + "\n" for line in diff[:40]), sep="", end="", flush=True)


def compare(command: str, options: argparse.Namespace, work: Path) -> bool:
    compiler = Compiler(command, options.emulator.split())
    name, agreed, files = compiler.name, True, {}
    for source in options.sources.split(","):
        for level in options.levels.split(","):
            directory = work / name / f"{source}-O{level}"
            build_once(
                directory, partial(SOURCES[source], Build(compiler, f"-O{level}", directory))
            )
            for path in directory.glob("*.gc??"):
                files[f"{directory.name}/{path.name}"] = path.read_bytes()
            for mode in MODES:
                gcov = compiler.sibling("gcov", "llvm-cov")
                expected = capture(options.covfold, directory, mode, gcov)
                files[f"{directory.name}/{mode}.info"] = expected.encode(errors="surrogateescape")
                diff = differences(name, expected, capture(options.covfold, directory, mode))
                print_verdict(f"{name} {directory.name} {mode}", expected, diff)
                agreed &= not diff
    if options.record:
        record(HERE / "objects" / f"{name}.tar.xz", files)
    return agreed


def parser_for(
    about: Optional[str], sources: Iterable[str], levels: str
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("compilers", metavar="COMPILER", nargs="+")
    parser.add_argument("--covfold", default=os.environ.get("COVFOLD", f"{TOP}/build/covfold"))
    parser.add_argument("--sources", default="small", help=f"some of {','.join(sources)}")
    parser.add_argument("--levels", default=levels, help="of optimisation")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="build in DIR, and only once")
    parser.add_argument(
        "--record", action="store_true", help="save builds and results for the tests"
    )
    return parser


def compare_each(
    options: argparse.Namespace, agrees: Callable[[str, argparse.Namespace, Path], bool]
) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(options.keep or scratch).resolve()
        results = [agrees(compiler, options, work) for compiler in options.compilers]
    sys.exit(0 if all(results) else 1)


def main() -> None:
    parser = parser_for(__doc__, SOURCES, "0,g,2")
    parser.add_argument("--emulator", default="", help="runs the programs of a cross compiler")
    compare_each(parser.parse_args(), compare)


if __name__ == "__main__":
    main()
