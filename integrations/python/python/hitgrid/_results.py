"""What steps, queries and moves return.

In each class, the arrays have one row for each thing found, and stay valid for good. Index a result
with a mask to keep some of its rows. A body is given both by its id and by its index, which suits
your own arrays: see `hitgrid.index`.

A part is a pair of integers: a tile's cell, an edge's ring and number, or a child's number and 0.
A shift is what to add to a body's position for the image that was found, and is zero with no period.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from hitgrid._table import Table

if TYPE_CHECKING:
    from hitgrid._native import Details

Ids = NDArray[np.int64]
Bits = NDArray[np.uint64]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Locations = NDArray[np.int8]
Words = NDArray[np.str_]


class Location(IntEnum):
    """Where a point is. Its number is the sign of the signed distance."""

    INSIDE = -1
    ON = 0
    OUTSIDE = 1


@dataclass(frozen=True, eq=False, repr=False)
class BodyPairs(Table):
    """Pairs of bodies, in which `a` has the lower index."""

    a: Ids
    b: Ids
    index_a: Integers
    index_b: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Impacts(Table):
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
    distance: Floats
    """How far the bullet flew."""
    part: Integers
    started_inside: Flags
    sensor: Flags


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(BodyPairs):
    """The bodies that touch, each pair once."""

    overlaps: BodyPairs
    """The touching pairs that have a sensor in them."""
    impacts: Impacts
    _details: "Details | dict[str, NDArray[Any]]" = field(repr=False)

    @cached_property
    def _columns(self) -> dict[str, NDArray[Any]]:
        """Those that are made only when they are asked for."""
        details = self._details
        return details if isinstance(details, dict) else details.columns()

    def _state(self) -> dict[str, Any]:
        own = {name: it for name, it in vars(self).items() if name[0] != "_"}
        return {**own, "_details": self._columns}

    def __getstate__(self) -> dict[str, Any]:
        return self._state()

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Release 0.2.0 pickled the columns under another name, and with their points in one list.
        columns = state.pop("_columns", {})
        if columns:
            columns["points"] = columns["points"].reshape(-1, 2, 2)
        vars(self).update(state, _details=state.get("_details") or columns)

    @property
    def shift(self) -> Floats:
        """What to add to `b`'s position for the image that touches `a`. Zero with no period."""
        return self._columns["shift"]


@dataclass(frozen=True, eq=False, repr=False)
class Contacts(Pairs):
    """A step's contacts. Two convex bodies have at most one, and a concave body can have more."""

    normal: Floats
    """Unit vectors from `a` toward `b`, of shape (n, 2)."""
    depth: Floats
    """How far `b` must move along the normal to part them. It is 0 if they are apart."""

    def _of_step(self) -> "Details":
        if isinstance(self._details, dict):
            raise TypeError(
                "contacts: only a step's own will do, and no copy or selection"
            )
        return self._details

    @property
    def separation(self) -> Floats:
        """The gap, which is negative in an overlap."""
        return self._columns["separation"]

    @property
    def point_count(self) -> Integers:
        """How many points each contact has: 1 or 2."""
        return self._columns["point_count"]

    @property
    def points(self) -> Floats:
        """Midway between the surfaces, of shape (n, 2, 2), the deepest first. A lone point is given twice."""
        return self._columns["points"]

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

    @property
    def features(self) -> Integers:
        """Of shape (n, 2): an id for each point, the same while the same corners and edges of its pair touch."""
        return self._columns["features"]

    @property
    def one_sided(self) -> Flags:
        """Whether either surface is one-sided, so that a body may be on its way through it."""
        return self._columns["one_sided"]


@dataclass(frozen=True, eq=False, repr=False)
class Events(BodyPairs):
    """The pairs that started or stopped touching. A body that stopped may have been removed."""

    started: Flags
    sensor: Flags
    user_data_a: Bits
    user_data_b: Bits


@dataclass(frozen=True, eq=False, repr=False)
class Hits(Table):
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


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Table):
    """The bodies that a query found, in order of row."""

    row: Integers
    """The row of the arguments that found the body."""
    body: Ids
    index: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Neighbors(Matches):
    """The bodies near some points."""

    distance: Floats
    """To the body's surface, and 0 from inside it."""
    point: Floats
    """The body's nearest point."""
    shift: Floats
    part: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Clearances(Neighbors):
    """The bodies near some shapes.

    Where a shape overlaps a body, the distance is 0, and `point` and `query_point` are one point that
    they share.
    """

    query_point: Floats
    """The nearest point of the shape that asked."""


@dataclass(frozen=True, eq=False, repr=False)
class SignedDistances(Table):
    """A row for each point. With no body to find, it has body and index -1 and an infinite distance."""

    body: Ids
    index: Integers
    distance: Floats
    """To the body's outline, and negative inside it."""
    point: Floats
    """The nearest point of that outline."""
    part: Integers
    shift: Floats


@dataclass(frozen=True, eq=False, repr=False)
class RayHits(Neighbors):
    """All that some rays hit. The distances and points are along the rays."""

    normal: Floats
    """Out of the body."""
    started_inside: Flags


@dataclass(frozen=True, eq=False, repr=False)
class PairContacts(Table):
    """The contacts of two shapes, in order of row. The columns are those of `Contacts`."""

    row: Integers
    normal: Floats
    separation: Floats
    point_count: Integers
    points: Floats
    point_separations: Floats
    features: Integers
    part_a: Integers
    part_b: Integers
    one_sided: Flags

    @property
    def depth(self) -> Floats:
        """How far they overlap, or 0."""
        return np.maximum(-self.separation, 0)


@dataclass(frozen=True, eq=False, repr=False)
class ShapeContacts(PairContacts, Matches):
    """The contacts that shapes would have with a world's bodies. The shape is `a`, and the body `b`."""

    point: Floats
    """The deepest of the points."""
    part: Integers
    """The body's."""
    shift: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Casts(Table):
    """A row for each ray or cast at one shape. The columns are those of `Hits`."""

    hit: Flags
    distance: Floats
    fraction: Floats
    """The share of the move before the hit. It is infinite for a miss, and NaN along an endless ray."""
    point: Floats
    normal: Floats
    part: Integers
    started_inside: Flags


@dataclass(frozen=True, eq=False, repr=False)
class Gaps(Table):
    """The nearest points of two shapes. Where they touch, the distance is 0 and the points are NaN."""

    distance: Floats
    normal: Floats
    """From `a` toward `b`."""
    point_a: Floats
    point_b: Floats
    part_a: Integers
    part_b: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Crossings(Table):
    """The places that two outlines share, in order of row, and then of x and y."""

    row: Integers
    kind: Words
    """Either "point", or a stretch that they share: "segment", "arc", "circle" or "line"."""
    point: Floats
    """The point, or where the stretch starts."""
    end: Floats
    """Where the stretch ends. For a line, it is another point of it."""
    center: Floats
    """Of an arc or circle, or else NaN, as are the next two."""
    radius: Floats
    sweep: Floats
    """Counter-clockwise, in radians."""
    part_a: Integers
    """A polygon's or polyline's ring and edge. An edge runs from the vertex of its number to the next."""
    part_b: Integers


@dataclass(frozen=True, eq=False, repr=False)
class Intersections(Table):
    """What two figures share, with a row for each pair."""

    kind: Words
    """One of "none", "point", "tangent", "two", "overlap" or "same"."""
    count: Integers
    """How many of the points are given. An overlap gives its two ends."""
    points: Floats
    """Of shape (n, 2, 2), with NaN for those not given."""


@dataclass(frozen=True, eq=False, repr=False)
class Parts(Table):
    """The parts that shapes touch, in order of row."""

    row: Integers
    part: Integers
    path: Integers
    """Of shape (n, depth, 2): the children that lead to the part, the part itself, and then -1s."""


@dataclass(frozen=True, eq=False, repr=False)
class Tiles(Table):
    """What some cells of a tile map hold."""

    cell: Integers
    index: Integers
    """The position in the map's shapes, or 0 for a plain solid cell, or -1 for an empty one."""
    flips: Flags
    """Of shape (n, 3): whether it is transposed, then flipped in x, and then flipped in y."""
    tag: Bits


@dataclass(frozen=True, eq=False, repr=False)
class Settings(Table):
    """The keywords of `World.insert_many`, for each body."""

    fixed: Flags
    sensor: Flags
    bullet: Flags
    welded: Flags
    enabled: Flags
    membership: Bits
    mask: Bits
    owner: Bits
    user_data: Bits


@dataclass(frozen=True)
class Stats:
    """Counts from one step."""

    candidates: int
    """The pairs that the grid and the filters let through."""
    rejected_by_circle: int
    exact_tests: int
    contacts: int
    reused_contacts: int
    """Those kept from the step before, because neither body changed."""
    cell_size: float
    levels: int
    """How many uniform grids are in use."""


@dataclass(frozen=True, eq=False, repr=False)
class DrawnLines(Table):
    """Straight strokes. Cells and contacts have body and index -1."""

    subject: Words
    body: Ids
    index: Integers
    ends: Floats
    """Of shape (n, 2, 2), as matplotlib's `LineCollection` takes them."""


@dataclass(frozen=True, eq=False, repr=False)
class DrawnCircles(Table):
    """Round strokes. Contacts have body and index -1."""

    subject: Words
    body: Ids
    index: Integers
    center: Floats
    radius: Floats


@dataclass(frozen=True, eq=False)
class Drawing:
    """A picture of a world, in its own coordinates."""

    view: tuple[float, float, float, float]
    lines: DrawnLines
    circles: DrawnCircles


@dataclass(frozen=True, eq=False, repr=False)
class Surfaces(Matches):
    """What sliding shapes met."""

    normal: Floats
    """Out of the body."""
    point: Floats
    part: Integers


@dataclass(frozen=True, eq=False)
class Slides:
    """How far shapes can go, and what they meet."""

    translation: Floats
    surfaces: Surfaces
    """Those that turned or stopped each, in order, and then the rest of its supports."""
    supports: Surfaces
    """Those that each ends a skin away from, the nearest to its centre first."""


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
    ground_motion: Floats = field(default_factory=lambda: np.zeros(2))
    """How far its ground moved in this frame. Add it to the velocity at a jump."""
    surfaces: list[Surface] = field(default_factory=list)
    """Everything that it met or ends against."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        # What release 0.2.0 pickled lacks the last two.
        vars(self).update(vars(Movement(**state)))
