"""Seeded random monorepos: every count finds its true file, and no untested change passes."""

import json
import os
import random
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote

import pytest
from support import covfold, section, write

LINES = 4
NAMES = ["index.js", "src/index.js", "src/util.js", "src/a b/index.js", "lib/src/index.js"]


class Monorepo:
    """Nested packages whose files are namesakes, and reports that spell them in every way."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.packages = [Path()]
        for number in range(self.random.randint(2, 5)):
            self.packages.append(self.random.choice(self.packages) / f"p{number}")
        self.counts, self.inputs, self.links = Counter(), [], 0
        self.files = []
        for package in self.packages:
            names = self.random.sample(NAMES, self.random.randint(1, len(NAMES)))
            for name in names:
                self.files.append(package / name)
                write(package / name, "".join(self.line(package / name, n) for n in self.numbers()))
            for shard in range(self.random.randint(1, 2)):
                self.measure(package, names, shard)

    @staticmethod
    def numbers():
        return range(1, LINES + 1)

    @staticmethod
    def line(path, number):
        return f"step('{path}', {number});\n"

    def spell(self, package, name):
        true = (package / name).resolve()
        self.links += 1
        link = package / f"link{self.links}"
        way = self.random.randrange(8)
        if way == 0:
            link.symlink_to(true.parent)
            return f"{link.name}/{true.name}"
        if way == 1:
            link.symlink_to(os.path.relpath(true, package))
            return Path.cwd() / link
        uri, windows = f"file://{quote(str(true))}", name.replace("/", "\\")
        return [true, uri, windows, f"./x/../{name}", name, name][way - 2]

    def measure(self, package, names, shard):
        """The first line of each file is covered and the last is not."""
        sections = []
        for name in names:
            counts = [1, *(self.random.randrange(1000) for _ in range(LINES - 2)), 0]
            for number, count in enumerate(counts, 1):
                self.counts[str(package / name), number] += count
            lines = (f"DA:{number},{count}" for number, count in enumerate(counts, 1))
            sections.append(section(self.spell(package, name), *lines))
        directory = self.random.choice([".", "coverage", "out/test/coverage"])
        self.inputs.append(write(package / directory / f"{shard}.info", "".join(sections)))

    def change(self, path, number):
        header = f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"
        return f"{header}@@ -{number} +{number} @@\n-old();\n+{self.line(path, number)}"


def counts_in(tracefile):
    counts = {}
    for path, body in re.findall(r"SF:(.*)\n((?:.*\n)*?)end_of_record", tracefile):
        for number, count in re.findall(r"^DA:(\d+),(\d+)", body, re.MULTILINE):
            assert (path, int(number)) not in counts
            counts[path, int(number)] = int(count)
    return counts


def merged(*arguments):
    return covfold("merge", "--strict", *arguments).stdout


@pytest.mark.parametrize("seed", range(12))
def test_every_count_is_on_its_true_file(seed):
    repository = Monorepo(seed)
    assert counts_in(merged("--paths-from-top", *repository.inputs)) == dict(repository.counts)

    whole = merged(*repository.inputs)
    assert sorted(counts_in(whole).values()) == sorted(repository.counts.values())
    repository.random.shuffle(repository.inputs)
    assert covfold("merge", "-j4", *repository.inputs).stdout == whole
    cut = repository.random.randrange(1, len(repository.inputs))
    write("parts/1.lcov", merged(*repository.inputs[:cut]))
    write("parts/2.lcov", merged(*repository.inputs[cut:]))
    assert merged("parts") == whole


@pytest.mark.parametrize("seed", range(12))
def test_every_untested_change_fails_the_gate(seed):
    repository = Monorepo(seed)

    def gate(diff, inputs=repository.inputs, status=1):
        options = ("--diff=-", "--fail-under-patch=100", "--fail-on-unmeasured", "--json")
        result = covfold("summary", *inputs, *options, input=diff, status=status)
        assert "warning" not in result.stderr
        return json.loads(result.stdout)["patch"]

    for path in repository.files:
        patch = gate(repository.change(path, LINES))
        assert (patch["hit"], patch["found"]) == (0, 1)
    patch = gate("".join(repository.change(path, 1) for path in repository.files), status=0)
    assert patch["hit"] == patch["found"] == len(repository.files)

    # Without its package's reports, a file must not pass for a covered namesake.
    package = repository.packages[-1]
    others = [path for path in repository.inputs if package not in path.parents]
    changed = [path for path in repository.files if package in path.parents]
    patch = gate("".join(repository.change(path, 1) for path in changed), others)
    assert patch["found"] == 0 and patch["unmeasured"] == sorted(map(str, changed))
