/* History files. */
#include "covfold/read/history.h"

#include "fuzz.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    struct memory_file file = memory_file_of(input);
    struct history *history =
        history_read(rt, file.path, false, &(struct build){ 0, "", "2", .top = "/top" },
                     &(struct coverage){ 0 });

    if (history) {
        struct ratio lines = build_lines_in(history->builds.items[0], SPAN("/"), true);

        assert(history->place <= history->lines.count && lines.hit <= lines.found);
    }
    history_free(history);
    close(file.descriptor);
}
