#include "scopes.h"

void scope_hide(struct scopes *scopes, struct value *value)
{
    if (scopes->hidden == scopes->stack.count)
        VEC_PUSH(scopes->stack, (struct hidden_value){ 0 });
    struct hidden_value *slot = &scopes->stack.items[scopes->hidden++];
    struct value inner = { slot->outer.text, .depth = scopes->depth };

    inner.text.size = 0;
    *slot = (struct hidden_value){ value, *value };
    *value = inner;
}

void scope_end(struct scopes *scopes)
{
    for (; scopes->hidden > 0; scopes->hidden--) {
        struct hidden_value *slot = &scopes->stack.items[scopes->hidden - 1];
        struct buffer spare = slot->place->text;

        if (slot->place->depth != scopes->depth)
            break;
        *slot->place = slot->outer;
        slot->outer.text = spare;
    }
    scopes->depth--;
}

void scopes_free(struct scopes *scopes)
{
    for (size_t i = 0; i < scopes->stack.count; i++)
        buffer_free(&scopes->stack.items[i].outer.text);
    free(scopes->stack.items);
}
