#!/usr/bin/env python3
"""Compares what covfold reads from .profraw files with what each compiler's llvm-cov exports.

A COMPILER is a Clang, such as clang-19 or /opt/llvm/bin/clang, whose other tools are found by their
names; or a rustc, which needs llvm-cov-N of its release of LLVM. Lines and calls must be those of
llvm-cov's tracefile, and all records those that covfold reads from its JSON.
"""

import argparse
import difflib
import re
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable

from compare import (
    GOOGLETEST,
    HERE,
    TOP,
    Compiler,
    build_once,
    compare_each,
    covfold_sources,
    parser_for,
    print_verdict,
    record,
    run,
    write_hash_program,
)

REGISTRY = Path("/usr/share/cargo/registry")
SECTIONS = ["__llvm_cov*", "__llvm_prf_*", ".note.gnu.build-id"]


@dataclass
class Build:
    compiler: str
    level: str
    directory: Path

    @property
    def is_rust(self) -> bool:
        return "rustc" in Path(self.compiler).name

    @property
    def release(self) -> int:
        if self.is_rust:
            return int(re.findall(r"LLVM version: (\d+)", run([self.compiler, "-vV"]))[0])
        return Compiler(self.compiler, []).major

    @property
    def name(self) -> str:
        if self.is_rust:
            return "rustc-" + run([self.compiler, "-V"]).split()[1].rsplit(".", 1)[0]
        return f"clang-{self.release}"

    def tool(self, name: str) -> str:
        if self.is_rust:
            return f"{name}-{self.release}"
        return Compiler(self.compiler, []).sibling("", name)

    def link(self, output: str, sources: list[Path], *flags: str) -> None:
        if self.is_rust:
            command = [self.compiler, "-Cinstrument-coverage", f"-Copt-level={self.level}"]
            command += ["--edition=2018", "--cap-lints=allow"]
        else:
            command = Compiler(self.compiler, []).driver(sources[0].suffix) + [f"-O{self.level}"]
            command += ["-w", "-fprofile-instr-generate", "-fcoverage-mapping"]
            command += ["-fcoverage-mcdc"] * (self.release >= 18)
        run([*command, *map(str, sources), *flags, "-o", f"{output}.program"], self.directory)

    def run(self, program: str, *arguments: str, profile: str = "%p-%m") -> None:
        setting = f"LLVM_PROFILE_FILE={profile}.profraw"
        run(
            ["env", setting, "LD_LIBRARY_PATH=.", f"./{program}.program", *arguments],
            self.directory,
        )


def build_small(build: Build) -> None:
    """Has a pool, a file with two profiles, and a run in continuous mode."""
    shutil.copytree(HERE / "programs/llvm", build.directory, dirs_exist_ok=True)
    if build.is_rust:
        build.link("shapes", [Path("shapes.rs")], f"--remap-path-prefix={build.directory}=")
        build.run("shapes", profile="pool-%m")
        build.run("shapes", profile="pool-%m")
        return
    here = "-fcoverage-compilation-dir=."
    build.link("library", [Path("library.cpp")], here, "-shared", "-fPIC")
    build.link("first", [Path("first.cpp")], here, "./library.program")
    relocating = ["-mllvm", "-runtime-counter-relocation"]
    build.link("second", [Path("second.cpp"), Path("library.cpp")], here, *relocating)
    build.run("first", profile="both")
    build.run("first", "throw", profile="pool-%m")
    build.run("first", "throw", profile="pool-%m")
    build.run("second", profile="continuous%c")


def build_flow(build: Build) -> None:
    shutil.copytree(HERE / "programs", build.directory, dirs_exist_ok=True)
    for name in ("flow.c", "objects.cpp", "coroutines.cpp"):
        build.link(name, [Path(name)])
        build.run(name)


def build_googletest(build: Build) -> None:
    flags = [f"-I{GOOGLETEST}", f"-I{GOOGLETEST}/include", "-pthread"]
    build.link("gtest", [GOOGLETEST / "src/gtest-all.cc"], *flags, "-shared", "-fPIC")
    for name in ("sample6_unittest", "sample8_unittest"):
        sources = [GOOGLETEST / f"samples/{name}.cc", GOOGLETEST / "src/gtest_main.cc"]
        build.link(name, sources, *flags, "./gtest.program")
        build.run(name, "--gtest_output=xml")


def build_xxhash(build: Build) -> None:
    build.link("hash", [write_hash_program(build.directory)])
    build.run("hash")


def build_covfold(build: Build) -> None:
    sources, flags = covfold_sources()
    build.link("covfold", sources, *flags)
    outputs = ["--html", "site", "--cobertura", "out.xml", "--json", "out.json"]
    build.run("covfold", "report", "-j1", f"{TOP}/examples/calc/traces", *outputs)


def build_regex_syntax(build: Build) -> None:
    """Needs Debian's librust-regex-syntax-dev."""
    shutil.copytree(next(REGISTRY.glob("regex-syntax-0.6.*")) / "src", build.directory / "src")
    tables = ["age", "bool", "case", "gencat", "perl", "script", "segment"]
    features = [
        f'--cfg=feature="{name}"' for name in ["unicode"] + [f"unicode-{t}" for t in tables]
    ]
    build.link("tests", [Path("src/lib.rs")], "--test", "--crate-name=regex_syntax", *features)
    build.run("tests", "--test-threads=1")


Recipe = Callable[[Build], None]
OF_CLANG: dict[str, Recipe] = {
    "small": build_small,
    "flow": build_flow,
    "xxhash": build_xxhash,
    "googletest": build_googletest,
    "covfold": build_covfold,
}
OF_RUSTC: dict[str, Recipe] = {"small": build_small, "regex-syntax": build_regex_syntax}


def counts_in(tracefile: str) -> list[str]:
    """The lines and calls. llvm-cov may list a function twice, and writes -1 as 2**64 - 1."""
    counts: dict[tuple[str, str], int] = {}
    path = ""
    for kind, value in re.findall(r"(?m)^(SF|DA|FNDA):(.*)", tracefile):
        if kind == "SF":
            path = value
            continue
        fields = value.split(",", 1)
        count, what = reversed(fields) if kind == "DA" else fields
        counts[path, what] = counts.get((path, what), 0) + int(count) * (int(count) < 2**63)
    return sorted(f"{path} {what} {count}" for (path, what), count in counts.items())


def with_plain_paths(tracefile: str, directory: Path) -> str:
    text = re.sub("(?m)^SF:(/proc/self/cwd|" + re.escape(str(directory)) + ")/", "SF:", tracefile)
    return "".join(sorted(re.findall(r"(?s).*?\nend_of_record\n", text)))


def export(build: Build, *options: str) -> str:
    profiles = [path.name for path in build.directory.glob("*.profraw")]
    run([build.tool("llvm-profdata"), "merge", *profiles, "-o", "merged"], build.directory)
    first, *others = sorted(path.name for path in build.directory.glob("*.program"))
    command = [build.tool("llvm-cov"), "export", "-instr-profile=merged", *options, first]
    return run(command + [f"-object={name}" for name in others], build.directory)


def without_constant_marks(tracefile: str) -> str:
    """The JSON does not always show which condition of a decision is a constant."""
    return re.sub(r"(?m)^(MCDC:\d+,)U|^MCF:.*", r"\1", tracefile)


def differences(build: Build, covfold: str) -> tuple[str, list[str]]:
    """Also gives the tracefile that covfold makes of the JSON."""

    def tracefile(*arguments: str) -> str:
        text = run([covfold, *arguments, "-q", "--dialect", "covfold"], build.directory)
        text = re.sub("(?m)^#(covfold |BLOB:).*\n", "", text)
        return with_plain_paths(text, build.directory)

    (build.directory / "export.json").write_text(export(build, "-skip-expansions"))
    expected = tracefile("merge", "export.json")
    found = tracefile("capture", ".", "--external", "--no-markers")
    if without_constant_marks(expected) == without_constant_marks(found):
        expected = found
    plain = run([covfold, "capture", ".", "-q", "--external", "--no-markers"], build.directory)
    theirs, ours = [
        counts_in(with_plain_paths(t, build.directory))
        for t in (export(build, "-format=lcov"), plain)
    ]
    return expected, [
        *difflib.unified_diff(theirs, ours, "llvm-cov's tracefile", "covfold", n=0),
        *difflib.unified_diff(
            expected.split("\n"), found.split("\n"), "llvm-cov's JSON", "covfold"
        ),
    ]


def files_for_tests(build: Build, expected: str) -> dict[str, bytes]:
    """Of a program, only the sections that covfold reads."""
    files = {"expected.info": expected.encode()}
    for path in build.directory.glob("*.profraw"):
        files[path.name] = path.read_bytes()
    for path in build.directory.glob("*.program"):
        kept = [f"--only-section={name}" for name in SECTIONS]
        run(["objcopy", "--strip-all", *kept, str(path), "sections"], build.directory)
        files[path.stem] = (build.directory / "sections").read_bytes()
        (build.directory / "sections").unlink()
    return files


def compare(compiler: str, options: argparse.Namespace, work: Path) -> bool:
    probe = Build(compiler, "0", work)
    name, recipes, agreed = probe.name, OF_RUSTC if probe.is_rust else OF_CLANG, True
    for source in (source for source in options.sources.split(",") if source in recipes):
        for level in options.levels.split(","):
            build = Build(compiler, level, work / name / f"{source}-O{level}")
            build_once(build.directory, partial(recipes[source], build))
            expected, diff = differences(build, options.covfold)
            print_verdict(f"{name} {build.directory.name}", expected, diff)
            agreed &= not diff
            if options.record and (source, level) == ("small", "0"):
                record(HERE / "profiles" / f"{name}.tar.xz", files_for_tests(build, expected))
    return agreed


if __name__ == "__main__":
    compare_each(parser_for(__doc__, OF_CLANG | OF_RUSTC, "0,2").parse_args(), compare)
