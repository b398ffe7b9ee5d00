/* Inline functions, whose lines the optimiser spreads over their callers. */
static inline int clamp(int v, int top)
{
    return v < 0 ? 0 : v > top ? top : v;
}

static inline __attribute__((always_inline)) int twice(int v)
{
    if (v > 100)
        return v;
    return 2 * v;
}
