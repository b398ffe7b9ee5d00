"""What the tests of the stand-ins for lcov's tools share."""

import re
from pathlib import Path

import pytest
from support import CACHE, covfold, debian_lcov, records

DROP_INS = ["lcov", "geninfo", "genhtml", "gendesc", "lcov_cobertura"]


def lcov(*arguments, **options):
    return covfold("lcov", *arguments, **options)


def genhtml(*arguments, **options):
    return covfold("genhtml", *arguments, **options)


def peer(release, tool):
    """The real tool. scripts/check installs 1.16; the lack of another release skips the test."""
    if release == "1.16":
        return debian_lcov(tool)
    path = CACHE / "covfold-peers" / f"lcov-{release}" / tool
    if not path.exists():
        pytest.skip(f"lcov {release} is not installed")
    return path


def sources(text):
    """The source paths in the text of a tracefile."""
    return sorted({line[3:] for line in records(text, "SF")})


def scraped_rates(directory):
    """The rates on a site's top page, found as badge scripts find them."""
    page = Path(directory, "index.html").read_text()
    return re.findall(r'headerCovTableEntry(?:Hi|Med|Lo)"[^>]*>([\d.]+)(?: |&nbsp;)%', page)
