// Metal's vectors, with its sizes and alignments.

#pragma once

#include <cstdint>

// A kernel is compiled with little optimisation, since it runs only briefly.
#define INLINE __attribute__((always_inline)) inline

template <class To, class From> INLINE To as_type(From from) {
  return __builtin_bit_cast(To, from);
}

namespace metal {

using uint = unsigned;
using ulong = unsigned long;
using ushort = unsigned short;

template <class T, int N> struct components;
template <class T> struct alignas(2 * sizeof(T)) components<T, 2> {
  T x, y;
};
template <class T> struct alignas(4 * sizeof(T)) components<T, 3> {
  T x, y, z;
};
template <class T> struct alignas(4 * sizeof(T)) components<T, 4> {
  T x, y, z, w;
};

// A vector of `Result`, whose component `i` is the expression.
#define EACH(Result, expression)                                                                   \
  {                                                                                                \
    vec<Result, N> result;                                                                         \
    for (int i = 0; i < N; i++) result[i] = expression;                                            \
    return result;                                                                                 \
  }
#define UNARY(Result, sign) vec<Result, N> operator sign() const EACH(Result, sign(*this)[i])
#define BINARY(Result, sign)                                                                       \
  friend vec<Result, N> operator sign(vec a, vec b) EACH(Result, a[i] sign b[i])
#define SHIFT(sign) friend vec operator sign(vec a, vec<uint, N> b) EACH(T, a[i] sign b[i])

template <class T, int N> struct vec : components<T, N> {
  vec() = default;
  vec(T all) {
    for (int i = 0; i < N; i++) (*this)[i] = all;
  }
  template <class Other> explicit vec(vec<Other, N> other) { put(0, other); }
  template <class... Parts>
    requires(sizeof...(Parts) > 1)
  vec(Parts... parts) {
    int at = 0;
    ((at = put(at, parts)), ...);
  }

  INLINE T &operator[](uint i) { return (&this->x)[i]; }
  INLINE T operator[](uint i) const { return (&this->x)[i]; }

  // C++ has no `.zyx`, so that is rewritten as `.swizzle("zyx")`.
  template <int Size> vec<T, Size - 1> swizzle(const char (&names)[Size]) const {
    vec<T, Size - 1> result;
    for (int i = 0; i < Size - 1; i++) result[i] = (*this)[names[i] == 'w' ? 3 : names[i] - 'x'];
    return result;
  }

  vec &operator-=(vec other) { return *this = *this - other; }
  // clang-format off
  UNARY(T, -) UNARY(T, ~) UNARY(bool, !) SHIFT(<<) SHIFT(>>)
  BINARY(T, +) BINARY(T, -) BINARY(T, *) BINARY(T, /) BINARY(T, %)
  BINARY(T, &) BINARY(T, |) BINARY(T, ^) BINARY(bool, &&) BINARY(bool, ||)
  BINARY(bool, ==) BINARY(bool, !=) BINARY(bool, <) BINARY(bool, <=) BINARY(bool, >) BINARY(bool, >=)

private:
    // clang-format on
    // Each returns where the next part goes.
    INLINE int put(int at, T part) {
    (*this)[at] = part;
    return at + 1;
  }
  template <class Other, int M> int put(int at, vec<Other, M> part) {
    for (int i = 0; i < M; i++) (*this)[at + i] = T(part[i]);
    return at + M;
  }
};

#undef UNARY
#undef BINARY
#undef SHIFT

// Three components with no padding, as in a struct.
template <class T> struct packed3 {
  T parts[3];

  packed3() = default;
  packed3(vec<T, 3> other) : parts{other.x, other.y, other.z} {}
  operator vec<T, 3>() const { return {parts[0], parts[1], parts[2]}; }
  T &operator[](uint i) { return parts[i]; }
  T operator[](uint i) const { return parts[i]; }
};

#define VECTORS(T)                                                                                 \
  using T##2 = vec<T, 2>;                                                                          \
  using T##3 = vec<T, 3>;                                                                          \
  using T##4 = vec<T, 4>;                                                                          \
  using packed_##T##3 = packed3<T>

VECTORS(bool);
VECTORS(int);
VECTORS(uint);
VECTORS(long);
VECTORS(ulong);
VECTORS(float);

#undef VECTORS

} // namespace metal
