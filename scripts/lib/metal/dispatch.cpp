// Runs a kernel's threads as fibres, in the orders that are hardest on a missing barrier.
//
// A SIMD-group goes all the way to its next barrier before another starts, and each of its lanes
// all the way to its next SIMD call. Lanes, SIMD-groups and threadgroups take their turns in
// shuffled order, and threadgroup memory starts as rubbish. The seed is fixed.

#include "dispatch.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>
#include <setjmp.h>
#include <span>
#include <stdexcept>
#include <string>
#include <ucontext.h>
#include <vector>

namespace cpu {
namespace {

constexpr uint MOST_THREADS = 1024;
// An unrolled kernel that is not optimised has a large frame. Pages that stay unused cost nothing.
constexpr size_t STACK_BYTES = 1 << 20;

enum class State { Ready, Meeting, AtBarrier, Returned };

struct Fibre {
  Thread thread;
  State state;
  // Where it waits.
  int line;
  Value offer;
  jmp_buf context;
  std::unique_ptr<char[]> stack;
};

Fibre fibres[MOST_THREADS], *running;
jmp_buf scheduler;
const Kernel *current;
// Of the SIMD-group whose turn it is, with the lanes whose offer starts with a true byte.
Meeting meeting;
uint votes;
std::minstd_rand dice;

// Unlike `swapcontext`, these jumps make no system call.
[[gnu::noinline]] void pause(State state, int line) {
  running->state = state;
  running->line = line;
  if (!_setjmp(running->context)) _longjmp(scheduler, 1);
}

void live() {
  while (true) {
    current->run(running->thread);
    pause(State::Returned, 0);
  }
}

[[gnu::noinline]] void start(Fibre &fibre) {
  fibre.stack = std::make_unique_for_overwrite<char[]>(STACK_BYTES);
  ucontext_t first;
  getcontext(&first);
  // Stacks that all began at one offset in a page would compete for a few cache lines.
  first.uc_stack = {fibre.stack.get(), 0, STACK_BYTES - dice() % 4096 * 16};
  first.uc_link = nullptr;
  makecontext(&first, live, 0);
  setcontext(&first);
}

[[gnu::noinline]] void resume(Fibre &fibre) {
  running = &fibre;
  if (_setjmp(scheduler)) return;
  if (!running->stack) start(*running);
  _longjmp(running->context, 1);
}

std::vector<uint> shuffled(uint count) {
  std::vector<uint> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), dice);
  return order;
}

std::string place(const Fibre &fibre) {
  return "thread " + std::to_string(fibre.thread.thread_index_in_threadgroup) +
         (fibre.state == State::Returned ? " has returned"
                                         : " waits at line " + std::to_string(fibre.line));
}

void expect_together(const Fibre &one, const Fibre &other) {
  if (one.line != other.line) throw std::runtime_error(place(one) + ", but " + place(other));
}

// Readies the lanes that wait in a SIMD call, and returns whether there are any.
bool convene(std::span<Fibre> lanes) {
  std::memset(&meeting, 0xa5, sizeof meeting);
  meeting.present = votes = 0;
  for (uint lane = 0; lane < lanes.size(); lane++) {
    if (lanes[lane].state != State::Meeting) continue;
    meeting.present |= 1u << lane;
    meeting.values[lane] = lanes[lane].offer;
    votes |= uint(lanes[lane].offer.bytes[0] != 0) << lane;
    expect_together(lanes[__builtin_ctz(meeting.present)], lanes[lane]);
    lanes[lane].state = State::Ready;
  }
  return meeting.present;
}

void run_to_barrier(std::span<Fibre> lanes) {
  do {
    for (uint lane : shuffled(lanes.size()))
      if (lanes[lane].state == State::Ready) resume(lanes[lane]);
  } while (convene(lanes));
}

void run_threadgroup(std::span<Fibre> threads) {
  do {
    for (Fibre &fibre : threads) fibre.state = State::Ready;
    for (uint nth : shuffled(threads[0].thread.simdgroups_per_threadgroup)) {
      auto rest = threads.subspan(nth * LANES);
      run_to_barrier(rest.first(std::min<size_t>(LANES, rest.size())));
    }
    for (Fibre &fibre : threads) expect_together(threads[0], fibre);
  } while (threads[0].state != State::Returned);
}

} // namespace

void wait_at_barrier(int line) { pause(State::AtBarrier, line); }

const Meeting &meet(const Value &value, int line) {
  running->offer = value;
  pause(State::Meeting, line);
  return meeting;
}

uint ballot(bool vote, int line) {
  meet({vote}, line);
  return votes;
}

uint lane() { return running->thread.thread_index_in_simdgroup; }

void dispatch(const Kernel &kernel, uint threadgroups, char *const *buffers, const uint *sizes) {
  if (kernel.threads > MOST_THREADS) throw std::runtime_error("it has too many threads");
  current = &kernel;
  std::vector<uint> shared(kernel.shared_bytes / sizeof(uint) + 1);
  for (uint group : shuffled(threadgroups)) {
    std::generate(shared.begin(), shared.end(), std::ref(dice));
    for (uint index = 0; index < kernel.threads; index++)
      fibres[index].thread = {
          .buffers = buffers,
          .sizes = sizes,
          .shared = shared.data(),
          .thread_index_in_threadgroup = index,
          .thread_index_in_simdgroup = index % LANES,
          .threads_per_simdgroup = LANES,
          .simdgroup_index_in_threadgroup = index / LANES,
          .simdgroups_per_threadgroup = (kernel.threads + LANES - 1) / LANES,
          .thread_position_in_threadgroup = {index, 0u, 0u},
          .thread_position_in_grid = {group * kernel.threads + index, 0u, 0u},
          .threadgroup_position_in_grid = {group, 0u, 0u},
          .threadgroups_per_grid = {threadgroups, 1u, 1u},
      };
    run_threadgroup({fibres, kernel.threads});
  }
}

} // namespace cpu
