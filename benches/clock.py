"""Watches the SM clock of NVIDIA cards, as a time means little if the card slowed down."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

QUERY = ["--query-gpu=clocks.sm,utilization.gpu", "--format=csv,noheader,nounits", "-lms", "100"]

# Between measurements the card idles at a low clock, which says nothing about them. The load
# is an average that lags behind the clock, so some idle samples pass this test all the same.
BUSY_PERCENT = 50


@contextmanager
def watch_clock(samples: list[int]) -> Iterator[None]:
    """Adds to `samples` the clock, in MHz, at each moment of the block when a card was busy."""
    if not shutil.which("nvidia-smi"):
        yield
        return
    with tempfile.TemporaryFile("w+") as log:
        command = ["nvidia-smi", *QUERY]
        with subprocess.Popen(command, stdout=log, stderr=subprocess.DEVNULL) as watcher:
            try:
                yield
            finally:
                watcher.terminate()
        log.seek(0)
        for line in log:
            megahertz, _, percent = line.strip().partition(", ")
            if megahertz.isdigit() and percent.isdigit() and int(percent) >= BUSY_PERCENT:
                samples.append(int(megahertz))
