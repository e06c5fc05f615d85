// Metal's functions of numbers and vectors.

#pragma once

#include "vectors.h"

namespace metal {

template <class T> INLINE T min(T a, T b) { return b < a ? b : a; }
template <class T> INLINE T max(T a, T b) { return a < b ? b : a; }
template <class T> INLINE T select(T no, T yes, bool which) { return which ? yes : no; }
template <class T> T abs(T a) { return a < T(0) ? -a : a; }
template <class T> T sign(T a) { return (T(0) < a) - (a < T(0)); }

template <class T> T clz(T a) { return a ? __builtin_clz(as_type<uint>(a)) : 32; }
template <class T> T ctz(T a) { return a ? __builtin_ctz(as_type<uint>(a)) : 32; }
template <class T> T popcount(T a) { return __builtin_popcount(as_type<uint>(a)); }

template <class T> T reverse_bits(T a) {
  uint reversed = 0;
  for (int bit = 0; bit < 32; bit++) reversed = reversed << 1 | (as_type<uint>(a) >> bit & 1);
  return reversed;
}

// The right shift extends the sign of an `int`.
template <class T> T extract_bits(T a, uint offset, uint bits) {
  return bits ? T(as_type<uint>(a) << (32 - offset - bits)) >> (32 - bits) : 0;
}

template <class T> T insert_bits(T base, T insert, uint offset, uint bits) {
  ulong mask = ((1ul << bits) - 1) << offset;
  return (as_type<uint>(base) & ~mask) | (ulong(insert) << offset & mask);
}

// Each of these macros adds the function for vectors.
#define OF_ONE(name) template <class T, int N> vec<T, N> name(vec<T, N> a) EACH(T, name(a[i]))
#define OF_TWO(name)                                                                               \
  template <class T, int N> vec<T, N> name(vec<T, N> a, vec<T, N> b) EACH(T, name(a[i], b[i]))
#define OF_FLOAT(name)                                                                             \
  inline float name(float a) { return __builtin_##name##f(a); }                                    \
  OF_ONE(name)
#define OF_FLOATS(name)                                                                            \
  inline float name(float a, float b) { return __builtin_##name##f(a, b); }                        \
  OF_TWO(name)

// clang-format off
OF_ONE(abs) OF_ONE(sign) OF_ONE(clz) OF_ONE(ctz) OF_ONE(popcount) OF_ONE(reverse_bits)
OF_TWO(min) OF_TWO(max) OF_FLOATS(pow) OF_FLOATS(fmod)
OF_FLOAT(floor) OF_FLOAT(ceil) OF_FLOAT(trunc) OF_FLOAT(rint) OF_FLOAT(sqrt)
OF_FLOAT(exp) OF_FLOAT(exp2) OF_FLOAT(log) OF_FLOAT(log2) OF_FLOAT(sin) OF_FLOAT(cos)

template <class T, int N> vec<T, N> select(vec<T, N> no, vec<T, N> yes, vec<bool, N> which) EACH(T, which[i] ? yes[i] : no[i])
// Metal widens a scalar to a vector, on which naga's division of vectors relies.
template <class T, int N> vec<T, N> select(vec<T, N> no, T yes, vec<bool, N> which) EACH(T, which[i] ? yes : no[i])
// clang-format on

#undef OF_ONE
#undef OF_TWO
#undef OF_FLOAT
#undef OF_FLOATS
#undef EACH

        template <class T>
        T clamp(T a, T low, T high) {
  return min(max(a, low), high);
}
template <class T> T fma(T a, T b, T c) { return a * b + c; }
template <class T, class Part> T mix(T a, T b, Part part) { return a + (b - a) * part; }

template <int N> float dot(vec<float, N> a, vec<float, N> b) {
  float sum = 0;
  for (int i = 0; i < N; i++) sum += a[i] * b[i];
  return sum;
}

template <int N> float length(vec<float, N> a) { return sqrt(dot(a, a)); }

template <int N> bool any(vec<bool, N> a) {
  for (int i = 0; i < N; i++)
    if (a[i]) return true;
  return false;
}

template <int N> bool all(vec<bool, N> a) { return !any(!a); }

} // namespace metal
