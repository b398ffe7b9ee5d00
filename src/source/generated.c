#include "covfold/source/generated.h"

#include "covfold/base/regex.h"
#include "covfold/source/roles.h"
#include "words.h"

enum { HEADER_SIZE = 16 << 10 };

/* A sentence about the file itself, and not one that only mentions generated things. */
static const char confession[] =
    "(?mix) ^\\W*@generated\\b | \\s@generated(?!\\ (?!by|from|with|Signed)\\w)"
    "| <auto-?generated | made\\ by\\ GNU\\ Bison"
    "| changes\\ made\\ in\\ this\\ file\\ will\\ be\\ lost"
    "| (?:\\A\\W*|/\\*\\W*) auto(?:matically)?[-\\ ]?generated\\ (?:by|from)\\b"
    "| (?:^\\W*|[.!:-]\\s+) (?:"
    "    (?: this\\ (?:\\w+\\ ){0,2}(?:file|code|source|module|header|class)"
    "          \\ (?:is|was|has\\ been)\\ (?:an?\\ )?"
    "      | this\\ is\\ (?:an?\\ )? | (?-i:Code|File|CODE|FILE|A\\ lexical\\ scanner)\\ "
    "      | do\\ not\\ edit\\b.*\\bit\\ is\\ )"
    "    (?:(?:auto(?:matically)?|machine)[-\\ ]?)? generated\\b"
    "  | (?-i:[AM])(?:uto(?:matically)?|achine)[-\\ ]?generated\\b"
    "      (?!\\ (?!by|from|with|on|using|file|code|source|header|do\\b)\\w)"
    "  | (?-i:G)enerated\\ (?:by(?!\\ hand)|from|with|automatically|(?:file|code)\\ "
    "?(?:[^\\w\\s]|$))"
    "  | (?:auto(?:matically)?[-\\ ]?)?generated\\b.*[^\\w\\s]\\s*do\\ not\\ (?:edit|modify))";

/* The comments up to the first line that is more than a directive or the name of a package. */
static void add_header(struct buffer *header, const struct roles *roles)
{
    for (uint32_t number = 1; outline_has_line(&roles->outline, number); number++) {
        struct span code = line_code(&roles->outline, number);

        if (roles->lines[number].role == ROLE_NONE)
            buffer_add_line(header, line_text(&roles->outline, number));
        else if (line_kind(&roles->outline, number) == LINE_CODE && !is_any(*code.data, "<\"#") &&
                 !word_is_among(first_word(code), " package "))
            break;
    }
}

bool source_is_generated(const struct language *language, struct span source, struct diag *diag)
{
    source.size = MIN(source.size, HEADER_SIZE);
    if (!span_find(source, SPAN("enerated")) && !span_find(source, SPAN("ENERATED")) &&
        !span_find(source, SPAN("Bison")) && !span_find(source, SPAN("will be lost")))
        return false;
    struct roles roles = roles_of(language ? language : &likely_language, source);
    struct regex *regex = regex_compile(diag, "--filter generated", span_of(confession));
    struct buffer header = { 0 };

    add_header(&header, &roles);
    bool is_generated = regex && regex_matches(regex, buffer_span(&header));

    buffer_free(&header);
    regex_free(regex);
    roles_free(&roles);
    return is_generated;
}
