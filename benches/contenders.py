"""The rivals: which cases each takes, and how its program is run.

Every program prints one line for each case that it is given: microseconds, "wrong" or "refuses".
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from subprocess import PIPE, Popen

from cases import ABSENT_STATUS, Case, Outcome, Step

# Some rivals spin on other workgroups without bound, and so can hang.
TIMEOUT_SECONDS = 120


class AbsentError(Exception):
    """The rival cannot run on this machine."""


@contextmanager
def start(command: Sequence[str | Path]) -> Iterator[Popen[str]]:
    """Starts a program that does not outlive the block."""
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@dataclass
class Column:
    """One rival's results by case name, and why any of them are missing."""

    rival: str
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def run(self, case: Case | Step, command: Sequence[str | Path]) -> None:
        with start(command) as process:
            self.collect([case], process)

    def collect(self, cases: Sequence[Case | Step], process: Popen[str], stdin: str = "") -> None:
        """Waits for a program that times `cases`. Those that it does not finish count as failed."""
        try:
            stdout, stderr = process.communicate(stdin, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired as timeout:
            process.kill()  # The next rival needs the card to itself.
            process.wait()
            lines = (timeout.stdout or b"").decode().splitlines()
            why = f"no answer in {TIMEOUT_SECONDS} s"
        else:
            lines = stdout.splitlines()
            why = last_line(stderr) or f"exit status {process.returncode}"
            if process.returncode == ABSENT_STATUS:
                raise AbsentError(why)

        answers = (answer for answer in map(parse_outcome, lines) if answer is not None)
        for case in cases:
            outcome = self.outcomes[case.name] = next(answers, "fails")
            if outcome == "fails":
                self.notes.append(f"{self.rival} fails on {case.name}: {why}")
            print(f"{self.rival}, {case.name}: {outcome}", file=sys.stderr)


def parse_outcome(line: str) -> Outcome | None:
    """Gives None for anything else that a driver or a framework prints."""
    try:
        return float(line)
    except ValueError:
        return line if line in ("wrong", "refuses") else None


def last_line(stderr: str) -> str:
    # A Rust panic ends with a hint about backtraces, after the line that gives the cause.
    lines = [line for line in stderr.splitlines() if line.strip() and "RUST_BACKTRACE" not in line]
    return lines[-1].strip() if lines else ""


def keys_or_pairs(case: Case) -> str:
    return {0: "keys", 4: "pairs"}.get(case.payload_bytes, f"pairs-{case.payload_bytes}B")


def time_cub(
    column: Column,
    cases: Sequence[Case],
    steps: Sequence[Step],
    programs: Sequence[Callable[[], Path]],
) -> None:
    def keep_fastest(case: Case | Step, arguments: Sequence[str]) -> None:
        """Of the builds that take the case, unless one of them is wrong or fails."""
        outcomes = []
        for program in programs:
            column.run(case, [program(), *arguments])
            if column.outcomes[case.name] != "refuses":
                outcomes.append(column.outcomes[case.name])
        faults = [outcome for outcome in outcomes if isinstance(outcome, str)]
        column.outcomes[case.name] = faults[0] if faults else min(outcomes, default="refuses")

    for step in steps:
        kind = step.name.partition("/")[0]
        keep_fastest(step, [kind, step.keys_file, step.values_file, step.flags_file])
    for case in cases:
        if case.name.partition("/")[0] in ("comparison", "comparison-moved"):
            keep_fastest(case, ["merge", case.keys_file, case.order_file])
        if case.has_option or case.axis != len(case.shape) - 1:
            continue  # CUB's keys are numbers, and its segments are contiguous.
        if case.is_median:
            continue  # It has none.
        if case.top is not None:
            row = str(case.shape[-1])
            keep_fastest(case, ["top", case.key, row, case.keys_file, case.order_file])
            continue
        if case.offsets_file is not None:
            segments = ["offsets", case.offsets_file]
        elif case.is_single_array:
            segments = []
        else:
            segments = ["rows", str(case.shape[1])]
        sort = [case.key, keys_or_pairs(case), *map(str, case.bits)]
        keep_fastest(case, [*sort, case.keys_file, case.order_file, *segments])


def time_wgpu_library(column: Column, cases: Sequence[Case], program: Callable[[], Path]) -> None:
    for case in cases:
        is_plain = case.is_single_array and case.key == "u32" and case.uses_all_bits
        payloads = [4] if column.rival == "wgpu_sort" else [0, 4]
        if is_plain and case.payload_bytes in payloads:
            files = [case.keys_file, case.order_file]
            column.run(case, [program(), column.rival, keys_or_pairs(case), *files])


def start_framework(name: str) -> AbstractContextManager[Popen[str]]:
    """The process imports the framework, and leaves the GPU alone until it is given its cases."""
    return start([sys.executable, Path(__file__).with_name("frameworks.py"), name])


def time_framework(
    column: Column, cases: Sequence[Case], steps: Sequence[Step], process: Popen[str]
) -> None:
    taken: list[Case | Step] = [
        case
        for case in cases
        if case.uses_all_bits
        and not (case.is_median and (column.rival != "torch" or case.offsets_file is not None))
        and (len(case.shape) == 2 if case.top is None else case.axis == len(case.shape) - 1)
    ]
    if column.rival == "torch":
        taken += [step for step in steps if step.name.startswith(("gather", "scatter", "search"))]
    if taken:
        column.collect(taken, process, json.dumps([asdict(case) for case in taken]))
