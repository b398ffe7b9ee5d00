#include "covfold/source/languages.h"

#include <ctype.h>

#include "token_rule.h"

/* clang-format off */
#define RULES(...) (const struct token_rule[]){ __VA_ARGS__, { 0 } }
#define RULE(opener, closer, ...) { .open = (opener), .close = (closer), .flags = __VA_ARGS__ }
#define FORM(kind, opener, ...) RULE(opener, NULL, __VA_ARGS__, .form = FORM_##kind)
#define LONG_TEXT (RULE_MULTILINE | RULE_ESCAPES)

#define COMMENT(open) RULE(open, NULL, RULE_COMMENT)
#define COLUMN_COMMENT(open) RULE(open, NULL, RULE_COMMENT | RULE_COLUMN_1)
#define BLOCK_COMMENT(open, close, flags) RULE(open, close, RULE_COMMENT | RULE_MULTILINE | (flags))
#define STRING(quote) RULE(quote, quote, RULE_ESCAPES)
#define LONG_STRING(quote) RULE(quote, quote, LONG_TEXT)
#define RAW_STRING(quote) RULE(quote, quote, RULE_MULTILINE)
#define TEMPLATE(quote, opener) RULE(quote, quote, LONG_TEXT, .code = (opener))
#define CHARACTER FORM(CHARACTER, "'", 0)
#define DIRECTIVE FORM(DIRECTIVE, "#", RULE_AFTER_SPACE)
#define CODE(open) FORM(CODE, open, 0)
#define ESCAPE(open) FORM(CODE, open, RULE_ESCAPES)
#define QUOTE(open, flags) FORM(ANY_QUOTES, open, LONG_TEXT | RULE_NO_SUFFIX | (flags))
#define POD(open) BLOCK_COMMENT(open, "=cut", RULE_COLUMN_1)

#define SLASH_COMMENTS COMMENT("//"), BLOCK_COMMENT("/*", "*/", 0)
#define NESTED_COMMENTS COMMENT("//"), BLOCK_COMMENT("/*", "*/", RULE_NESTS)
/* Markup and regular expressions cannot always be told from code, and may hold a slash and a star.
 * So a comment that touches other text than a separator must end on its line. */
#define JS_RULES COMMENT("//"), \
    RULE("/*", "*/", RULE_COMMENT | RULE_MULTILINE | RULE_AFTER_SPACE, .after = "{(,;"), \
    RULE("/*", "*/", RULE_COMMENT), FORM(REGEX, "/", 0), STRING("\""), TEMPLATE("`", "${"), \
    RULE("'", "'", RULE_ESCAPES | RULE_NO_WORD), \
    RULE("'", "'", RULE_ESCAPES, .prefixes = " case else from import in of return typeof ")
#define FORTRAN_RULES CODE("!$"), COMMENT("!"), RULE("\"", "\"", 0), RULE("'", "'", 0), DIRECTIVE

static const struct token_rule c_rules[] = {
    RULE("//", NULL, RULE_COMMENT | RULE_SPLICES), BLOCK_COMMENT("/*", "*/", RULE_SPLICES),
    RULE("\"", ")\"", RULE_MULTILINE, .prefixes = " R LR uR UR u8R ", .fence_end = '('),
    STRING("\""), RULE("'", "'", RULE_ESCAPES | RULE_NO_DIGITS), DIRECTIVE, { 0 } };
static const struct token_rule kotlin_rules[] = {
    NESTED_COMMENTS, RAW_STRING("\"\"\""), RULE("\"", "\"", RULE_ESCAPES, .code = "${"), CHARACTER,
    { 0 } };
static const struct token_rule python_rules[] = {
    COMMENT("#"), LONG_STRING("\"\"\""), LONG_STRING("'''"), STRING("\""), STRING("'"), { 0 } };

#define CONTROL "break case continue default do else for if return switch while "
static const char c_words[] = CONTROL
    "alignas alignof asm auto bool catch char class co_await co_return co_yield concept const "
    "const_cast consteval constexpr constinit decltype delete double dynamic_cast enum explicit "
    "export extern false final float friend goto inline int long mutable namespace new noexcept "
    "nullptr operator override private protected public register reinterpret_cast requires "
    "restrict short signed sizeof static static_assert static_cast struct template this "
    "thread_local throw true try typedef typeid typename union unsigned using virtual void "
    "volatile NULL";
static const char java_words[] = CONTROL
    "abstract as async await bool boolean byte catch char class const def double enum extends "
    "false final finally float foreach fun implements import in instanceof int interface internal "
    "is long match module namespace new null object override package private protected public "
    "readonly sealed short static struct super synchronized this throw throws trait true try "
    "using val var void when";
static const char js_words[] = CONTROL
    "abstract as async await catch class const delete enum export extends false final finally "
    "from function implements import in instanceof interface let new null of private protected "
    "public readonly static super this throw true try typeof undefined var void yield";
static const char python_words[] =
    "and as assert async await break class continue def del elif else except False finally for "
    "from global if import in is lambda None nonlocal not or pass raise return True try while "
    "with yield";
static const char ruby_words[] =
    "and begin break case class def defmodule defp do else elsif end ensure false fn for if in "
    "module next nil not or rescue return self then true unless until when while yield";
static const char fortran_words[] =
    "allocate call case character contains cycle do else end exit function if implicit integer "
    "intent interface logical module none print program real return select stop subroutine then "
    "type use while";

#define LIKE_C (LANGUAGE_BRACES | LANGUAGE_SEMICOLONS)
#define C_FAMILY (LIKE_C | LANGUAGE_C_FAMILY)
#define JVM (LANGUAGE_BRACES | LANGUAGE_BYTECODE | LANGUAGE_PACKAGES)

const struct language languages[] = {
    { " c i cc cpp cxx ", C_FAMILY | LANGUAGE_LCOV_C, c_rules, c_words },
    { " h hh hpp hxx icc ", C_FAMILY | LANGUAGE_LCOV_C | LANGUAGE_HEADER, c_rules, c_words },
    { " ii cp c++ cppm ixx cu ino m mm ", C_FAMILY, c_rules, c_words },
    { " h++ inl ipp tcc tpp txx cuh ", C_FAMILY | LANGUAGE_HEADER, c_rules, c_words },
    { " y l ", LIKE_C, c_rules, c_words },
    { " inc ", LIKE_C | LANGUAGE_HEADER, c_rules, c_words },
    { " js mjs cjs jsx ts mts cts tsx ", LANGUAGE_BRACES, RULES(JS_RULES), js_words },
    { " d.ts d.mts d.cts ", LANGUAGE_BRACES | LANGUAGE_UNMEASURED, RULES(JS_RULES), js_words },
    { " vue svelte ", LANGUAGE_BRACES, RULES(BLOCK_COMMENT("<!--", "-->", 0), JS_RULES), js_words },
    { " py pyx ", LANGUAGE_INDENTED | LANGUAGE_EXACT_LINES, python_rules, python_words },
    { " pyi bzl ", LANGUAGE_INDENTED | LANGUAGE_UNMEASURED, python_rules, python_words },
    { " rs ", LIKE_C | LANGUAGE_RUST,
      RULES(NESTED_COMMENTS, RULE("\"", "\"", RULE_MULTILINE, .prefixes = " r br cr "),
            RULE("#", "\"#", RULE_MULTILINE, .prefixes = " r br cr ", .fence = '#', .fence_end = '"'),
            LONG_STRING("\""), CHARACTER),
      "as async await break const continue crate dyn else enum extern false fn for if impl in let "
      "loop match mod move mut pub ref return self Self static struct super trait true type "
      "unsafe use where while" },
    { " go ", LANGUAGE_BRACES | LANGUAGE_PACKAGES,
      RULES(SLASH_COMMENTS, STRING("\""), RAW_STRING("`"), CHARACTER),
      "break case chan const continue default defer else fallthrough false for func go goto if "
      "import interface map nil package range return select struct switch true type var" },
    { " java ", JVM | LANGUAGE_SEMICOLONS | LANGUAGE_LCOV_JAVA,
      RULES(SLASH_COMMENTS, LONG_STRING("\"\"\""), STRING("\""), CHARACTER), java_words },
    { " kt ", JVM, kotlin_rules, java_words },
    { " scala ", JVM | LANGUAGE_NESTED_PACKAGES, kotlin_rules, java_words },
    { " kts ", LANGUAGE_BRACES | LANGUAGE_BYTECODE, kotlin_rules, java_words },
    { " groovy ", JVM,
      RULES(LONG_STRING("\"\"\""), LONG_STRING("'''"), RULE("$/", "/$", RULE_MULTILINE), JS_RULES),
            java_words },
    { " cs ", LIKE_C | LANGUAGE_BYTECODE,
      RULES(SLASH_COMMENTS, RULE("@\"", "\"", RULE_MULTILINE | RULE_DOUBLES),
            RULE("@$\"", "\"", RULE_MULTILINE | RULE_DOUBLES), RAW_STRING("\"\"\"\""),
            RAW_STRING("\"\"\""), STRING("\""), CHARACTER, DIRECTIVE), java_words },
    { " d ", LIKE_C,
      RULES(SLASH_COMMENTS, BLOCK_COMMENT("/+", "+/", RULE_NESTS), RAW_STRING("`"),
            RULE("\"", "\"", RULE_MULTILINE, .prefixes = " r "), LONG_STRING("\""), CHARACTER),
            java_words },
    { " dart ", LIKE_C,
      RULES(NESTED_COMMENTS, LONG_STRING("\"\"\""), LONG_STRING("'''"),
            RULE("\"", "\"", 0, .prefixes = " r "), RULE("'", "'", 0, .prefixes = " r "),
            RULE("\"", "\"", RULE_ESCAPES, .code = "${"),
            RULE("'", "'", RULE_ESCAPES, .code = "${")), js_words },
    { " swift ", LANGUAGE_BRACES,
      RULES(NESTED_COMMENTS, RULE("#", "\"#", RULE_MULTILINE, .fence = '#', .fence_end = '"'),
            LONG_STRING("\"\"\""), RULE("\"", "\"", RULE_ESCAPES, .code = "\\(")),
      CONTROL "as async await catch class defer enum extension false func guard import in init "
      "internal is let nil override private protocol public repeat self static struct throw "
      "throws true try var where" },
    { " zig ", LIKE_C, RULES(COMMENT("//"), RULE("\\\\", NULL, 0), STRING("\""), CHARACTER),
      "and break catch comptime const continue defer else enum errdefer error false fn for if "
      "inline null or orelse pub return struct switch test true try union unreachable var while" },
    { " sol ", LIKE_C, RULES(SLASH_COMMENTS, STRING("\""), STRING("'")),
      CONTROL "constant constructor contract emit event external false function import interface "
      "internal library mapping memory modifier payable pragma private public pure returns revert "
      "storage struct true view" },
    { " php ", LIKE_C,
      RULES(SLASH_COMMENTS, CODE("#["), COMMENT("#"), FORM(HEREDOC, "<<<", 0), LONG_STRING("\""),
            LONG_STRING("'"), RULE("?>", "<?", RULE_MULTILINE), CODE("<?"),
            RULE("<", "<?", RULE_MULTILINE | RULE_COLUMN_1)),
      CONTROL "abstract as catch class const echo elseif extends false final finally fn foreach "
      "function implements interface match namespace new null private protected public static "
      "throw trait true try use" },
    { " rb cr ", LANGUAGE_EXACT_LINES,
      RULES(COMMENT("#"), BLOCK_COMMENT("=begin", "=end", RULE_COLUMN_1), ESCAPE("$"),
            FORM(HEREDOC, "<<", RULE_NO_SUFFIX), FORM(REGEX, "/", 0), TEMPLATE("\"", "#{"),
            LONG_STRING("'"), QUOTE("%q", 0), QUOTE("%Q", 0), QUOTE("%w", 0), QUOTE("%W", 0),
            QUOTE("%i", 0), QUOTE("%r", 0), QUOTE("%", 0)), ruby_words },
    { " ex exs ", 0,
      RULES(COMMENT("#"), FORM(CODE, "?", RULE_ESCAPES | RULE_NO_SUFFIX), LONG_STRING("\"\"\""),
            LONG_STRING("'''"), TEMPLATE("\"", "#{"), LONG_STRING("'"), QUOTE("~r", 0),
            QUOTE("~s", 0), QUOTE("~S", 0), QUOTE("~w", 0)), ruby_words },
    { " pl pm ", LIKE_C | LANGUAGE_LCOV_PERL,
      RULES(COMMENT("#"), POD("=pod"), POD("=head"), POD("=over"), POD("=item"), POD("=begin"),
            ESCAPE("$"), FORM(HEREDOC, "<<", RULE_NO_SUFFIX), FORM(REGEX, "/", 0),
            LONG_STRING("\""), LONG_STRING("'"), LONG_STRING("`"), QUOTE("q", 0), QUOTE("qq", 0),
            QUOTE("qw", 0), QUOTE("qr", 0), QUOTE("m", 0), QUOTE("s", RULE_TWO_PARTS),
            QUOTE("tr", RULE_TWO_PARTS), QUOTE("y", RULE_TWO_PARTS)),
      "and else elsif for foreach if last local my next not or our package return sub unless "
      "until use while" },
    { " sh bash zsh ", 0,
      RULES(RULE("#", NULL, RULE_COMMENT | RULE_AFTER_SPACE), ESCAPE("\\"), CODE("<<<"),
            FORM(HEREDOC, "<< ", 0), FORM(HEREDOC, "<<- ", 0), FORM(HEREDOC, "<<", 0),
            TEMPLATE("\"", "$("), RULE("$'", "'", LONG_TEXT), RAW_STRING("'")),
      "case do done elif else esac export fi for function if in local return then until while" },
    { " lua ", 0,
      RULES(RULE("--[", "]]", RULE_COMMENT | RULE_MULTILINE, .fence = '=', .fence_end = '['),
            COMMENT("--"), RULE("[", "]]", RULE_MULTILINE, .fence = '=', .fence_end = '['),
            STRING("\""), STRING("'")),
      "and break do else elseif end false for function goto if in local nil not or repeat return "
      "then true until while" },
    { " f90 f95 f03 f08 ", LANGUAGE_ANY_CASE, RULES(FORTRAN_RULES), fortran_words },
    /* Fixed form, but some such files are in free form, where CALL or CONTAINS may start a line. */
    { " f ", LANGUAGE_ANY_CASE,
      RULES(CODE("C$"), CODE("CA"), CODE("CH"), CODE("CL"), CODE("CO"), CODE("CY"),
            COLUMN_COMMENT("C"), CODE("c$"), CODE("ca"), CODE("ch"), CODE("cl"), CODE("co"),
            CODE("cy"), COLUMN_COMMENT("c"), COLUMN_COMMENT("*"), FORTRAN_RULES), fortran_words },
    { " adb ads vhd vhdl ", LANGUAGE_ANY_CASE, RULES(COMMENT("--"), RULE("\"", "\"", 0), CHARACTER),
      "and architecture begin body case constant declare else elsif end entity exception exit for "
      "function if in is loop not null of or out package port procedure process raise record "
      "return signal then type use when while with" },
    { " v vh sv svh ", 0, RULES(SLASH_COMMENTS, STRING("\"")),
      "always always_comb always_ff assign begin case default else end endcase endfunction "
      "endmodule endtask for function if initial inout input logic module negedge output "
      "parameter posedge reg task while wire" },
    { " clj ", 0, RULES(COMMENT(";"), ESCAPE("\\"), LONG_STRING("\"")), "" },
    { " erl ", 0,
      RULES(COMMENT("%"), ESCAPE("$\\"), ESCAPE("$"), RAW_STRING("\"\"\""), LONG_STRING("\""),
            STRING("'")), "" },
    { " hs ", 0,
      RULES(CODE("-->"), COMMENT("--"), CODE("{-#"), BLOCK_COMMENT("{-", "-}", RULE_NESTS),
            STRING("\""), CHARACTER), "" },
    { " ml ", 0,
      RULES(BLOCK_COMMENT("(*", "*)", RULE_NESTS),
            RULE("{", "|}", RULE_MULTILINE, .fence_end = '|'), LONG_STRING("\""), CHARACTER), "" },
    { " fs ", LANGUAGE_BYTECODE,
      RULES(COMMENT("//"), CODE("(*)"), BLOCK_COMMENT("(*", "*)", RULE_NESTS), RAW_STRING("\"\"\""),
            RULE("@\"", "\"", RULE_MULTILINE | RULE_DOUBLES), LONG_STRING("\""), CHARACTER,
            DIRECTIVE), "" },
    { " vb ", LANGUAGE_BYTECODE, RULES(COMMENT("'"), RAW_STRING("\"")), "" },
    { " r ", LANGUAGE_BRACES,
      RULES(COMMENT("#"),
            RULE("\"", ")\"", RULE_MULTILINE, .prefixes = " r R ", .fence = '-', .fence_end = '('),
            LONG_STRING("\""), LONG_STRING("'"), STRING("`")), "" },
    { " jl ", 0,
      RULES(BLOCK_COMMENT("#=", "=#", RULE_NESTS), COMMENT("#"), LONG_STRING("\"\"\""),
            TEMPLATE("\"", "$("), CHARACTER), "" },
    { " nim ", 0,
      RULES(BLOCK_COMMENT("#[", "]#", RULE_NESTS), COMMENT("#"), RAW_STRING("\"\"\""), STRING("\""),
            CHARACTER), "" },
    { 0 },
};

const struct language likely_language = {
    .rules = RULES(COMMENT("#"), SLASH_COMMENTS, STRING("\""), STRING("'")) };
/* clang-format on */

static const struct language *language_with(struct span extension)
{
    char word[sizeof " svelte "] = " ";

    if (extension.size + sizeof "  " > sizeof word || memchr(extension.data, ' ', extension.size))
        return NULL;
    for (size_t i = 0; i < extension.size; i++)
        word[i + 1] = (char)tolower((unsigned char)extension.data[i]);
    word[extension.size + 1] = ' ';
    for (const struct language *language = languages; language->extensions; language++)
        if (strstr(language->extensions, word))
            return language;
    return NULL;
}

const struct language *language_of(struct span path)
{
    const char *dot = span_find_last(path, SPAN("."));
    const struct language *language = NULL;

    if (dot && span_ends_with(span_between(path.data, dot), SPAN(".d")))
        language = language_with(span_between(dot - 1, span_end(path)));
    return language || !dot ? language : language_with(span_between(dot + 1, span_end(path)));
}
