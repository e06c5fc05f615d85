// Metal's barriers, and the functions by which the lanes of a SIMD-group talk.

#pragma once

#include "functions.h"
#include "threads.h"

#define CALLER int line = __builtin_LINE()

namespace cpu {

// One value from each lane.
template <class T> struct Offers {
  const Meeting &meeting;

  Offers(T own, int line) : meeting(meet(wrap(own), line)) {}

  T of(uint lane) const {
    T value;
    __builtin_memcpy(&value, &meeting.values[lane % LANES], sizeof value);
    return value;
  }

  // Over the present lanes before `end`.
  T fold(T result, uint end, T (*combine)(T, T)) const {
    for (uint lane = 0; lane < end; lane++)
      if (meeting.present >> lane & 1) result = combine(result, of(lane));
    return result;
  }

private:
  static Value wrap(T own) {
    Value value;
    __builtin_memcpy(&value, &own, sizeof own);
    return value;
  }
};

} // namespace cpu

namespace metal {

enum class mem_flags { mem_none, mem_device, mem_threadgroup };

inline void threadgroup_barrier(mem_flags, CALLER) { cpu::wait_at_barrier(line); }
inline void simdgroup_barrier(mem_flags, CALLER) { cpu::meet({}, line); }

inline ulong simd_ballot(bool vote, CALLER) { return cpu::ballot(vote, line); }
inline bool simd_any(bool vote, CALLER) { return cpu::ballot(vote, line); }
inline bool simd_all(bool vote, CALLER) { return !cpu::ballot(!vote, line); }

template <class T> T simd_broadcast_first(T own, CALLER) {
  cpu::Offers<T> offers(own, line);
  return offers.of(ctz(offers.meeting.present));
}

#define GATHER(name, source)                                                                       \
  template <class T> T name(T own, ushort given, CALLER) {                                         \
    return cpu::Offers<T>(own, line).of(source);                                                   \
  }

GATHER(simd_broadcast, given)
GATHER(simd_shuffle, given)
GATHER(simd_shuffle_xor, cpu::lane() ^ given)
GATHER(simd_shuffle_up, cpu::lane() - given)
GATHER(simd_shuffle_down, cpu::lane() + given)
GATHER(quad_broadcast, cpu::lane() / 4 * 4 + given)
GATHER(quad_shuffle_xor, cpu::lane() ^ given)

#define FOLD(name, start, end, expression)                                                         \
  template <class T> T name(T own, CALLER) {                                                       \
    return cpu::Offers<T>(own, line).fold(start, end, [](T a, T b) -> T { return expression; });   \
  }

FOLD(simd_sum, T(0), cpu::LANES, a + b)
FOLD(simd_product, T(1), cpu::LANES, (a * b))
FOLD(simd_min, own, cpu::LANES, min(a, b))
FOLD(simd_max, own, cpu::LANES, max(a, b))
FOLD(simd_and, own, cpu::LANES, a bitand b)
FOLD(simd_or, own, cpu::LANES, a bitor b)
FOLD(simd_xor, T(0), cpu::LANES, a xor b)
FOLD(simd_prefix_exclusive_sum, T(0), cpu::lane(), a + b)
FOLD(simd_prefix_inclusive_sum, T(0), cpu::lane() + 1, a + b)
FOLD(simd_prefix_exclusive_product, T(1), cpu::lane(), (a * b))
FOLD(simd_prefix_inclusive_product, T(1), cpu::lane() + 1, (a * b))

} // namespace metal

#undef CALLER
#undef GATHER
#undef FOLD
