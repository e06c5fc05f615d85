"""PyTorch's gather and scatter, on the inputs of `wgsort bench gather/N` and `scatter/N`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from cases import Outcome, Step
from torch_graph import replayer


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

    times = []
    for call in calls:
        out.zero_()
        call()
        moved = out.view(torch.int32).view_as(words)
        if not (moved.equal(words[wide]) if gathers else words.equal(moved[wide])):
            return "wrong"
        times.append(median_when_warm(replayer(call)))
    return min(times)
