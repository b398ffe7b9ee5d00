#include "repeats.h"

#include <stdatomic.h>

#include "covfold/base/parallel.h"
#include "pattern.h"

enum { MOST_BYTES = 24 << 20, SIGHTINGS = 1 << 15 };

/* What stands for a count that adds nothing. */
enum { BLANK = '0', BLANK_BRANCH = '-' };

/* The repeats of one section. Once it is in the set, only what its lock guards changes. */
struct sum {
    struct name key; /* the path, a line feed and the test */
    struct span test;
    const char *input; /* one that had it */
    const struct file_identity *identity;
    struct pattern pattern;
    size_t lines;

    pthread_mutex_t lock;
    uint64_t *counts;
    bool *has_number; /* a branch may have 0 or no count */
    bool has_repeats;
};

struct repeats {
    struct project *project;
    struct coverage *coverage;
    const struct scanner *scanner;
    /* Hashes of sections' keys and lengths. One that is overwritten only delays a pattern. */
    _Atomic uint32_t sightings[SIGHTINGS];
    atomic_size_t bytes;

    pthread_mutex_t lock;
    struct name_set by_key;
    VEC(struct sum *) sums;
};

struct repeats *repeats_new(struct project *project, struct coverage *coverage,
                            const struct scanner *scanner)
{
    if (coverage->merge.keep_footprints || getenv("COVFOLD_PARSE_ALL"))
        return NULL;
    struct repeats *repeats = xcalloc(1, sizeof *repeats);

    repeats->project = project;
    repeats->coverage = coverage;
    repeats->scanner = scanner;
    pthread_mutex_init(&repeats->lock, NULL);
    return repeats;
}

static void sum_free(struct sum *sum)
{
    if (!sum)
        return;
    pthread_mutex_destroy(&sum->lock);
    free(sum);
}

void repeats_free(struct repeats *repeats)
{
    if (!repeats)
        return;
    for (size_t i = 0; i < repeats->sums.count; i++)
        sum_free(repeats->sums.items[i]);
    free(repeats->sums.items);
    name_set_free(&repeats->by_key);
    pthread_mutex_destroy(&repeats->lock);
    free(repeats);
}

static struct name key_of(const struct repeats *repeats, const struct section_head *head,
                          struct buffer *text)
{
    buffer_add(text, head->path);
    buffer_add_char(text, '\n');
    if (!repeats->coverage->merge.forget_test_names)
        buffer_add(text, head->test);
    return name_key(buffer_span(text));
}

static const struct file_identity *identify(struct repeats *repeats,
                                            const struct section_head *head)
{
    return project_identify(repeats->project,
                            &(struct source_path){ head->path, .input = head->input });
}

static struct sum *find_sum(struct repeats *repeats, const struct name *key)
{
    lock_briefly(&repeats->lock);
    struct sum *sum = name_set_find(&repeats->by_key, key);
    pthread_mutex_unlock(&repeats->lock);
    return sum;
}

/* Making a pattern. */

enum { NO_COUNT = -1, LAST_FIELD = -2 };

/* The records that a pattern may have: those whose count, if any, merges by addition. */
static const struct layout {
    const char *tag;
    int count_field; /* from 0 */
    bool count_is_last;
} layouts[] = {
    { "DA:", 1, true },
    { "BRDA:", LAST_FIELD, true },
    { "FN:", NO_COUNT, false },
    { "FNDA:", 0, false },
    { "FNL:", NO_COUNT, false },
    { "FNA:", 1, false },
    { "MCDC:", 3, false },
    { "LF:", 0, true },
    { "LH:", 0, true },
    { "FNF:", 0, true },
    { "FNH:", 0, true },
    { "BRF:", 0, true },
    { "BRH:", 0, true },
    { "MCF:", 0, true },
    { "MCH:", 0, true },
    { "#BLOB:", NO_COUNT, false },
    { "#ARMS:", NO_COUNT, false },
    { "#EXCL:", NO_COUNT, false },
    { "#TELLS:", NO_COUNT, false },
    { "#REGION:", 1, false },
    { "#BRMEAN:", NO_COUNT, false },
    { "#MCMEAN:", NO_COUNT, false },
};

/* Returns false for a record that is not plain. A record without a count gives an empty one. */
static bool find_count(struct span record, struct span *count, char *blank)
{
    const struct layout *layout = layouts, *end = layouts + COUNT_OF(layouts);
    uint64_t number;

    while (layout < end && !span_take_prefix(&record, span_of(layout->tag)))
        layout++;
    *count = (struct span){ record.data, 0 };
    if (layout == end || layout->count_field == NO_COUNT)
        return layout < end;
    *blank = layout->count_field == LAST_FIELD ? BLANK_BRANCH : BLANK;
    for (int field = 0; field != layout->count_field; field++) {
        const char *comma = memchr(record.data, ',', record.size);
        if (!comma && layout->count_field != LAST_FIELD)
            return false;
        if (!comma)
            break;
        record = span_between(comma + 1, span_end(record));
    }
    const char *start = record.data;
    if (!span_take_u64(&record, &number) && !span_take_char(&record, *blank))
        return false;
    *count = span_between(start, record.data);
    return layout->count_is_last ? record.size == 0 : span_starts_with(record, SPAN(","));
}

/* Returns false if a record is not plain. */
static bool blank_counts(struct sum *sum, char *text, struct span section)
{
    struct span rest = section, record;
    const char *copied = section.data;
    char *at = text;

    span_take_field(&rest, '\n', &record);
    while (span_take_field(&rest, '\n', &record) && rest.size > 0) {
        struct span count;
        char blank = BLANK;

        if (!find_count(record, &count, &blank))
            return false;
        if (count.size == 0)
            continue;
        at = put_span(at, span_between(copied, count.data));
        sum->pattern.places[(at - text) / PATTERN_BLOCK].bits |= 1ULL
                                                                 << (at - text) % PATTERN_BLOCK;
        *at++ = blank;
        copied = span_end(count);
    }
    at = put_span(at, span_between(copied, span_end(section)));
    sum->pattern.text = span_between(text, at);
    memset(at, PATTERN_END, SCANNER_PADDING);
    for (size_t i = 0; i < sum->pattern.text.size / PATTERN_BLOCK; i++)
        sum->pattern.places[i + 1].counts_before =
            sum->pattern.places[i].counts_before +
            (uint32_t)__builtin_popcountll(sum->pattern.places[i].bits);
    return true;
}

/* All of it is one allocation. Returns NULL if the section is not plain, or there is no room. */
static struct sum *sum_new(struct repeats *repeats, struct span section, size_t lines,
                           struct name key)
{
    size_t blocks = section.size / PATTERN_BLOCK + 1;
    size_t zeroed = sizeof(struct sum) + lines * (sizeof(uint64_t) + sizeof(bool)) +
                    blocks * sizeof(struct count_places);
    size_t size = zeroed + key.size + 1 + section.size + SCANNER_PADDING;

    /* What was tried in vain counts too, which bounds the time that is lost. */
    if (atomic_fetch_add(&repeats->bytes, size) + size > MOST_BYTES)
        return NULL;
    struct sum *sum = memset(xmalloc(size), 0, zeroed);
    char *key_text = (char *)sum + zeroed;

    pthread_mutex_init(&sum->lock, NULL);
    sum->lines = lines;
    sum->counts = (uint64_t *)(sum + 1);
    sum->pattern.places = (struct count_places *)(sum->counts + lines);
    sum->has_number = (bool *)(sum->pattern.places + blocks);
    name_init(&sum->key, key, key_text);
    if (blank_counts(sum, key_text + key.size + 1, section))
        return sum;
    sum_free(sum);
    return NULL;
}

/* Tests of other builds name the same files, but seldom with as many records. Of threads that see
 * a section at once, one makes its pattern. */
static bool is_second_sighting(struct repeats *repeats, const struct name *key, size_t lines)
{
    uint32_t sighting = key->hash + (uint32_t)lines;
    _Atomic uint32_t *slot = &repeats->sightings[sighting % SIGHTINGS];

    if (atomic_exchange(slot, sighting) != sighting)
        return false;
    *slot = ~sighting;
    return true;
}

void repeats_offer(struct repeats *repeats, struct span section, size_t lines,
                   const struct section_head *head)
{
    struct buffer text = { 0 };
    struct name key = key_of(repeats, head, &text);
    struct sum *sum = NULL;

    if (span_ends_with(section, SPAN("\nend_of_record\n")) &&
        is_second_sighting(repeats, &key, lines) && !find_sum(repeats, &key))
        sum = sum_new(repeats, section, lines, key);
    buffer_free(&text);
    if (!sum)
        return;
    sum->identity = identify(repeats, head);
    sum->input = head->input;
    sum->test = span_after(name_span(&sum->key), head->path.size + 1);

    lock_briefly(&repeats->lock);
    if (name_set_find(&repeats->by_key, &sum->key)) {
        sum_free(sum);
    } else {
        name_set_add(&repeats->by_key, &sum->key);
        VEC_PUSH(repeats->sums, sum);
    }
    pthread_mutex_unlock(&repeats->lock);
}

/* Comparing with a pattern. */

static void add_to_sums(struct sum *sum, const struct difference *next,
                        const struct difference *end)
{
    uint64_t *counts = sum->counts;
    bool *has_number = sum->has_number;

    lock_briefly(&sum->lock);
    for (; next < end; next++) {
        counts[next->index] = add_counts(counts[next->index], next->count);
        has_number[next->index] = true;
    }
    sum->has_repeats = true;
    pthread_mutex_unlock(&sum->lock);
}

size_t repeats_add(struct repeats *repeats, struct span *rest, const struct section_head *head,
                   differences *scratch)
{
    struct buffer text = { 0 };
    struct name key = key_of(repeats, head, &text);
    struct sum *sum = find_sum(repeats, &key);

    buffer_free(&text);
    if (!sum)
        return 0;
    if (scratch->capacity < sum->lines) {
        scratch->capacity = sum->lines;
        scratch->items = xreallocarray(scratch->items, scratch->capacity, sizeof *scratch->items);
    }
    struct span after = *rest;
    const struct difference *end =
        repeats->scanner->take_pattern(&after, &sum->pattern, scratch->items);

    if (!end || identify(repeats, head) != sum->identity)
        return 0;
    add_to_sums(sum, scratch->items, end);
    *rest = after;
    return sum->lines;
}

/* Handing the sums over. */

size_t repeats_count(const struct repeats *repeats)
{
    return repeats ? repeats->sums.count : 0;
}

static void fill_in_sums(const struct sum *sum, struct buffer *out)
{
    const char *copied = sum->pattern.text.data;
    size_t index = 0;

    for (size_t i = 0; i <= sum->pattern.text.size / PATTERN_BLOCK; i++) {
        for (uint64_t bits = sum->pattern.places[i].bits; bits; bits &= bits - 1, index++) {
            const char *place = sum->pattern.text.data + i * PATTERN_BLOCK + __builtin_ctzll(bits);

            if (!sum->has_number[index])
                continue;
            buffer_add(out, span_between(copied, place));
            buffer_add_number(out, sum->counts[index]);
            copied = place + 1;
        }
    }
    buffer_add(out, span_between(copied, span_end(sum->pattern.text)));
}

bool repeats_take(struct repeats *repeats, size_t index, struct chunk *chunk)
{
    struct sum *sum = repeats->sums.items[index];
    bool has_repeats = sum->has_repeats;

    if (has_repeats) {
        chunk_start(chunk, sum->input, sum->test);
        buffer_room(&chunk->memory, sum->pattern.text.size + sum->lines);
        fill_in_sums(sum, &chunk->memory);
        chunk_pad(chunk);
    }
    sum_free(sum);
    repeats->sums.items[index] = NULL;
    return has_repeats;
}
