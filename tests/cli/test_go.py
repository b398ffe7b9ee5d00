"""Go's cover profiles: the ends of blocks and of files, and the module of an import path."""

import json

import pytest
from support import covfold, records, totals, write


def profile(name, *paths):
    return write(name, "mode: set\n" + "".join(f"{path}:1.1,1.9 1 1\n" for path in paths))


def module(directory, manifest, *files):
    write(f"{directory}/go.mod", manifest)
    for name in files or ["a.go"]:
        write(f"{directory}/{name}", "package a\n")


def files_of(*arguments):
    result = covfold("summary", "--json", "--strict", *arguments)
    return [file["path"] for file in json.loads(result.stdout)["files"]]


@pytest.mark.parametrize(
    "block, lines",
    [("3.2,5.1", [3, 4]), ("3.2,5.2", [3, 4, 5]), ("3.1,3.1", [3]), ("3.0,4.0", [3, 4])],
)
def test_the_end_of_a_block_is_exclusive(block, lines):
    text = covfold("merge", write("c.out", f"mode: set\na.go:{block} 1 1\n")).stdout
    assert records(text, "DA") == [f"DA:{line},1" for line in lines]


def test_a_block_that_ran_does_not_cover_the_line_after_it():
    write("c.out", "mode: set\na.go:3.2,4.1 1 1\na.go:4.2,5.1 1 0\n")
    assert records(covfold("merge", "c.out").stdout, "DA") == ["DA:3,1", "DA:4,0"]


def test_a_last_line_without_its_end_is_cut_off():
    write("c.out", "mode: count\na.go:1.1,1.9 1 0\na.go:2.1,2.9 1 1")
    errors = covfold("summary", "c.out", status=1).stderr
    assert "c.out:3: the input is cut off" in errors and "--ignore-errors corrupt" in errors
    assert totals("c.out", "--ignore-errors=corrupt")["lines"] == (1, 2)
    write("c.out", "mode: count\r\na.go:1.1,1.9 1 0\r\n\r\n  ")
    assert totals("c.out", "--strict")["lines"] == (0, 1)


@pytest.mark.parametrize("text", ["mode: set\n", "\ufeffmode: atomic\r\n\r\n"])
def test_a_package_without_statements(text):
    write("none.out", text)
    assert files_of("none.out", profile("c.out", "a.go")) == ["a.go"]
    assert "the result is empty" in covfold("summary", "none.out", status=1).stderr


@pytest.mark.parametrize(
    "work",
    [
        "go 1.22\nuse ./a\nuse ./b/c\n",
        '\ufeffuse( // all\r\n\t"./a"\r\n\r\n\t// ./old\r\n\t`b/c`// last\r\n)\r\n',
        "use ()\nuse (\n./a/\n.\\b\\c\n./gone\n)\ngodebug (\nuse ./old\n)\n",
    ],
)
def test_a_workspace_chooses_among_modules_of_one_path(work):
    write("go.work", work)
    module("a", "module x.org/a\n")
    module("b/c", "module x.org/c\n")
    module("old", "module x.org/c\n")
    for name in ("c.out", "a/c.out"):
        assert files_of(profile(name, "x.org/a/a.go", "x.org/c/a.go")) == ["a/a.go", "b/c/a.go"]


@pytest.mark.parametrize(
    "replace",
    [
        'replace x.org/lib => "../my fork"',
        'replace (\r\n\ty.org/z => y.org/w v1.0.0\r\n\tx.org/lib v1.2.3 => "../my fork" // x\r\n)',
    ],
)
def test_a_replaced_module_is_in_its_directory(replace):
    module("app", f"module x.org/app\nrequire (\nmodule v1.0.0\n)\n{replace}\n")
    module("my fork", "module me.org/fork\n", "sub/a.go")
    module("lib", "module x.org/lib\n", "sub/a.go")
    profile("app/c.out", "x.org/lib/sub/a.go")
    assert files_of("app/c.out") == ["my fork/sub/a.go"]

    module("newer", "module x.org/lib\n", "sub/a.go")
    write("go.work", "use ./app\nreplace x.org/lib => ./newer\n")
    assert files_of("app/c.out") == ["newer/sub/a.go"]
    write("go.work", "use ./app\nuse ./lib\n")
    assert files_of("app/c.out") == ["lib/sub/a.go"]


def test_the_longest_module_path_wins():
    module(".", "module x.org/m\n", "a.go", "v2/a.go")
    module("next", "module x.org/m/v2\n")
    write("go.work", "use .\nuse ./next\n")
    assert files_of(profile("c.out", "x.org/m/a.go", "x.org/m/v2/a.go")) == ["a.go", "next/a.go"]


def test_a_module_that_is_called_as_one_of_its_directories():
    module(".", "module calc\n", "a.go", "calc/a.go")
    profile("c.out", "calc/a.go", "calc/calc/a.go")
    assert files_of("c.out") == ["a.go", "calc/a.go"]
    assert files_of("c.out", "--substitute=s|^calc/||") == ["a.go", "calc/a.go"]


def test_collected_profiles_find_the_modules_below_the_top():
    module("svc/a", "module x.org/a\n")
    module("svc/a/testdata/copy", "module x.org/a\n")
    profile("reports/c.out", "x.org/a/a.go")
    assert files_of("reports/c.out") == ["svc/a/a.go"]

    module("svc/b", "module x.org/a\n")
    errors = covfold("summary", "reports/c.out", "--fail-under-lines=1", status=1).stderr
    assert "may be svc/a/a.go or svc/b/a.go" in errors
    assert files_of("reports/c.out", "--root-of=c.out=svc/b") == ["svc/b/a.go"]
