// Thrust's gather and scatter, on the inputs of `wgsort bench gather/N` and `scatter/N`.

#pragma once

#include "timing.cuh"

#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>

#include <optional>

// Aligned as far as it can be, so that it moves in the widest loads.
template <int BYTES> struct alignas(BYTES < 16 ? BYTES : 16) Item {
  uint32_t words[BYTES / 4];
  bool operator==(const Item &other) const {
    return std::equal(words, words + BYTES / 4, other.words);
  }
};

template <typename T>
std::optional<float> time_move_of(bool gathers, const std::vector<uint32_t> &indices,
                                  const std::string &values_file) {
  const auto values = read_file<T>(values_file);
  const size_t count = indices.size();
  const uint32_t *map = upload(indices);
  const T *source = upload(values);
  T *sink = allocate<T>(count);

  Stopwatch watch;
  const auto policy = thrust::cuda::par_nosync.on(watch.stream);
  const float micros = watch.median_micros(
      [&] { CHECK(cudaMemsetAsync(sink, 0xff, count * sizeof(T), watch.stream)); },
      [&] {
        if (gathers)
          thrust::gather(policy, map, map + count, source, sink);
        else
          thrust::scatter(policy, source, source + count, map, sink);
      },
      true);
  const auto moved = download(sink, count);
  for (size_t i = 0; i < count; ++i)
    if (!(gathers ? moved[i] == values[indices[i]] : moved[indices[i]] == values[i]))
      return std::nullopt;
  return micros;
}

// The arguments are those of a step, whose keys are the indices.
std::optional<float> time_move(const std::vector<std::string> &args) {
  if (args[0].rfind("scatter-last-wins", 0) == 0) refuse(); // Thrust lets any item win.
  const bool gathers = args[0].rfind("gather", 0) == 0;
  const auto indices = read_file<uint32_t>(args[1]);
  switch (std::filesystem::file_size(args[2]) / indices.size()) {
  case 4:
    return time_move_of<uint32_t>(gathers, indices, args[2]);
  case 8:
    return time_move_of<Item<8>>(gathers, indices, args[2]);
  case 16:
    return time_move_of<Item<16>>(gathers, indices, args[2]);
  case 64:
    return time_move_of<Item<64>>(gathers, indices, args[2]);
  default:
    refuse();
  }
}
