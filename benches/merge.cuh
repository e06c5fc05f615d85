// CUB's stable merge sort of f32 keys by a comparison, with indices that are ready made.

#pragma once

#include "timing.cuh"

#include <cub/device/device_merge_sort.cuh>

#include <optional>

struct Less {
  __device__ bool operator()(float a, float b) const { return a < b; }
};

std::optional<float> time_merge(const std::vector<std::string> &args) {
  const auto input = read_file<float>(args[1]);
  const auto order = read_file<uint32_t>(args[2]);
  const int count = static_cast<int>(input.size());
  const float *unsorted = upload(input);
  float *keys = allocate<float>(count);
  uint32_t *indices = allocate<uint32_t>(count);

  Stopwatch watch;
  size_t bytes = 0;
  auto sort = [&](void *scratch) {
    CHECK(cub::DeviceMergeSort::StableSortPairs(scratch, bytes, keys, indices, count, Less{},
                                                watch.stream));
  };
  auto restore = [&] {
    CHECK(cudaMemcpyAsync(keys, unsorted, count * sizeof(float), cudaMemcpyDeviceToDevice,
                          watch.stream));
    fill_with_positions<<<blocks_for(count), THREADS, 0, watch.stream>>>(indices, count, 1);
    CHECK(cudaGetLastError());
  };
  sort(nullptr);
  void *scratch = allocate<char>(bytes);
  const float micros = watch.median_micros(restore, [&] { sort(scratch); }, true);
  return download(indices, count) == order ? std::optional(micros) : std::nullopt;
}
