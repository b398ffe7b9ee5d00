/* The table of languages, the lexer, and what is built on it. */
#include "covfold/source/structure.h"
#include "unit.h"

static const char *const line_ends[] = { "\n", "\r\n", "\r" };

/* Each line of `listing` is a label, '|' and the line's text. */
static void split_listing(struct span listing, const char *line_end, struct buffer *labels,
                          struct buffer *source)
{
    for (struct span line, label = { 0 }; span_take_line(&listing, &line);) {
        assert_true(span_take_field(&line, '|', &label));
        buffer_format(labels, "%.*s ", SPAN_ARG(label));
        buffer_format(source, "%.*s%s", SPAN_ARG(line), line_end);
    }
}

enum question { KIND, STATEMENT, END, GUARD };

static void check(enum question question, const char *path, const char *listing)
{
    struct outline outline = { 0 };
    struct structure structure = { 0 };

    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        struct buffer wanted = { 0 }, found = { 0 }, source = { 0 };

        split_listing(span_of(listing), line_ends[i], &wanted, &source);
        outline_build(&outline, language_of(span_of(path)), buffer_span(&source));
        structure_build(&structure, &outline);
        for (uint32_t number = 1; outline_has_line(&outline, number); number++) {
            struct line_structure line = structure.lines[number];
            uint32_t answers[] = { 0, line.statement, line.end, line.guard };

            if (question == KIND)
                buffer_format(&found, "%c ", "_-#x"[line_kind(&outline, number)]);
            else
                buffer_format(&found, "%u ", (unsigned)answers[question]);
        }
        if (!span_equal(buffer_span(&wanted), buffer_span(&found)))
            fail_msg("%s gives %s for\n%s", path, buffer_string(&found), listing);
        buffer_free(&wanted);
        buffer_free(&found);
        buffer_free(&source);
    }
    structure_free(&structure);
    outline_free(&outline);
}

/* The labels are x for code, - for a comment, # for a directive and _ for a blank line. */
static void kinds(const char *path, const char *listing)
{
    check(KIND, path, listing);
}

static bool has(const char *path, unsigned traits)
{
    return language_has(language_of(span_of(path)), traits);
}

TEST(languages_are_known_by_extension)
{
    assert_true(has("a/b.CPP", LANGUAGE_C_FAMILY) && has("a.cuh", LANGUAGE_C_FAMILY));
    assert_true(has("a.kt", LANGUAGE_BYTECODE) && has("a.go", LANGUAGE_PACKAGES));
    assert_true(has("a.d.ts", LANGUAGE_UNMEASURED) && has("a.pyi", LANGUAGE_UNMEASURED));
    assert_false(has("d.ts", LANGUAGE_UNMEASURED) || has("a.y", LANGUAGE_C_FAMILY));
    assert_true(has("a.d.c", LANGUAGE_C_FAMILY));

    const char *unknown[] = { "", "c", "a.", "a.c/b", "a.c h", "a.txt", "a.sveltes" };

    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_null(language_of(span_of(unknown[i])));
}

TEST(each_extension_has_one_row)
{
    for (const struct language *language = languages; language->extensions; language++)
        for (struct span rest = span_of(language->extensions + 1), one;
             span_take_field(&rest, ' ', &one);) {
            char *path = xformat("a.%.*s", SPAN_ARG(one));

            assert_ptr_equal(language_of(span_of(path)), language);
            free(path);
        }
}

TEST(c_comments_and_literals)
{
    kinds("a.c", "-|/* a\n-|\n-| */ // b\n_| \nx|/**/ f(); /*/\n-|*/");
    kinds("a.c", "x|f(\"/*\", '\"', '/*', \"\\\"/*\");\nx|g(); /**/");
    kinds("a.c", "-|// a \\\n-|b \\\\\n-|c\nx|\"a \\\nx|// b\";");
    kinds("a.c", "-|/* a *\\\n-|/\nx|f();\n-|/\\\n-|* b */");
    kinds("a.cc", "x|u8R\"x(\nx|\nx|// )\"\nx|)x\" PTR\"(\";\n-|//");
    kinds("a.cc", "x|0xFF'FF'FF + L'\"'; /*\n-|*/");
    kinds("a.c", "#|/**/ # define A \\\n#|  f()\n#|#error don't\nx|f('#');");
    kinds("a.c", "x|/* never closed\nx|f();");
    kinds("a.unknown", "x|// a\n_|\nx|# b");
}

TEST(script_comments_and_literals)
{
    kinds("a.js", "x|a = /[/*]/.test(b) / 2; /*\n-|*/\nx|return /`/;\n-|// `");
    kinds("a.js", "x|if (a) /b\\/*/.test(c);\nx|f();\n-|/* d */");
    kinds("a.jsx", "x|<p>src/*</p>\nx|f();\n-|/* a */\nx|a/* b */;");
    kinds("a.jsx", "x|{/* a `\n-|b\nx|*/}\nx|<p>Don't /*\n-|*/\nx|return'/*'\n-|/**/");
    kinds("a.sh", "x|a=$(( 1 << bits ))\n-|# b\nx|cat <<A\nx|#\nx|A");
    kinds("a.php", "x|<p>Don't</p>\nx|<?php\n-|// a");
    kinds("a.pl", "x|`echo \\\"a`;\n-|# b");
    kinds("a.ts", "x|`${a ? `//` : '}' + {}.b}\nx|// c\nx|`\n-|// d\nx|#e = 1");
    kinds("a.vue", "-|<!-- a\n-|-->\nx|'<!--'\nx|a --> b");
    kinds("a.py", "x|'''\nx|# a \\'''\nx|'''\n-|# b \\\nx|f('#', \"'''\")\n-|#");
    kinds("a.sh", "x|echo $# ${#a} a#b \\' '\nx|# c\nx|\\'\n-|# d");
    kinds("a.sh", "x|cat <<-'A' <<B # it's\nx|\nx|# a\nx|\tA\nx|# b\nx|B\n-|# c");
    kinds("a.sh", "x|a=\"$(f \"it's\")\" <<<b $((1 << 2))\n-|# c");
    kinds("a.pl", "x|$#a + $'; s{'}{\"}; y/'/\"/; q{ {}\nx|# a\nx|};\n-|# b");
    kinds("a.pl", "-|=head1 A\n-|it's =cut\n-|=cut\nx|print <<\"A\";\nx|# a\nx|A\n-|# b");
    kinds("a.rb", "x|a << b; \"#{c(\"'\")}\" =~ /'/\n-|# d\nx|%w(\nx|#\nx|)\n-|=begin\n-|=end");
    kinds("a.pl", "x|m,', && <<' A B';\nx|it's\nx| A B\n-|# c");
    kinds("a.rb", "x|f(<<~A)\nx|  #{b}\nx|  A\n-|# c");
    kinds("a.php", "x|#[A]\n-|# a\nx|<<<A\nx|// b\nx|A;\nx|?> it's\nx|<?php\n-|// c");
    kinds("a.lua", "-|--[=[ ]]\n-|]=]\nx|a[b[1]] = [[\nx|-- c\nx|]]\n-|--[ d");
    kinds("a.exs", "x|?\" ~r/\"/\n-|# a\nx|\"\"\"\nx|# b\nx|\"\"\"");
    kinds("a.R", "x|r\"-(\nx|# )\"\nx|)-\"\n-|# a");
}

TEST(other_comments_and_literals)
{
    kinds("a.rs", "-|/* /* */\n-|*/\nx|fn f<'a>(b: &'a u8) { '\"' }\n-|// \"");
    kinds("a.rs", "x|r##\"\nx|// \"#\nx|\"##; br\"\\\"; \"\nx|//\nx|\"\n-|//\nx|#[test]");
    kinds("a.go", "x|`\nx|// \\`\n-|// a");
    kinds("a.java", "-|/* /* */\nx|\"\"\"\nx|//\nx|\"\"\"");
    kinds("a.kt", "x|\"${f(\"/*\")}\"\nx|\"\"\"\\\"\"\"\n-|/* /* */ */");
    kinds("a.cs", "x|@\"\"\"\nx|// \\\"\n-|// a\n#|#if A");
    kinds("a.swift", "x|#\"\"/*\"# + \"\\(f(\"/*\"))\"\nx|a\n-|/* */");
    kinds("a.d", "-|/+ /+ +/\n-|+/\nx|a");
    kinds("a.zig", "x|\\\\ // \"\n-|// a");
    kinds("a.f", "-|C it's\nx|      CALL A\n-|* b\nx|!$omp do\nx|contains");
    kinds("a.f90", "x|call a('\\') \n-|! b");
    kinds("a.adb", "x|A'First & '\"'\n-|-- b");
    kinds("a.hs", "-|{- {- -}\n-|-}\nx|{-# A #-}\nx|--> a'\n-|-- b");
    kinds("a.ml", "-|(* (* *) *)\nx|{a|\nx|(* *)\nx||a}");
    kinds("a.fs", "x|(*)\nx|a\n-|(* b *)");
    kinds("a.clj", "x|\\\" \"\nx|;\nx|\"\n-|; a");
    kinds("a.erl", "x|$\" $\\\"\n-|% a");
    kinds("a.jl", "-|#=\n-|a =#\nx|b'\n-|# c");
    kinds("a.nim", "-|#[\n-|a ]#\nx|b");
    kinds("a.vb", "-|' a\nx|\"\nx|'\"");
}

TEST(statements)
{
    check(STATEMENT, "a.cc",
          "1|int\n1|f(int a,\n1|  int b)\n1|{\n5|  g(a,\n6|    // why\n5|    b);\n"
          "8|  if (a)\n9|    *p = 1;\n10|  else\n11|    x = a\n11|      + b;\n1|}");
    check(STATEMENT, "a.cc",
          "1|run([] {\n2|  a();\n1|}, 1);\n4|T t{\n4|  1,\n4|};\n7|case 1:\n8|b();");
    check(STATEMENT, "a.c", "1|#if A\n2|f(a,\n1|#else\n4|g(a,\n1|#endif\n4|  b);\n7|h();");
    check(STATEMENT, "a.c", "1|never_closed(a;\n2|b();");
    check(STATEMENT, "a.js",
          "1|a = {\n1|  b() {\n3|    c++\n4|    d()\n1|  },\n1|}\n7|e\n7|  .f()");
    check(STATEMENT, "a.py", "1|a = {\n1|  1: 2 }\n3|b = \\\n3|  '''\n3|'''\n6|c = 1,\n7|d()");
    check(STATEMENT, "a.lua", "1|f(a,\n1|  function()\n3|    b()\n4|  end)");
}

TEST(ends)
{
    check(END, "a.js", "3|f(function () {\n2|a('}');\n5|}, () => {\n4|  b();\n5|});");
    check(END, "a.js", "5|function f({\n2|  a,\n5|}) {\n4|  b();\n5|}\n7|g = a =>\n7|  a;\n8|h();");
    check(END, "a.jsx", "4|function f() {\n3|  <p>Don't {g(\n3|  )}</p>\n4|}");
    check(END, "a.rs", "6|fn f<T>()\n6|where\n3|    T: A,\n6|{\n5|    a()\n6|}\n7|fn g() {}");
    check(
        END, "a.py",
        "8|class A:\n7|  def f(a,\n3|b):\n0|# c\n6|    '''\n6|d'''\n7|    e()\n8|  def g(): pass");
    check(END, "a.rb", "2|def f\n2|  a\n3|end");
}

TEST(ends_across_conditionals)
{
    check(END, "a.c",
          "0|#if A\n9|f(a) {\n0|#elif B\n9|f(b) {\n0|#else\n9|f() {\n0|#endif\n8|g();\n9|}");
    check(END, "a.c", "0|#if A\n7|f(a)\n0|#else\n7|f()\n0|#endif\n7|{\n7|}");
    check(END, "a.c", "6|f() {\n0|#if A\n3|}\n0|#else\n5|g();\n6|}\n0|#endif\n8|h() {}");
    check(END, "a.c", "0|#if A\n2|f() {}\n0|#else\n5|f() {\n5|}\n0|#endif");
}

TEST(guards)
{
    check(GUARD, "a.c",
          "0|#ifdef A\n1|a;\n1|# if B\n3|b;\n1|# endif\n0|#elif C\n6|/*\n6|#endif */\n0|#else\n"
          "9|c;\n0|#endif\n0|d;\n0|#endif");
}

/* Quadratic work on any of these would take minutes. */
TEST(repeats_take_linear_time)
{
    static const char *const pieces[] = { "/*",   "a/*",   "`${", "\"$(", "=/[",
                                          "<<A ", "<<A\n", "#",   "1'",   "R\"(",
                                          "[=",   "q{",    "(\n", ")(\n", "#if\n{\n#else\n" };
    static const char *const paths[] = { "a.c", "a.js", "a.rs", "a.sh", "a.pl", "a.lua" };
    struct outline outline = { 0 };
    struct structure structure = { 0 };

    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        struct buffer source = { 0 };

        while (source.size < 400000)
            buffer_add_string(&source, pieces[i]);
        for (size_t k = 0; k < COUNT_OF(paths); k++) {
            outline_build(&outline, language_of(span_of(paths[k])), buffer_span(&source));
            structure_build(&structure, &outline);
            assert_int_equal(outline.lines.count, span_count_lines(buffer_span(&source)));
        }
        buffer_free(&source);
    }
    structure_free(&structure);
    outline_free(&outline);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(languages_are_known_by_extension),
        cmocka_unit_test(each_extension_has_one_row),
        cmocka_unit_test(c_comments_and_literals),
        cmocka_unit_test(script_comments_and_literals),
        cmocka_unit_test(other_comments_and_literals),
        cmocka_unit_test(statements),
        cmocka_unit_test(ends),
        cmocka_unit_test(ends_across_conditionals),
        cmocka_unit_test(guards),
        cmocka_unit_test(repeats_take_linear_time),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
