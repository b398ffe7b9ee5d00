"""Hostile sizes and shapes, under caps on memory and CPU time that nothing quadratic fits."""

import gzip
import json
import os
import random
import resource
from pathlib import Path

import pytest
from support import covfold, section, write

pytestmark = pytest.mark.unsanitized


def capped(*arguments, megabytes=400, **options):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    return covfold(*arguments, "-j2", preexec_fn=cap, **options)


def shuffled(count):
    return random.Random(1).sample(range(1, count + 1), count)


SHAPES = {
    "reversed": (lambda: section("a.c", *(f"DA:{n},1" for n in range(500000, 0, -1))), 500000),
    "a section a line": (
        lambda: "".join(section("a.c", f"DA:{n},1") for n in shuffled(300000)),
        300000,
    ),
    "functions": (
        lambda: section(
            "a.c",
            *(f"FN:{n % 1000 + 1},f{n}" for n in range(1, 1000001)),
            *(f"FNDA:1,f{n}" for n in shuffled(1000000)),
        ),
        1000000,
    ),
    "one name": (
        lambda: section("a.js", *["FNDA:1,f"] * 100000, *(f"FN:{n},f" for n in shuffled(100000))),
        100000,
    ),
    "branches": (lambda: section("a.c", *(f"BRDA:1,0,{n},1" for n in shuffled(100000))), 100000),
    "files": (lambda: "".join(section(f"d/{n}.c", "DA:1,1") for n in shuffled(100000)), 100000),
    "tests": (
        lambda: "".join(section("a.c", f"DA:{n},1", test=f"t{n}") for n in shuffled(10000)),
        10000,
    ),
    "far line": (lambda: section("a.c", "DA:2000000000,1", "FN:2000000000,f"), 1),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape):
    make, hit = SHAPES[shape]
    outputs = ["--lcov", "out.info", "--cobertura", "/dev/null", "--json", "out.json"]
    site = [] if shape == "files" else ["--html", "site", "--show-details"]
    capped("report", write("in.info", make()), *outputs, *site, megabytes=800)
    totals = json.loads(Path("out.json").read_text())["totals"]
    assert sum(ratio["hit"] for ratio in totals.values()) == hit


def test_memory_follows_the_result_even_within_one_section():
    block = gzip.compress(b"DA:2,1\nDA:1,1\nBRDA:1,0,0,1\n" * 100000)
    write("in", gzip.compress(b"SF:a.c\n") + block * 50 + gzip.compress(b"end_of_record\n"))
    assert "DA:1,5000000" in capped("merge", "in", megabytes=64).stdout


@pytest.mark.parametrize(
    "first, repeated, expected",
    [
        ("", "FN:1,f", "FNDA:0,f"),
        ("", "FN:1,5,f\nFNDA:1,f\nFN:9,g\nFNDA:2,g\nFNDA:1,g", "FNDA:2000000,f\nFNDA:6000000,g"),
        ("FN:1,f\n", "FNDA:1,f\nFNDA:2,f", "FNDA:6000000,f"),
        ("", "FNL:0,1\nFNL:1,2\nFNA:0,1,f\nFNA:1,2,g", "FNDA:2000000,f\nFNDA:4000000,g"),
        ("", "VER:1\nDA:1,1,sum\nBRDA:1,0,a,1\nMCDC:1,1,t,1,0,a", "DA:1,2000000,sum"),
    ],
    ids=["FN", "pairs", "FNDA", "FNL", "texts"],
)
def test_repeats_of_any_record_take_no_memory(first, repeated, expected):
    block = gzip.compress(f"{repeated}\n".encode() * 100000)
    start, end = gzip.compress(f"SF:a.c\n{first}".encode()), gzip.compress(b"end_of_record\n")
    assert expected in capped("merge", write("in", start + block * 20 + end), megabytes=128).stdout


def test_namesakes_among_very_many_repeats_are_not_guessed_at():
    write("in", section("a.c", *["FN:1,f\nFN:2,f\nFNDA:1,f\nFNDA:0,f"] * 200000))
    assert "too often to tell apart" in capped("merge", "in", status=1).stderr


def test_an_endless_record_is_refused():
    assert "longer than 16 MiB" in capped("merge", "/dev/zero", megabytes=100, status=1).stderr


def test_symbols_that_explode_or_nest_are_shown_as_they_are():
    digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    doubling = "_Z1f1AIiiE" + "".join(f"S_IS{c}_S{c}_E" for c in digits)
    symbols = [doubling, "_Z1f" + "P" * 900000 + "i", "_Z1f" + "P" * 9000 + "i", "_R" + "I" * 9000]
    write("in", section("a.c", *(f"FN:1,{symbol}" for symbol in symbols)))
    entries = json.loads(capped("functions", "in", "--json").stdout)["functions"]
    assert sorted(entry["demangled"] for entry in entries) == sorted(symbols)


@pytest.mark.parametrize("options", ["report --html site", "merge --demangle"])
def test_a_symbol_that_makes_the_demangler_spin_ends_the_run(options):
    levels = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    symbol = "_Z1f1ADp" + "S_I" * (len(levels) + 1) + "iiE" + "".join(f"S{c}_E" for c in levels)
    write("in", section("a.c", f"FN:1,{symbol}"))
    assert "a.c: one of this source's" in capped(*options.split(), "in", status=1).stderr
    assert os.listdir() == ["in"]


def site_text():
    return "".join(path.read_text() for path in Path("site").rglob("*.html"))


def test_sources_are_read_only_from_regular_files_of_a_sane_size():
    os.mkfifo("pipe.c")
    os.truncate(write("vast.c", ""), 1 << 30)
    write("in", "".join(section(path, "DA:1,1") for path in ("pipe.c", "/dev/zero", "vast.c")))
    message = capped("report", "in", "--html", "site").stderr
    assert message.count("not a regular file") == 2 and "256 MiB or more" in message


def test_confined_sources_stay_within_the_roots():
    secret = write("private/key.c", "SECRET").resolve()
    write("project/ok.c", "PUBLIC")
    write("project-two/x.c", "SECRET")
    os.symlink(secret, "project/link.c")
    os.symlink(secret.parent, "project/folder")
    paths = ["ok.c", "link.c", "folder/key.c", "../private/key.c", "private/key.c", secret]
    write("in", "".join(section(path, "DA:1,1") for path in [*paths, "../project-two/x.c"]))
    options = ["report", "in", "--html", "site", "--source-root", "project"]
    capped(*options, "--confine-sources")
    assert "PUBLIC" in site_text() and "SECRET" not in site_text()
    capped(*options)
    assert "SECRET" in site_text()


def test_a_long_comment_and_many_sources_in_xml():
    sources = "".join(f"<source>{Path.cwd()}/s{n}</source>" for n in range(1000))
    line = '<lines><line number="1" hits="1"/></lines>'
    classes = "".join(f'<class filename="d/{n}.c">{line}</class>' for n in range(20000))
    for n in range(1000):
        write(f"s{n}/d/{n}.c", "")
    write("in", f"<coverage><!--{'>' * 8000000}--><sources>{sources}</sources>{classes}</coverage>")
    text = capped("merge", "in").stdout
    assert text.count("DA:1,1") == 20000 and "/s700/d/700.c\n" in text


@pytest.mark.parametrize(
    "option, size",
    [("--owners", 64), ("--config-file", 64), ("--css-file", 64), ("--diff", 1024)],
)
def test_a_file_is_refused_by_its_size_before_it_is_read(option, size):
    with open("large", "wb") as file:
        file.truncate(size << 20)
    os.utime("large", (0, 0))
    trace = write("t.info", section("a.c", "DA:1,1"))
    result = covfold("report", trace, "--html=site", option, "large", status=None)
    assert result.returncode and "iB or more" in result.stderr
    assert os.stat("large").st_atime == 0
