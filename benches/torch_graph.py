"""Times a short PyTorch call as a CUDA graph, which removes its launch cost."""

from collections.abc import Callable

CALLS_PER_GRAPH = 4


def replayer(call: Callable[[], object]) -> Callable[[], float]:
    """Gives a function that runs the call again, and returns its microseconds."""
    import torch

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(CALLS_PER_GRAPH):
            call()
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))

    def micros() -> float:
        graph.replay()  # Lets the host get ahead of the card.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) * 1e3 / CALLS_PER_GRAPH

    return micros
