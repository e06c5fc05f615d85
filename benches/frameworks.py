#!/usr/bin/env python3
"""Times PyTorch or JAX on matrices, top-k and medians: `frameworks.py torch|jax < CASES.json`.

Prints one line a case: the median in microseconds, "wrong" or "refuses". One process takes all the
cases because importing a framework is slow. It imports first, and opens the GPU only once the cases
have arrived, so it can be started while something else is being timed.
"""

import importlib
import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

from cases import ABSENT_STATUS, Case, Outcome, Step


def absent(why: object) -> NoReturn:
    print(why, file=sys.stderr)
    sys.exit(ABSENT_STATUS)


try:
    import numpy as np
    from numpy.typing import NDArray

    from torch_moves import time_move
    from torch_search import time_search
except ImportError as error:
    absent(error)

RUNS = 9
WARM_UP_SECONDS = 0.4
CALLS_PER_BATCH = 20
# The key types that NumPy has, by their bytes.
CODES = ["u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]
DTYPES = {f"{code[0]}{8 * int(code[1])}": f"<{code}" for code in CODES}


@dataclass
class Measurement:
    micros: float
    keys: NDArray[Any]
    indices: NDArray[Any] | None  # Positions along the sorted axis.


# Gives None for a case that the framework refuses.
Timer = Callable[[Case, NDArray[Any]], Measurement | None]


def median_when_warm(batch_micros: Callable[[], float]) -> float:
    """Keeps the card busy before measuring, as a lightly loaded one lowers its clock."""
    batch_micros()  # Compiles and allocates.
    end = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < end:
        batch_micros()
    return statistics.median(batch_micros() for _ in range(RUNS))


def open_torch() -> Timer:
    import torch

    if not torch.cuda.is_available():
        absent("PyTorch sees no GPU")

    def measure(case: Case, host_keys: NDArray[Any]) -> Measurement | None:
        keys = torch.from_numpy(host_keys).cuda()
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

        def sort() -> Any:
            if case.is_median:
                return torch.median(keys, dim=-1)
            if case.top is not None:
                return torch.topk(keys, case.top, dim=-1, largest=True, sorted=True)
            return torch.sort(keys, dim=case.axis, stable=True)

        def batch_micros(call: Callable[[], Any] = sort) -> float:
            call()  # Lets the host get ahead of the card, which hides the launch cost.
            start.record()
            for _ in range(CALLS_PER_BATCH):
                call()
            stop.record()
            stop.synchronize()
            return float(start.elapsed_time(stop)) * 1e3 / CALLS_PER_BATCH

        try:
            sorted_keys, indices = sort()
        except RuntimeError as error:
            if "not implemented" in str(error):  # Unsigned keys have few kernels.
                return None
            raise
        micros = median_when_warm(batch_micros)
        if case.is_median:
            sorted_keys, indices = sorted_keys.unsqueeze(-1), indices.unsqueeze(-1)
            if keys.dim() == 1:  # Without `dim` it gives no index, and takes another algorithm.
                micros = min(micros, median_when_warm(lambda: batch_micros(keys.median)))
        return Measurement(micros, sorted_keys.cpu().numpy(), indices.cpu().numpy())

    return measure


def open_jax() -> Timer:
    import jax

    if jax.default_backend() == "cpu":
        absent("JAX sees no GPU")

    def measure(case: Case, host_keys: NDArray[Any]) -> Measurement:
        def sort_along_axis(keys: Any) -> Any:
            if case.top is not None:
                return jax.lax.top_k(keys, case.top)
            operands = [keys]
            if case.has_values:
                operands.append(jax.lax.broadcasted_iota(np.int32, keys.shape, case.axis))
            return jax.lax.sort(operands, dimension=case.axis, is_stable=True, num_keys=1)

        # Without this, JAX narrows 64-bit keys to 32 bits.
        jax.config.update("jax_enable_x64", case.key_bytes == 8)
        sort = jax.jit(sort_along_axis)
        keys = jax.device_put(host_keys)

        # JAX offers no GPU timer, so a batch of asynchronous calls shares one wait.
        def batch_micros() -> float:
            start = time.perf_counter()
            for _ in range(CALLS_PER_BATCH):
                output = sort(keys)
            jax.block_until_ready(output)
            return (time.perf_counter() - start) * 1e6 / CALLS_PER_BATCH

        micros = median_when_warm(batch_micros)
        output = [np.asarray(array) for array in sort(keys)]
        return Measurement(micros, output[0], output[1] if case.has_values else None)

    return measure


def bits_of(keys: NDArray[Any]) -> NDArray[Any]:
    return keys.view(f"<u{keys.itemsize}")


def sort_is_right(case: Case, keys: NDArray[Any], result: Measurement) -> bool:
    order = np.fromfile(case.order_file, "<u4").reshape(case.shape)
    if not np.array_equal(bits_of(result.keys), bits_of(keys).ravel()[order]):
        return False
    columns = case.shape[1]
    along_axis = order // columns if case.axis == 0 else order % columns
    return result.indices is None or np.array_equal(result.indices, along_axis)


def top_is_right(case: Case, keys: NDArray[Any], result: Measurement) -> bool:
    """Accepts any choice and order among equal keys, as torch.topk promises none."""
    bits, indices = bits_of(keys), result.indices
    order = np.fromfile(case.order_file, "<u4").reshape(*case.shape[:-1], -1)
    expected = bits.ravel()[order]
    return (
        np.array_equal(bits_of(result.keys), expected)
        and indices is not None
        and bool(np.all((indices >= 0) & (indices < case.shape[-1])))
        and bool(np.all(np.diff(np.sort(indices)) > 0))
        and np.array_equal(np.take_along_axis(bits, indices, axis=-1), expected)
    )


def run(case: Case, measure: Timer) -> Outcome:
    if case.key not in DTYPES:
        return "refuses"
    keys = np.fromfile(case.keys_file, DTYPES[case.key]).reshape(case.shape)
    result = measure(case, keys)
    if result is None:
        return "refuses"
    is_right = sort_is_right if case.top is None else top_is_right
    return result.micros if is_right(case, keys, result) else "wrong"


def main() -> None:
    frameworks = {"torch": open_torch, "jax": open_jax}
    if len(sys.argv) != 2 or sys.argv[1] not in frameworks:
        sys.exit("usage: frameworks.py torch|jax < CASES.json")
    name = sys.argv[1]
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    try:
        importlib.import_module(name)
    except ImportError as error:
        absent(error)
    records = json.load(sys.stdin)
    measure = frameworks[name]()
    for record in records:
        if "values_file" in record:
            time_step = time_search if record["name"].startswith("search") else time_move
            print(time_step(Step(**record), median_when_warm), flush=True)
        else:
            print(run(Case.from_json(record), measure), flush=True)


if __name__ == "__main__":
    main()
