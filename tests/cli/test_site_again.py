"""A second report into the directory of a first."""

import gzip
import shutil
from pathlib import Path

from site_support import check_site, page_names, write_project
from support import covfold, section, write


def write_first():
    """A site with pages of every kind, and then next.info, which has only src/main.c left."""
    write("b.info", section("src/main.c", "DA:3,1", test="other"))
    covfold(
        *("report", write_project(), "b.info", "--html", "site"),
        *("--show-details", "--baseline", "b.info", "--tab-size", "3"),
    )
    return write("next.info", section("src/main.c", "DA:1,1"))


def contents(site="site"):
    return {name: Path(site, name).read_bytes() for name in page_names(site)}


def test_pages_with_fixed_names_are_current_or_gone():
    covfold("report", write_first(), "--html", "site")
    covfold("report", "next.info", "--html", "fresh")
    assert contents().items() >= contents("fresh").items()
    left = [name for name in set(page_names()) - set(page_names("fresh")) if ".css" not in name]
    assert sorted(left) == [
        f"{source}.{kind}.html"
        for source in ("src/core/parse.c", "util/log.c")
        for kind in ("func-c", "func", "gcov")
    ]


def test_clean_leaves_what_a_first_report_would():
    covfold("report", write_first(), "--html", "site", "--clean")
    covfold("report", "next.info", "--html", "fresh")
    assert contents() == contents("fresh") and not Path("site/util").exists()
    check_site()


def test_clean_removes_only_what_covfold_wrote_for_this_site():
    write_first()
    covfold("report", "project.info", "--html", "site/last-week")
    shutil.copy("site/index.html", "site/kept.html")
    names = ["changes.html", "util/notes.txt", "a.c.gcov.html", "covfold-0123abcd.css", ".htaccess"]
    for name in names:
        write(f"site/{name}", "mine")
    shutil.copytree("site/util", "elsewhere")
    Path("site/link").symlink_to("../elsewhere")
    Path("site/empty").mkdir()
    before = contents("site/last-week"), contents("elsewhere")
    covfold("report", "next.info", "--html", "site", "--clean")
    assert {*names, "kept.html"} <= set(page_names()) and Path("site/empty").is_dir()
    assert (contents("site/last-week"), contents("elsewhere")) == before
    assert page_names("site/util") == ["notes.txt"]


def test_a_failed_run_removes_nothing():
    write_first()
    before = contents()
    write("next.info", section("gone.c", "DA:1,1"))
    covfold("report", "next.info", "--html", "site", "--clean", "--strict", status=1)
    assert contents() == before


def test_source_text_goes_when_it_is_no_longer_wanted():
    write_first()
    covfold("report", "project.info", "--html", "site", "--no-source")
    assert not [name for name in page_names() if "gcov" in name]


def test_compressed_pages_and_their_notice_go_too():
    covfold("genhtml", write_project(), "-o", "site", "--html-gzip")
    assert gzip.decompress(Path("site/index-sort-l.html").read_bytes())
    covfold("genhtml", "project.info", "-o", "site", "--no-sort")
    assert not [name for name in page_names() if "sort" in name or name == ".htaccess"]
