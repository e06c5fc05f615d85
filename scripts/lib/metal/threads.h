// What a kernel and the program that runs it know of each other.

#pragma once

#include "vectors.h"

namespace cpu {

using metal::uint, metal::uint3;

// In a SIMD-group of Apple's.
constexpr uint LANES = 32;

// A thread's arguments. Its builtins have Metal's names.
struct Thread {
  // By slot.
  char *const *buffers;
  const uint *sizes;
  // The threadgroup's memory.
  void *shared;
  uint thread_index_in_threadgroup, thread_index_in_simdgroup, threads_per_simdgroup;
  uint simdgroup_index_in_threadgroup, simdgroups_per_threadgroup;
  uint3 thread_position_in_threadgroup, thread_position_in_grid;
  uint3 threadgroup_position_in_grid, threadgroups_per_grid;
};

// Each compiled kernel exports one, as `entry`.
struct Kernel {
  uint threads, shared_bytes;
  void (*run)(const Thread &);
};

// Room for any scalar or vector.
struct Value {
  char bytes[sizeof(metal::ulong4)];
};

// What the lanes of a SIMD-group brought to one call. Absent lanes have rubbish.
struct Meeting {
  uint present;
  Value values[LANES];
};

// These take the line of the call, at which all threads that meet must be.

// Waits for the whole threadgroup.
void wait_at_barrier(int line);
// Waits for each lane of the SIMD-group that has neither returned nor gone on to a barrier.
const Meeting &meet(const Value &value, int line);
// The same, with a bit for each of those lanes that votes yes.
uint ballot(bool vote, int line);

// That of the thread which is running.
uint lane();

} // namespace cpu
