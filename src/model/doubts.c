#include "covfold/model/doubts.h"

static void doubt_free(struct doubt *doubt)
{
    free(doubt->text);
    free(doubt->files.items);
}

void doubts_add(struct doubts *doubts, struct diag *diag, struct doubt doubt)
{
    assert(!doubts || doubt.figures != 0);
    diag_warn(diag, doubt.fault, NOWHERE, "%s", doubt.text);
    if (!doubts || diag_ignores(diag, doubt.fault))
        doubt_free(&doubt);
    else
        VEC_PUSH(*doubts, doubt);
}

void doubt_file(struct doubts *doubts, struct diag *diag, enum fault fault, unsigned figures,
                const struct file_identity *file, char *text)
{
    struct doubt doubt = { fault, figures, .text = text };

    if (file)
        VEC_PUSH(doubt.files, file);
    doubts_add(doubts, diag, doubt);
}

const struct doubt *doubts_find(const struct doubts *doubts, unsigned figures)
{
    for (size_t i = 0; i < doubts->count; i++)
        if (doubts->items[i].figures & figures)
            return &doubts->items[i];
    return NULL;
}

void doubts_free(struct doubts *doubts)
{
    for (size_t i = 0; i < doubts->count; i++)
        doubt_free(&doubts->items[i]);
    free(doubts->items);
}
