"""PyTorch's search, on the inputs of `wgsort bench search/N`. It has no merge."""

from collections.abc import Callable

import numpy as np

from cases import Outcome, Step

CALLS_PER_GRAPH = 4


def time_search(step: Step, median_when_warm: Callable[[Callable[[], float]], float]) -> Outcome:
    import torch

    dtype = "<i8" if "-i64" in step.name else "<f4" if "-f32" in step.name else "<i4"
    keys, queries = (
        torch.from_numpy(np.fromfile(file, dtype)).cuda()
        for file in (step.keys_file, step.values_file)
    )
    bounds = torch.searchsorted(keys, queries, out_int32=True)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS_PER_GRAPH):
            torch.searchsorted(keys, queries, out_int32=True, out=bounds)
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def micros() -> float:
        graph.replay()  # Lets the host get ahead of the card.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) * 1e3 / CALLS_PER_GRAPH

    median = median_when_warm(micros)
    # A lower bound follows a key that is less than the query, and is at one that is not.
    at, last = bounds.long(), len(keys) - 1
    follows_less = (at == 0) | (keys[(at - 1).clamp(0, last)] < queries)
    is_at_no_less = (at == len(keys)) | (keys[at.clamp(0, last)] >= queries)
    return median if bool((follows_less & is_at_no_less).all()) else "wrong"
