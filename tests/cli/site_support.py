"""Reads a written site as a browser would."""

import posixpath
import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from support import covfold, section, write

TAG = re.compile(r'<([a-zA-Z][^\s>]*)([^>"]*(?:"[^"]*"[^>"]*)*)>')
ATTRIBUTE = re.compile(r"""([^\s=/]+)(?:=(?:"([^"]*)"|(\S*)))?""")

PARSE_C = """\
#include <stdio.h>
/* Returns the sign
   of x. */
int sign(int x)
{
    if (x < 0)
        return -1;
    return x > 0;
}

void unused(void)
{
    puts("never");
}
"""
PARSE_RECORDS = (
    *("FN:4,9,sign", "FNDA:340999,sign", "FN:11,14,unused", "FNDA:0,unused"),
    *("DA:4,340999", "DA:6,340999", "DA:7,0", "DA:8,2", "DA:11,0", "DA:13,0"),
    *("BRDA:6,0,0,0", "BRDA:6,0,1,340999"),
)


def write_project():
    """Writes three sources and project.info: 7 of 11 lines, 3 of 4 functions, 1 of 2 branches."""
    write("src/core/parse.c", PARSE_C)
    write("src/main.c", "int main(void)\n{\n    return 0;\n}\n")
    write("util/log.c", "void note(void) {\n  a();\n  b(); }\n")
    return write(
        "project.info",
        section("src/core/parse.c", *PARSE_RECORDS)
        + section("src/main.c", "FN:1,main", "FNDA:1,main", "DA:1,1", "DA:3,1")
        + section("util/log.c", "FN:1,note", "FNDA:5,note", "DA:1,5", "DA:2,5", "DA:3,0"),
    )


def write_other_changes():
    """From old.info to new.info, a.c changes in all but its lines, and c.c in its lines alone."""
    write("a.c", "x\n" * 9)
    for name, hit in (("old.info", 1), ("new.info", 0)):
        records = ["FN:1,f", f"FNDA:{hit},f", "FN:3,g", "FNDA:1,g", "DA:2,1", "DA:3,1"]
        records += ["BRDA:2,0,0,1", f"BRDA:2,0,1,{hit}", f"MCDC:3,1,t,{1 - hit},0,a"]
        lines = [f"DA:{n},{hit}" for n in (1, 2)]
        write(name, section("a.c", *records) + section("b.c", "DA:1,1") + section("c.c", *lines))


def report(*arguments, **options):
    """Writes site/, and checks what must hold of every site."""
    result = covfold("report", "--html", "site", *arguments, **options)
    check_site()
    return result


def genhtml(*arguments, **options):
    result = covfold("genhtml", "-o", "site", *arguments, **options)
    check_site()
    return result


def page(name, site="site"):
    return BeautifulSoup(Path(site, name).read_text(encoding="utf-8"), "html5lib")


def page_names(site="site"):
    return sorted(str(path.relative_to(site)) for path in Path(site).rglob("*") if path.is_file())


def words(node):
    return " ".join(node.get_text().split())


def table(soup, selector="main .list"):
    rows = soup.select_one(selector).select("tbody > tr")
    return [[words(cell) for cell in row.find_all("td")] for row in rows]


def column(soup, number=0):
    return [row[number] for row in table(soup)]


def follow(name, link):
    """The name of the page that a link on another leads to."""
    path = unquote(urlsplit(link["href"]).path)
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path))


def code_of(row):
    """A source row's text, without its gutters and notes."""
    parts = [n for n in row.children if not isinstance(n, Tag) or n.name in ("b", "i", "q")]
    return "".join(part.get_text() for part in parts).removesuffix("\n")


def code_lines(soup):
    return [code_of(row) for row in soup.select("main.code li")]


def scan(text):
    """Returns a page's ids and links, having checked that Jenkins would block nothing in it.
    It uses no parser, to be quick on a large site: a '<' that is text is always escaped."""
    ids, links = set(), set()
    for name, rest in set(TAG.findall(text)):
        attributes = {key: quoted or bare for key, quoted, bare in ATTRIBUTE.findall(rest)}
        assert name not in ("style", "iframe", "form", "img")
        assert name != "script" or "src" in attributes
        assert not [key for key in attributes if key in ("style", "target") or key[:2] == "on"]
        if "id" in attributes:
            assert attributes["id"] not in ids
            ids.add(attributes["id"])
        if "popovertarget" in attributes:
            links.add("#" + attributes["popovertarget"])
        links.update(attributes[key] for key in ("href", "src") if key in attributes)
    return ids, links


def check_site(site="site", extension="html"):
    """Follows every link and anchor, and checks that every page can be reached from the top."""
    files = set(page_names(site))
    pages = {
        name: scan(Path(site, name).read_text(encoding="utf-8"))
        for name in files
        if name.endswith("." + extension)
    }
    targets = {name: set() for name in files}
    for name, (_, links) in pages.items():
        for link in links:
            parts = urlsplit(link)
            assert link and not parts.scheme and not link.startswith("/"), (name, link)
            target = posixpath.join(posixpath.dirname(name), unquote(parts.path))
            target = posixpath.normpath(target) if parts.path else name
            assert target in files, (name, link)
            assert not parts.fragment or parts.fragment in pages[target][0], (name, link)
            targets[name].add(target)
    reached, new = set(), {f"index.{extension}"}
    while new:
        reached |= new
        new = set().union(*(targets[name] for name in new)) - reached
    # A directory that the way down passes over keeps its index, for old links.
    assert all("/index" in name for name in set(pages) - reached), set(pages) - reached
