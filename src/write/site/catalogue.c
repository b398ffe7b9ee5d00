#include "catalogue.h"

struct file_catalogue catalogue_file(struct arena *arena, const struct tree_node *file,
                                     const struct function_groups *groups)
{
    struct file_catalogue catalogue = { arena_alloc(arena, groups->count * sizeof *catalogue.items),
                                        groups->count };

    for (size_t i = 0; i < groups->count; i++) {
        const struct function_group *group = &groups->items[i];
        bool is_models = group->label.data == group->instances[0].name.data;

        catalogue.items[i] = (struct catalogued){
            .file = file,
            .label = is_models ? group->label.data : arena_copy(arena, group->label),
            .calls = group->calls,
            .label_size = (uint32_t)group->label.size,
            .line = group->line,
            .missed_lines = (uint32_t)(group->lines.found - group->lines.hit),
            .lines = (uint32_t)group->lines.found,
            .complexity = group->complexity,
            .risk = (float)function_risk(group),
            .instances = (uint32_t)group->called.found,
        };
    }
    return catalogue;
}
