"""Constants and macros in LLVM's coverage, from its JSON and from programs."""

import json
import shutil
from pathlib import Path

import pytest
from support import covfold, records, run, write

SOURCE = """int g;
#define BUMP() do { g++; } while (0)
#define BOTH(a, b) ((a) && (b))
#define TWO(a, b) (g += BOTH(a, b), g += BOTH(b, g > 99))
#define ON 1
int never(int a) { BUMP(); while (1) { if (a) break; } return BOTH(a, g); }
void f(int a, int b) {
  if (a && ON && b) BUMP();
  if (sizeof(int) > 1) g++;
  if (a < 7) g++;
  g += BOTH(a, b) || g > 99;
  TWO(a, b);
}
int main(void) { f(1, 1); f(0, 1); f(1, 0); return 0; }
"""


def rate(metric, *inputs):
    ratio = json.loads(covfold("summary", "--json", *inputs).stdout)["totals"][metric]
    return ratio["hit"], ratio["found"]


@pytest.mark.parametrize("release", [19, 22])
def test_a_program_and_its_export_agree_with_llvm_cov(release):
    tools = [f"{tool}-{release}" for tool in ("clang", "llvm-profdata", "llvm-cov")]
    if not all(map(shutil.which, tools)):
        pytest.skip(f"needs LLVM {release}")
    flags = ["-fprofile-instr-generate", "-fcoverage-mapping", "-fcoverage-mcdc", "-w"]
    run(tools[0], *flags, write("a.c", SOURCE))
    run("./a.out")
    run(tools[1], "merge", "default.profraw", "-o", "all")
    text = run(tools[2], "export", "a.out", "-instr-profile=all").stdout
    theirs = json.loads(text)["data"][0]["totals"]["branches"]
    write("a.json", text)
    exported, captured = covfold("merge", "a.json").stdout, covfold("capture", ".").stdout

    assert records(exported, "BRDA", "MCDC") == records(captured, "BRDA", "MCDC")
    assert rate("branches", "a.json") == (theirs["covered"], theirs["count"])
    groups = [tuple(record[5:].split(",")[:2]) for record in records(captured, "MCDC")][::2]
    assert sorted(groups[2:5]) == [("8", "3"), ("8", "3"), ("8", "U3")]
    assert groups[:2] + groups[5:] == [("6", "2")] * 2 + [("11", "3")] * 3 + [("12", "2")] * 4


def export(name, live_arms, *instances, decisions=()):
    """Each instance lists the conditions of lines 1 to 9 as (line, width, true, false)."""
    functions = [
        {
            "name": f"f{n}",
            "count": 1,
            "filenames": ["a.c"],
            "regions": [[1, 1, 9, 2, 1, 0, 0, 0]],
            "branches": [[at, 1, at, 1 + width, *counts, 0, 0, 6] for at, width, *counts in arms],
            "mcdc_records": list(decisions),
        }
        for n, arms in enumerate(instances)
    ]
    file = {
        "filename": "a.c",
        "mcdc_records": list(decisions),
        "segments": [[1, 1, 1, True, True, False], [9, 2, 0, False, False, False]],
        "summary": {"branches": {"count": live_arms}},
    }
    return write(name, json.dumps({"data": [{"files": [file], "functions": functions}]}))


def missed(*inputs):
    found = records(covfold("merge", *inputs).stdout, "BRDA")
    return [int(record[5:].split(",")[0]) for record in found if record[-2:] in (",0", ",-")]


def test_the_source_tells_a_literal_from_a_variable():
    write("a.c", "a\n1\n!(true)\n" + "\n" * 6)
    assert missed(export("a.json", 4, [(1, 1, 5, 0), (2, 1, 5, 0), (3, 7, 0, 5)])) == [1]


def test_a_size_is_a_constant_only_beside_other_constants():
    write("a.c", "sizeof(f(a)) > 1\nsizeof(int) < n\nZ\n" + "\n" * 6)
    arms = [(1, 16, 5, 0), (2, 15, 0, 5), (3, 1, 0, 5)]
    assert missed(export("a.json", 4, arms)) == [2, 3]


def test_without_the_source_a_short_condition_is_no_constant():
    assert missed(export("a.json", 3, [(1, 1, 5, 0), (2, 9, 0, 5)])) == [1, 2]


def test_shards_pair_although_a_constant_has_no_branch():
    def shard(name, *shown):
        decision = [1, 1, 3, 2, 0, 5, [False, *shown]]
        return export(name, 4, [(2, 1, 1, 1), (3, 1, 1, 1)], decisions=[decision])

    parts = shard("a.json", True, False), shard("b.json", False, True)
    assert rate("conditions", *parts) == (4, 6)
    assert rate("conditions", *parts, shard("c.json", True, True)) == (4, 4)


def test_an_arm_with_no_sign_of_a_constant_goes_only_if_all_must():
    arms = [(1, 9, 5, 0), (2, 9, 0, 5)]
    assert missed(export("a.json", 2, arms)) == []
    assert missed(export("a.json", 3, arms)) == [1, 2]
    assert "up to 1 of the missed" in covfold("summary", "a.json", "--strict").stderr


def test_a_templates_constant_hides_no_missed_branch():
    instances = [(1, 9, 5, 0), (2, 9, 5, 0)], [(1, 9, 0, 5), (2, 9, 5, 0)]
    assert missed(export("a.json", 3, *instances)) == [2]


def test_shards_pair_whichever_arms_they_left_out():
    write("a.c", "1 && more\n" + "\n" * 8)
    export("a.json", 3, [(1, 1, 5, 0), (1, 9, 0, 2)])
    export("b.json", 3, [(1, 1, 5, 0), (1, 9, 3, 0)])
    assert rate("branches", "a.json", "b.json") == (3, 3)


def test_an_export_without_functions_keeps_its_decisions_apart():
    decisions = [[1, 1, 1, 9, 0, 5, [shown, shown]] for shown in (True, False)]
    whole = json.loads(Path(export("a.json", 0, decisions=decisions)).read_text())
    del whole["data"][0]["functions"]
    assert rate("conditions", write("a.json", json.dumps(whole))) == (4, 8)
