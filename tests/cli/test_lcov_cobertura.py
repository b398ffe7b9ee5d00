"""The drop-in for the lcov_cobertura converter."""

import re
from pathlib import Path

import pytest
from cobertura_rules import checked, totals_of
from support import COVFOLD, ROOT, covfold, run, section, write


@pytest.fixture(autouse=True)
def tracefile(isolated):
    write(
        "in.info",
        section("src/lib/a.cc", "FN:1,_Z1fi", "FNDA:3,_Z1fi", "BRDA:1,0,0,1", "DA:1,3")
        + section(f"{Path.cwd()}/src/test/lib/b.cc", "DA:1,0")
        + section("src/vendor/c.cc", "DA:1,0"),
    )


def names(tag, attribute="name", path="coverage.xml"):
    return [element.get(attribute) for element in checked(path).iter(tag)]


def test_defaults_when_called_through_a_link():
    Path("lcov_cobertura").symlink_to(COVFOLD)
    result = run("./lcov_cobertura", "in.info")
    assert result.stdout == result.stderr == ""
    assert names("package") == ["src.lib", "src.test.lib", "src.vendor"]
    assert names("method") == ["_Z1fi"]
    assert totals_of(checked("coverage.xml"))["branches"] == (1, 1)


@pytest.mark.parametrize(
    "options",
    ["-b src -do o.xml", "--base-dir=src/ --demangle --output o.xml", "--base src -d -oo.xml"],
)
def test_options(options):
    covfold("lcov_cobertura", "in.info", *options.split())
    assert names("class", "filename", "o.xml") == ["lib/a.cc", "test/lib/b.cc", "vendor/c.cc"]
    assert names("method", path="o.xml") == ["f(int)"]
    assert checked("o.xml").find("sources/source").text == f"{Path.cwd()}/src"


@pytest.mark.parametrize(
    "options, left",
    [
        ("-e lib", ["test.lib", "vendor"]),
        ("-e .*lib", ["vendor"]),
        ("-e test -e vendor", ["lib"]),
        ("-e test,vendor,", ["lib"]),
        ("-e ,,test", ["lib", "vendor"]),
        ("--excludes [a-z]{6,7}", ["lib", "test.lib"]),
    ],
)
def test_excludes_match_the_start_of_package_names(options, left):
    covfold("lcov_cobertura", "-b", "src", *options.split(), "in.info")
    assert names("package") == left


def test_an_empty_tracefile_gives_an_empty_report():
    covfold("lcov_cobertura", write("empty.info", ""))
    assert names("class") == []


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ("", "no tracefile"),
        ("in.info --wrong", "--wrong"),
        ("in.info -xd", "-x"),
        ("in.info -o", "-o needs a value"),
        ("in.info -e (", "--excludes"),
        ("absent.info", "absent.info"),
    ],
)
def test_failures(arguments, cause):
    assert cause in covfold("lcov_cobertura", *arguments.split(), status=1).stderr
    assert not Path("coverage.xml").exists()


def test_the_manual_has_every_option():
    manual = (ROOT / "man" / "covfold-lcov_cobertura.1").read_text().replace("\\-", "-")
    options = re.findall(r"--[a-z-]+", covfold("lcov_cobertura", "--help").stdout)
    assert len(options) >= 4 and all(option in manual for option in options)
    assert "covfold" in covfold("lcov_cobertura", "--version").stdout
