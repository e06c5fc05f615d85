"""The cases that `wgsort bench --json --export DIR` describes, and what a rival makes of one."""

from dataclasses import dataclass, fields
from typing import Any, Self

# Microseconds, or the word that stands in their place: "wrong", "refuses" or "fails".
Outcome = float | str

# The exit status by which a rival's program says that it cannot run on this machine.
ABSENT_STATUS = 3


@dataclass(frozen=True)
class Case:
    """A stable ascending sort, a top-k or a median.

    Its files are raw and little-endian: keys at their own width, and otherwise 32-bit words.
    """

    name: str
    key: str  # Such as "u32" or "f64".
    key_bytes: int
    payload: str  # "none", "values" or "indices"
    payload_bytes: int
    bits: list[int]
    shape: list[int]
    axis: int
    top: int | None  # Keeps this many of each line along the axis, greatest first.
    is_median: bool  # Then the top is 1, and stands for the lower median of each line.
    portable: bool  # wgsort ran with no subgroups at default limits; rivals run as usual.
    has_option: bool  # Such as nulls or a comparison, which only its name describes.
    micros: float  # wgsort's time.
    keys_file: str
    order_file: str  # For each output position, the flat input position that belongs there.
    offsets_file: str | None

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        return cls(**{field.name: record[field.name] for field in fields(cls)})

    @property
    def is_single_array(self) -> bool:
        """Whether one whole array is sorted, which a top-k does not do."""
        return len(self.shape) == 1 and self.offsets_file is None and self.top is None

    @property
    def has_values(self) -> bool:
        return self.payload != "none"

    @property
    def uses_all_bits(self) -> bool:
        return self.bits == [0, 8 * self.key_bytes]


@dataclass(frozen=True)
class Step:
    """One of the steps around a sort. Its keys and values are 32-bit words, and its flags bytes."""

    name: str
    micros: float  # wgsort's time.
    keys_file: str
    values_file: str
    flags_file: str
