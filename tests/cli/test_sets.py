"""--intersect and --subtract."""

import random

import pytest
from support import covfold, records, section, write

TAGS = ("TN", "SF", "FNDA", "BRDA", "MCDC", "DA")


@pytest.fixture
def sides():
    first = ["FN:1,f", "FN:1,g", "FNDA:1,f", "FNDA:2,g", "DA:1,1", "DA:2,5"]
    first += ["BRDA:1,0,yes,1", "BRDA:2,0,0,-", "MCDC:1,1,t,1,0,x", "MCDC:2,1,t,1,0,y"]
    second = ["FN:1,g", "FNDA:3,g", "DA:1,0", "DA:3,1", "BRDA:1,0,yes,2", "MCDC:1,1,t,4,0,x"]
    write("a.info", section("both.c", *first) + section("a.c", "DA:1,1"))
    write("b.info", section("both.c", *second) + section("b.c", "DA:1,1"))


def merged(*arguments):
    return records(covfold("merge", *arguments).stdout, *TAGS)


def test_intersection_adds_the_counts_of_what_both_list(sides):
    assert merged("a.info", "--intersect", "b.info") == [
        *("TN:", "SF:both.c", "FNDA:5,g", "BRDA:1,0,yes,3", "MCDC:1,1,t,5,0,x"),
        *("MCDC:1,1,f,0,0,x", "DA:1,1"),
    ]


def test_difference_drops_what_is_listed_even_with_count_zero(sides):
    assert merged("a.info", "--subtract", "b.info") == [
        *("TN:", "SF:a.c", "DA:1,1"),
        *("TN:", "SF:both.c", "FNDA:1,f", "BRDA:2,0,0,-", "MCDC:2,1,t,1,0,y"),
        *("MCDC:2,1,f,0,0,y", "DA:2,5"),
    ]


def test_test_names_need_not_agree():
    write("a.info", section("a.c", "DA:1,1", "DA:2,1", test="unit"))
    write("b.info", section("./a.c", "DA:2,7", "DA:3,1", test="system"))
    assert merged("a.info", "--subtract", "b.info") == ["TN:unit", "SF:a.c", "DA:1,1"]
    assert merged("a.info", "--intersect", "b.info") == [
        *("TN:system", "SF:a.c", "DA:2,7", "TN:unit", "SF:a.c", "DA:2,1")
    ]


def test_nothing_left_is_an_error(sides):
    assert "empty" in covfold("merge", "a.info", "--subtract", "a.info", status=1).stderr


@pytest.mark.threads
@pytest.mark.parametrize("seed", range(5))
def test_intersection_is_symmetric_and_the_three_parts_make_the_whole(seed):
    rng = random.Random(seed)
    for name in ("a.info", "b.info"):
        text = ""
        for _ in range(30):
            data = []
            for n in rng.sample(range(1, 20), 6):
                data += [f"DA:{n},{rng.randrange(3)}", f"BRDA:{n},0,{rng.randrange(2)},1"]
                data += [f"FN:{n},f{n}_{rng.randrange(2)}"]
            text += section(f"{rng.randrange(12)}.c", *data, test=rng.choice("stu"))
        write(name, text)

    covfold("merge", "a.info", "--intersect", "b.info", "-o", "both.info", "-j", 4)
    covfold("merge", "a.info", "--subtract", "b.info", "-o", "only_a.info", "-j", 4)
    covfold("merge", "b.info", "--subtract", "a.info", "-o", "only_b.info", "-j", 4)
    assert merged("both.info") == merged("b.info", "--intersect", "a.info")
    assert merged("both.info", "only_a.info", "only_b.info") == merged("a.info", "b.info")


@pytest.mark.parametrize("operation", ["--intersect", "--subtract"])
def test_operands_of_different_versions(operation):
    write("a.info", section("a.c", "VER:1", "DA:1,1", "DA:2,1"))
    write("b.info", section("a.c", "VER:2", "DA:1,1"))
    assert "different text" in covfold("merge", "a.info", operation, "b.info", status=1).stderr
    covfold("merge", "a.info", operation, "b.info", "--ignore-errors=version")
