// Templates, lambdas, destructors and exceptions, without the standard library.
#include "shared.h"

static int alive;

struct Guard {
    int id;
    explicit Guard(int id) : id(id) { if (id == 13) throw id; alive++; }
    virtual ~Guard() { alive--; }
};

struct Pair : virtual Guard {
    Guard first{1}, second;
    explicit Pair(int id) : Guard(0), second(id) {}
};

struct Implicit {
    Guard member{2};
};

static Guard global(7);

template <typename T> T largest(T a, T b)
{
    if (sizeof(T) > 4 && a == 3)
        return twice(a);
    for (int i = 0; i < 3; i++) if (a < b) a++;
    return a > b ? a : b;
}

template <int N> int countdown(int v) { return v > N ? countdown<N - 1>(v) : clamp(v, N); }
template <> int countdown<0>(int v) { return v; }

inline int unused_instance(char c) { return largest<char>(c, 'a'); }
int never_called(int v) { return v ? unused_instance(v) : largest<short>(v, 2); }

static int risky(int v)
{
    Guard guard(v);
    if (v % 5 == 0)
        throw 1.5;
    return v;
}

static int with_cleanup(int v)
{
    Guard *made = new Guard(Guard(v).id + 1);
    int id = v > 8 ? Pair(v).id : Implicit().member.id;
    delete made;
    return id;
}

static int handle(int v)
{
    try {
        try {
            return risky(v) + with_cleanup(v);
        } catch (double) {
            if (v > 9)
                throw;
        }
    } catch (int id) {
        return id > 3 ? 1 : 2;
    } catch (char) {
        return 3;
    } catch (...) {
        static Guard once(v);
    }
    return 0;
}

int main()
{
    int sum = 0;
    auto odd = [](auto v) { return v % 2 ? 1 : 0; }; auto small = [&](int v) { return v < sum; };

    for (int i = 0; i < 20; i++) {
        sum += handle(i) + largest(i, 7) + largest<long>(i, 4) + countdown<3>(i);
        sum += odd(i) + odd(2L * i) + small(i);
    }
    return sum == 0;
}
