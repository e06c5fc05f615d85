// Times CUB on one case of `wgsort bench`. Prints the median in microseconds, "wrong" or
// "refuses".
//
//   cub KEY PAYLOAD LOW_BIT HIGH_BIT KEYS_FILE ORDER_FILE [rows LENGTH | offsets FILE]
//   cub STEP KEYS_FILE VALUES_FILE FLAGS_FILE, for the steps of around.cuh, moves.cuh and sides.cuh
//   cub top KEY ROW_LENGTH KEYS_FILE ORDER_FILE, for the top-k of top.cuh
//   cub merge KEYS_FILE ORDER_FILE, for the merge sort of merge.cuh
//
// TIMERS lists the keys and payloads. KEYS_FILE holds raw keys, and the other files 32-bit words.
// A value's words count up from its input position, so the sorted values must follow ORDER_FILE,
// and the sorted keys must be the input gathered by it.

// A top-k that needs a newer card is then refused when it runs, instead of failing the build.
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT

#include "around.cuh"
#include "merge.cuh"
#include "moves.cuh"
#include "sides.cuh"
#include "timing.cuh"
#include "top.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

// The payload of a sort of keys alone.
using None = cub::NullType;
template <typename Value> constexpr int WORDS = sizeof(Value) / 4;

// Keys are held and compared as their bits.
template <typename Key> using Bits = typename cub::Traits<Key>::UnsignedBits;

// Others are timed only as one array, as each segmented sort takes nvcc long to compile.
template <typename Key, typename Value>
constexpr bool TAKES_SEGMENTS =
    (sizeof(Key) == 4 || std::is_same_v<Key, int64_t>) && sizeof(Value) <= 4;

// One case, on the device.
template <typename Word> struct Case {
  int count;
  int value_words;
  int low_bit, high_bit;
  const Word *input;
  const uint32_t *order;
  int segments;
  const int *offsets; // Null for a single array.
};

template <typename Word>
__global__ void find_mismatch(Case<Word> c, const Word *keys, const uint32_t *values, int *found) {
  int i = blockIdx.x * THREADS + threadIdx.x;
  if (i >= c.count) return;
  uint32_t source = c.order[i];
  if (keys[i] != c.input[source]) *found = 1;
  for (int word = 0; word < c.value_words; ++word)
    if (values[size_t(i) * c.value_words + word] != source + word) *found = 1;
}

enum class Algorithm { Radix, SegmentedRadix, Segmented };

// Sorts through CUB's double buffers: its fastest interface, as it may overwrite the input.
template <typename Key, typename Value> class Bench {
  static constexpr bool HAS_VALUES = WORDS<Value> > 0;

public:
  explicit Bench(const Case<Bits<Key>> &c) : c(c) {
    keys = {allocate<Key>(c.count), allocate<Key>(c.count)};
    if (HAS_VALUES) values = {allocate<Value>(c.count), allocate<Value>(c.count)};
  }

  // The median time, or nothing if the output is wrong.
  std::optional<float> median_micros(Algorithm algorithm) {
    size_t bytes = 0;
    CHECK(sort(algorithm, nullptr, bytes));
    void *scratch = allocate<char>(bytes);
    auto enqueue = [&] { CHECK(sort(algorithm, scratch, bytes)); };
    // The segmented sort reads its size classes back on the host, which no graph can hold.
    const bool as_graph = algorithm != Algorithm::Segmented;
    float micros = watch.median_micros([&] { restore_input(); }, enqueue, as_graph);
    return output_is_right() ? std::optional(micros) : std::nullopt;
  }

private:
  // Sorts from the first buffer of each pair, and leaves Current() on the result.
  cudaError_t sort(Algorithm algorithm, void *scratch, size_t &bytes) {
    using Radix = cub::DeviceRadixSort;
    keys.selector = values.selector = 0;

    if constexpr (TAKES_SEGMENTS<Key, Value>)
      if (algorithm != Algorithm::Radix) return sort_segments(algorithm, scratch, bytes);
    if constexpr (HAS_VALUES)
      return Radix::SortPairs(scratch, bytes, keys, values, c.count, c.low_bit, c.high_bit, stream);
    else
      return Radix::SortKeys(scratch, bytes, keys, c.count, c.low_bit, c.high_bit, stream);
  }

  cudaError_t sort_segments(Algorithm algorithm, void *scratch, size_t &bytes) {
    using SegmentedRadix = cub::DeviceSegmentedRadixSort;
    using Segmented = cub::DeviceSegmentedSort;
    const int *begins = c.offsets, *ends = c.offsets + 1;
    const bool by_radix = algorithm == Algorithm::SegmentedRadix;
    if constexpr (HAS_VALUES)
      return by_radix ? SegmentedRadix::SortPairs(scratch, bytes, keys, values, c.count, c.segments,
                                                  begins, ends, c.low_bit, c.high_bit, stream)
                      : Segmented::StableSortPairs(scratch, bytes, keys, values, c.count,
                                                   c.segments, begins, ends, stream);
    else
      return by_radix ? SegmentedRadix::SortKeys(scratch, bytes, keys, c.count, c.segments, begins,
                                                 ends, c.low_bit, c.high_bit, stream)
                      : Segmented::StableSortKeys(scratch, bytes, keys, c.count, c.segments, begins,
                                                  ends, stream);
  }

  void restore_input() {
    CHECK(cudaMemcpyAsync(keys.d_buffers[0], c.input, c.count * sizeof(Key),
                          cudaMemcpyDeviceToDevice, stream));
    if (!HAS_VALUES) return;
    fill_with_positions<<<blocks_for(c.count), THREADS, 0, stream>>>(
        reinterpret_cast<uint32_t *>(values.d_buffers[0]), c.count, c.value_words);
    CHECK(cudaGetLastError());
  }

  bool output_is_right() {
    int *found = upload(std::vector<int>{0});
    find_mismatch<<<blocks_for(c.count), THREADS, 0, stream>>>(
        c, reinterpret_cast<const Bits<Key> *>(keys.Current()),
        reinterpret_cast<const uint32_t *>(values.Current()), found);
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(stream));
    int wrong = 0;
    CHECK(cudaMemcpy(&wrong, found, sizeof wrong, cudaMemcpyDeviceToHost));
    return !wrong;
  }

  const Case<Bits<Key>> c;
  Stopwatch watch;
  const cudaStream_t stream = watch.stream;
  cub::DoubleBuffer<Key> keys;
  cub::DoubleBuffer<Value> values;
};

std::vector<int> row_offsets(int count, int length) {
  if (length <= 0 || count % length != 0) fail("the row length must divide the number of keys");
  std::vector<int> offsets(count / length + 1);
  for (size_t row = 0; row < offsets.size(); ++row) offsets[row] = static_cast<int>(row) * length;
  return offsets;
}

template <typename Word>
Case<Word> load_case(const std::vector<std::string> &args, int value_words) {
  Case<Word> c{};
  c.value_words = value_words;
  c.low_bit = std::stoi(args[2]);
  c.high_bit = std::stoi(args[3]);
  auto input = read_file<Word>(args[4]);
  auto order = read_file<uint32_t>(args[5]);
  if (input.empty() || input.size() != order.size())
    fail("the keys and their order must have the same length, above zero");
  c.count = static_cast<int>(input.size());
  c.input = upload(input);
  c.order = upload(order);
  if (args.size() == 8) {
    auto offsets =
        args[6] == "rows" ? row_offsets(c.count, std::stoi(args[7])) : read_file<int>(args[7]);
    c.segments = static_cast<int>(offsets.size()) - 1;
    c.offsets = upload(offsets);
  }
  return c;
}

// The time of the fastest algorithm that fits the case, or nothing if any of them is wrong.
template <typename Key, typename Value>
std::optional<float> fastest_micros(const std::vector<std::string> &args) {
  if (!TAKES_SEGMENTS<Key, Value> && args.size() != 6) refuse();
  const auto c = load_case<Bits<Key>>(args, WORDS<Value>);
  Bench<Key, Value> bench(c);
  if (!c.offsets) return bench.median_micros(Algorithm::Radix);
  auto radix = bench.median_micros(Algorithm::SegmentedRadix);
  // The segmented sort takes no bit range.
  if (c.high_bit - c.low_bit < 8 * int{sizeof(Key)}) return radix;
  auto segmented = bench.median_micros(Algorithm::Segmented);
  if (!radix || !segmented) return std::nullopt;
  return std::min(*radix, *segmented);
}

const std::map<std::string, std::optional<float> (*)(const std::vector<std::string> &)> TIMERS = {
    {"u8 pairs", fastest_micros<uint8_t, uint32_t>},
    {"u16 keys", fastest_micros<uint16_t, None>},
    {"f16 pairs", fastest_micros<__half, uint32_t>},
    {"u32 keys", fastest_micros<uint32_t, None>},
    {"u32 pairs", fastest_micros<uint32_t, uint32_t>},
    {"u32 pairs-8B", fastest_micros<uint32_t, uint64_t>},
    {"u32 pairs-16B", fastest_micros<uint32_t, uint4>},
    {"i32 keys", fastest_micros<int32_t, None>},
    {"i32 pairs", fastest_micros<int32_t, uint32_t>},
    {"f32 keys", fastest_micros<float, None>},
    {"f32 pairs", fastest_micros<float, uint32_t>},
    {"u64 keys", fastest_micros<uint64_t, None>},
    {"u64 pairs", fastest_micros<uint64_t, uint32_t>},
    {"u64 pairs-8B", fastest_micros<uint64_t, uint64_t>},
    {"i64 pairs", fastest_micros<int64_t, uint32_t>},
    {"f64 keys", fastest_micros<double, None>},
    {"f64 pairs", fastest_micros<double, uint32_t>},
};

std::optional<float> time_case(const std::vector<std::string> &args) {
  if (args.size() == 3 && args[0] == "merge") return time_merge(args);
  if (args.size() == 4 && (args[0].rfind("gather", 0) == 0 || args[0].rfind("scatter", 0) == 0))
    return time_move(args);
  if (args.size() == 4 && (args[0].rfind("search", 0) == 0 || args[0].rfind("merge", 0) == 0))
    return time_sides(args);
  if (args.size() == 4) return time_step(args);
  if (args.size() == 5 && args[0] == "top") return time_top(args);
  if (args.size() != 6 && args.size() != 8) fail("usage: see the top of cub.cu");
  const auto timer = TIMERS.find(args[0] + " " + args[1]);
  if (timer == TIMERS.end()) fail("TIMERS in cub.cu has no row for " + args[0] + " " + args[1]);
  return timer->second(args);
}

int main(int argc, char **argv) {
  if (auto micros = time_case({argv + 1, argv + argc}))
    std::printf("%.2f\n", *micros);
  else
    std::puts("wrong");
}
