"""PyTorch's search, on the inputs of `wgsort bench search/N`. It has no merge."""

from collections.abc import Callable

import numpy as np

from cases import Outcome, Step
from torch_graph import replayer


def time_search(step: Step, median_when_warm: Callable[[Callable[[], float]], float]) -> Outcome:
    import torch

    dtype = "<i8" if "-i64" in step.name else "<f4" if "-f32" in step.name else "<i4"
    keys, queries = (
        torch.from_numpy(np.fromfile(file, dtype)).cuda()
        for file in (step.keys_file, step.values_file)
    )
    bounds = torch.searchsorted(keys, queries, out_int32=True)
    median = median_when_warm(
        replayer(lambda: torch.searchsorted(keys, queries, out_int32=True, out=bounds))
    )
    # A lower bound follows a key that is less than the query, and is at one that is not.
    at, last = bounds.long(), len(keys) - 1
    follows_less = (at == 0) | (keys[(at - 1).clamp(0, last)] < queries)
    is_at_no_less = (at == len(keys)) | (keys[at.clamp(0, last)] >= queries)
    return median if bool((follows_less & is_at_no_less).all()) else "wrong"
