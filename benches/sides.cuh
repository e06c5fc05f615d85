// Thrust's search, and CUB's and Thrust's merges, on the inputs of `wgsort bench search/N` and
// `merge/N`.

#pragma once

#include "timing.cuh"

#include <cub/device/device_merge.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/merge.h>
#if __has_include(<cub/device/device_find.cuh>)
#include <cub/device/device_find.cuh>
#endif

#include <functional>
#include <numeric>
#include <optional>

// Thrust's scratch, allocated once, so that its calls can be replayed as a graph.
struct ReadyScratch {
  using value_type = char;
  static constexpr size_t BYTES = 1 << 26;
  char *memory = ::allocate<char>(BYTES);

  char *allocate(std::ptrdiff_t bytes) {
    if (size_t(bytes) > BYTES) fail("Thrust wants more scratch than sides.cuh has");
    return memory;
  }
  void deallocate(char *, size_t) {}
};

// The fastest call, or nothing if any is wrong.
template <typename Key> std::optional<float> time_sides_of(const std::vector<std::string> &args) {
  const bool searches = args[0].rfind("search", 0) == 0;
  const bool has_values = args[0].rfind("merge-pairs", 0) == 0;
  const auto first = read_file<Key>(args[1]), other = read_file<Key>(args[2]);
  const int m = static_cast<int>(first.size()), n = static_cast<int>(other.size());
  std::vector<uint32_t> positions(m + n), words;
  std::iota(positions.begin(), positions.end(), 0u);
  std::vector<Key> keys;
  if (searches) {
    words.resize(n);
  } else {
    for (int i = 0, j = 0; i + j < m + n;) {
      const bool takes_first = j == n || (i < m && !(other[j] < first[i]));
      if (has_values) words.push_back(takes_first ? i : m + j);
      keys.push_back(takes_first ? first[i++] : other[j++]);
    }
  }

  const Key *a = upload(first), *b = upload(other);
  const uint32_t *values = upload(positions);
  Key *keys_out = allocate<Key>(keys.size());
  uint32_t *words_out = allocate<uint32_t>(words.size());
  Stopwatch watch;
  ReadyScratch scratch;
  size_t bytes = ReadyScratch::BYTES;
  const auto policy = thrust::cuda::par_nosync(scratch).on(watch.stream);
  const cuda::std::less<Key> less;
  std::vector<std::function<void()>> calls;
  if (searches) {
    calls.push_back([&] { thrust::lower_bound(policy, a, a + m, b, b + n, words_out); });
#if __has_include(<cub/device/device_find.cuh>)
    calls.push_back([&] {
      CHECK(cub::DeviceFind::LowerBound(scratch.memory, bytes, a, m, b, n, words_out, less,
                                        watch.stream));
    });
#endif
  } else if (has_values) {
    calls.push_back([&] {
      CHECK(cub::DeviceMerge::MergePairs(scratch.memory, bytes, a, values, m, b, values + m, n,
                                         keys_out, words_out, less, watch.stream));
    });
    calls.push_back([&] {
      thrust::merge_by_key(policy, a, a + m, b, b + n, values, values + m, keys_out, words_out);
    });
  } else {
    calls.push_back([&] {
      CHECK(cub::DeviceMerge::MergeKeys(scratch.memory, bytes, a, m, b, n, keys_out, less,
                                        watch.stream));
    });
    calls.push_back([&] { thrust::merge(policy, a, a + m, b, b + n, keys_out); });
  }

  const Key *blank = upload(std::vector<Key>(m + n));
  auto restore = [&] {
    CHECK(cudaMemcpyAsync(keys_out, blank, sizeof(Key) * keys.size(), cudaMemcpyDeviceToDevice,
                          watch.stream));
    CHECK(cudaMemcpyAsync(words_out, blank, 4 * words.size(), cudaMemcpyDeviceToDevice,
                          watch.stream));
  };
  std::optional<float> fastest;
  for (const auto &call : calls) {
    const float micros = watch.median_micros(restore, call, true);
    const auto found = download(words_out, words.size());
    // A search on the host would take far longer than a look at each bound's neighbours.
    for (int j = 0; searches && j < n; ++j) {
      const uint32_t at = found[j];
      if (at > first.size() || (at > 0 && !(first[at - 1] < other[j])) ||
          (at < first.size() && first[at] < other[j]))
        return std::nullopt;
    }
    if (!searches && (download(keys_out, keys.size()) != keys || found != words))
      return std::nullopt;
    fastest = std::min(micros, fastest.value_or(micros));
  }
  return fastest;
}

std::optional<float> time_sides(const std::vector<std::string> &args) {
  if (args[0].find("-i64") != std::string::npos) return time_sides_of<int64_t>(args);
  if (args[0].find("-f32") != std::string::npos) return time_sides_of<float>(args);
  return time_sides_of<int32_t>(args);
}
