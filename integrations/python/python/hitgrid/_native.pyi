from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Protocol, SupportsIndex, TypeAlias, TypedDict, final

from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, Unpack

from hitgrid._results import (
    Bits,
    Contacts,
    Events,
    Flags,
    Floats,
    Hits,
    Ids,
    Integers,
    Matches,
    Movement,
    Neighbors,
    Pairs,
    RayHits,
    ShapeContacts,
)

__all__ = [
    "Character",
    "Details",
    "QueryFilter",
    "Shape",
    "World",
    "__version__",
    "closest_points",
    "distance",
    "index",
    "intersects",
    "time_of_impact",
]
__version__: str

class _HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...

_ShapeLike: TypeAlias = Shape | _HasGeoInterface | dict[str, Any]
_Shapes: TypeAlias = _ShapeLike | Sequence[_ShapeLike] | ArrayLike
_Period: TypeAlias = float | Sequence[float | None] | None

class _Settings(TypedDict, total=False):
    fixed: ArrayLike
    sensor: ArrayLike
    bullet: ArrayLike
    welded: ArrayLike
    enabled: ArrayLike
    membership: ArrayLike
    mask: ArrayLike
    owner: ArrayLike
    user_data: ArrayLike

class _Poses(TypedDict, total=False):
    positions_a: ArrayLike
    angles_a: ArrayLike
    positions_b: ArrayLike
    angles_b: ArrayLike

class _Motions(_Poses, total=False):
    translations_a: ArrayLike
    turns_a: ArrayLike
    translations_b: ArrayLike
    turns_b: ArrayLike

@final
class Shape:
    @staticmethod
    def point() -> Shape: ...
    @staticmethod
    def circle(radius: float) -> Shape: ...
    @staticmethod
    def rectangle(width: float, height: float) -> Shape: ...
    @staticmethod
    def segment(a: ArrayLike, b: ArrayLike) -> Shape: ...
    @staticmethod
    def capsule(a: ArrayLike, b: ArrayLike, radius: float) -> Shape: ...
    @staticmethod
    def line(a: ArrayLike, b: ArrayLike) -> Shape: ...
    @staticmethod
    def half_plane(point: ArrayLike, normal: ArrayLike) -> Shape: ...
    @staticmethod
    def polygon(
        points: ArrayLike, holes: Iterable[ArrayLike] | None = None
    ) -> Shape: ...
    @staticmethod
    def polyline(points: ArrayLike, closed: bool = False) -> Shape: ...
    @staticmethod
    def convex_hull(points: ArrayLike) -> Shape: ...
    @staticmethod
    def regular_polygon(radius: float, sides: int) -> Shape: ...
    @staticmethod
    def ellipse(radius_x: float, radius_y: float, sides: int) -> Shape: ...
    @staticmethod
    def sector(radius: float, angle: float, sides: int) -> Shape: ...
    @staticmethod
    def tiles(tile_size: ArrayLike, cells: ArrayLike) -> Shape: ...
    @staticmethod
    def tile_map(
        tile_size: ArrayLike,
        shapes: _Shapes,
        cells: ArrayLike,
        tiles: ArrayLike,
        weld: float = 0.0,
    ) -> Shape: ...
    @staticmethod
    def compound(
        shapes: _Shapes,
        positions: ArrayLike | None = None,
        angles: ArrayLike | None = None,
    ) -> Shape: ...
    @staticmethod
    def from_geo(geometry: _ShapeLike) -> Shape: ...
    def rounded(self, radius: float) -> Shape: ...
    def scaled(self, x: float, y: float | None = None) -> Shape: ...
    def one_sided(self) -> Shape: ...
    @property
    def area(self) -> float: ...
    @property
    def centroid(self) -> tuple[float, float] | None: ...
    @property
    def second_moment(self) -> float: ...
    def bounds(
        self, position: ArrayLike | None = None, angle: float = 0.0
    ) -> tuple[float, float, float, float] | None: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class QueryFilter:
    def __new__(
        cls,
        *,
        mask: ArrayLike | None = None,
        sensors: bool = False,
        skip: ArrayLike | None = None,
        as_body: ArrayLike | None = None,
    ) -> Self: ...

@final
class World:
    def __new__(
        cls,
        *,
        contact_margin: float = 0.0,
        period: _Period = None,
        cell_size: float | None = None,
        contact_limit: int | None = None,
        max_threads: int | None = None,
    ) -> Self: ...
    contact_margin: float
    cell_size: float | None
    contact_limit: int
    max_threads: int | None
    @property
    def period(self) -> tuple[float | None, float | None]: ...
    @period.setter
    def period(self, value: _Period) -> None: ...
    def __len__(self) -> int: ...
    def __contains__(self, id: object, /) -> bool: ...

    # Bodies
    def insert(
        self,
        shape: _ShapeLike,
        position: ArrayLike | None = None,
        angle: float | None = None,
        **settings: Unpack[_Settings],
    ) -> int: ...
    def insert_many(
        self,
        shape: _Shapes,
        positions: ArrayLike | None = None,
        angles: ArrayLike | None = None,
        **settings: Unpack[_Settings],
    ) -> Ids: ...
    def update(
        self,
        ids: ArrayLike,
        *,
        shape: _Shapes | None = None,
        **settings: Unpack[_Settings],
    ) -> None: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def clear(self) -> None: ...
    def set_ignored(self, a: ArrayLike, b: ArrayLike, ignored: bool = True) -> None: ...
    def set_tiles(
        self, id: SupportsIndex, cells: ArrayLike, values: ArrayLike
    ) -> None: ...
    def ids(self) -> Ids: ...
    def user_data(self, ids: ArrayLike | None = None) -> Bits: ...
    def shape(self, id: SupportsIndex) -> Shape: ...

    # Poses
    def set_positions(self, ids: ArrayLike, positions: ArrayLike) -> None: ...
    def set_poses(
        self, ids: ArrayLike, positions: ArrayLike, angles: ArrayLike
    ) -> None: ...
    def teleport(
        self, ids: ArrayLike, positions: ArrayLike, angles: ArrayLike | None = None
    ) -> None: ...
    def positions(self, ids: ArrayLike | None = None) -> Floats: ...
    def angles(self, ids: ArrayLike | None = None) -> Floats: ...
    def slide(
        self, ids: ArrayLike, translations: ArrayLike, skin: float = 0.01
    ) -> Floats: ...
    def push_out(
        self, ids: ArrayLike, max_distance: float, skin: float = 0.01
    ) -> Floats: ...

    # Steps
    def step(self) -> Contacts: ...
    def step_pairs(self) -> Pairs: ...
    def events(self) -> Events: ...

    # Queries
    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Hits: ...
    def cast_rays_all(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        max_distance: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> RayHits: ...
    def parts_touching(
        self,
        id: SupportsIndex,
        shape: _ShapeLike,
        position: ArrayLike | None = None,
        angle: float | None = None,
    ) -> Integers: ...
    def cast_shapes(
        self,
        shape: _Shapes,
        positions: ArrayLike,
        translations: ArrayLike,
        angles: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Hits: ...
    def nearest(
        self, points: ArrayLike, k: int = 1, *, filter: QueryFilter | None = None
    ) -> Neighbors: ...
    def bodies_within(
        self,
        points: ArrayLike,
        distance: ArrayLike,
        *,
        filter: QueryFilter | None = None,
    ) -> Neighbors: ...
    def bodies_at(
        self, points: ArrayLike, *, filter: QueryFilter | None = None
    ) -> Matches: ...
    def bodies_in(
        self, boxes: ArrayLike, *, filter: QueryFilter | None = None
    ) -> Matches: ...
    def bodies_touching(
        self,
        shape: _Shapes,
        positions: ArrayLike | None = None,
        angles: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Matches: ...
    def touches_any(
        self,
        shape: _Shapes,
        positions: ArrayLike | None = None,
        angles: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Flags: ...
    def contacts_with(
        self,
        shape: _Shapes,
        positions: ArrayLike | None = None,
        angles: ArrayLike | None = None,
        *,
        margin: float = 0.0,
        filter: QueryFilter | None = None,
    ) -> ShapeContacts: ...

    # Files and copies
    @staticmethod
    def load(path: str | PathLike[str]) -> World: ...
    def save(self, path: str | PathLike[str]) -> None: ...
    @staticmethod
    def from_json(text: str) -> World: ...
    def to_json(self) -> str: ...
    @staticmethod
    def from_bytes(data: bytes) -> World: ...
    def to_bytes(self) -> bytes: ...
    def to_svg(self) -> str: ...
    def copy(self) -> World: ...
    def __copy__(self) -> World: ...
    def __deepcopy__(self, memo: object, /) -> World: ...

@final
class Character:
    def __new__(
        cls,
        up: ArrayLike | None = None,
        skin: float = 0.01,
        *,
        max_slope: float = ...,
        step_height: float = 0.0,
        snap_distance: float = 0.0,
    ) -> Self: ...
    def move_body(
        self, world: World, id: SupportsIndex, wanted: ArrayLike
    ) -> Movement: ...
    def drop_through(self) -> None: ...

@final
class Details:
    def columns(self) -> dict[str, NDArray[Any]]: ...

def index(ids: ArrayLike) -> Integers: ...
def intersects(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Flags: ...
def distance(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Floats: ...
def closest_points(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Floats: ...
def time_of_impact(a: _Shapes, b: _Shapes, **motions: Unpack[_Motions]) -> Floats: ...
