"""JaCoCo's and Kover's reports: which source a package and a file name mean."""

import json
import os
import resource
from pathlib import Path

import pytest
from support import covfold, write

CONFIG = "org/demo/Config.java"
SOURCE = "package org.demo;\nclass Config {}\n"


def package(path=CONFIG, covered=1):
    name, _, file = path.rpartition("/")
    line = f'<line nr="2" mi="1" ci="{covered}"/>'
    return f'<package name="{name}"><sourcefile name="{file}">{line}</sourcefile></package>'


def group(names, content):
    for name in reversed(names.split("/")):
        content = f'<group name="{name}">{content}</group>'
    return content


def report(name, *parts, title="all"):
    return write(name, f'<report name="{title}">{"".join(parts or [package()])}</report>')


def config(*roots):
    return [str(write(f"{root}/{CONFIG}", SOURCE)) for root in roots]


def hits(*arguments):
    result = covfold("summary", "--json", "--strict", *arguments)
    return {file["path"]: file["lines"]["hit"] for file in json.loads(result.stdout)["files"]}


def doubt(*arguments):
    return covfold("summary", *arguments, "--fail-under-lines=1", status=1).stderr


@pytest.mark.parametrize(
    "name, text",
    [
        ("A.java", "\ufeff/* package no; */\r\n// package no;\r\npackage a . /* x */ b;\r\n"),
        ("A.java", '@Note("package no;") @With({ X.class }) package\n a.b;'),
        ("A.kt", '/* /* */ package no */\n@file:JvmName("X")\npackage a.`b`\nfun f() = 1\n'),
        ("A.groovy", "#!/usr/bin/env groovy\npackage a.b\nprintln x.package\n"),
        ("A.scala", "package a\npackage b\nimport x.y\nobject A\n"),
        ("A.scala", "package a {\npackage no { class X { } }\npackage b {\nclass A\n}\n}\n"),
        ("A.scala", "package a\npackage no:\n  class X\npackage b:\n  class A\n"),
        ("A.scala", "package a\npackage object b extends X { val n = 1 }\n"),
    ],
)
def test_a_file_is_of_the_package_that_it_declares(name, text):
    write(f"src/main/code/{name}", text)
    write(f"src/main/java/a/b/{name}", "package a.c;\nclass A {}\n")
    report("r.xml", package(f"a/b/{name}"), package(f"a/{name}", 0), package(f"a/c/{name}", 0))
    assert hits("r.xml") == {
        f"src/main/code/{name}": 1,
        f"a/{name}": 0,
        f"src/main/java/a/b/{name}": 0,
    }


def test_kovers_default_package():
    write("src/main/kotlin/Main.kt", "\nfun main() {}\n")
    kover = package("MainKt/Main.kt").replace(
        "<sourcefile", '<class name="MainKt" sourcefilename="Main.kt"/><sourcefile'
    )
    report("r.xml", kover, package("org/demo/Main.kt", 0))
    assert hits("r.xml") == {"src/main/kotlin/Main.kt": 1, "org/demo/Main.kt": 0}


@pytest.mark.parametrize(
    "root",
    [
        "m/target/generated-sources/annotations",
        "m/target/generated-sources/openapi/src/main/java",
        "m/build/generated/sources/annotationProcessor/java/main",
        "m/build/generated-src/antlr/main",
        "m/target/scala-2.13/src_managed/main",
        "m/src",
        "m/app",
        "src/m/src/main/java",
        "java/build",
    ],
)
def test_where_sources_may_be(root):
    write("m/pom.xml", "<project/>")
    config("m/target/classes", "m/build/tmp/stubs", ".cache/src", "node_modules/x/src")
    [path] = config(root)
    assert hits(report("m/target/r.xml")) == hits(report("r.xml")) == {path: 1}


@pytest.mark.parametrize(
    "other",
    [
        "src/test/java",
        "src/androidTest/java",
        "src/it/demo/src/main/java",
        "src/main/resources/archetype",
        "src/main/java11",
        "src/debug/java",
        "target/generated-sources/delombok",
        "bin/main",
        "examples/src/main/java",
    ],
)
def test_the_main_source_comes_before_a_namesake(other):
    main, _ = config("src/main/java", other)
    assert hits(report("build/reports/jacoco/test/r.xml")) == {main: 1}


def test_sources_behind_a_link():
    [path] = config("shared/code")
    config("other/src/main/java")
    Path("m/src/main").mkdir(parents=True)
    os.symlink("../../../shared/code", "m/src/main/java")
    os.symlink("..", "shared/code/org/loop")
    assert hits(report("m/target/r.xml")) == {path: 1}


@pytest.mark.parametrize("layout", ["app/src/{}/java", "app/build/generated/source/x/{}/debug"])
@pytest.mark.parametrize(
    "name, title",
    [
        ("app/build/reports/coverage/test/paid/debug/report.xml", "app"),
        ("app/build/reports/kover/reportPaidDebug.xml", "app"),
        ("app/build/r.xml", "paidDebug"),
        ("artifacts/paid/r.xml", "app"),
    ],
)
def test_a_report_names_its_flavour(layout, name, title):
    write("app/build.gradle", "")
    _, paid = config(layout.format("free"), layout.format("paid"))
    assert hits(report(name, title=title)) == {paid: 1}


def test_flavours_that_nothing_tells_apart_are_a_doubt():
    free, paid = config("paid/src/free/java", "paid/src/paid/java")
    name = report("paid/build/r.xml")
    assert f"may be {free} or {paid}" in doubt(name)
    assert hits(name, "--root-of=r.xml=paid/src/paid") == {paid: 1}

    other = write("paid/src/main/java/B.java", "class B {}\n")
    report(name, package(), package("B.java").replace('nr="2"', 'nr="1"'))
    for path, text, status in ((paid, "package org.demo;", 1), (other, "class B {}", 0)):
        write("d.diff", f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-old\n+{text}\n")
        covfold("summary", name, "--diff=d.diff", "--fail-under-patch=100", status=status)


def test_variants_of_a_generated_file_fail_no_gate():
    write("build.gradle", "")
    config("build/generated/apt/debug", "build/generated/apt/release")
    assert hits(report("build/r.xml"), "--fail-under-lines=100") == {CONFIG: 1}


def test_a_reports_path_says_more_than_its_title():
    write("app/build.gradle", "")
    _, paid = config("app/src/free/java", "app/src/paid/java")
    assert hits(report("app/build/reports/paid/r.xml", title="free-notes")) == {paid: 1}


def test_a_java_file_in_its_packages_folders_wins_over_a_stray_copy():
    write("src/main/java/backup/Config.java", SOURCE)
    (right,) = config("src/main/java")
    assert hits(report("build/r.xml")) == {right: 1}


def test_kotlin_multiplatform():
    def platform(source_set, code):
        return str(write(f"lib/src/{source_set}/kotlin/Platform.kt", f"package a\n{code}\n"))

    expected = "expect fun f(n: Int = 1): P\nexpect class C\ninternal constructor() {\n}"
    common = platform("commonMain", "interface P {\n  val n: Int\n}\n" + expected)
    jvm, *_ = [platform(name, "actual fun f() = 1") for name in ("jvmMain", "iosMain", "jsMain")]
    total = report("lib/build/report.xml", package("a/Platform.kt"))
    assert hits(total) == {jvm: 1}

    android = platform("androidMain", "actual fun f() = 1")
    one = report("lib/build/reportJvm.xml", package("a/Platform.kt"))
    assert hits(one) == {jvm: 1} and f"may be {android} or {jvm}" in doubt(total)
    platform("commonMain", "expect fun f(): Int\nclass Both")
    assert f"may be {common} or {jvm}" in doubt(one)


@pytest.mark.parametrize(
    "title", ["billing-api", "Billing API", "Kover Gradle Plugin XML report for :billing:api"]
)
def test_a_collected_report_has_the_name_of_its_module(title):
    billing, _ = config("billing/api/src/main/java", "orders/api/src/main/java")
    assert hits(report("reports/1.xml", title=title)) == {billing: 1}
    assert "may be" in doubt(report("build/reports/1.xml", title=title))


def test_a_group_is_a_maven_artifact():
    pom = "<project><parent><artifactId>a</artifactId></parent><artifactId>{}</artifactId>"
    write("one/pom.xml", pom.format("shop-two"))
    write("two/pom.xml", pom.format("shop-web"))
    one, two = config("one/src/main/java", "two/src/main/java")
    report("r.xml", group("shop-two", package()), group("shop-web", package(covered=0)))
    assert hits("r.xml") == {one: 1, two: 0}


def test_groups_of_one_name_stay_apart_whichever_sources_are_there():
    teams = ("billing", "orders", "stock")
    report("r.xml", *(group(f"{t}/api", package(covered=int(t == "orders"))) for t in teams))
    assert hits("r.xml") == {CONFIG: 0, f"api-2/{CONFIG}": 1, f"api-3/{CONFIG}": 0}
    [billing] = config("billing/api/src/main/java")
    assert hits("r.xml") == {billing: 0, f"api-2/{CONFIG}": 1, f"api-3/{CONFIG}": 0}
    orders, stock = config("orders/api/src/main/java", "stock/api/src/main/java")
    assert hits("r.xml") == {billing: 0, orders: 1, stock: 0}

    report("billing/r.xml", group("api", package()))
    assert hits("billing/r.xml") == {billing: 1}
    report("billing/r.xml", group("api", package()) * 2)
    assert f"may be {billing} or {orders}" in doubt("billing/r.xml")


def test_a_group_takes_another_modules_file_only_if_no_other_group_has_it():
    write("web/pom.xml", "<project/>")
    [core] = config("core/src/main/java")
    assert hits(report("r.xml", group("web", package()))) == {core: 1}
    for name in ("web", "unknown"):
        report("r.xml", group(name, package()), group("core", package(covered=0)))
        assert hits("r.xml") == {CONFIG: 1, core: 0}


def test_groups_that_are_runs_of_one_module_add_up():
    [core] = config("core/src/main/java")
    for names in (("unit", "integration"), ("unit/core", "integration/core")):
        report("r.xml", group(names[0], package(covered=0)), group(names[1], package()))
        assert hits("r.xml") == {core: 1}


@pytest.mark.slow
@pytest.mark.parametrize("grouped", [False, True])
def test_the_search_is_linear(grouped):
    def seconds(count):
        parts = []
        for n in range(count):
            paths = [f"org/{'demo' if grouped else f'm{n}'}/C{k}.java" for k in range(10)]
            for path in paths:
                name = path.rpartition("/")[0].replace("/", ".")
                write(f"{count}/m{n}/src/main/java/{path}", f"package {name};\nclass C {{}}\n")
            content = "".join(map(package, paths))
            parts.append(group(f"m{n}", content) if grouped else content)
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        found = hits(report(f"{count}/r.xml", *parts), f"--source-root={count}")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        assert sum("/src/main/" in path for path in found) == 10 * count
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    assert seconds(600) < 30 * max(seconds(60), 0.02)
