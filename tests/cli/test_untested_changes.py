"""A real C++ project with every gate on: each way of adding untested code fails, wherever it is
put, and no innocent change does."""

import random

import pytest
from repository import commit, git
from support import covfold, run, write

GATES = [
    *("--since=HEAD", "--baseline=main.covfold", "--exclude=src/test.cpp"),
    *("--fail-under-patch=100", "--fail-under-patch-branches=100", "--fail-on-unmeasured"),
    *("--fail-on-lost", "--fail-on-drop=0"),
]
FILES = {
    "lib.hpp": """#pragma once
//TOP
int clamp(int n);
int report(int code, int level) noexcept;
//TOP
template <class T> class box {
  public:
    //MEMBER
    T get() const
    {
        //BODY
        return value;
    }
    //MEMBER
    T twice() const { return 2 * value; }
    T value = 1;
};
//TOP
""",
    "lib.cpp": """#include "lib.hpp"
//TOP
int report(int code, int level) noexcept
{
    return code + level;
}
//TOP
int clamp(int n)
{
    int value = n;
    //BODY
    if (value < -100)
        return report(value,
                      7
                      + 1);
    if (value > 9)
        return 9;
    //BODY
    return value;
}
//TOP
int spare() { return 3; }
""",
    "test.cpp": """#include "lib.hpp"
int spare();
int main()
{
    //TEST
    clamp(10);
    spare();
    box<int>().twice();
    return clamp(box<int>().get()) - 1;
}
""",
}

# Each edit replaces some text; the seed chooses among its places, and adds comments above.
UNTESTED = {
    "function": ("lib.cpp", "//TOP", "int twice(int n)\n{\n    return 2 * n;\n}", "patch coverage"),
    "inline function": (
        "lib.hpp",
        "//TOP",
        "inline int twice(int n) { return 2 * n; }",
        "patch coverage",
    ),
    "template": (
        "lib.hpp",
        "//TOP",
        "template <class T>\nT twice(T n)\n{\n    return 2 * n;\n}",
        "patch coverage",
    ),
    "member": ("lib.hpp", "//MEMBER", "void set(T n)\n{\n    value = n;\n}", "patch coverage"),
    "operator": (
        "lib.hpp",
        "//MEMBER",
        "bool operator<(box b) const { return value < b.value; }",
        "patch coverage",
    ),
    "class": (
        "lib.hpp",
        "//TOP",
        "struct tally {\n    int n;\n    void add() { n++; }\n};",
        "patch coverage",
    ),
    "lambda": (
        "lib.hpp",
        "//BODY",
        "auto never = [](auto n) {\n    return n + 1;\n};\n(void)never;",
        "patch coverage",
    ),
    "branch": ("lib.cpp", "//BODY", "if (value == 77)\n    return 0;", "patch coverage"),
    "arm on one line": ("lib.cpp", "//BODY", "if (value == 77) value++;", "patch branch coverage"),
    "argument": ("lib.cpp", "+ 1);", "+ 2);", "patch coverage"),
    "discarded arm": (
        "lib.hpp",
        "//BODY",
        "if constexpr (sizeof(T) == 1)\n    return 0;",
        "be measured",
    ),
    "other platform": ("lib.cpp", "//BODY", "#ifdef _WIN32\nvalue++;\n#endif", "be measured"),
    "macro": ("lib.hpp", "//TOP", "#define TWICE(n) (2 * (n))", "be measured"),
    "file": ("new.cpp", "", "int twice(int n) { return 2 * n; }\n", "be measured"),
    "header": ("new.hpp", "", "template <class T> T twice(T n) { return 2 * n; }\n", "be measured"),
    "deleted use of a template": ("test.cpp", "box<int>().twice();", "", "keep its coverage"),
    "deleted test": ("test.cpp", "clamp(10);", "", "keep its coverage"),
}
INNOCENT = {
    "comment": [("lib.cpp", "7\n", "7\n// Why.\n")],
    "declarations": [
        ("lib.hpp", "//TOP", "#include <cstddef>\nenum mode { FAST, SLOW };\nusing count = int;")
    ],
    "tested function": [
        ("lib.hpp", "//TOP", "int twice(int n);"),
        (
            "lib.cpp",
            "//TOP",
            "int twice(int n)\n{\n    int sum;\n    sum = n +\n          n;\n    return sum;\n}",
        ),
        ("test.cpp", "//TEST", "twice(1);"),
    ],
    "tested member": [
        ("lib.hpp", "//MEMBER", "bool is_set = false;\nvoid set()\n{\n    is_set = true;\n}"),
        ("test.cpp", "//TEST", "box<int>().set();"),
    ],
    "tested code deleted": [
        ("lib.cpp", "int spare() { return 3; }", ""),
        ("test.cpp", "    spare();", ""),
    ],
}


def measure(files, output):
    for name, text in files.items():
        write(f"src/{name}", text)
    run(
        "sh",
        "-ec",
        "rm -rf build; mkdir build; cd build; "
        "g++ -std=c++17 --coverage ../src/lib.cpp ../src/test.cpp; ./a.out",
    )
    covfold("capture", "build", "-o", output)


def judge(edits, seed):
    rng = random.Random(seed)
    files = dict(FILES)
    git("init")
    measure(files, "main.covfold")
    commit()
    for name, old, new in edits:
        parts = files.get(name, "").split(old) if old else ["", ""]
        at = rng.randrange(1, len(parts))
        files[name] = (
            "// Padding.\n" * rng.randrange(4) + old.join(parts[:at]) + new + old.join(parts[at:])
        )
    measure(files, "now.covfold")
    return covfold("summary", "now.covfold", *GATES, status=None)


@pytest.mark.parametrize("way", UNTESTED)
def test_untested_code_fails(way):
    *edit, gate = UNTESTED[way]
    result = judge([edit], seed=way)
    assert result.returncode == 1 and gate in result.stderr, result.stdout + result.stderr
    assert "warning" not in result.stderr


@pytest.mark.parametrize("change", INNOCENT)
def test_innocent_work_passes(change):
    result = judge(INNOCENT[change], seed=change)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stdout + result.stderr
