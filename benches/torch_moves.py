"""PyTorch's gather and scatter, on the inputs of `wgsort bench gather/N` and `scatter/N`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cases import Outcome, Step

CALLS_PER_GRAPH = 4


def time_move(step: Step, median_when_warm: Callable[[Callable[[], float]], float]) -> Outcome:
    """The fastest of the calls and index types that PyTorch has for it."""
    import torch

    if step.name.startswith("scatter-last-wins"):
        return "refuses"  # It lets any item win.
    narrow = torch.from_numpy(np.fromfile(step.keys_file, "<i4")).cuda()
    wide = narrow.long()
    words = torch.from_numpy(np.fromfile(step.values_file, "<i4")).cuda().view(len(narrow), -1)
    # One number an item, where there is a type of its size.
    whole = {1: torch.int32, 2: torch.int64, 4: torch.complex128}.get(words.shape[1])
    values = words.view(whole).squeeze(1) if whole else words
    out = torch.empty_like(values)

    gathers = step.name.startswith("gather")
    calls: list[Callable[[], Any]]
    if gathers:
        calls = [partial(torch.index_select, values, 0, it, out=out) for it in (narrow, wide)]
        calls += [partial(torch.take, values, wide, out=out)] if whole else []
    else:
        calls = [
            partial(out.index_copy_, 0, wide, values),
            partial(out.index_put_, (wide,), values),
        ]
        calls += [partial(out.scatter_, 0, wide, values)] if whole else []

    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def micros(graph: Any) -> float:
        graph.replay()  # Lets the host get ahead of the card.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) * 1e3 / CALLS_PER_GRAPH

    times = []
    for call in calls:
        out.zero_()
        call()
        moved = out.view(torch.int32).view_as(words)
        if not (moved.equal(words[wide]) if gathers else words.equal(moved[wide])):
            return "wrong"
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            for _ in range(CALLS_PER_GRAPH):
                call()
        times.append(median_when_warm(partial(micros, graph)))
    return min(times)
