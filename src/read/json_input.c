#include "json_input.h"

#include <inttypes.h>

uint64_t json_input_count(struct input *input, struct json_scanner *json)
{
    bool negative = false;
    uint64_t count = json_take_number(json, &negative);

    if (negative)
        diag_warn(input->diag, FAULT_NEGATIVE, (struct place){ .file = input->name },
                  "a negative count is taken as 0");
    return count;
}

bool json_input_goes_on(struct input *input, struct json_scanner *json)
{
    bool has_more = !json->fault && json_peek(json) >= 0;

    if (!has_more && !input_broke_off(input, 0) && json->fault) {
        char *fault = xformat("%s, near byte %" PRIu64, json->fault, json->fault_at);

        input_error(input, json->ended ? FAULT_CORRUPT : FAULT_FORMAT, 0, fault);
        free(fault);
    }
    return has_more && !diag_stopped(input->diag);
}
