#include "covfold/project/prefix.h"

#include "covfold/base/path.h"

const char *prefix_choose(const struct strings *directories, size_t perfect,
                          size_t (*fit)(void *context, const char *directory), void *context)
{
    const char *best = NULL;

    for (size_t i = 0, most = 0; i < directories->count && most < perfect; i++) {
        size_t score = fit(context, directories->items[i]);

        best = score > most ? directories->items[i] : best;
        most = MAX(most, score);
    }
    return best;
}

static struct span key_of(struct prefix_search *search, struct span path)
{
    search->key.size = 0;
    path_add_key(&search->key, path, search->any_case);
    return buffer_span(&search->key);
}

struct path_end *prefix_search_add(struct prefix_search *search, struct span end)
{
    return name_intern(&search->ends, &search->arena, key_of(search, end), sizeof(struct path_end),
                       NULL);
}

bool prefix_is_better(const struct prefix *a, const struct prefix *b)
{
    if (a->votes != b->votes)
        return a->votes > b->votes;
    return a->directory.size != b->directory.size
               ? a->directory.size < b->directory.size
               : strcmp(a->directory.text, b->directory.text) < 0;
}

struct prefix *prefix_search_vote(struct prefix_search *search, struct span directory, size_t votes)
{
    struct prefix *prefix = name_intern(&search->prefixes, &search->arena,
                                        key_of(search, directory), sizeof *prefix, NULL);

    prefix->votes += votes;
    if (votes > 0 && (!search->best || prefix_is_better(prefix, search->best)))
        search->best = prefix;
    return prefix;
}

void prefix_search_offer(struct prefix_search *search, struct span path, void *whole)
{
    for (struct span end = path, name; search->ends.count > 0 && end.size > 0;
         span_take_field(&end, '/', &name)) {
        struct path_end *known = name_set_get(&search->ends, key_of(search, end));

        if (!known || (search->is_ruled_out && search->is_ruled_out(search->context, whole, end)))
            continue;
        struct prefix *prefix =
            prefix_search_vote(search, span_between(path.data, end.data), end.data > path.data);

        VEC_PUSH(known->fits, (struct fit){ prefix, whole });
    }
}

void prefix_search_free(struct prefix_search *search)
{
    uint32_t cursor = 0;

    for (struct path_end *end; (end = name_set_next(&search->ends, &cursor));)
        free(end->fits.items);
    name_set_free(&search->ends);
    name_set_free(&search->prefixes);
    arena_free(&search->arena);
    buffer_free(&search->key);
}
