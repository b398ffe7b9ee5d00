#include "covfold/project/resolver.h"

#include <pthread.h>
#include <unistd.h>

#include "covfold/base/name.h"
#include "covfold/base/path.h"

struct resolver {
    const struct runtime *rt;
    const struct callback *callback;
    pthread_mutex_t lock; /* guards the rest */
    struct name_set known;
    struct arena arena;
};

struct resolved {
    struct name path;
    pthread_mutex_t lock; /* held while the script runs, so that it runs for other paths too */
    bool is_asked;
    char *answer;
};

struct resolver *resolver_new(const struct runtime *rt, const struct callback *callback)
{
    if (!callback_is_set(callback))
        return NULL;
    struct resolver *resolver = xmalloc(sizeof *resolver);

    *resolver = (struct resolver){ rt, callback, .lock = PTHREAD_MUTEX_INITIALIZER };
    return resolver;
}

void resolver_free(struct resolver *resolver)
{
    if (!resolver)
        return;
    uint32_t cursor = 0;

    for (struct resolved *known; (known = name_set_next(&resolver->known, &cursor));)
        free(known->answer);
    name_set_free(&resolver->known);
    arena_free(&resolver->arena);
    free(resolver);
}

static char *ask(const struct resolver *resolver, const char *path)
{
    struct reply reply = { 0 };
    struct buffer answer = { 0 };
    char *here = getcwd(NULL, 0);

    if (callback_ask(resolver->rt, resolver->callback, FAULT_CALLBACK, ARGUMENTS(path), SPAN(""),
                     &reply) &&
        reply_line(&reply).size > 0) {
        path_resolve(&answer, span_of(here ? here : "."), reply_line(&reply));
        if (access(buffer_string(&answer), F_OK) != 0) {
            diag_error(resolver->rt->diag, FAULT_CALLBACK, (struct place){ .file = path },
                       "--resolve-script gives '%s', which does not exist", answer.data);
            buffer_free(&answer);
        }
    }
    free(here);
    reply_free(&reply);
    return answer.data;
}

const char *resolver_find(struct resolver *resolver, struct span path)
{
    bool is_new;

    if (!resolver)
        return NULL;
    pthread_mutex_lock(&resolver->lock);
    struct resolved *resolved =
        name_intern(&resolver->known, &resolver->arena, path, sizeof *resolved, &is_new);
    if (is_new)
        pthread_mutex_init(&resolved->lock, NULL);
    pthread_mutex_unlock(&resolver->lock);

    pthread_mutex_lock(&resolved->lock);
    if (!resolved->is_asked)
        resolved->answer = ask(resolver, resolved->path.text);
    resolved->is_asked = true;
    pthread_mutex_unlock(&resolved->lock);
    return resolved->answer;
}
