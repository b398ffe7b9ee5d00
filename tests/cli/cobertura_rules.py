"""What Jenkins' two plugins, GitLab, ReportGenerator and diff-cover need of any Cobertura file."""

import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

RATED = {"line-rate", "branch-rate", "complexity"}
COUNTS = {"lines-covered", "lines-valid", "branches-covered", "branches-valid"}
# The DTD's structure: each element's children, as a pattern, and its attributes.
STRUCTURE = {
    "coverage": ("sources packages ", RATED | COUNTS | {"version", "timestamp"}),
    "sources": ("source ", set()),
    "source": ("", set()),
    "packages": ("(package )+", set()),
    "package": ("classes ", RATED | {"name"}),
    "classes": ("(class )*", set()),
    "class": ("methods lines ", RATED | {"name", "filename"}),
    "methods": ("(method )*", set()),
    "method": ("lines ", RATED | {"name", "signature"}),
    "lines": ("(line )*", set()),
    "line": ("", {"number", "hits"}),
}


def is_unique(items):
    items = list(items)
    return len(items) == len(set(items))


def link_name(element):
    """What the Cobertura plugin makes of a name in its links."""
    return re.sub(r"[^\w]", "_", element.get("name"), flags=re.ASCII).lower()


def check_structure(root):
    for element in root.iter():
        children, attributes = STRUCTURE[element.tag]
        assert re.fullmatch(children, "".join(child.tag + " " for child in element)), element.tag
        optional = {"branch", "condition-coverage"} if element.tag == "line" else set()
        assert set(element.attrib) in (attributes, attributes | optional)
        if "line-rate" in attributes:
            for rate in ("line-rate", "branch-rate"):
                assert re.fullmatch(r"0\.\d+|1\.0", element.get(rate))
        if "name" in attributes:
            assert element.get("name").strip()


def branches_of(line):
    if line.get("branch") is None:
        return 0, 0
    assert line.get("branch") == "true"
    match = re.fullmatch(r"(\d+)% \((\d+)/(\d+)\)", line.get("condition-coverage"))
    percent, taken, total = map(int, match.groups())
    assert taken <= total and percent == 100 * taken // total
    return taken, total


def check_class(element):
    assert not re.search(r"[/$.]", element.get("name"))
    assert not re.search(r"\\|^\.\.?/|/\.\.?/", element.get("filename"))
    for line in element.iter("line"):
        assert re.fullmatch(r"[1-9]\d*", line.get("number"))
        assert re.fullmatch(r"0|[1-9]\d*", line.get("hits")) and int(line.get("hits")) < 2**31
    numbers = [int(line.get("number")) for line in element.findall("lines/line")]
    known = set(numbers)
    assert numbers == sorted(known)
    assert is_unique(method.get("name") for method in element.iter("method"))
    for method in element.iter("method"):
        (line,) = method.iter("line")
        assert method.get("signature") == "" and line.get("branch") is None
        assert int(line.get("number")) in known or not known
        assert method.get("line-rate") == ("0.0" if line.get("hits") == "0" else "1.0")


def hit_and_found(lines):
    return sum(line.get("hits") != "0" for line in lines), len(lines)


def totals_of(root):
    """Counted from the rows, as the consumers do."""
    lines = root.findall(".//class/lines/line")
    branches = [branches_of(line) for line in lines]
    return {
        "lines": hit_and_found(lines),
        "functions": hit_and_found(root.findall(".//method/lines/line")),
        "branches": (sum(taken for taken, _ in branches), sum(total for _, total in branches)),
    }


def checked(path):
    """Parses a report, checks every rule that holds whatever the data, and returns its root."""
    raw = Path(path).read_bytes()
    assert raw.startswith(b'<?xml version="1.0" encoding="UTF-8"?>\n<coverage ')
    assert not re.search(rb"&[^#]", raw)
    root = ElementTree.fromstring(raw)
    check_structure(root)
    assert root.find("sources/source").text.startswith("/")
    assert is_unique(link_name(package) for package in root.iter("package"))
    assert is_unique(element.get("filename") for element in root.iter("class"))
    for package in root.iter("package"):
        assert is_unique(link_name(element) for element in package.iter("class"))
    for element in root.iter("class"):
        check_class(element)
    totals = totals_of(root)
    for kind in ("lines", "branches"):
        assert totals[kind] == (int(root.get(f"{kind}-covered")), int(root.get(f"{kind}-valid")))
    return root
