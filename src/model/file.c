#include "file.h"

#include "checksum_records.h"
#include "covfold/base/path.h"
#include "covfold/model/footprints.h"
#include "covfold/model/packing.h"
#include "covfold/model/rival_branches.h"
#include "running_blocks.h"

struct file *file_new(const struct file_identity *identity)
{
    struct file *file = xcalloc(1, sizeof *file);

    file->key = identity->key;
    file->identity = identity;
    pthread_mutex_init(&file->lock, NULL);
    return file;
}

void file_free(struct file *file)
{
    for (size_t i = 0; i < file->sections.count; i++)
        section_free_records(file->sections.items[i]);
    section_free_records(&file->merged);
    counted_functions_free(&file->functions);
    free(file->sections.items);
    free(file->checksums.items);
    free(file->versions.items);
    free(file->fingerprints.items);
    line_set_free(&file->excluded);
    footprints_free(file->footprints);
    free(file->commits.items);
    free(file->after_deleted.items);
    name_set_free(&file->tests);
    name_set_free(&file->names);
    arena_free(&file->arena);
    pthread_mutex_destroy(&file->lock);
    free(file);
}

struct interned {
    struct name name;
    size_t function; /* where a section last got a function of this name */
};

const struct name *file_intern(struct file *file, struct span text)
{
    return name_intern(&file->names, &file->arena, text, sizeof(struct interned), NULL);
}

/* A header's names outgrow the caches, so each is fetched while earlier ones are found. */
static void intern_functions(struct file *file, struct function *functions, size_t count)
{
    enum { AHEAD = 16 };
    struct name keys[AHEAD];

    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i >= AHEAD)
            functions[i - AHEAD].name = name_intern_key(&file->names, &file->arena, keys[i % AHEAD],
                                                        sizeof(struct interned), NULL);
        if (i < count) {
            keys[i % AHEAD] = name_key(name_span(functions[i].name));
            name_set_prefetch_slot(&file->names, &keys[i % AHEAD]);
        }
        if (i >= AHEAD / 2 && i - AHEAD / 2 < count)
            name_set_prefetch_member(&file->names, &keys[(i - AHEAD / 2) % AHEAD]);
    }
}

static void intern_records(struct file *file, struct section *records)
{
    intern_functions(file, records->functions.items, records->functions.count);
    struct branch *branches = records->branches.items;
    for (size_t i = 0, count = records->branches.count; i < count; i++)
        if (branch_label(&branches[i]))
            branch_set_label(&branches[i],
                             file_intern(file, name_span(branch_label(&branches[i]))));
    for (size_t i = 0; i < records->conditions.count; i++)
        records->conditions.items[i].text =
            file_intern(file, name_span(records->conditions.items[i].text));
}

/* Takes the functions from `records`. Programs list a header's instances in different orders, so
 * each name remembers its place, and nothing is searched for. Finishing joins what that misses. */
static void merge_functions(const struct file *file, struct section *section,
                            struct section *records)
{
    if (!section->functions.items && records->functions.count > 0) {
        section->functions.capacity = records->functions.count;
        section->functions.items =
            xreallocarray(NULL, records->functions.count, sizeof(struct function));
    }
    for (size_t i = 0; i < records->functions.count; i++) {
        const struct function *function = &records->functions.items[i];
        size_t *place = &((struct interned *)function->name)->function;
        struct function *known =
            *place < section->functions.count ? &section->functions.items[*place] : NULL;

        if (known && known->name == function->name && known->line == function->line) {
            function_combine(known, function);
        } else {
            *place = section->functions.count;
            VEC_PUSH(section->functions, *function);
        }
    }
    /* A sole section has a function for each name, so that many are no sign of repeats. */
    size_t unique = file->sections.count == 1 ? file->names.count : records->functions.count;

    if (section->functions.count > 2 * MAX(unique, section->functions.table.sorted))
        section_join_functions(section);
    records->functions.count = 0;
}

struct section *file_section(struct file *file, struct span test)
{
    bool is_new;
    struct section *section =
        name_intern(&file->tests, &file->arena, test, sizeof *section, &is_new);

    if (is_new)
        VEC_PUSH(file->sections, section);
    return section;
}

/* The shortest spelling wins, and then the bytes decide, so that the order of inputs does not. */
static bool is_plainer(const struct file_identity *a, const struct file_identity *b)
{
    if (a == b)
        return false;
    int orders[] = { COMPARE(strlen(a->spelling), strlen(b->spelling)),
                     strcmp(a->spelling, b->spelling),
                     COMPARE(b->exists, a->exists),
                     strcmp(a->from_top, b->from_top),
                     COMPARE(strlen(a->written), strlen(b->written)),
                     strcmp(a->written, b->written) };

    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i] != 0)
            return orders[i] < 0;
    return false;
}

/* Most files get all their names with their first section, so one block can fit them exactly. */
static void reserve_names(struct file *file, const struct draft *draft)
{
    size_t size = sizeof(struct section) + roundup(draft->test.size + 1, sizeof(void *));

    for (size_t i = 0; i < draft->records.functions.count; i++)
        size += sizeof(struct interned) +
                roundup(draft->records.functions.items[i].name->size + 1, sizeof(void *));
    arena_reserve(&file->arena, size);
    name_set_reserve(&file->names, draft->records.functions.count);
}

/* Two texts seldom agree in both the number of their lines of code and the last of them. */
static void note_lines(struct file *file, const struct section *records, bool is_first)
{
    size_t count = records->lines.count;
    uint64_t print = count > 0 ? (uint64_t)count << 32 | records->lines.items[count - 1].number : 0;

    file->lines_differ |= !is_first && print != file->line_print;
    if (is_first)
        file->line_print = print;
}

static bool has_run(const struct section *records)
{
    for (size_t i = 0; i < records->lines.count; i++)
        if (records->lines.items[i].count > 0)
            return true;
    return false;
}

/* Of a file and a draft, empties the one that only stands in for the other. */
static void drop_placeholder(struct file *file, struct draft *draft)
{
    if (draft->traits & TRAIT_UNLOADED) {
        section_free_records(&draft->records);
        draft->traits = 0;
        return;
    }
    for (size_t i = 0; i < file->sections.count; i++)
        section_free_records(file->sections.items[i]);
    file->traits = 0;
}

void file_add(struct file *file, struct draft *draft, const struct section_origin *origin,
              const struct merge_options *merge, uint32_t test)
{
    if (draft->traits & TRAIT_UNLOADED && has_run(&draft->records))
        draft->traits &= ~TRAIT_UNLOADED;
    pthread_mutex_lock(&file->lock);
    bool is_first = file->sections.count == 0;

    if (is_first)
        reserve_names(file, draft);
    else if (merge->packs)
        section_unpack(file->sections.items[0]);
    if (!(draft->traits & TRAIT_UNLOADED))
        note_lines(file, &draft->records, is_first || file->traits & TRAIT_UNLOADED);
    if (!is_first && (file->traits ^ draft->traits) & TRAIT_UNLOADED)
        drop_placeholder(file, draft);
    if (is_first || is_plainer(origin->file, file->identity))
        file->identity = origin->file;
    intern_records(file, &draft->records);
    struct section *section = file_section(file, buffer_span(&draft->test));

    if (test != NO_FOOTPRINT) {
        file->footprints =
            file->footprints ? file->footprints : xcalloc(1, sizeof *file->footprints);
        footprints_add(file->footprints, test, &draft->records,
                       merge->tests_are_inputs ? section : NULL);
    }
    file_note_blocks(file, draft);
    file->traits |= draft->traits;
    if (!(draft->traits & TRAIT_REGIONS) && !file->lacks_regions)
        file->lacks_regions = has_run(&draft->records);
    merge_functions(file, section, &draft->records);
    /* coverage_doubt_running_blocks() reads the records of the others. */
    if (is_first && merge->packs && file->blocks != BLOCKS_RUN_THROUGH_FILE &&
        !(file->traits & TRAIT_UNEVEN_RANGES))
        section_pack(section, &draft->records);
    section_merge(section, &draft->records);
    file->has_unknown_text |= draft->has_unknown_text;
    file->has_fresh_counts |= !draft->has_unknown_text && draft->fingerprints.count == 0;
    file_merge_checksums(file, draft, origin->input);
    line_set_join(&file->excluded, &draft->excluded);
    pthread_mutex_unlock(&file->lock);
}

static int compare_tests(const void *a, const void *b)
{
    const struct section *const *left = a, *const *right = b;

    return strcmp((*left)->test.text, (*right)->test.text);
}

static void finish_sections(struct file *file)
{
    size_t kept = 0;

    for (size_t i = 0; i < file->sections.count; i++) {
        struct section *section = file->sections.items[i];
        section_finish(section);
        if (section_is_empty(section))
            section_free_records(section);
        else
            file->sections.items[kept++] = section;
    }
    file->sections.count = kept;
    name_set_free(&file->tests);
    for (size_t i = 0; i < kept; i++)
        name_set_add(&file->tests, &file->sections.items[i]->test);
    VEC_SORT(file->sections, compare_tests);
}

/* They would show code as missed that one of the runs went through. */
static void drop_partial_regions(struct file *file)
{
    for (size_t i = 0; i < file->sections.count; i++)
        table_shrink(&file->sections.items[i]->regions.table, 0);
    if (file->traits & TRAIT_REGIONS)
        file->traits = (file->traits & ~TRAIT_REGIONS) | TRAIT_LOST_REGIONS;
}

static struct section merge_sections(const struct file *file)
{
    struct section records = { .test.text = "" };

    for (size_t i = 0; i < file->sections.count; i++)
        section_merge(&records, file->sections.items[i]);
    section_finish(&records);
    return records;
}

static void derive_all(struct file *file)
{
    section_free_records(&file->merged);
    if (file->sections.count == 1 && !section_has_rival_branches(file->sections.items[0])) {
        file->all = file->sections.items[0];
        file->has_rival_branches = false;
        return;
    }
    file->merged = merge_sections(file);
    file->all = &file->merged;
    file->has_rival_branches = section_has_rival_branches(file->all);
    if (file->has_rival_branches)
        section_drop_outranked_branches(&file->merged);
}

struct section file_records(const struct file *file)
{
    return file->has_rival_branches ? merge_sections(file) : section_copy(file->all);
}

struct totals file_section_totals(const struct file *file, const struct section *section,
                                  bool fold_aliases)
{
    struct section counted = *section, ranked = { 0 };

    if (file->has_rival_branches && section != file->all) {
        ranked = section_copy(section);
        section_drop_outranked_branches(&ranked);
        counted.branches.table = ranked.branches.table;
    }
    if (file->functions.of_record)
        counted.functions.table = functions_of_part(&file->functions, file->all, section);
    struct totals totals = section_totals(&counted, fold_aliases);

    if (file->functions.of_record)
        free(counted.functions.items);
    section_free_records(&ranked);
    return totals;
}

static void name_file(struct file *file)
{
    const char *spelling = file->identity->spelling;
    struct buffer path = { 0 };

    path_normalise(&path, span_of(spelling));
    if (strcmp(buffer_string(&path), spelling) != 0)
        spelling = arena_copy(&file->arena, buffer_span(&path));
    file->path = name_key(span_of(spelling));
    buffer_free(&path);
}

void file_finish(struct file *file, const struct coverage *coverage, struct diag *diag)
{
    struct section *packed = file->sections.count == 1 && file->sections.items[0]->packed
                                 ? file->sections.items[0]
                                 : NULL;

    if (packed)
        *packed = section_unpacked(packed);
    if (!file->path.text)
        name_file(file);
    if (file->lacks_regions || file->traits & TRAIT_LOST_REGIONS)
        drop_partial_regions(file);
    finish_sections(file);
    derive_all(file);
    counted_functions_free(&file->functions);
    file->functions = functions_of(file->all, file->identity, diag);
    file->totals = file_section_totals(file, file->all, coverage->fold_aliases);
    file->demangled = NULL;
    file_finish_checksums(file, coverage->merge.keep_versions, diag);
    if (packed)
        section_drop_unpacked(packed);
}
