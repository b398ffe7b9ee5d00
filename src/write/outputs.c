#include "covfold/write/outputs.h"

#include "covfold/base/destination.h"
#include "covfold/base/outfile.h"
#include "covfold/base/text.h"

unsigned output_needs(const struct output_format *format, const struct output_options *options)
{
    return format->needs | (format->needs_with ? format->needs_with(options) : 0);
}

bool output_write(const struct runtime *rt, const struct output *output,
                  const struct output_subject *subject)
{
    struct buffer text = { 0 };

    assert(!output->format->write != !output->format->render);
    if (output->format->write)
        return output->format->write(rt, output->path, subject);
    output->format->render(&text, subject);
    if (output->format->is_for_logs && destination_of(output->path) != DESTINATION_FILE)
        text_disarm(&text, 0);
    bool saved = !diag_stopped(rt->diag) && outfile_save(rt, output->path, buffer_span(&text));

    buffer_free(&text);
    return saved;
}
