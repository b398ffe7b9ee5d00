"""What each changed line counts as: hit, missed, nothing, or unmeasured."""

import difflib
import json
import re
from pathlib import Path

import pytest
from support import covfold, section, write

ROW = re.compile(r"(?P<changed>[+ ])(?P<count>[\d ])(?P<role>[hmu ])\|(?P<text>.*)")


def numbers(ranges):
    return [n for first, last in ranges for n in range(first, last + 1)]


def check(name, listing, *options, end="\n", is_measured=True):
    """Each row has '+' if it is new; its count; and 'h', 'm' or 'u' if it is in the patch as hit,
    missed or unmeasured."""
    rows = list(enumerate((ROW.fullmatch(row) for row in listing.strip("\n").split("\n")), 1))
    new = [row["text"] + "\n" for _, row in rows]
    hunks = [
        f"@@ -{n - 1 - sum(r['changed'] == '+' for _, r in rows[: n - 1])},0 +{n} @@\n+{new[n - 1]}"
        for n, row in rows
        if row["changed"] == "+"
    ]
    counts = [f"DA:{n},{row['count']}" for n, row in rows if row["count"] != " "]
    write(name, "".join(new).replace("\n", end))
    write("d", f"--- a/{name}\n+++ b/{name}\n" + "".join(hunks))
    write("t.info", section(name, *counts) if is_measured else section("other.c", "DA:1,1"))
    result = covfold("summary", "t.info", "--diff=d", "--json", "--strict", *options)
    patch = json.loads(result.stdout)["patch"]
    expected = {role: [n for n, row in rows if row["role"] == role] for role in "hmu"}
    assert [n for file in patch["files"] for n in numbers(file["missed"])] == expected["m"]
    assert patch["hit"] == len(expected["h"])
    unmeasured = patch.get("unmeasured_lines", [])
    assert [n for file in unmeasured for n in numbers(file["lines"])] == expected["u"]
    gate = ("summary", "t.info", "--diff=d", "--fail-on-unmeasured", *options)
    covfold(*gate, status=int(bool(expected["u"])))


LISTINGS = {
    "statements.c": """
 1 |int f(int a)
   |{
+  |    int unset;
+  |    (void)a;
 0m|    send(a,
+  |         1,
+  |         /* why */
+  |         2
+  |    );
   |    other(a,
+  |          3,
 1h|          g(a));
+  |    if (a &&
 1h|        b)
+  |    {
+1h|        go();
+  |        break;
+  |    } else {
 0 |        stop();
+  |    }
+  |    while (1) {
 0m|        spin();
   |    }
+  |fail:
 1h|    return 0;
 1 |}
""",
    "declarations.h": """
+  |#ifndef A_H
+  |#define A_H
+  |#include <stdio.h>
+  |#ifdef __cplusplus
+  |extern "C" {
+  |#endif
+  |typedef struct node {
+  |    struct node *next;
+  |    void (*visit)(void *context);
+  |} node_t;
+  |enum colour {
+  |    RED = 1,
+  |    BLUE
+  |};
+  |API(node_t *) node_new(int size,
+  |                       const char *name);
+  |struct node *node_last(void);
+ u|#define LIMIT 10
+  |extern int count;
+ u|#define TWICE(x) \\
+ u|    ((x) * 2)
+  |_Static_assert(LIMIT > 1, "small");
+ u|static const int table[] = {
+ u|    1, 2,
+  |};
 1 |static inline int used(void) { return 1; }
+ m|static inline struct node *unused(void)
+  |{
+  |    int unset;
+ m|    return make(1,
+  |                2);
+  |}
+  |#ifdef _WIN32
+ u|static inline int elsewhere(void) { return 2; }
+  |#endif
+  |#ifdef __cplusplus
+  |}
+  |#endif
+  |#endif
""",
    "templates.hpp": """
   |namespace a {
+  |using names = std::vector<std::string>;
+  |template <class T, class = decltype(T() < 1)> class API(x) box : base<sizeof(T)> {
+  |  public:
+  |    box() = default;
+  |    virtual ~box() {}
+  |    virtual int size(int scale = 1) const = 0;
+  |    bool operator==(const box &) const;
+1h|    int used() { return 1; }
+ m|    int unused() { return 2; }
+ m|    explicit box(int n) : n_{n} {}
+ m|    bool operator<(const box &other)
+  |        const noexcept
+  |    {
+ m|        return n_ < other.n_;
+  |    }
+  |  private:
+  |    bool is_set_ = false;
+  |    int n_{0};
+ u|    static const int most = 5;
+ u|};
+ u|constexpr int square(int n)
+ u|{
+ u|    return n * n;
+  |}
   |template <class T> T half(T x)
   |{
+ m|    return x / 2;
   |}
 1 |inline void run()
   |{
+  |    auto never = [](auto x) {
+ m|        return x + 1;
+  |    };
 1 |    go();
+ u|    if constexpr (sizeof(int) == 2) {
+ u|        small();
+  |    }
 1 |}
+  |// LCOV_EXCL_START
+  |template <class T> void excused(T x) { log(x); }
+  |// LCOV_EXCL_STOP
   |}
""",
    "corners.hpp": """
   |struct error : std::runtime_error {
 1 |    explicit error(const char *text) : std::runtime_error(text) {}
+ m|    error(int code) : std::runtime_error(name(code)) {}
+  |    std::string text = std::string(3, 'x');
   |};
   |template <int N, class = std::enable_if_t<N < 4>> int few(int *end)
   |{
+ m|    std::cin >> *end;
+ m|    return end;
   |}
+ m|inline int soon() { return apply([](int n) { return n; }); } // no coverage yet
   |inline int pick(int k)
 1 |{
 1 |    if (k < 50
   |#ifdef NEVER
+ u|        && g(77)
   |#endif
   |    )
 1h|        return k > 100
 0 |            ? used(1)
+  |            : 2;
   |}
""",
    "enum.rs": """
+  |#[derive(Debug)]
+  |enum Shape {
+  |    Dot(i32),
+  |    Box { side: i32 },
+  |}
 1 |fn main() {}
""",
    "script.py": """
+  |'''A module.
+  |
+  |More.'''
 1 |def send(to):
+  |    global sent
 0m|    return post(
   |        to,
+  |        headers=[],
+  |        body='''
+  |# no comment
+  |''',
   |    )
+  |def debug():  # pragma: no cover
+  |    print(1)
+  |@overload
+  |def f(a: int,
+  |      b: int) -> int: ...
+  |class Closer(Protocol):
+  |    def close(self):
+  |        ...
+  |@cache  # pragma: no cover
+  |def slow():
+  |    return 1
 1 |def f():
+  |    fd: int
+ u|    excluded_by_a_setting()
+  |if TYPE_CHECKING:
+  |    T = TypeVar("T")
+  |else:
 1 |    T = None
""",
    "module.ts": """
+  |import {
+  |  a,
+  |} from './a';
+  |export interface Options {
+  |  size?: number;
+  |  visit(node: Node): void;
+  |}
+  |export type Pair = {
+  |  left: string;
+  |};
+  |export { a };
+  |export function f(size = 2) {
   |  const {
+  |    b,
 0m|  } = a;
 0 |  try {
 0 |    go();
+  |  } catch (error) {
 0m|    stop();
   |  }
 0 |  try { go();
+  |  } catch {
+  |    // Fine.
+  |  }
   |}
 1 |export const api = {
+  |  close(force) {
+0m|    shut(force);
+  |  },
   |};
+  |/* istanbul ignore next */
+  |if (debug) {
+  |  log();
+  |} else {
+  |  rest();
+  |}
""",
    "counted-comments.go": """
 1 |func Add(n int) int {
+1 |\t// This would lift the rate.
+1 |
+1 |\t/* So would
+1 |\t   this. */
+0m|\treturn n
 1 |}
""",
    "unknown.lang": """
+1h|run
+  |-- it may be a comment
+0m|stop
""",
}


@pytest.mark.parametrize("end", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("name", LISTINGS)
def test_a_measured_file(name, end):
    check(name, LISTINGS[name], end=end)


def test_a_header_that_no_input_names_may_declare_things():
    listing = """
+  |/* The interface. */
+  |#include <stddef.h>
+  |size_t count(const char *text);
+ u|static inline int one(void)
+ u|{
+ u|    return 1;
+  |}
"""
    check("a.h", listing, is_measured=False)
    check("a.h", "\n".join(listing.split("\n")[:4]), is_measured=False)


def test_so_may_a_module_of_types():
    check("a.go", "+  |package a\n+  |type (\n+  |\tA struct{ n int }\n+  |)", is_measured=False)


def test_other_sources_that_no_input_names():
    listing = """
+  |# A comment.
+ u|import os
+ u|
+ u|print(os.name)
   |print(1)
+  |print(2)  # pragma: no cover
"""
    check("a.py", listing, is_measured=False)


def test_what_a_filter_has_dropped_is_not_missed_now_or_later():
    old = "int f(void) { return 1; }\n"
    new = write(
        "a.c", old + "int debug(void)\n{\n    return 2;\n}\n#define VERSION 2\n"
    ).read_text()
    write(
        "d", "".join(difflib.unified_diff(old.splitlines(True), new.splitlines(True), "a.c", "a.c"))
    )
    write("t.info", section("a.c", "FN:2,5,debug", "FNDA:0,debug", "DA:1,1", "DA:2,0", "DA:4,0"))
    write("debug.info", section("a.c", "DA:2,0", "DA:4,0"))
    gates = ("--diff=d", "--fail-under-patch=100", "--fail-on-unmeasured")
    covfold("summary", "t.info", *gates, status=1)
    for dropping in ("--erase-functions=debug", "--subtract=debug.info"):
        filters = (dropping, "--omit-lines=VERSION")
        covfold("summary", "t.info", *filters, *gates)
        covfold("merge", "t.info", *filters, "-o", "t.covfold")
        covfold("summary", "t.covfold", *gates)


def test_genhtml_goes_by_the_counts_alone():
    check("a.go", LISTINGS["counted-comments.go"])
    covfold("genhtml", "t.info", "--diff-file", "d", "-o", "site")
    assert "4 lines" in Path("site/changes.html").read_text()
