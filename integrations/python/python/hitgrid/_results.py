"""What steps, queries and moves return.

In each class, the arrays have one row for each thing found, and stay valid for good. A body is
given both by its id and by its index, which suits your own arrays: see `hitgrid.index`.

A part is a pair of integers: a tile's cell, an edge's ring and number, or a child's number and 0.
A shift is what to add to a body's position for the image that was found, and is zero with no period.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Bits = NDArray[np.uint64]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class _Details(Protocol):
    def columns(self) -> dict[str, NDArray[Any]]: ...


@dataclass(frozen=True, eq=False)
class BodyPairs:
    """Pairs of bodies, in which `a` has the lower index."""

    a: Ids
    b: Ids
    index_a: Integers
    index_b: Integers

    def __len__(self) -> int:
        return len(self.a)


@dataclass(frozen=True, eq=False)
class Impacts:
    """What bullets met on their way since the last step."""

    bullet: Ids
    target: Ids
    index_bullet: Integers
    index_target: Integers
    time: Floats
    """From 0 at the last step to 1 at this one."""
    point: Floats
    normal: Floats
    """Out of the target."""
    sensor: Flags

    def __len__(self) -> int:
        return len(self.bullet)


@dataclass(frozen=True, eq=False)
class Pairs(BodyPairs):
    """The bodies that touch, each pair once."""

    overlaps: BodyPairs
    """The touching pairs that have a sensor in them."""
    impacts: Impacts


@dataclass(frozen=True, eq=False)
class Contacts(Pairs):
    """A step's contacts. Two convex bodies have at most one, and a concave body can have more."""

    normal: Floats
    """Unit vectors from `a` toward `b`, of shape (n, 2)."""
    depth: Floats
    """How far `b` must move along the normal to part them. It is 0 if they are apart."""
    _details: _Details | None = field(repr=False)

    @cached_property
    def _columns(self) -> dict[str, NDArray[Any]]:
        assert self._details is not None, "a copy comes with its columns"
        return self._details.columns()

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_columns": self._columns, "_details": None}

    @property
    def separation(self) -> Floats:
        """The gap, which is negative in an overlap."""
        return self._columns["separation"]

    @property
    def shift(self) -> Floats:
        """What to add to `b`'s position for the image that touches `a`. Zero with no period."""
        return self._columns["shift"]

    @property
    def point_count(self) -> Integers:
        """How many points each contact has: 1 or 2."""
        return self._columns["point_count"]

    @property
    def points(self) -> Floats:
        """Midway between the surfaces, of shape (n, 2, 2). A lone point is given twice."""
        return self._columns["points"].reshape(-1, 2, 2)

    @property
    def point_separations(self) -> Floats:
        """The gap at each of the points, of shape (n, 2)."""
        return self._columns["point_separations"]

    @property
    def part_a(self) -> Integers:
        """The part of `a` that touches."""
        return self._columns["part_a"]

    @property
    def part_b(self) -> Integers:
        """The part of `b` that touches."""
        return self._columns["part_b"]


@dataclass(frozen=True, eq=False)
class Events(BodyPairs):
    """The pairs that started or stopped touching. A body that stopped may have been removed."""

    started: Flags
    sensor: Flags
    user_data_a: Bits
    user_data_b: Bits


@dataclass(frozen=True, eq=False)
class Hits:
    """A row for each ray or cast. A miss has body and index -1, an infinite distance and NaNs."""

    hit: Flags
    body: Ids
    index: Integers
    distance: Floats
    point: Floats
    normal: Floats
    """Out of the body."""
    part: Integers
    started_inside: Flags
    shift: Floats

    def __len__(self) -> int:
        return len(self.hit)


@dataclass(frozen=True, eq=False)
class Matches:
    """The bodies that a query found, in order of row."""

    row: Integers
    """The row of the arguments that found the body."""
    body: Ids
    index: Integers

    def __len__(self) -> int:
        return len(self.row)


@dataclass(frozen=True, eq=False)
class Neighbors(Matches):
    """The bodies near some points."""

    distance: Floats
    """To the body's surface, and 0 from inside it."""
    point: Floats
    """The body's nearest point."""
    shift: Floats


@dataclass(frozen=True, eq=False)
class RayHits(Neighbors):
    """All that some rays hit. The distances and points are along the rays."""

    normal: Floats
    """Out of the body."""


@dataclass(frozen=True, eq=False)
class ShapeContacts(Matches):
    """The contacts that shapes would have with a world's bodies."""

    normal: Floats
    """Toward the body."""
    separation: Floats
    point: Floats
    part: Integers
    shift: Floats


@dataclass(frozen=True, eq=False)
class Surface:
    """Something that a character met."""

    body: int
    normal: Floats
    """Out of the body."""
    point: Floats
    part: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Movement:
    """What became of a character's move."""

    translation: Floats
    ground: Surface | None
    supports: list[Surface]
    """All that it stands on, starting with the ground."""
    wall: Surface | None
    ceiling: Surface | None
    is_crushed: bool
