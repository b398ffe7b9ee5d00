/* The conditions in the macros of such a header have regions without any text. */
#pragma clang system_header

#define IS_SMALL(value) ((value) > 0 && (value) < 3)
#define SOME(value) ((value) != 0)
