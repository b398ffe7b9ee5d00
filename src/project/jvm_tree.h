/* jvm_tree.h - an index of the JVM sources below a directory, by the packages that they declare. */
#pragma once

#include "modules.h"

/* Why a namesake is less likely to be the measured one. A larger bit outweighs all smaller. */
enum jvm_flaw {
    FLAW_MISPLACED = 1 << 0,   /* Java, in other folders than its package's */
    FLAW_GENERATED = 1 << 1,   /* often a rewritten copy */
    FLAW_NESTED = 1 << 2,      /* in a module below the tree's own */
    FLAW_OUTSIDE_SRC = 1 << 3, /* often an example, or an editor's copy */
    FLAW_NO_CODE = 1 << 4,
    FLAW_OTHER_SET = 1 << 5, /* a test, a resource, or for another platform */
};

struct jvm_module {
    struct disk_node *directory;
    const struct module_link *names; /* what jvm_tree_called() gives for each */
};

struct jvm_file {
    struct disk_node *directory;
    const struct jvm_module *module;
    unsigned flaws;
};

enum jvm_extent {
    TREE_OWN,   /* only the directory's src, and what its build generates */
    TREE_WHOLE, /* all below it */
    TREE_NAMED, /* the same, and its modules can be asked for by name */
};

struct jvm_tree;

/* Whether the directory has a src, or the file of a build tool. */
bool is_jvm_module(struct modules *modules, struct disk_node *directory);

/* Lists the directories at the first call. It lasts as long as `modules`. */
const struct jvm_tree *jvm_tree_of(struct modules *modules, struct disk_node *directory,
                                   enum jvm_extent extent);

/* A module is called by its Maven artifactId, and by each end of its path. Names are in the form of
 * add_words(). Returns NULL, or the modules of that name as a tree of their own. */
const struct jvm_tree *jvm_tree_called(struct modules *modules, const struct jvm_tree *tree,
                                       struct span name);

/* The jvm_files that a package and file name may mean. Reads all files of that name, once. */
const struct module_link *jvm_tree_find(struct modules *modules, const struct jvm_tree *tree,
                                        struct span path);

/* Appends the words of `text` in lower case, each with a space after it: "paidDebug/x" gives
 * "paid debug x ". */
void add_words(struct buffer *out, struct span text);
