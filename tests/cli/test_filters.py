"""--filter, --omit-lines, --erase-functions, --demangle and the settings that tune them."""

import hashlib
import random

import pytest
from support import covfold, md5, records, section, totals, write

KINDS = "line,branch,branch_region,directive,function,initializer,mcdc,range,region,trivial"


def filtered(source, data, *options, name="a.cc", status=0, **keys):
    """Merges one section, given its source and lcovrc keys."""
    if source is not None:
        write(name, source)
    write("a.info", section(name, *data))
    if keys:
        write("rc", "".join(f"{key} = {value}\n" for key, value in keys.items()))
        options += ("--config-file", "rc")
    return covfold("merge", "a.info", *options, status=status)


def numbers(result, tag):
    return sorted({int(line.split(":")[1].split(",")[0]) for line in records(result.stdout, tag)})


def names(result):
    return [line.split(",", 1)[1] for line in records(result.stdout, "FNDA")]


def check_lines(listing, *options, extra=(), **keys):
    """Each line of `listing` is "COUNT| text", or "COUNT- text" if it is to be dropped."""
    rows = listing.strip("\n").split("\n")
    data = [f"DA:{n},{row[0]}" for n, row in enumerate(rows, 1) if row[0] != " "]
    kept = [n for n, row in enumerate(rows, 1) if row[0] != " " and row[1] == "|"]
    for end in ("\n", "\r\n"):
        source = "".join(row[2:] + end for row in rows)
        result = filtered(source, [*data, *extra], *options, **keys)
        assert numbers(result, "DA") == kept
    return result


def test_brace():
    listing = """
2| f();
2- }
0- } // comment
2- }
1| }
1| };
0| f();
0- }
3| }
"""
    check_lines(listing, "--filter", "brace")


def test_brace_with_a_semicolon_goes_only_if_it_did_not_run():
    check_lines("1| return v;\n0- };\n0- } ; // c\n1| };\n0| } x;", "--filter", "brace")


def test_brace_drops_the_end_of_a_call_that_takes_a_lambda():
    listing = """
1| run([] {
1|   return;
0- });
0- } ) ; // c
1| });
0| }, 1);
0| }));
0| })
 | never([] {
0| });
"""
    check_lines(listing, "--filter", "brace")


def test_the_brace_of_an_empty_function_that_never_ran_stays():
    listing = """
0| void never()
 | {
0| }
0| A::A(int a) : b(a) { // nothing
0| }
1| void ran() {
0- }
 | void without_a_count() {
0| }
0| void full() {
0|   for (a; b; c) {
0-   }
0|   if (a)
 |   {
0-   }
0- }
"""
    check_lines(listing, "--filter", "brace")


def test_blank():
    listing = """
0-
1|
0- // comment
0- /* a long
0- comment */
0| /* comment */ f();
0| "// text"
0| R"x(
0| /* )" text
0| )x"
0-
0| 1'000; /*
0- */
"""
    check_lines(listing, "--filter", "blank")
    check_lines("1-\n1| f();", "--filter", "blank", filter_blank_aggressive=1)


def test_line_is_brace_and_blank_and_keeps_lines_with_branches():
    check_lines("1| f();\n0-\n1- }\n1| }", "--filter", "line", extra=["BRDA:4,0,0,1"])


def test_kinds_are_known_in_any_letter_case():
    check_lines("1| f();\n1- }\n1- #endif", "--filter", "LINE,Directive")


def test_directive():
    check_lines("1- #if A\n0-  #  define B\n1| f('#');\n1- #endif", "--filter", "directive")


def test_initializer():
    listing = """
1| void f() {
1|   std::map<int, int> m{
1-     { 1, 2 },
0-     { 3, g(";") },
1|   };
1|   run({ [] {
1|     g();
1|   } });
1|   auto h = [] {
1|     MACRO
1|   };
1|   if (a) { } else {
1|     MACRO
1|   }
1|   return {
1-     1,
1|   };
1| }
"""
    check_lines(listing, "--filter", "initializer")


def test_filters_for_c_leave_other_languages_alone():
    check_lines("1| f\n1| }\n0| # comment\n0| // 2\n0-", "--filter", "line,directive", name="a.py")
    check_lines("1| f\n1- }", "--filter", "brace", name="a.cu", c_file_extensions="c, cu?")
    check_lines("1| f\n1| }", "--filter", "brace", name="a.cc", c_file_extensions="c")


def keeps_branches(source, line=1, **keys):
    data = [f"DA:{line},1", f"BRDA:{line},0,0,1", f"BRDA:{line},0,1,0", f"MCDC:{line},1,t,1,0,a"]
    result = filtered(source + "\n", data, "--filter", "branch", **keys)
    assert numbers(result, "BRDA") == numbers(result, "MCDC")
    return bool(numbers(result, "BRDA"))


@pytest.mark.parametrize(
    "source",
    ["if (a) f();", "for (a : b) {", "while (a) {", "switch (a) {", "case 1: f();"]
    + [f"x = a {operator} b;" for operator in "< > <= >= == != && || and or".split()]
    + ["x = !a;", "x = a ? b : c;", "f(a,\n  b ? c : d);", "x = a\n  || b;", "b);", "f(a,"],
)
def test_branch_keeps_conditions(source):
    assert keeps_branches(source)


@pytest.mark.parametrize(
    "source",
    ["f();", "p->f(a & b, ~c);", "map<a, vector<b>> m;", "cout << a >> b;", "a >>= 2;", "iffy();"]
    + ['f("if (a)");', "f('?'); // if", "/* if */ f();", "f(a,\n  b);", "}\nif (a)", "\nif (a)"],
)
def test_branch_drops_the_rest(source):
    assert not keeps_branches(source)


def test_branch_keeps_the_last_line_of_a_condition():
    assert keeps_branches("x = a &&\n  b;", line=2)
    assert keeps_branches("x = a &&\n  // why\n#if B\n  b;", line=4)


def test_branch_settings():
    assert keeps_branches("x = a & b;", filter_bitwise_conditional=1)
    assert keeps_branches("f(a,\n b,\n c);", filter_lookahead=1)
    assert not keeps_branches("f(a,\n b,\n c);", filter_lookahead=2)


def branches(arms, *options, **keys):
    result = filtered(None, ["DA:1,1", *(f"BRDA:{arm},1" for arm in arms)], *options, **keys)
    return [line[len("BRDA:") : -len(",1")] for line in records(result.stdout, "BRDA")]


def test_exception_drops_both_arms_of_a_call():
    arms = ["1,0,0", "1,e0,1", "1,0,2", "1,0,3", "2,e0,0"]
    assert branches(arms, "--filter", "exception") == ["1,0,2", "1,0,3"]
    assert branches(arms, no_exception_branch=1) == ["1,0,2", "1,0,3"]
    assert branches(arms, no_exception_branch=0) == arms


def test_exception_trusts_fallthrough_flags_where_there_are_any():
    arms = ["1,f0,0", "1,e0,1", "2,0,0", "2,e0,1", "3,f0,0", "3,0,1"]
    assert branches(arms, "--filter", "exception") == ["2,0,0", "3,f0,0", "3,0,1"]
    assert branches(arms, "--filter", "branch", name="a.rs") == ["3,f0,0", "3,0,1"]


def test_orphan():
    arms = ["1,0,0", "1,1,0", "1,1,1", "1,1,2", "2,1,0"]
    assert branches(arms, "--filter", "orphan") == ["1,1,0", "1,1,1", "1,1,2"]


def test_unreachable_flag_can_be_ignored():
    assert branches(["1,U0,0"]) == ["1,U0,0"]
    assert branches(["1,U0,0"], ignore_unreachable_flag=1) == ["1,0,0"]


def test_mcdc():
    data = [f"BRDA:{n},0,{arm},1" for n in (1, 2) for arm in (0, 1)]
    data += ["MCDC:1,1,t,1,0,a", "MCDC:2,2,t,1,0,a", "MCDC:3,1,t,1,0,a"]
    assert numbers(filtered(None, data, "--filter", "mcdc"), "MCDC") == [2, 3]


def test_function_counts_aliases_as_one():
    write("a.info", section("a.cc", "FN:1,f<int>", "FN:1,f<char>", "FNDA:1,f<int>", "FN:2,g"))
    assert totals("a.info")["functions"] == (1, 3)
    assert totals("a.info", "--filter", "function")["functions"] == (1, 2)


def test_trivial():
    listing = """
1- ns::A::~A() {}
1- void b() { // nothing
1-   ;
1- }
1| A::A() : x(1) {}
1| void d() { while (f()) {} }
1| void e()
1| {
 |
 |
1| }
1- };
"""
    ranges = ["1,1,a", "2,4,b", "5,5,c", "6,6,d", "7,11,e", "12,12,generated"]
    functions = [f"FN:{function}" for function in ranges]
    assert names(check_lines(listing, "--filter", "trivial", extra=functions)) == ["c", "d", "e"]

    listing = "1| f();\n1- void e()\n1- {\n |\n |\n1- }"
    check_lines(listing, "--filter", "trivial", extra=["FN:2,e"], trivial_function_threshold=6)


def test_range():
    data = ["DA:1,1", "DA:2,1", "FN:1,f", "FN:2,g", "BRDA:2,0,0,1", "DA:4294967295,1"]
    result = filtered("a", data, "--filter", "range")
    assert records(result.stdout, "DA", "FN", "BRDA") == ["FN:1,f", "DA:1,1"]
    assert result.stderr == ""


def test_source_that_is_short_or_missing_warns_and_loses_nothing():
    result = filtered(None, ["DA:1,1", "DA:2,0"], "--filter", "line,region")
    assert numbers(result, "DA") == [1, 2] and "cannot read the source" in result.stderr
    result = filtered("a\n", ["DA:1,1", "DA:2,0"], "--filter", "line")
    assert numbers(result, "DA") == [1, 2] and "--filter range" in result.stderr


def test_missing_looks_in_the_source_root():
    write("root/here.c", "")
    write("a.info", section("here.c", "DA:1,1") + section("gone.c", "DA:1,1"))
    result = covfold("merge", "a.info", "--filter", "missing", "--source-root", "root")
    assert records(result.stdout, "SF") == ["SF:here.c"] and result.stderr == ""


def test_filters_judge_the_sum_of_the_tests():
    write("a.c", "f();\n\n\n")
    tests = section("a.c", "DA:2,0", "DA:3,0", test="t") + section("a.c", "DA:2,1", test="u")
    write("a.info", tests)
    merged = covfold("merge", "a.info", "--filter", "blank").stdout
    assert records(merged, "TN", "DA") == ["TN:t", "DA:2,0", "TN:u", "DA:2,1"]


def test_omit_lines():
    options = [
        word for regex in (r"assert\(.*;$", "assert", "never") for word in ("--omit-lines", regex)
    ]
    extra = ["FN:1,f", "BRDA:1,0,0,1"]
    result = check_lines("1- assert(a);\n1| f();", *options, extra=extra)
    assert names(result) == ["f"] and not numbers(result, "BRDA")
    assert "'never'" in result.stderr and "assert" not in result.stderr


LINES = [f"DA:{n},1" for n in range(1, 10)]


def test_erase_functions_takes_aliases_and_all_that_is_inside():
    data = ["FN:2,4,drop", "FN:2,4,alias", "FN:3,3,inner", "FN:6,7,keep", "BRDA:4,0,0,1", *LINES]
    result = filtered(None, data, "--erase-functions", "^drop$")
    assert names(result) == ["keep"] and numbers(result, "DA") == [1, 5, 6, 7, 8, 9]
    assert not numbers(result, "BRDA") and result.stderr == ""


def test_erase_functions_derives_end_lines_past_lambdas_but_never_writes_them():
    data = ["FN:2,main", "FN:3,_ZZ4mainENKUlvE_clEv", "FN:6,keep", "FN:8,main2", *LINES]
    result = filtered(None, data, "--erase-functions", "^main")
    assert records(result.stdout, "FN") == ["FN:6,keep"] and numbers(result, "DA") == [1, 6, 7]


@pytest.mark.parametrize(
    "name, keys, derived",
    [
        ("a.java", {}, True),
        ("a.py", {}, False),
        ("a.py", {"derive_function_end_line_all_files": 1}, True),
        ("a.t", {"perl_file_extensions": "t"}, True),
        ("a.c", {"derive_function_end_line": 0}, False),
    ],
)
def test_where_end_lines_are_derived(name, keys, derived):
    result = filtered(None, ["FN:2,f", *LINES], "--erase-functions", "f", name=name, **keys)
    assert names(result) == [] and len(numbers(result, "DA")) == (1 if derived else 9)
    assert ("end line is unknown" in result.stderr) != derived


def test_erase_functions_sees_demangled_names_on_request():
    data = ["FN:1,1,_ZN2ns1fEv", "DA:1,1", "DA:2,1"]
    result = filtered(None, data, "--erase-functions", "ns::")
    assert names(result) == ["_ZN2ns1fEv"] and "'ns::'" in result.stderr
    assert names(filtered(None, data, "--erase-functions", "ns::", "--demangle")) == []


def test_demangling_joins_variants_in_each_test():
    def test(name, *symbols):
        return section("a.cc", *(f"FN:1,{s}\nFNDA:2,{s}" for s in symbols), test=name)

    write("a.info", test("t", "_ZN1AD0Ev", "_ZN1AD2Ev", "_Z1zii", "main") + test("u", "_ZN1AD2Ev"))
    assert records(covfold("merge", "a.info", "--demangle").stdout, "TN", "FNDA") == [
        *("TN:t", "FNDA:4,A::~A()", "FNDA:2,main", "FNDA:2,z(int, int)", "TN:u", "FNDA:2,A::~A()")
    ]


def checksummed(source, *data, options=(), status=0):
    write("a.c", source)
    write("a.info", section("a.c", *data))
    return covfold("lcov", "-q", "--checksum", "-a", "a.info", *options, status=status)


@pytest.mark.parametrize("source", ["a\n b \n", "\ufeffa\r\n b "])
def test_checksums_are_added(source):
    result = checksummed(source, "DA:1,1", f"DA:2,0,{md5(' b ')}")
    assert records(result.stdout, "DA") == [f"DA:1,1,{md5('a')}", f"DA:2,0,{md5(' b ')}"]


def test_checksum_may_include_the_byte_order_mark():
    record = "DA:1,1," + md5("\ufeffa")
    assert records(checksummed("\ufeffa\n", record).stdout, "DA") == [record]


@pytest.mark.parametrize(
    "record",
    [
        "DA:1,1,abcde",
        f"DA:1,1,{md5('a')[:-1]}",
        f"DA:1,1,{md5('b')}==",
        f"DA:1,1,{hashlib.md5(b'b').hexdigest()}",
        f"DA:1,1,{hashlib.sha1(b'b').hexdigest()}",
        f"DA:2,1,{md5('')}",
    ],
)
def test_a_wrong_checksum_fails_in_any_form(record):
    assert "does not match its checksum" in checksummed("a\n", record, status=1).stderr


def test_changed_source_fails_its_checksum():
    record = f"DA:2,1,{md5('old')}"
    errors = checksummed("a\nnew\n", record, status=1).stderr
    assert "a.c:2" in errors and "a.info" in errors and "version" in errors
    result = checksummed("a\nnew\n", record, options=("--ignore-errors", "version"))
    assert records(result.stdout, "DA") == [record]


@pytest.mark.parametrize("record", ["DA:3,1001", "BRDA:3,0,0,1001", "FN:3,f\nFNDA:1001,f"])
def test_excessive_count(record):
    errors = filtered(None, [record], status=1, excessive_count_threshold="1e3").stderr
    assert "a.cc:3" in errors and "--ignore-errors excessive" in errors
    filtered(None, [record], excessive_count_threshold=1001)


def test_bad_requests_are_named():
    errors = filtered(None, LINES, "--filter", "line,brase", status=2).stderr
    assert "'brase'" in errors and "brace" in errors
    assert "a(" in filtered(None, LINES, "--omit-lines", "a(", status=None).stderr
    result = filtered(None, LINES, status=None, filter_lookahead="many")
    assert result.returncode != 0 and "filter_lookahead" in result.stderr


@pytest.mark.threads
def test_any_source_loses_only_records_and_the_same_on_any_threads():
    rng = random.Random(1)
    tokens = [*"{}();,<>\"'\\#\n\n\n\r\0", "/*", "*/", "//", 'R"(', "if", "LCOV_EXCL_START"]
    text = ""
    for n in range(100):
        write(f"{n}.c", "".join(rng.choices(tokens, k=rng.randrange(200))))
        data = [f"DA:{line},{rng.randrange(2)}" for line in range(1, 30)]
        data += [f"BRDA:{line},0,{arm},1" for line in range(1, 30, 3) for arm in (0, 1)]
        text += section(f"{n}.c", *data, *(f"FN:{line},f{line}" for line in range(1, 30, 2)))
    write("a.info", text)
    one, four = (covfold("merge", "a.info", "--filter", KINDS, "-j", j) for j in (1, 4))
    assert (one.stdout, one.stderr) == (four.stdout, four.stderr)
    assert set(records(one.stdout, "DA", "FN", "BRDA")) <= set(records(text, "DA", "FN", "BRDA"))
    assert 0 < len(records(one.stdout, "DA")) < len(records(text, "DA"))
