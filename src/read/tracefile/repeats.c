#include "repeats.h"

#include <stdatomic.h>

#include "covfold/base/parallel.h"

enum { MOST_BYTES = 28 << 20, SIGHTINGS = 1 << 15, BUCKETS = 1 << 14 };

/* What stands for a count that adds nothing. */
enum { BLANK = '0', BLANK_BRANCH = '-' };

/* What a sum is found by. */
struct key {
    struct span path, test;
    uint32_t hash;
};

/* The repeats of one section. Once it is in a bucket, only what is atomic or locked changes. */
struct sum {
    struct sum *next;                /* in its bucket */
    _Atomic(struct sum *) successor; /* the first that came after it */
    atomic_bool is_replaced;
    struct key key;
    const char *input; /* one that had it */
    const struct file_identity *identity;
    const void *place; /* of the inputs in which the path is known to mean that file; or NULL */
    struct pattern pattern;
    size_t lines, bytes;
    bool *has_number; /* for each count, as a branch may have 0 or none */

    char apart[CACHE_LINE];               /* so that threads keep the above in their caches */
    pthread_mutex_t lock;                 /* guards the sums, `has_number`, and what follows */
    const char *first_input, *last_input; /* of its repeats, by name; NULL without any */
};

struct repeats {
    struct project *project;
    struct coverage *coverage;
    const struct scanner *scanner;
    const char *sample;
    _Atomic(struct sum *) buckets[BUCKETS]; /* read without the lock */
    /* Hashes of sections' keys and lengths. One that is overwritten only delays a pattern. */
    _Atomic uint32_t sightings[SIGHTINGS];
    atomic_size_t bytes;

    pthread_mutex_t lock;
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
    pthread_mutex_destroy(&repeats->lock);
    free(repeats);
}

void repeats_take_as_sample(struct repeats *repeats, const char *input)
{
    repeats->sample = input;
}

static struct key key_of(const struct repeats *repeats, const struct section_head *head)
{
    struct span test = repeats->coverage->merge.forget_test_names ? SPAN("") : head->test;

    return (struct key){ head->path, test, name_key(head->path).hash + 31 * name_key(test).hash };
}

static const struct file_identity *identify(struct repeats *repeats, struct span path,
                                            const char *input)
{
    return project_identify(repeats->project, &(struct source_path){ path, .input = input });
}

static bool has_key(const struct sum *sum, struct key key)
{
    return sum->key.hash == key.hash && !sum->is_replaced && span_equal(sum->key.path, key.path) &&
           span_equal(sum->key.test, key.test);
}

static struct sum *find_sum(struct repeats *repeats, struct key key)
{
    struct sum *sum = repeats->buckets[key.hash % BUCKETS];

    while (sum && !has_key(sum, key))
        sum = sum->next;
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

/* Takes the record's tag. Returns NULL if it has another. */
static const struct layout *take_layout(struct span *record)
{
#pragma GCC unroll 32 /* Each tag becomes a constant to compare with. */
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (span_take_prefix(record, span_of(layouts[i].tag)))
            return &layouts[i];
    return NULL;
}

/* Returns false for a record that is not plain. A record without a count gives an empty one. */
static bool find_count(struct span record, struct span *count, char *blank)
{
    const struct layout *layout = take_layout(&record);
    uint64_t number;

    *count = (struct span){ record.data, 0 };
    if (!layout || layout->count_field == NO_COUNT)
        return layout;
    *blank = layout->count_field == LAST_FIELD ? BLANK_BRANCH : BLANK;
    const char *start = record.data;
    int field = 0;

    for (const char *at = start; at < span_end(record) && field != layout->count_field; at++)
        if (*at == ',') {
            start = at + 1;
            field++;
        }
    if (field < layout->count_field)
        return false;
    record = span_between(start, span_end(record));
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
                           struct key key)
{
    size_t blocks = section.size / PATTERN_BLOCK + 1;
    size_t zeroed = sizeof(struct sum) + lines * (sizeof(uint64_t) + sizeof(bool)) +
                    blocks * sizeof(struct count_places);
    size_t size = zeroed + key.test.size + section.size + SCANNER_PADDING;

    /* What was tried in vain counts too, which bounds the time that is lost. */
    if (atomic_fetch_add(&repeats->bytes, size) + size > MOST_BYTES)
        return NULL;
    struct sum *sum = memset(xmalloc(size), 0, zeroed);
    char *test = (char *)sum + zeroed, *text = put_span(test, key.test);

    pthread_mutex_init(&sum->lock, NULL);
    sum->lines = lines;
    sum->bytes = size;
    sum->pattern.sums = (uint64_t *)(sum + 1);
    sum->pattern.places = (struct count_places *)(sum->pattern.sums + lines);
    sum->has_number = (bool *)(sum->pattern.places + blocks);
    sum->key = (struct key){ { text + (key.path.data - section.data), key.path.size },
                             span_between(test, text),
                             key.hash };
    if (blank_counts(sum, text, section))
        return sum;
    sum_free(sum);
    return NULL;
}

/* Tests of other builds name the same files, but seldom with as many records. Of threads that see
 * a section at once, one makes its pattern. */
static bool is_second_sighting(struct repeats *repeats, struct key key, size_t lines)
{
    uint32_t sighting = key.hash + (uint32_t)lines;
    _Atomic uint32_t *slot = &repeats->sightings[sighting % SIGHTINGS];

    if (atomic_exchange(slot, sighting) != sighting)
        return false;
    *slot = ~sighting;
    return true;
}

/* The sample may be unlike the rest, as a capture of zero counts without branches is. So a pattern
 * of its that nothing has repeated gives way. Returns whether the key is free. */
static bool make_way(struct repeats *repeats, struct key key, const char *input)
{
    struct sum *sum = find_sum(repeats, key);

    if (!sum || sum->input != repeats->sample || input == repeats->sample)
        return !sum;
    lock_briefly(&sum->lock);
    bool gives_way = !sum->first_input && !atomic_exchange(&sum->is_replaced, true);

    pthread_mutex_unlock(&sum->lock);
    if (gives_way)
        repeats->bytes -= sum->bytes;
    return gives_way;
}

void repeats_offer(struct repeats *repeats, struct span section, size_t lines,
                   const struct section_head *head)
{
    struct key key = key_of(repeats, head);
    struct sum *sum = NULL;

    if (span_ends_with(section, SPAN("\nend_of_record\n")) &&
        (head->input == repeats->sample || is_second_sighting(repeats, key, lines)) &&
        make_way(repeats, key, head->input))
        sum = sum_new(repeats, section, lines, key);
    if (!sum)
        return;
    sum->identity = identify(repeats, head->path, head->input);
    if (project_is_plain(repeats->project, sum->identity))
        sum->place = project_place_of(repeats->project, head->input);
    sum->input = head->input;

    lock_briefly(&repeats->lock);
    if (find_sum(repeats, key)) {
        sum_free(sum);
    } else {
        sum->next = repeats->buckets[key.hash % BUCKETS];
        repeats->buckets[key.hash % BUCKETS] = sum;
        VEC_PUSH(repeats->sums, sum);
    }
    pthread_mutex_unlock(&repeats->lock);
}

/* Comparing with a pattern. */

/* Patterns outgrow the processor's caches, but shards list their sources in one order. So while one
 * is compared, the one that will likely follow is fetched. */
static void fetch_ahead(struct comparer *comparer, struct sum *sum)
{
    struct sum *next = sum->successor, *expected = comparer->last ? comparer->last->successor : sum;

    if (expected != sum && (!expected || expected->is_replaced))
        comparer->last->successor = sum;
    comparer->last = sum;
    __builtin_prefetch(&sum->lock, 1);
    prefetch(sum->pattern.text.data, MIN(sum->pattern.text.size, PATTERN_AHEAD));
    prefetch(sum->pattern.places, PATTERN_AHEAD / PATTERN_BLOCK * sizeof(struct count_places));
    if (next)
        prefetch(next, offsetof(struct sum, apart));
}

struct repeat repeats_expect(struct repeats *repeats, const struct section_head *head,
                             struct comparer *comparer)
{
    struct key key = key_of(repeats, head);
    struct sum *sum = comparer->last ? comparer->last->successor : NULL;

    if ((!sum || !has_key(sum, key)) && !(sum = find_sum(repeats, key)))
        return (struct repeat){ 0 };
    fetch_ahead(comparer, sum);
    if (comparer->input != head->input) {
        comparer->input = head->input;
        comparer->place = project_place_of(repeats->project, head->input);
    }
    if ((!sum->place || sum->place != comparer->place) &&
        identify(repeats, head->path, head->input) != sum->identity)
        return (struct repeat){ 0 };
    if (comparer->differences.capacity < sum->lines) {
        comparer->differences.capacity = sum->lines;
        comparer->differences.items =
            xreallocarray(comparer->differences.items, sum->lines, sizeof(struct difference));
    }
    struct difference *differences = comparer->differences.items;

    return (struct repeat){ repeats->scanner, sum, &sum->pattern, differences, { 0, differences } };
}

bool repeat_compare(struct repeat *repeat, struct span *rest)
{
    return repeat->scanner->take_pattern(rest, repeat->pattern, &repeat->match);
}

size_t repeat_add(const struct repeat *repeat, const char *input)
{
    struct sum *sum = repeat->sum;
    uint64_t *counts = sum->pattern.sums;
    bool *has_number = sum->has_number;

    lock_briefly(&sum->lock);
    for (const struct difference *next = repeat->differences, *end = repeat->match.end; next < end;
         next++) {
        counts[next->index] = add_counts(counts[next->index], next->count);
        has_number[next->index] = true;
    }
    if (!sum->first_input || strcmp(input, sum->first_input) < 0)
        sum->first_input = input;
    if (!sum->last_input || strcmp(input, sum->last_input) > 0)
        sum->last_input = input;
    pthread_mutex_unlock(&sum->lock);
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
            buffer_add_number(out, sum->pattern.sums[index]);
            copied = place + 1;
        }
    }
    buffer_add(out, span_between(copied, span_end(sum->pattern.text)));
}

bool repeats_take(struct repeats *repeats, size_t index, struct chunk *chunk)
{
    struct sum *sum = repeats->sums.items[index];
    bool has_repeats = sum->first_input;

    if (has_repeats) {
        /* The project learns only now that they name it; see project_is_plain(). */
        identify(repeats, sum->key.path, sum->first_input);
        identify(repeats, sum->key.path, sum->last_input);
        chunk_start(chunk, sum->input, sum->key.test);
        buffer_room(&chunk->memory, sum->pattern.text.size + sum->lines);
        fill_in_sums(sum, &chunk->memory);
        chunk_pad(chunk);
    }
    sum_free(sum);
    repeats->sums.items[index] = NULL;
    return has_repeats;
}
