"""A real git repository with a seeded random change, and coverage from before and after it."""

import random
from pathlib import Path

from support import run, section, write

FUNCTION_LENGTH = 8


def git(*arguments):
    return run(
        "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", *arguments
    ).stdout


def commit(path="src"):
    git("add", path)
    git("commit", "-m", "Change")


class Project:
    """Every line of text is different, so any diff program finds the same change."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.serial = 0
        self.files = {f"src/{name}.c": self.new_lines(64) for name in "abcdef"}

    def new_lines(self, count):
        self.serial += count
        return [
            f"{'body' if serial % FUNCTION_LENGTH else 'head'}_{serial}();"
            for serial in range(self.serial - count, self.serial)
        ]

    def edit(self, path):
        lines = self.files[path]
        for _ in range(5):
            at = self.random.randrange(2, len(lines) - 4)
            lines[at : at + self.random.randrange(4)] = self.new_lines(self.random.randrange(4))

    def save(self, tracefile):
        """Writes the sources, and made-up coverage of them."""
        for path in Path().glob("src/*"):
            path.unlink()
        sections = []
        for path, lines in self.files.items():
            write(path, "".join(line + "\n" for line in lines))
            records = []
            for number, line in enumerate(lines, 1):
                count = self.random.randrange(2)
                if line.startswith("head"):
                    records += [f"FN:{number},{line[:-3]}", f"FNDA:{count},{line[:-3]}"]
                if line.startswith("head") or self.random.random() < 0.8:
                    records.append(f"DA:{number},{count}")
            sections.append(section(Path(path).resolve(), *records))
        write(tracefile, "".join(sections))


def make_repository(seed, rename=True):
    """Leaves old.info for the branch main, and new.info for the one that is checked out."""
    project = Project(seed)
    git("init", "-b", "main")
    project.save("old.info")
    commit()
    git("checkout", "-b", "topic")
    for name in "abc":
        project.edit(f"src/{name}.c")
    if rename:
        project.files["src/moved.c"] = project.files.pop("src/c.c")
    del project.files["src/d.c"]
    project.files["src/added.c"] = project.new_lines(20)
    project.save("new.info")
    commit()
