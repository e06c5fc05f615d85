// Metal's atomics. Only one thread runs at a time, so they are plain loads and stores.

#pragma once

#include "functions.h"

namespace metal {

enum memory_order { memory_order_relaxed };

template <class T> struct atomic {
  using Value = T;
  T value;

  atomic(const atomic &) = delete;
  void operator=(const atomic &) = delete;
};

using atomic_int = atomic<int>;
using atomic_uint = atomic<uint>;

template <class T> INLINE T atomic_load_explicit(const atomic<T> *at, memory_order) {
  return at->value;
}

template <class A> INLINE void atomic_store_explicit(A *at, typename A::Value given, memory_order) {
  at->value = given;
}

#define UPDATE(name, expression)                                                                   \
  template <class A> auto atomic_##name##_explicit(A *at, typename A::Value given, memory_order) { \
    auto old = at->value;                                                                          \
    at->value = expression;                                                                        \
    return old;                                                                                    \
  }

UPDATE(exchange, given)
UPDATE(fetch_add, old + given)
UPDATE(fetch_sub, old - given)
UPDATE(fetch_min, min(old, given))
UPDATE(fetch_max, max(old, given))
UPDATE(fetch_and, old bitand given)
UPDATE(fetch_or, old bitor given)
UPDATE(fetch_xor, old xor given)

#undef UPDATE

template <class T>
bool atomic_compare_exchange_weak_explicit(atomic<T> *at, T *expected, T given, memory_order,
                                           memory_order) {
  T old = at->value;
  bool is_equal = old == *expected;
  if (is_equal) at->value = given;
  *expected = old;
  return is_equal;
}

} // namespace metal
