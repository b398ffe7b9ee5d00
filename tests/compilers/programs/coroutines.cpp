// A coroutine is split into several functions that share its lines.
#if defined __cpp_impl_coroutine && __has_include(<coroutine>)
#include <coroutine>

template <typename T> struct Generator {
    struct promise_type {
        T value{};
        Generator get_return_object() { return { std::coroutine_handle<promise_type>::from_promise(*this) }; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(T next) { value = next; return {}; }
        void return_void() {}
        void unhandled_exception() { value = -1; }
    };
    std::coroutine_handle<promise_type> handle;
};

template <typename T> Generator<T> evens(T limit)
{
    for (T i = 0; i < limit; i++)
        if (i % 2 == 0)
            co_yield i;
    if (limit == 5)
        throw 1;
}

template <typename T> T drain(Generator<T> generator, int most)
{
    T sum = 0;
    for (; most > 0 && !generator.handle.done(); most--) {
        generator.handle.resume();
        sum += generator.handle.promise().value;
    }
    generator.handle.destroy();
    return sum;
}

int main() { return drain(evens(9), 99) + drain(evens(5L), 99) + drain(evens(9), 2) == 0; }
#else
int main() {}
#endif
