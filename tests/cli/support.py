"""What the command-line tests share. $COVFOLD names the program under test."""

import base64
import functools
import hashlib
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COVFOLD = Path(os.environ.get("COVFOLD", ROOT / "build" / "covfold")).resolve()
SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus"
CACHE = Path.home() / ".cache"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="../shared/corpus is not here")


def corpus_files(pattern):
    """Names within the corpus, to parametrize a test with."""
    return sorted(str(path.relative_to(CORPUS)) for path in CORPUS.glob(pattern))


def run(*command, status=0, **options):
    """Runs a program and checks its exit status, unless `status` is None."""
    result = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=600,
        **options,
    )
    assert "Sanitizer" not in result.stderr and "runtime error" not in result.stderr, result.stderr
    assert status is None or result.returncode == status, result.stdout[-2000:] + result.stderr
    return result


def covfold(*arguments, **options):
    return run(COVFOLD, *arguments, **options)


def at_once(commands):
    """Runs covfold with each list of arguments, all at the same time."""
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda arguments: covfold(*arguments), commands))


@functools.cache
def debian_lcov(tool):
    """A tool of lcov 1.16, as scripts/check installs it. On PATH it might be covfold."""
    path = Path("/usr/bin", tool)
    assert run(path, "--version").stdout.endswith(" 1.16\n"), f"{path} is not Debian 12's"
    return path


def write(path, content):
    """Writes text or bytes, making the directories on the way, and returns the path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    is_text = isinstance(content, str)
    path.write_bytes(content.encode("utf-8", "surrogateescape") if is_text else content)
    return path


def section(path, *records, test=""):
    """The text of one tracefile section."""
    return "".join(f"{line}\n" for line in (f"TN:{test}", f"SF:{path}", *records, "end_of_record"))


def records(text, *tags):
    """The lines of a tracefile that have one of these tags."""
    return [line for line in text.split("\n") if line.partition(":")[0] in tags]


def totals(*arguments):
    """Such as {"lines": (hit, found), ...}, from `covfold summary`."""
    summary = json.loads(covfold("summary", "--json", *arguments).stdout)
    return {kind: (ratio["hit"], ratio["found"]) for kind, ratio in summary["totals"].items()}


def md5(line):
    """The checksum of a line, as a tracefile has it."""
    return base64.b64encode(hashlib.md5(line.encode()).digest()).decode().rstrip("=")
