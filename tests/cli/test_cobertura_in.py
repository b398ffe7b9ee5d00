"""Cobertura XML as an input."""

import gzip
import itertools
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest
from support import CORPUS, corpus_files, covfold, needs_corpus, records, section, totals, write


def document(classes, sources=(".",), prolog='<?xml version="1.0" ?>\n'):
    sources = "".join(f"<source>{source}</source>" for source in sources)
    return (
        f'{prolog}<coverage line-rate="NaN"><sources>{sources}</sources>\n'
        f'<packages><package name=""><classes>\n{classes}\n'
        "</classes></package></packages></coverage>\n"
    )


def class_of(lines, filename="a.py", methods=""):
    return (
        f'<class filename="{filename}"><methods>{methods}</methods><lines>{lines}</lines></class>'
    )


def branch_line(taken, total, number=1):
    fraction = f'condition-coverage="33.33% ({taken}/{total})"'
    return f'<line number="{number}" hits="1" branch="True" {fraction}/>'


PLAIN = document(class_of('<line number="1" hits="2"/><line number="2" hits="0"/>'))


def merged(content, *options, status=0):
    return covfold("merge", write("in.xml", content), *options, status=status)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.replace("\n", "\r\n"),
        "\ufeff" + PLAIN,
        "\n \n" + PLAIN,
        PLAIN.partition("\n")[2],
        PLAIN.replace("\n", '\n<!DOCTYPE coverage SYSTEM "absent.dtd">\n<!-- c -->', 1),
        PLAIN.replace('hits="2"', 'hits=" 2.0" branch="false" other="x"'),
        gzip.compress(PLAIN.encode(), mtime=0),
    ],
    ids=["crlf", "mark", "blank", "undeclared", "doctype", "attributes", "gzip"],
)
def test_ordinary_forms(content):
    result = merged(content)
    assert records(result.stdout, "SF", "DA") == ["SF:a.py", "DA:1,2", "DA:2,0"]
    assert "warning" not in result.stderr


def test_from_a_pipe_beside_a_tracefile():
    write("a.info", section("a.py", "DA:2,5"))
    assert records(covfold("merge", "-", "a.info", input=PLAIN).stdout, "DA") == [
        "DA:1,2",
        "DA:2,5",
    ]


def test_a_declared_encoding_is_honoured():
    prolog = '<?xml version="1.0" encoding="ISO-8859-1"?>'
    content = document(class_of('<line number="1" hits="1"/>', "é.py"), prolog=prolog)
    assert records(merged(content.encode("latin-1")).stdout, "SF") == ["SF:é.py"]


def test_classes_of_one_file_add_up_in_64_bits():
    line = '<line number="7" hits="5000000000"/>'
    assert records(merged(document(class_of(line) * 2)).stdout, "DA") == ["DA:7,10000000000"]


def test_methods_give_functions_but_no_lines():
    def method(attributes, *lines):
        rows = "".join(f'<line number="{number}" hits="{hits}"/>' for number, hits in lines)
        return f"<method {attributes}><lines>{rows}</lines></method>"

    methods = (
        method('name="js" hits="4" signature="()V"', (1, 0))
        + method('name="Get&lt;T&gt;" signature="(System.Int32)"', (3, 0), (4, 2), (5, 9))
        + method('name="never&#10;run" signature=""', (8, 0))
        + method('name="nowhere" signature=""')
    )
    text = merged(document(class_of('<line number="4" hits="2"/>', methods=methods))).stdout
    assert records(text, "FN") == ["FN:1,js", "FN:3,Get<T>(System.Int32)", "FN:8,never run"]
    assert records(text, "FNDA") == ["FNDA:4,js", "FNDA:2,Get<T>(System.Int32)", "FNDA:0,never run"]
    assert records(text, "DA") == ["DA:4,2"]


@pytest.mark.parametrize(
    "sources, filename, expected",
    [
        ([], "src\\a.cs", "src/a.cs"),
        ([""], "a.cs", "a.cs"),
        (["\n /build/ \n"], "src/a.cs", "/build/src/a.cs"),
        (["C:\\"], "src\\a.cs", "C:/src/a.cs"),
        (["/build"], "/other/a.cs", "/other/a.cs"),
        (["one", "two"], "here.cs", "two/here.cs"),
        (["one", "two"], "absent.cs", "one/absent.cs"),
    ],
)
def test_a_file_is_its_source_and_filename(sources, filename, expected):
    write("two/here.cs", "")
    content = document(class_of('<line number="1" hits="1"/>', filename), sources)
    assert records(merged(content).stdout, "SF") == [f"SF:{expected}"]


def test_two_reports_give_the_larger_count_of_branches_not_the_sum():
    write("a.xml", document(class_of(branch_line(1, 4))))
    write("b.xml", document(class_of(branch_line(2, 4))))
    assert totals("a.xml", "a.xml")["branches"] == (1, 4)
    assert totals("a.xml", "b.xml")["branches"] == (2, 4)


def test_a_line_that_repeats_in_a_package_has_the_branches_of_all():
    outer, inner = class_of(branch_line(2, 2)), class_of(branch_line(0, 2) + branch_line(1, 2))
    write("a.xml", document(outer + class_of(branch_line(0, 1), "other.py") + inner))
    assert totals("a.xml", "a.xml")["branches"] == (3, 6 + 1)
    write("b.xml", document(outer + '</classes></package><package name="b"><classes>' + outer))
    assert totals("b.xml")["branches"] == (2, 2)


def test_an_empty_report_among_others_is_noticed():
    write("good.xml", PLAIN)
    assert "in.xml: this report is empty" in merged(document(""), "good.xml", status=1).stderr
    assert "DA:1,2" in merged(document(""), "good.xml", "--ignore-errors=empty").stdout


def test_grcov_lists_its_branches_as_conditions():
    conditions = "".join(f'<condition type="jump" coverage="{taken}"/>' for taken in (0, 1, 0))
    line = f'<line number="1" hits="1" branch="true"><conditions>{conditions}</conditions></line>'
    bare = '<line number="2" hits="1" branch="true"/>'
    assert totals(write("a.xml", document(class_of(line + bare))))["branches"] == (1, 3)


def test_a_tracefiles_branches_stand_alone_in_any_order_or_tree():
    write("a", document(class_of(branch_line(1, 2) + branch_line(1, 3, number=2))))
    write("b", section("a.py", "DA:1,1", "BRDA:1,0,0,0", "BRDA:1,0,1,1", test="t"))
    write("c", document(class_of(branch_line(1, 2) + branch_line(2, 3, number=2))))
    assert totals("a", "b", "c")["branches"] == (1 + 2, 2 + 3)
    whole = covfold("merge", "a", "b", "c").stdout
    for first, second, third in itertools.permutations("abc"):
        covfold("merge", first, second, "-o", "part")
        assert covfold("merge", third, "part").stdout == whole


@pytest.mark.parametrize(
    "content, name",
    [
        ('<coverage generated="1"><project><file name="a"/></project></coverage>', "Clover"),
        ('<coverage version="1"><file path="a"/></coverage>', "SonarQube"),
        ("<CoverageSession/>", "OpenCover"),
        ("<testsuites/>", "JUnit"),
        ("<svg/>", "<svg>"),
        ("<coverage>" + "<a>" * 40 + "</a>" * 40 + "</coverage>", "32 deep"),
        ("<coverage " + " ".join(f'a{i}=""' for i in range(1001)) + "/>", "1000 attributes"),
        ('<!DOCTYPE coverage [<!ENTITY a "b">]><coverage>&a;</coverage>', "entities"),
    ],
    ids=lambda value: value[:20],
)
def test_other_xml_is_refused_by_name(content, name):
    assert name in merged(content, status=1).stderr


def test_no_outer_dtd_or_entity_is_read():
    write("outer.dtd", '<!ATTLIST line hits CDATA "7"><!ENTITY name "from-the-dtd">')
    doctype = '<!DOCTYPE coverage SYSTEM "outer.dtd">'
    assert (
        "'hits'"
        in merged(document(class_of('<line number="1"/>'), prolog=doctype), status=1).stderr
    )

    write("private.txt", "from-the-file")
    doctype = '<!DOCTYPE coverage [<!ENTITY name SYSTEM "private.txt">]>'
    result = merged(
        document(class_of('<line number="1" hits="1"/>'), ["&name;"], doctype), status=1
    )
    assert "from-the-file" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    "line, cause",
    [
        ('<line number="x" hits="1"/>', "'number'"),
        ('<line number="1" hits="NaN"/>', "'hits'"),
        (branch_line(3, 2), "'condition-coverage'"),
        (branch_line(0, 4000000000), "more branches"),
        ("".join(branch_line(0, 100000, n) for n in range(10, 30)), "more branches"),
    ],
    ids=["number", "hits", "fraction", "vast line", "vast sum"],
)
def test_a_bad_record_is_an_error_that_can_be_passed(line, cause):
    content = document(class_of(line + '<line number="9" hits="1"/>'))
    message = merged(content, status=1).stderr
    assert "in.xml:4" in message and cause in message and "--ignore-errors format" in message
    assert "DA:9,1" in merged(content, "--ignore-errors", "format").stdout


def test_a_negative_count_is_a_warning():
    result = merged(PLAIN.replace('hits="2"', 'hits="-2"'))
    assert "DA:1,0" in result.stdout and "negative" in result.stderr


def test_a_document_cut_anywhere_is_an_error():
    for content in (PLAIN.strip().encode(), gzip.compress(PLAIN.encode(), mtime=0)):
        for size in (*range(1, len(content), 9), len(content) - 1):
            assert "in.xml" in merged(content[:size], "-o", "out.info", status=1).stderr
    assert not Path("out.info").exists()


@pytest.mark.threads
def test_many_documents_at_once():
    inputs = [write(f"{i}.xml", PLAIN) for i in range(40)]
    assert records(covfold("merge", "-j8", *inputs).stdout, "DA") == ["DA:1,80", "DA:2,0"]


def line_hits(tracefile):
    hits, path = {}, None
    for record in records(tracefile, "SF", "DA"):
        if record.startswith("SF:"):
            path = record[3:]
        else:
            number, count = record[3:].split(",")
            hits[path, int(number)] = int(count)
    return hits


@needs_corpus
@pytest.mark.parametrize("name", corpus_files("producers/*/run1.xml"))
def test_real_reports(name):
    report = CORPUS / name
    root = ElementTree.parse(report).getroot()
    assert line_hits(covfold("merge", report).stdout) == {
        (element.get("filename"), int(line.get("number"))): int(line.get("hits"))
        for element in root.iter("class")
        for line in element.findall("lines/line")
    }
    tracefile = report.with_suffix(".info")
    assert totals(report, tracefile)["lines"] == totals(tracefile)["lines"]
    assert totals(report, tracefile)["functions"] == totals(tracefile)["functions"]
