#!/usr/bin/env python3
"""Times wgsort and its rivals on the same data, and prints them side by side as Markdown.

Other arguments go to `wgsort bench`: case filters, --depths, --no-subgroups, --default-limits.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any

from builds import build_cub, build_harness, build_rivals
from cases import Case, Step
from clock import watch_clock
from contenders import (
    AbsentError,
    Column,
    start_framework,
    time_cub,
    time_framework,
    time_wgpu_library,
)
from report import report

FRAMEWORKS = ["torch", "jax"]
RIVALS = ["cub", "wgpu_sort", "lampshade", *FRAMEWORKS]


def existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"no such file: {text}")
    return Path(text).resolve()


def cub_headers(text: str) -> Path:
    if not (Path(text) / "cub" / "version.cuh").is_file():
        raise argparse.ArgumentTypeError(f"{text} has no cub/version.cuh")
    return Path(text).resolve()


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    prebuilt = {"--wgsort": "the harness", "--rivals": "benches/rivals"}
    for flag, source in prebuilt.items():
        parser.add_argument(
            flag, type=existing_file, metavar="PATH", help=f"use this build of {source}"
        )
    parser.add_argument(
        "--cub",
        action="append",
        default=[],
        type=existing_file,
        metavar="PATH",
        help="use this build of benches/cub.cu (repeatable: the fastest counts)",
    )
    parser.add_argument(
        "--cub-headers",
        type=cub_headers,
        metavar="DIR",
        help="also race the CUB in this include folder, and count the faster; top-k needs 3.6",
    )
    parser.add_argument(
        "--skip", action="append", default=[], choices=RIVALS, help="leave a rival out (repeatable)"
    )
    return parser.parse_known_args()


def run_harness(program: Path, arguments: Sequence[str]) -> Any:
    command = [str(program), "bench", "--json", *arguments]
    harness = subprocess.run(command, stdout=subprocess.PIPE)
    if harness.returncode != 0:
        sys.exit(f"wgsort bench failed with exit status {harness.returncode}")
    return json.loads(harness.stdout)


def start_cub_builds(
    options: argparse.Namespace, pool: ThreadPoolExecutor
) -> list[Callable[[], Path]]:
    """nvcc is slow and uses one core, so it works while the harness runs."""
    if "cub" in options.skip:
        return []
    builds: list[Callable[[], Path]] = [partial(Path, program) for program in options.cub]
    if not builds:
        builds.append(pool.submit(build_cub).result)
    if options.cub_headers:
        builds.append(pool.submit(build_cub, options.cub_headers).result)
    return builds


def main() -> None:
    options, bench_arguments = parse_arguments()
    clocks: dict[str, list[int]] = defaultdict(list)
    columns = [Column(rival) for rival in RIVALS if rival not in options.skip]

    with (
        ThreadPoolExecutor() as background,
        tempfile.TemporaryDirectory() as export,
        ExitStack() as processes,
    ):
        cubs = start_cub_builds(options, background)
        rivals = cache(lambda: options.rivals or build_rivals())
        timers: dict[str, Callable[[Column, Sequence[Case]], None]] = {
            "wgpu_sort": partial(time_wgpu_library, program=rivals),
            "lampshade": partial(time_wgpu_library, program=rivals),
        }
        # The frameworks are slow to import, so they do that while the harness runs.
        frameworks = {
            name: processes.enter_context(start_framework(name))
            for name in FRAMEWORKS
            if name not in options.skip
        }

        harness = options.wgsort or build_harness()
        with watch_clock(clocks["wgsort"]):
            bench = run_harness(harness, ["--export", export, *bench_arguments])
        cases = [Case.from_json(record) for record in bench["cases"]]
        steps = [Step(**record) for record in bench["steps"]]
        timers["cub"] = partial(time_cub, steps=steps, programs=cubs)
        for name, process in frameworks.items():
            timers[name] = partial(time_framework, steps=steps, process=process)

        # CUB goes last, which gives nvcc the most time.
        for column in sorted(columns, key=lambda column: column.rival == "cub"):
            try:
                with watch_clock(clocks[column.rival]):
                    timers[column.rival](column, cases)
            except AbsentError as why:
                column.notes.append(f"{column.rival} is absent: {why}.")
        print(report(bench, cases, steps, columns, clocks), flush=True)


if __name__ == "__main__":
    main()
