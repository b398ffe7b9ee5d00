#include "account.h"

#include "covfold/source/roles.h"

struct ledger {
    const struct file *file; /* NULL if no input names the source */
    struct roles roles;
    struct line_set waived;
    struct line_note {
        enum { NO_COUNT, COUNTED, UNEMITTED } count;
        uint32_t counted_line; /* the nearest of its statement, or 0 */
        uint32_t next_counted; /* from this line on, or 0 */
        bool is_compiled;      /* of an arm of an #if: it holds a count */
    } * notes;                 /* by number */
};

static uint32_t line_count(const struct ledger *ledger)
{
    return (uint32_t)ledger->roles.outline.lines.count;
}

static struct ledger ledger_of(const struct file *file, const struct file_identity *identity,
                               struct span source)
{
    struct ledger ledger = { file,
                             .roles = roles_of(language_of(span_of(identity->written)), source) };

    ledger.waived = roles_waived_lines(&ledger.roles);
    if (file)
        line_set_join(&ledger.waived, &file->excluded);
    ledger.notes = xcalloc(line_count(&ledger) + 2UL, sizeof *ledger.notes);
    return ledger;
}

static void ledger_free(struct ledger *ledger)
{
    roles_free(&ledger->roles);
    line_set_free(&ledger->waived);
    free(ledger->notes);
}

static bool is_waived(const struct ledger *ledger, uint32_t number)
{
    return line_set_has(&ledger->waived, number) ||
           line_set_has(&ledger->waived, ledger->roles.lines[number].first);
}

static void note_counts(struct ledger *ledger)
{
    const struct line_structure *lines = ledger->roles.structure.lines;
    const struct section *all = ledger->file->all;

    ledger->notes[0].is_compiled = true;
    for (size_t i = 0; i < all->lines.count; i++) {
        uint32_t number = all->lines.items[i].number;

        if (!outline_has_line(&ledger->roles.outline, number) ||
            ledger->roles.lines[number].role == ROLE_NONE)
            continue;
        ledger->notes[number].count = COUNTED;
        for (uint32_t arm = lines[number].guard; !ledger->notes[arm].is_compiled;
             arm = lines[arm].guard)
            ledger->notes[arm].is_compiled = true;
    }
}

static bool has_function_on(const struct file *file, struct line_range lines)
{
    return SEEK_LINE(file->all->functions, line, lines.first) <
           SEEK_LINE(file->all->functions, line, lines.last + 1);
}

static bool is_emitted(const struct file *file, struct line_range lines)
{
    return section_seek_line(file->all, lines.first) <
               section_seek_line(file->all, lines.last + 1) ||
           has_function_on(file, lines);
}

/* Whether it is in no arm of an #if that may have been left out. */
static bool is_compiled(const struct ledger *ledger, uint32_t number)
{
    return ledger->notes[ledger->roles.structure.lines[number].guard].is_compiled;
}

/* A compiler of C or C++ emits nothing for a template or an inline function that nothing uses. */
static void note_unemitted(struct ledger *ledger)
{
    const struct roles *roles = &ledger->roles;

    for (uint32_t number = 1; number <= line_count(ledger); number++) {
        struct line_role line = roles->lines[number];

        if (line.role < ROLE_HEAD || line.first != number || !line.function ||
            ledger->notes[number].count == COUNTED)
            continue;
        struct function_text function = roles->functions.items[line.function - 1];

        if (!function.is_constexpr && !is_emitted(ledger->file, function.lines) &&
            is_compiled(ledger, number) && !is_waived(ledger, number))
            ledger->notes[number].count = UNEMITTED;
    }
}

/* The count of a line on which a lambda starts may be the lambda's. */
static bool speaks_for_statement(const struct ledger *ledger, uint32_t number)
{
    return ledger->notes[number].count != NO_COUNT &&
           (ledger->roles.lines[number].first == number ||
            !has_function_on(ledger->file, (struct line_range){ number, number }));
}

/* A line goes by the last count of its statement before it, or else by the first after it. But the
 * second arm of a `?:` does not go by the first arm's. */
static void find_counted_lines(struct ledger *ledger)
{
    struct line_note *notes = ledger->notes;
    const struct line_role *lines = ledger->roles.lines;
    uint32_t count = line_count(ledger);
    uint32_t *of_statement = xcalloc(count + 1UL, sizeof *of_statement);

    for (uint32_t number = count; number > 0; number--) {
        if (speaks_for_statement(ledger, number))
            of_statement[lines[number].first] = number;
        notes[number].next_counted =
            notes[number].count != NO_COUNT ? number : notes[number + 1].next_counted;
    }
    for (uint32_t number = 1; number <= count; number++) {
        uint32_t first = lines[number].first;

        if (speaks_for_statement(ledger, number))
            of_statement[first] = number;
        else if (span_starts_with(line_code(&ledger->roles.outline, number), SPAN(": ")))
            of_statement[first] = notes[first].counted_line;
        notes[number].counted_line = of_statement[first];
    }
    free(of_statement);
}

/* The line whose count tells whether this one ran, or 0. */
static uint32_t line_that_counts(const struct ledger *ledger, uint32_t number)
{
    struct line_role line = ledger->roles.lines[number];
    struct line_note note = ledger->notes[number];

    if (note.count != NO_COUNT)
        return number;
    if (line.role <= ROLE_FILLER || !is_compiled(ledger, number) ||
        (is_waived(ledger, number) && ledger->notes[line.first].count != COUNTED))
        return 0;
    if (note.counted_line || line.role != ROLE_HEAD)
        return note.counted_line;
    return note.next_counted <= line.reach ? note.next_counted : 0;
}

/* `*open` is the last unmeasured line while only changed fillers and comments follow it, or 0. */
static void note_unmeasured(struct line_set *lines, uint32_t *open, uint32_t number,
                            bool is_unmeasured, bool is_filler)
{
    if (is_unmeasured)
        line_set_add(lines, *open ? *open : number, number);
    *open = is_unmeasured ? number : is_filler ? *open : 0;
}

struct account account_by_numbers(const struct diff_file *edits)
{
    struct account account = { 0 };

    for (size_t i = 0; edits && i < edits->edits.count; i++)
        line_set_add(&account.changed, edits->edits.items[i].new_start,
                     edits->edits.items[i].new_end - 1);
    return account;
}

/* A line that the edits leave alone has changed too, if they take it out of a comment. */
static void add_revived_lines(struct line_set *changed, const struct roles *roles,
                              const struct diff_file *edits, struct span source)
{
    struct buffer text = { 0 };
    struct outline old = { 0 };
    struct line_set revived = { 0 };

    diff_undo(edits, source, &text);
    outline_build(&old, roles->outline.language, buffer_span(&text));
    for (uint32_t before = 1; outline_has_line(&old, before); before++) {
        uint32_t number = before;

        if (line_kind(&old, before) == LINE_COMMENT && diff_move_line(edits, &number) &&
            line_kind(&roles->outline, number) >= LINE_DIRECTIVE)
            line_set_add(&revived, number, number);
    }
    line_set_join(changed, &revived);
    line_set_free(&revived);
    outline_free(&old);
    buffer_free(&text);
}

static void note_padding(struct line_set *padding, const struct roles *roles, struct edit edit)
{
    for (uint32_t number = edit.new_start; number < edit.new_end; number++)
        if (!outline_has_line(&roles->outline, number) || roles->lines[number].role != ROLE_NONE)
            return;
    if (edit.new_end - edit.new_start > edit.old_end - edit.old_start)
        line_set_add(padding, edit.new_start + (edit.old_end - edit.old_start), edit.new_end - 1);
}

struct account account_of_measured(const struct file *file, const struct diff_file *edits,
                                   struct span source)
{
    struct ledger ledger = ledger_of(file, file->identity, source);
    const struct language *language = ledger.roles.outline.language;
    struct account account = account_by_numbers(edits);
    VEC(struct line_range) stand_ins = { 0 };

    add_revived_lines(&account.changed, &ledger.roles, edits, source);
    for (size_t i = 0; edits && i < edits->edits.count; i++)
        note_padding(&account.padding, &ledger.roles, edits->edits.items[i]);
    note_counts(&ledger);
    if (language_has(language, LANGUAGE_C_FAMILY))
        note_unemitted(&ledger);
    find_counted_lines(&ledger);
    for (uint32_t number = 1, open = 0; number <= line_count(&ledger); number++) {
        enum role role = ledger.roles.lines[number].role;
        uint32_t counted = line_that_counts(&ledger, number);

        if (!line_set_has(&account.changed, number)) {
            open = 0;
            continue;
        }
        if (role == ROLE_NONE)
            line_set_add(&account.comments, number, number);
        if (counted)
            VEC_PUSH(stand_ins, (struct line_range){ counted, counted });
        /* In an unknown language, it may be a comment. */
        note_unmeasured(&account.unmeasured, &open, number,
                        language && !counted && role >= ROLE_HEAD && !is_waived(&ledger, number),
                        !counted && role <= ROLE_FILLER);
    }
    struct line_set counted = line_set_of(stand_ins.items, stand_ins.count);

    for (uint32_t number = 1; number <= line_count(&ledger); number++)
        if (ledger.notes[number].count == UNEMITTED)
            line_set_add(&account.unemitted, number, number);
    line_set_join(&account.changed, &counted);
    line_set_free(&counted);
    ledger_free(&ledger);
    return account;
}

struct line_set unmeasured_lines_of(const struct file_identity *file, const struct diff_file *edits,
                                    struct span source)
{
    struct ledger ledger = ledger_of(NULL, file, source);
    enum role least = may_only_declare(ledger.roles.outline.language) ? ROLE_HEAD : ROLE_FILLER;
    struct line_set lines = { 0 };

    for (uint32_t number = 1, open = 0; number <= line_count(&ledger); number++) {
        enum role role = ledger.roles.lines[number].role;

        if (diff_adds_line(edits, number))
            note_unmeasured(&lines, &open, number, role >= least && !is_waived(&ledger, number),
                            role <= ROLE_FILLER);
        else
            open = 0;
    }
    ledger_free(&ledger);
    return lines;
}

void account_free(struct account *account)
{
    line_set_free(&account->changed);
    line_set_free(&account->comments);
    line_set_free(&account->padding);
    line_set_free(&account->unemitted);
    line_set_free(&account->unmeasured);
}
