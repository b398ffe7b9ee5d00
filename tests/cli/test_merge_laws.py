"""Seeded property tests: no order, grouping or thread count changes a byte of the result."""

import collections
import gzip
import itertools
import os
import random
import re
import shutil
from pathlib import Path

import pytest
from support import COVFOLD, covfold, records, run, section, write

pytestmark = pytest.mark.threads

PATHS = ["a.c", "./a.c", "src/b.c", "src\\b.c", "src/../src/b.c", "/abs/c.h", "d.js"]
NAMES = ["f", "g", "_ZN1aC2Ev", "operator, (int)", "1,2", "get n"]


def random_count(rng):
    return rng.choice([0, 0, 1, rng.randrange(10**6), rng.randrange(10**9), 2**63])


def random_records(rng, size):
    lines = []
    for _ in range(rng.randrange(size)):
        line, count = rng.randint(1, size), random_count(rng)
        kind = rng.randrange(8)
        if kind < 3:
            lines.append(f"DA:{line},{count}" + rng.choice(["", "", f",sum{line}"]))
        elif kind < 6:
            block = rng.choice(["", "", "e", "f", "U"]) + str(rng.randrange(2))
            label = rng.choice([0, 1, 12, "x, y", "00"])
            lines.append(f"BRDA:{line},{block},{label},{rng.choice([count, '-'])}")
        elif kind == 6:
            name, end = rng.choice(NAMES), rng.choice(["", f"{line + rng.randrange(9)},"])
            lines += [f"FN:{line},{end}{name}", f"FNDA:{count},{name}"]
        else:
            size_field, sense = rng.choice(["2", "U2"]), rng.choice("tf")
            lines.append(f"MCDC:{line},{size_field},{sense},{count},0,{rng.choice(NAMES)}")
    if rng.random() < 0.5:
        rng.shuffle(lines)
    return lines + ["VER:v"] * rng.randrange(2)


def random_inputs(rng, count=8, sections=6, size=30):
    return [
        write(
            f"in{i}.info",
            section("a.c", "DA:1,0")
            + "".join(
                section(rng.choice(PATHS), *random_records(rng, size), test=rng.choice("xy "))
                for _ in range(sections)
            ),
        )
        for i in range(count)
    ]


def merge(*arguments):
    return covfold("merge", *arguments).stdout


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("options", [[], ["--forget-test-names"]], ids=["tests", "folded"])
def test_order_threads_trees_cat_and_round_trips_agree(seed, options):
    rng = random.Random(seed)
    inputs = random_inputs(rng)
    expected = merge(*inputs, "-j1", *options)

    rng.shuffle(inputs)
    assert merge(*inputs, f"-j{rng.randint(2, 9)}", *options) == expected
    joined = write("cat.info", b"".join(path.read_bytes() for path in inputs))
    assert merge(joined, *options) == expected
    assert merge(write("again.info", expected), *options) == expected

    while len(inputs) > 1:
        rng.shuffle(inputs)
        part = f"part{len(inputs)}.info" + rng.choice(["", ".gz"])
        group = [inputs.pop() for _ in range(min(len(inputs), rng.randint(2, 3)))]
        merge(*group, "-o", part, *rng.choice([[], options]))
        inputs.append(part)
    assert merge(inputs[0], *options) == expected


@pytest.mark.parametrize("seed", range(12))
def test_packages_on_disk_merge_in_stages_with_no_option(seed):
    """Packages have namesakes of each other's files and of the top's, and lack some they name."""
    rng, inputs, lines = random.Random(seed), [], collections.Counter()
    for package in map(Path, ["", "pk/a", "pk/@scope/b", "pk/a/inner"]):
        names = rng.sample(["a.c", "src/b.c", "src/c.c"], rng.randint(1, 3))
        for name in names:
            write(package / name, f"// {package}\n")
        for shard in range(rng.randint(1, 3)):
            text = section(f"gone/{package.name}.c", "DA:1,1")
            for name in rng.choices(names, k=3):
                ways = [name, f"./{name}", name.replace("/", "\\"), (package / name).resolve()]
                text += section(rng.choice(ways), "DA:99,1", *random_records(rng, 20), test="t")
                lines[(package / name).resolve()] += 1
            inputs.append(write(package / rng.choice(["", "out"]) / f"{shard}.info", text))
    expected = merge(*inputs)
    found = re.findall(r"SF:(.*)\n(?:(?!SF:).*\n)*?DA:99,(\d+)", expected)
    assert {Path(path).resolve(): int(count) for path, count in found} == lines

    while len(inputs) > 1:
        rng.shuffle(inputs)
        group = [inputs.pop() for _ in range(min(len(inputs), rng.randint(1, 3)))]
        inputs.append(f"{rng.choice(['parts', '.'])}/{rng.random()}.info")
        merge(*group, "-o", inputs[-1])
    assert merge(inputs[0]) == expected


@pytest.mark.parametrize("seed", range(4))
def test_the_fast_path_reads_what_the_full_grammar_reads(seed):
    """A space after a record sends it through the general parser."""
    (path,) = random_inputs(random.Random(seed), count=1, sections=20, size=300)
    spaced = write("spaced.info", path.read_text().replace("\n", " \n"))
    portable = covfold("merge", path, env={**os.environ, "COVFOLD_PORTABLE": "1"}).stdout
    assert merge(path) == merge(spaced) == portable


@pytest.mark.parametrize("seed", range(3))
def test_the_fast_paths_refuse_what_the_full_grammar_refuses(seed):
    rng, lines = random.Random(seed), []
    for _ in range(30000):
        a, b, c, d = (
            str(rng.randrange(10 ** rng.choice([1, 1, 1, 2, 4, 7, 8, 9]))) for _ in "abcd"
        )
        forms = [f"DA:{a},{b}", f"BRDA:{a},{b},{c},{d}", f"BRDA:{a},{b},{c},-", f"FN:{a},{b}"]
        record = list(rng.choice(forms))
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(record))
            record[at : at + rng.randrange(2)] = rng.choice(["", *"0,-:/ef¹"])
        lines.append("".join(record))
    results = []
    for indent, variables in [("", {}), ("", {"COVFOLD_PORTABLE": "1"}), (" ", {})]:
        indented = [indent + line for line in lines]
        path = write("in.info", section("a.c", *indented))
        result = covfold(
            "merge", path, "--ignore-errors=format,mismatch", env={**os.environ, **variables}
        )
        results.append((result.stdout, result.stderr))
    assert results[0] == results[1] == results[2]


def shards_of_one_build(rng, damage):
    """Each has the same records with other counts, but for some with a byte changed."""
    forms = ["DA:{},#", "BRDA:{},0,1,?", "BRDA:{},e2,a, 0,?", "FN:{0},f{0}\nFNDA:#,f{0}", "LH:#"]
    forms += ["FNL:{0},{0}\nFNA:{0},#,g0", "MCDC:{},2,t,#,0,0"]
    rare = ["DA:{},#,0", "BA:{},1", "VER:0", "DA:0,#", "FNDA:#,none", "TN:u", "DA:{},# ", "XX:#"]
    sections = [
        section(
            rng.choice([f"{index}.c", "a.c", f"{index}.c "]) if index > 9 else f"{index}.c",
            *(rng.choice(forms).format(line) for line in range(1, rng.randrange(2, 40))),
            *([rng.choice(rare).format(7)] if index % 4 == 0 else []),
            test="@",
        )
        for index in range(30)
    ]

    def fill(match):
        if match[0] == "@":
            return rng.choice("xxxy")
        if match[0] == "?" and rng.random() < 0.5:
            return "-"
        return str(rng.choice([0, 0, rng.randrange(10 ** rng.randrange(1, 22))]))

    for shard in range(24):
        texts = [re.sub("[#?@]", fill, text) for text in rng.sample(sections, 25)]
        for index in rng.sample(range(25), damage):
            at, text = rng.randrange(len(texts[index])), texts[index]
            texts[index] = (
                text[:at] + rng.choice(["", *"019-, .e\n"]) + text[at + rng.randrange(2) :]
            )
        write(f"package{shard % 2}/package.json", "{}")
        write(f"package{shard % 2}/1.c", f"{shard % 2}\n")
        yield write(f"package{shard % 2}/{shard}.info", "".join(texts))


@pytest.mark.parametrize("seed", range(8))
def test_repeated_sections_that_are_added_up_give_what_parsing_each_gives(seed):
    inputs = list(shards_of_one_build(random.Random(seed), damage=seed // 2 * 3))
    options = [
        "--ignore-errors=format,mismatch,corrupt,version",
        *["--forget-test-names"] * (seed % 2),
    ]
    results = [
        covfold("merge", *inputs, *options, jobs, env={**os.environ, variable: "1"})
        for jobs, variable in [
            ("-j1", "COVFOLD_PARSE_ALL"),
            ("-j1", "COVFOLD_PORTABLE"),
            ("-j1", "NOTHING"),
            ("-j4", "NOTHING"),
        ]
    ]
    assert "SF:package1/1.c" in results[0].stdout
    assert len({(result.stdout, result.stderr) for result in results}) == 1


@pytest.mark.parametrize("seed", range(6))
def test_repeats_that_are_longer_than_a_read_give_what_parsing_each_gives(seed):
    """Some shards are damaged, or change their line ends, far into a section."""
    rng = random.Random(seed)
    lengths = [3, 30000, 200, 9000, 1]
    for shard in range(10):
        sections = [
            section(
                f"src/{index}.c",
                *(f"DA:{line + 1},{rng.randrange(3) * shard**7}" for line in range(length)),
                test=rng.choice("xxxxy"),
            )
            for index, length in enumerate(lengths)
            if rng.random() < 0.9
        ]
        text = "".join(sections)
        at = text.find("\n", rng.randrange(len(text)))
        text = [
            text,
            text[:at] + "\nDA:oops" + text[at:],
            text[:at] + text[at:].replace("\n", "\r\n"),
            text[:at] + "\0" + text[at:],
            text[:at],
            text.replace("end_of_record\n", "end_of_record\n" + "\r" * 99),
        ][rng.randrange(6) if shard > 2 and rng.random() < 0.5 else 0]
        write(f"traces/{shard}.info", gzip.compress(text.encode(), 1) if seed % 2 else text)
    results = [
        covfold(
            *("merge", "traces", "--ignore-errors=format,corrupt", jobs),
            env={**os.environ, variable: "1"},
        )
        for jobs, variable in [
            ("-j1", "COVFOLD_PARSE_ALL"),
            ("-j1", "COVFOLD_PORTABLE"),
            ("-j1", "NOTHING"),
            ("-j3", "NOTHING"),
        ]
    ]
    assert "DA:30000," in results[0].stdout and "traces/" in results[0].stderr
    assert len({(result.stdout, result.stderr) for result in results}) == 1


@pytest.mark.parametrize("jobs", ["-j1", "-j4"])
def test_a_first_input_may_be_unlike_the_rest(jobs):
    for shard in range(30):
        own = [f"DA:1,{shard}", *["BRDA:1,0,0,1"] * (shard not in (0, 9))]
        write(f"traces/{shard}.info", section("a.c", *own) + section("b.c", *own))
    assert records(merge("traces", jobs), "BRDA", "DA") == ["BRDA:1,0,0,28", "DA:1,435"] * 2


def test_inputs_that_only_repeat_the_first_still_count_as_naming_its_files():
    write("one/src/a.c", "one\n")
    write("two/src/a.c", "two\n")
    for shard in range(10):
        write(f"traces/{shard}.info", section("src/a.c", "DA:1,1"))
    result = covfold("merge", "traces", "-j1")
    assert "DA:1,10\n" in result.stdout and "several inputs name src/a.c" in result.stderr


def test_a_source_that_comes_once_keeps_numbers_of_every_size():
    """A plain merge packs such a source's records, which a second output rules out."""
    edges = [
        n + step
        for n in (1, 2**7, 2**9, 2**10, 2**25, 2**32, 2**63)
        for step in (-1, 0, 1)
    ]
    lines, line = [], 0
    for step, number in itertools.product([1, 126, 127, 128, 70000], edges):
        line += step
        lines += [f"DA:{line},{number}", f"BRDA:{line},e{number % 2**32},0,-"]
        lines += [f"BRDA:{line},-1,x,1", f"BRDA:{line},0,{number % 2**20},{number}"]
    write("a.info", section("a.c", *lines) + section("b.c", *reversed(lines)))
    covfold("report", "a.info", "--lcov", "whole.info", "--json", "whole.json")
    assert merge("a.info") == Path("whole.info").read_text()
    assert f"DA:{line},{2**63 + 1}\n" in merge("a.info")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_one_large_input_is_split_without_losing_its_place(ending):
    """Test names are set rarely, and some sections are longer than any buffer."""
    rng = random.Random(5)
    lines, test, expected = [], "", collections.Counter()
    for index in range(400):
        if index % 70 == 69:
            test = f"t{index}"
            lines.append(f" TN:{test}")
        path = f"{rng.randrange(9)}.c"
        lines += [f"SF:{path}", "FN:1,TN:not_a_test"]
        for _ in range(90000 if index % 150 == 7 else rng.randrange(600)):
            number, count = rng.randint(1, 200), rng.randrange(10 ** rng.randrange(10))
            lines.append(f"DA:{number},{count}")
            expected[path, test, number] += count
        lines.append("end_of_record")
    write("big.info", ending.join(lines))

    result, found = merge("big.info", "-j4"), {}
    for record in records(result, "TN", "SF", "DA"):
        if record.startswith("TN"):
            test = record[3:]
        elif record.startswith("SF"):
            path = record[3:]
        else:
            number, count = map(int, record[3:].split(","))
            found[path, test, number] = count
    assert found == dict(expected)
    assert merge("big.info", "-j1") == result

    lines[-2] = "DA:oops"
    write("big.info", ending.join(lines))
    assert f"big.info:{len(lines) - 1}:" in covfold("merge", "big.info", "-j4", status=1).stderr


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("parallel"), reason="GNU parallel is not installed")
def test_a_two_level_merge_with_gnu_parallel_equals_a_single_one():
    random_inputs(random.Random(1), count=1000, sections=2)
    Path("parts").mkdir()
    names = "\n".join(f"in{i}.info" for i in range(1000))
    run("parallel", "-N50", COVFOLD, "merge", "{}", "-o", "parts/{#}.info.gz", input=names)
    assert len(list(Path("parts").iterdir())) == 20
    assert merge("parts") == merge(write("list", names).with_name("@list"))
