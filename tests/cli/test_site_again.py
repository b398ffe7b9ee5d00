"""A second report into the directory of a first."""

import gzip
import shutil
from pathlib import Path

import pytest
from site_support import check_site, page_names, write_project
from support import at_once, covfold, section, write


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
    fresh = contents("fresh")
    del fresh["covfold-manifest.txt"]
    assert contents().items() >= fresh.items()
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


@pytest.mark.parametrize("name", ["about.html", "src/main.c.gcov.html", "covfold-manifest.txt"])
def test_a_report_replaces_no_file_of_the_users_but_genhtml_does(name):
    write(f"site/{name}", '<a href="covfold-report/index.html">mine</a>')
    before = contents()
    assert name in covfold("report", write_project(), "--html", "site", status=1).stderr
    assert contents() == before
    covfold("genhtml", "project.info", "-o", "site", status=int(name.endswith(".txt")))


def test_a_page_stays_covfolds_if_it_is_edited_but_not_if_it_is_replaced():
    write_first()
    write("site/index.html", Path("site/index.html").read_text() + "<p>a banner")
    covfold("report", "next.info", "--html", "site")
    write("site/index.html", "mine")
    covfold("report", "next.info", "--html", "site", status=1)


def test_a_copy_of_a_page_is_not_removed():
    write_first()
    shutil.copy("site/index.html", "site/index-2024.html")
    covfold("report", "next.info", "--html", "site", "--clean")
    assert "index-2024.html" in page_names()


def test_the_list_leads_to_nothing_outside_the_site():
    write_first()
    write("outside/a.html", "mine")
    Path("site/link").symlink_to("../outside")
    manifest = Path("site/covfold-manifest.txt")
    entries = ["../outside/a.html", "link/a.html", Path("outside/a.html").absolute()]
    text = manifest.read_text() + "".join(f"4 {entry}\n" for entry in entries)
    write(manifest, "\ufeff" + text.replace("\n", "\r\n"))
    covfold("report", "next.info", "--html", "site", "--clean")
    assert Path("outside/a.html").exists() and "changes.html" not in page_names()


def test_runs_at_the_same_time_leave_one_whole_site():
    write_first()
    inputs = ["next.info", "project.info"] * 3
    at_once(["report", name, "--html=site", "--clean"] for name in inputs)
    listed = Path("site/covfold-manifest.txt").read_text().splitlines()[1:]
    assert {line.split(" ", 1)[1] for line in listed} == {*page_names()} - {"covfold-manifest.txt"}
    check_site()


@pytest.mark.parametrize(
    "first, second",
    [
        ("genhtml -o site --html-extension htm --html-gzip", "genhtml -o {} --html-extension htm"),
        ("report --html site --layout flat", "report --html {}"),
        ("report --html site --template-dir bare", "report --html {}"),
    ],
)
def test_a_site_without_a_list_is_known_by_its_looks(first, second):
    write("bare/header.html", "<!DOCTYPE html>")
    count = 2001 if "flat" in first else 2
    write("t.info", "".join(section(f"d/{n}.c", "DA:1,1") for n in range(count)))
    covfold(*first.split(), "t.info")
    Path("site/covfold-manifest.txt").unlink()
    write("t.info", section("d/0.c", "DA:1,1"))
    for site in ("site", "fresh"):
        no_source = "--no-source" if "report" in second else "--no-sourceview"
        covfold(*second.format(site).split(), "t.info", no_source)
    assert page_names() == page_names("fresh")
