/* Clang maps nothing in such a header, not even the conditions of a decision that begins outside.
 */
#pragma clang system_header

#define IS_SMALL(value) ((value) > 0 && (value) < 3)
#define SOME(value) ((value) != 0)
