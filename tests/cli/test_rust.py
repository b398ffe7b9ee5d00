"""Cargo's build directories, and Rust's functions and tests in any format."""

import json
import os
import shutil
import time
from pathlib import Path

import pytest
from capture_support import NO_TOOLS, parse
from manual import follow_recipe
from repository import commit, git
from support import covfold, run, section, totals, write

TOOLCHAIN = run("rustc", "--print", "sysroot").stdout.strip()
MANIFEST = '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"\n'
LIBRARY = """\
pub fn inc<T: Into<u64>>(n: T) -> u64 {
    n.into() + 1
}
pub fn unused() -> u8 {
    7
}
#[cfg(test)]
mod tests {
    #[test]
    fn adds() {
        assert_eq!(super::inc(1u8), super::inc(1u16));
    }
}
"""
LINES = {1: 3, 2: 3, 3: 3, 4: 0, 5: 0, 6: 0}


@pytest.fixture
def crate(isolated, monkeypatch):
    monkeypatch.setenv("PATH", f"{TOOLCHAIN}/bin", prepend=os.pathsep)
    monkeypatch.setenv("CARGO_HOME", str(Path(".cargo").resolve()))
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")
    write("Cargo.toml", MANIFEST)
    write("build.rs", "fn main() {}\n")
    write("src/lib.rs", LIBRARY)
    write("tests/outside.rs", "#[test]\nfn outside() {\n    demo::inc(1u32);\n}\n")


def measure():
    follow_recipe("Cargo")
    sources = parse(covfold("capture", "target", "--filter", "tests", env=NO_TOOLS).stdout)
    return {path: source.lines for path, source in sources.items()}


def names(*arguments):
    listed = json.loads(covfold("functions", "--json", *arguments).stdout)
    return sorted(function["demangled"] for function in listed["functions"])


def test_the_manuals_recipe_for_cargo(crate):
    write("src/main.rs", 'fn main() {\n    println!("never run");\n}\n')
    found = measure()
    assert found.pop("src/main.rs") == {1: 0, 2: 0, 3: 0} and found == {"src/lib.rs": LINES}
    assert totals("--capture", "target", "--filter", "tests")["functions"] == (1, 3)
    assert "demo::unused" in names("--capture", "target")


def test_programs_of_older_builds_add_no_line(crate):
    write("src/lib.rs", "\n" * 20 + "pub fn gone() {}\n" + LIBRARY)
    write("tests/deleted.rs", "#[test]\nfn deleted() {}\n")
    measure()
    time.sleep(0.02)
    os.remove("tests/deleted.rs")
    write("Cargo.toml", MANIFEST.replace("0.1.0", "0.2.0"))
    write("src/lib.rs", LIBRARY)
    assert measure() == {"src/lib.rs": LINES}
    assert "tests/deleted.rs" not in covfold("capture", "target").stdout


def test_a_build_with_other_features_adds_no_line(crate):
    write("src/lib.rs", LIBRARY + '#[cfg(feature = "extra")]\npub fn extra() {}\n')
    write("Cargo.toml", MANIFEST + '[features]\ndefault = ["extra"]\nextra = []\n')
    assert measure() == {"src/lib.rs": LINES | {15: 0}}
    write("Cargo.toml", MANIFEST + "[features]\nextra = []\n")
    assert measure() == {"src/lib.rs": LINES}


def test_a_version_bump_makes_no_function_new(crate):
    measure()
    covfold("capture", "target", "-o", "before.info")
    write("Cargo.toml", MANIFEST.replace("0.1.0", "0.2.0"))
    measure()
    covfold("capture", "target", "-o", "after.info")
    assert Path("before.info").read_text() != Path("after.info").read_text()
    assert totals("before.info", "after.info") == totals("after.info")
    summary = covfold("summary", "--json", "after.info", "--baseline", "before.info").stdout
    assert json.loads(summary)["changes"]["functions"] == {"still_hit": 3, "still_missed": 1}


def test_a_program_that_was_not_built_again_still_tells_of_its_own_source(crate):
    write("src/main.rs", "fn main() {\n    demo::unused();\n}\n")
    expected = measure()
    time.sleep(0.02)
    write("src/lib.rs", "\n" + LIBRARY)
    follow_recipe("Cargo", ("cargo test", "cargo test --lib"))
    found = parse(covfold("capture", "target", "--filter", "tests").stdout)
    assert found["src/main.rs"].lines == expected["src/main.rs"]
    assert list(found["src/lib.rs"].lines) == [line + 1 for line in LINES]


def test_the_build_that_cargo_used_last_counts_though_another_is_newer(crate):
    write("src/main.rs", 'fn main() {}\n#[cfg(feature = "extra")]\nfn extra() {}\n')
    write("Cargo.toml", MANIFEST + "[features]\nextra = []\n")
    expected = measure()
    follow_recipe("Cargo", ("cargo test", "cargo test --features extra"))
    assert measure() == expected


def test_a_target_whose_directory_is_gone_adds_no_line(crate):
    write("src/bin/tool/main.rs", "fn main() {}\n")
    assert "src/bin/tool/main.rs" in measure()
    shutil.rmtree("src/bin")
    assert measure() == {"src/lib.rs": LINES}


def test_a_test_may_be_named_like_a_build_script(crate):
    os.rename("tests/outside.rs", "tests/build_script_output.rs")
    assert measure() == {"src/lib.rs": LINES}


def test_sources_in_the_registry_are_external(crate):
    package = ".cargo/registry/src/index/far-1.0.0"
    write(f"{package}/Cargo.toml", MANIFEST.replace("demo", "far"))
    write(f"{package}/src/lib.rs", "pub fn far<T>(_: T) {}\n")
    write("Cargo.toml", MANIFEST + f'[dependencies]\nfar = {{ path = "{package}" }}\n')
    write("tests/far.rs", "#[test]\nfn far() {\n    far::far(1);\n}\n")
    assert measure() == {"src/lib.rs": LINES}
    assert "far-1.0.0" in covfold("capture", "target", "--external").stdout


def symbol(crate_hash, *path):
    """In Rust's own scheme. A number in the path is that closure."""
    name = f"Cs{crate_hash}_4demo"
    for part in path:
        is_closure = isinstance(part, int)
        name = f"NC{name}{'s_' * part}0" if is_closure else f"Nv{name}{len(part)}{part}"
    return name


def functions(*rows):
    tags = [f"FN:{line},_R{name}\nFNDA:{calls},_R{name}" for line, name, calls in rows]
    return write("a.info", section("lib.rs", *tags, "DA:1,1", "DA:5,1", "DA:6,1"))


def test_a_function_counts_once_whatever_its_crate_and_instance():
    generic = symbol("a", "inc")
    path = functions((1, f"I{generic}hE", 1), (1, f"I{generic}tE", 0), (1, symbol("b", "inc"), 0))
    assert totals(path)["functions"] == (1, 1)
    assert names(path) == ["demo::inc::<u8>"]
    assert "  demo::inc::<…>  lib.rs:1" in covfold("functions", path).stdout


def test_closures_and_short_functions_on_one_line_stay_apart():
    rows = [(1, symbol("a", *path), 1) for path in (["f"], ["g"], ["f", 0], ["f", 1])]
    assert totals(functions(*rows))["functions"] == (4, 4)


def test_what_a_macro_makes_of_one_text_is_one_function():
    assert totals(functions((5, symbol("a", "f"), 1), (5, symbol("a", "g"), 0)))["functions"] == (
        1,
        1,
    )


def kept_lines(path, text):
    write(path, text)
    every = [f"DA:{number},1" for number in range(1, text.count("\n") + 1)]
    found = covfold(
        "merge",
        write("a.info", section(path, *every) + section("k.rs", "DA:1,1")),
        "--filter",
        "tests",
        "-q",
    ).stdout
    return sorted(parse(found)[path].lines) if path in found else []


@pytest.mark.parametrize(
    "item",
    [
        "#[test]\nfn t() {\n    let brace = '}';\n}\n",
        '#[tokio::test(flavor = "x")]\n#[ignore]\nasync fn t() { "}"; }\n',
        "#[cfg(test)]\npub mod t {\n    fn f<'a>(_: &'a u8) { r#\"}\"#; /* /* } */ } */ }\n}\n",
        "#[cfg(all(test, unix))]\npub(crate) mod A {\n    fn f(_: [u8; 2]) {}\n}\n",
        "#[cfg(test)]\nuse a::{b, c};\n",
        "#[cfg(test)]\nE::A { n } | E::B { n } => {\n    n\n}\n",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_item_for_tests_is_dropped(item, line_end):
    text = f"fn before() {{}}\n{item}fn after() {{}}\n"
    assert kept_lines("lib.rs", text.replace("\n", line_end)) == [1, text.count("\n")]


@pytest.mark.parametrize(
    "start",
    [
        "#[cfg(not(test))]",
        "#[cfg(any(test, unix))]",
        '#[cfg(feature = "test")]',
        "// #[test]",
        'const A: &str = "#[test]";',
        "#[cfg_attr(test, derive(Debug))]",
    ],
)
def test_other_items_stay(start):
    assert kept_lines("lib.rs", f"{start}\nfn f() {{}}\n") == [1, 2]


def test_whole_files_of_tests_are_dropped():
    write("Cargo.toml", MANIFEST)
    write("src/lib.rs", "#[cfg(test)]\nmod checks;\nmod tests;\n")
    for path in ("src/checks.rs", "src/checks/deep/mod.rs", "tests/a.rs", "benches/common/b.rs"):
        assert kept_lines(path, "fn f() {}\n") == []
    assert kept_lines("src/inner.rs", "#![cfg(test)]\nfn f() {}\n") == []
    for path in ("src/tests.rs", "src/tests/a.rs", "tests/a.c"):
        assert kept_lines(path, "fn f() {}\n") == [1]


def test_modules_within_modules_and_with_paths_of_their_own():
    write("Cargo.toml", MANIFEST)
    write(
        "src/lib.rs",
        "pub mod x {\n    #[cfg(test)]\n    mod util;\n}\npub mod util;\n"
        '#[cfg(test)]\n#[path = "one.rs"]\nmod a;\n#[path = "./two.rs"]\n#[cfg(test)]\nmod b;\n',
    )
    for path in ("src/x/util.rs", "src/one.rs", "src/two.rs"):
        assert kept_lines(path, "fn f() {}\n") == []
    for path in ("src/util.rs", "src/a.rs", "src/x/other.rs"):
        assert kept_lines(path, "fn f() {}\n") == [1]


def test_a_new_test_that_is_filtered_does_not_trip_the_patch_gate():
    git("init", "-b", "main")
    write("Cargo.toml", MANIFEST)
    write("src/lib.rs", "pub fn f() {\n    g();\n}\n")
    commit()
    write(
        "src/lib.rs", "pub fn f() {\n    h();\n}\n#[test]\nfn t() {\n    f();\n    panic!();\n}\n"
    )
    write("tests/new.rs", "#[test]\nfn t() {\n    f();\n}\n")
    counts = [f"DA:{line},{int(line < 7)}" for line in (1, 2, 3, 5, 6, 7, 8)]
    write("a.info", section("src/lib.rs", *counts) + section("tests/new.rs", "DA:2,0", "DA:3,0"))
    gate = ["summary", "a.info", "--since", "HEAD", "--fail-under-patch", "100"]
    covfold(*gate, status=1)
    covfold(*gate, "--filter", "tests")
    covfold("merge", "a.info", "--filter", "tests", "-o", "a.covfold")
    covfold("summary", "a.covfold", *gate[2:])
