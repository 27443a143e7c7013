import builtins
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import (
    Any,
    Literal,
    Protocol,
    SupportsFloat,
    SupportsIndex,
    TypeAlias,
    TypedDict,
    final,
)

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, Unpack

from hitgrid._results import (
    Bits,
    Casts,
    Clearances,
    Contacts,
    Crossings,
    Drawing,
    Events,
    Flags,
    Floats,
    Gaps,
    Hits,
    Ids,
    Integers,
    Intersections,
    Locations,
    Matches,
    Movement,
    Neighbors,
    PairContacts,
    Pairs,
    Parts,
    RayHits,
    Settings,
    ShapeContacts,
    SignedDistances,
    Slides,
    Stats,
    Tiles,
)
from hitgrid.level import Rule

__all__ = [
    "Bounds",
    "Character",
    "Circle",
    "Details",
    "Item",
    "Level",
    "LevelInfo",
    "Line",
    "Polygon",
    "QueryFilter",
    "Segment",
    "Shape",
    "Tracker",
    "World",
    "__version__",
    "cast_rays",
    "cast_shapes",
    "closest_points",
    "contacts",
    "contains",
    "crossings",
    "distance",
    "gaps",
    "index",
    "intersects",
    "locate",
    "overlaps",
    "parts_touching",
    "projections",
    "signed_distance",
    "time_of_impact",
]
__version__: str

class _HasArray(Protocol):
    def __array__(self) -> NDArray[Any]: ...

class _HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> Mapping[str, Any]: ...

_ShapeLike: TypeAlias = Shape | _HasGeoInterface | Mapping[str, Any]
_Shapes: TypeAlias = _ShapeLike | Sequence[_Shapes] | NDArray[Any] | _HasArray
_ShapesOrRadii: TypeAlias = _Shapes | ArrayLike
_ShapeArray: TypeAlias = NDArray[Any]
_Geometry: TypeAlias = _HasGeoInterface | Mapping[str, Any]
_Points: TypeAlias = ArrayLike | _Geometry | Sequence[_Geometry]
_Period: TypeAlias = (
    SupportsFloat | Sequence[SupportsFloat | None] | NDArray[Any] | None
)
_Float: TypeAlias = float | np.floating[Any] | np.integer[Any]
_Path: TypeAlias = str | PathLike[str]
_Box: TypeAlias = tuple[float, float, float, float]
_Subjects: TypeAlias = Sequence[
    Literal[
        "moving_body",
        "fixed_body",
        "sensor",
        "disabled_body",
        "bounding_circle",
        "cell",
        "contact_point",
        "contact_normal",
        "period",
    ]
]

class _LevelOptions(TypedDict, total=False):
    roles: Callable[[Item], str] | None
    level: str | None
    depth: SupportsIndex | None
    y_up: bool
    scale: float | None
    offset: ArrayLike | None
    weld: float | None
    membership: SupportsIndex | None
    mask: SupportsIndex | None
    project: _Path | None
    reader: Callable[[Path], bytes] | None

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
    positions_a: _Points
    angles_a: ArrayLike
    positions_b: _Points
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
    def circle(radius: _Float) -> Shape: ...
    @staticmethod
    def rectangle(width: _Float, height: _Float) -> Shape: ...
    @staticmethod
    def segment(a: _Points, b: _Points) -> Shape: ...
    @staticmethod
    def capsule(a: _Points, b: _Points, radius: _Float) -> Shape: ...
    @staticmethod
    def line(a: _Points, b: _Points) -> Shape: ...
    @staticmethod
    def half_plane(point: _Points, normal: ArrayLike) -> Shape: ...
    @staticmethod
    def polygon(points: _Points, holes: Iterable[ArrayLike] | None = None) -> Shape: ...
    @staticmethod
    def polyline(points: _Points, closed: bool = False) -> Shape: ...
    @staticmethod
    def convex_hull(points: _Points) -> Shape: ...
    @staticmethod
    def regular_polygon(radius: _Float, sides: SupportsIndex) -> Shape: ...
    @staticmethod
    def ellipse(radius_x: _Float, radius_y: _Float, sides: SupportsIndex) -> Shape: ...
    @staticmethod
    def sector(radius: _Float, angle: _Float, sides: SupportsIndex) -> Shape: ...
    @staticmethod
    def tiles(tile_size: ArrayLike, cells: ArrayLike) -> Shape: ...
    @staticmethod
    def tile_map(
        tile_size: ArrayLike,
        shapes: _Shapes | Sequence[_ShapeLike | None],
        cells: ArrayLike,
        tiles: ArrayLike,
        weld: _Float = 0.0,
        *,
        flips: ArrayLike | None = None,
        tags: ArrayLike | None = None,
    ) -> Shape: ...
    @staticmethod
    def compound(
        shapes: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
    ) -> Shape: ...
    @staticmethod
    def from_geo(geometry: _ShapeLike) -> Shape: ...
    @staticmethod
    def from_grid(
        tile_size: ArrayLike,
        grid: ArrayLike,
        shapes: _Shapes | Sequence[_ShapeLike | None] | None = None,
        weld: _Float = 0.0,
    ) -> Shape: ...
    @staticmethod
    def circles(radii: ArrayLike) -> _ShapeArray: ...
    @staticmethod
    def rectangles(widths: ArrayLike, heights: ArrayLike) -> _ShapeArray: ...
    @staticmethod
    def segments(a: _Points, b: _Points) -> _ShapeArray: ...
    @staticmethod
    def capsules(a: _Points, b: _Points, radii: ArrayLike) -> _ShapeArray: ...
    @staticmethod
    def regular_polygons(radii: ArrayLike, sides: SupportsIndex) -> _ShapeArray: ...
    @staticmethod
    def ellipses(
        radii_x: ArrayLike, radii_y: ArrayLike, sides: SupportsIndex
    ) -> _ShapeArray: ...
    @staticmethod
    def polygons(points: _Points) -> _ShapeArray: ...
    @staticmethod
    def polylines(points: _Points, closed: bool = False) -> _ShapeArray: ...
    @staticmethod
    def from_ragged_array(
        geometry_type: int | str,
        coords: ArrayLike,
        offsets: Iterable[ArrayLike] | None = None,
    ) -> _ShapeArray: ...
    @staticmethod
    def from_geo_many(geometries: _Shapes) -> _ShapeArray: ...
    @staticmethod
    def scaled_many(
        shapes: _Shapes, x: ArrayLike, y: ArrayLike | None = None
    ) -> _ShapeArray: ...
    @staticmethod
    def rounded_many(shapes: _Shapes, radii: ArrayLike) -> _ShapeArray: ...
    def rounded(self, radius: _Float) -> Shape: ...
    def scaled(self, x: _Float, y: _Float | None = None) -> Shape: ...
    def one_sided(self) -> Shape: ...
    @property
    def area(self) -> float: ...
    @property
    def centroid(self) -> tuple[float, float] | None: ...
    @property
    def second_moment(self) -> float: ...
    def bounds(
        self, position: _Points | None = None, angle: _Float = 0.0
    ) -> tuple[float, float, float, float] | None: ...
    def mirrored_x(self) -> Shape: ...
    def mirrored_y(self) -> Shape: ...
    def tiles_at(self, cells: ArrayLike | None = None) -> Tiles: ...
    def to_geo(
        self, position: _Points | None = None, angle: _Float | None = None
    ) -> dict[str, Any]: ...
    def outlines(
        self, position: _Points | None = None, angle: _Float | None = None
    ) -> list[Floats]: ...
    @property
    def kind(self) -> str: ...
    @property
    def radius(self) -> float: ...
    @property
    def vertices(self) -> Floats: ...
    @property
    def holes(self) -> list[Floats]: ...
    @property
    def children(self) -> list[tuple[Shape, tuple[float, float], float]]: ...
    @property
    def normal(self) -> tuple[float, float] | None: ...
    @property
    def is_closed(self) -> bool: ...
    @property
    def is_one_sided(self) -> bool: ...
    @property
    def tile_size(self) -> tuple[float, float] | None: ...
    @property
    def tile_shapes(self) -> list[Shape | None]: ...
    @property
    def weld(self) -> float: ...
    @property
    def __geo_interface__(self) -> dict[str, Any]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class QueryFilter:
    def __new__(
        cls,
        *,
        mask: ArrayLike | None = None,
        sensors: bool = False,
        skip: ArrayLike | None = None,
        as_body: ArrayLike | None = None,
        only: ArrayLike | None = None,
        exclude: ArrayLike | None = None,
    ) -> Self: ...

@final
class World:
    def __new__(
        cls,
        *,
        contact_margin: _Float = 0.0,
        period: _Period = None,
        cell_size: _Float | None = None,
        contact_limit: SupportsIndex | None = None,
        max_threads: SupportsIndex | None = None,
    ) -> Self: ...
    @property
    def contact_margin(self) -> float: ...
    @contact_margin.setter
    def contact_margin(self, value: _Float) -> None: ...
    @property
    def cell_size(self) -> float | None: ...
    @cell_size.setter
    def cell_size(self, value: _Float | None) -> None: ...
    @property
    def contact_limit(self) -> int: ...
    @contact_limit.setter
    def contact_limit(self, value: SupportsIndex) -> None: ...
    @property
    def max_threads(self) -> int | None: ...
    @max_threads.setter
    def max_threads(self, value: SupportsIndex | None) -> None: ...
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
        position: _Points | None = None,
        angle: _Float | None = None,
        **settings: Unpack[_Settings],
    ) -> int: ...
    def insert_many(
        self,
        shape: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
        **settings: Unpack[_Settings],
    ) -> Ids: ...
    def update(
        self,
        ids: ArrayLike,
        *,
        shape: _ShapesOrRadii | None = None,
        scale: ArrayLike | None = None,
        **settings: Unpack[_Settings],
    ) -> None: ...
    def remove(self, ids: ArrayLike) -> None: ...
    def clear(self) -> None: ...
    def set_ignored(self, a: ArrayLike, b: ArrayLike, ignored: bool = True) -> None: ...
    def set_tiles(
        self,
        id: SupportsIndex,
        cells: ArrayLike,
        values: ArrayLike,
        *,
        flips: ArrayLike | None = None,
        tags: ArrayLike | None = None,
    ) -> None: ...
    def ids(self, *, filter: QueryFilter | None = None) -> Ids: ...
    def ignored(self, id: SupportsIndex) -> Ids: ...
    def settings(self, ids: ArrayLike | None = None) -> Settings: ...
    def shapes(self, ids: ArrayLike | None = None) -> _ShapeArray: ...
    def user_data(self, ids: ArrayLike | None = None) -> Bits: ...
    def shape(self, id: SupportsIndex) -> Shape: ...

    # Poses
    def set_positions(self, ids: ArrayLike, positions: _Points) -> None: ...
    def set_poses(
        self, ids: ArrayLike, positions: _Points, angles: ArrayLike
    ) -> None: ...
    def teleport(
        self, ids: ArrayLike, positions: _Points, angles: ArrayLike | None = None
    ) -> None: ...
    def positions(self, ids: ArrayLike | None = None) -> Floats: ...
    def angles(self, ids: ArrayLike | None = None) -> Floats: ...
    def translate(self, ids: ArrayLike, translations: ArrayLike) -> None: ...

    # Moves
    def slide(
        self,
        ids: ArrayLike,
        translations: ArrayLike,
        skin: _Float = 0.01,
        *,
        filter: QueryFilter | None = None,
    ) -> Floats: ...
    def slide_bodies(
        self,
        ids: ArrayLike,
        translations: ArrayLike,
        skin: _Float = 0.01,
        *,
        straight: bool = False,
        filter: QueryFilter | None = None,
    ) -> Slides: ...
    def slide_shapes(
        self,
        shape: _ShapesOrRadii,
        positions: _Points,
        translations: ArrayLike,
        angles: ArrayLike | None = None,
        *,
        skin: _Float = 0.01,
        filter: QueryFilter | None = None,
    ) -> Slides: ...
    def push_out(
        self,
        ids: ArrayLike,
        max_distance: _Float,
        skin: _Float = 0.01,
        *,
        came_from: _Points | None = None,
        filter: QueryFilter | None = None,
    ) -> Floats: ...
    def move_crowd(
        self,
        ids: ArrayLike,
        translations: ArrayLike,
        skin: _Float = 0.01,
        *,
        shares: ArrayLike | None = None,
        filter: QueryFilter | None = None,
    ) -> Floats: ...

    # Steps
    def step(self) -> Contacts: ...
    def step_pairs(self, *, images: bool = False) -> Pairs: ...
    def events(self) -> Events: ...
    def stats(self) -> Stats: ...
    def shrink_to_fit(self) -> None: ...

    # Queries
    def cast_rays(
        self,
        origins: _Points,
        directions: ArrayLike | None = None,
        max_distance: ArrayLike | None = None,
        *,
        ends: _Points | None = None,
        outlines_only: bool = False,
        filter: QueryFilter | None = None,
    ) -> Hits: ...
    def rays_hit_any(
        self,
        origins: _Points,
        directions: ArrayLike | None = None,
        max_distance: ArrayLike | None = None,
        *,
        ends: _Points | None = None,
        outlines_only: bool = False,
        filter: QueryFilter | None = None,
    ) -> Flags: ...
    def cast_rays_all(
        self,
        origins: _Points,
        directions: ArrayLike | None = None,
        max_distance: ArrayLike | None = None,
        *,
        ends: _Points | None = None,
        outlines_only: bool = False,
        filter: QueryFilter | None = None,
    ) -> RayHits: ...
    def nearest_to_shapes(
        self,
        shape: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
        k: SupportsIndex = 1,
        *,
        filter: QueryFilter | None = None,
    ) -> Clearances: ...
    def bodies_near_shapes(
        self,
        shape: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
        *,
        distance: ArrayLike,
        filter: QueryFilter | None = None,
    ) -> Clearances: ...
    def signed_distance(
        self, points: _Points, *, filter: QueryFilter | None = None
    ) -> SignedDistances: ...
    def locate(
        self, points: _Points, *, filter: QueryFilter | None = None
    ) -> Locations: ...
    def parts_touching(
        self,
        id: SupportsIndex,
        shape: _ShapeLike,
        position: _Points | None = None,
        angle: _Float | None = None,
    ) -> Integers: ...
    def cast_shapes(
        self,
        shape: _ShapesOrRadii,
        positions: _Points,
        translations: ArrayLike,
        angles: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Hits: ...
    def nearest(
        self,
        points: _Points,
        k: SupportsIndex = 1,
        *,
        filter: QueryFilter | None = None,
    ) -> Neighbors: ...
    def bodies_within(
        self,
        points: _Points,
        distance: ArrayLike,
        *,
        filter: QueryFilter | None = None,
    ) -> Neighbors: ...
    def bodies_at(
        self, points: _Points, *, filter: QueryFilter | None = None
    ) -> Matches: ...
    def bodies_in(
        self, boxes: ArrayLike, *, filter: QueryFilter | None = None
    ) -> Matches: ...
    def bodies_touching(
        self,
        shape: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Matches: ...
    def touches_any(
        self,
        shape: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
        *,
        filter: QueryFilter | None = None,
    ) -> Flags: ...
    def contacts_with(
        self,
        shape: _ShapesOrRadii,
        positions: _Points | None = None,
        angles: ArrayLike | None = None,
        *,
        margin: _Float = 0.0,
        filter: QueryFilter | None = None,
    ) -> ShapeContacts: ...

    # Files and copies
    @staticmethod
    def load(path: _Path) -> World: ...
    def save(self, path: _Path) -> None: ...
    @staticmethod
    def from_json(text: str) -> World: ...
    def to_json(self) -> str: ...
    @staticmethod
    def from_bytes(data: bytes) -> World: ...
    def to_bytes(self) -> bytes: ...
    def draw(
        self,
        contacts: Contacts | None = None,
        *,
        show: _Subjects | None = None,
        hide: _Subjects | None = None,
        view: ArrayLike | None = None,
        normal_length: _Float | None = None,
    ) -> Drawing: ...
    def to_svg(
        self,
        contacts: Contacts | None = None,
        *,
        show: _Subjects | None = None,
        hide: _Subjects | None = None,
        view: ArrayLike | None = None,
        normal_length: _Float | None = None,
    ) -> str: ...
    def copy(self) -> World: ...
    def __copy__(self) -> World: ...
    def __deepcopy__(self, memo: object, /) -> World: ...

@final
class Character:
    def __new__(
        cls,
        up: ArrayLike | None = None,
        skin: _Float = 0.01,
        *,
        max_slope: _Float = ...,
        step_height: _Float = 0.0,
        snap_distance: _Float = 0.0,
        corner_correction: _Float = 0.0,
        riding: bool = True,
        pushable: bool = False,
    ) -> Self: ...
    def move_body(
        self, world: World, id: SupportsIndex, wanted: ArrayLike
    ) -> Movement: ...
    @staticmethod
    def move_group(
        characters: Sequence[Character], world: World, ids: ArrayLike, wanted: ArrayLike
    ) -> list[Movement]: ...
    def set_up(self, up: ArrayLike) -> None: ...
    def move_frame(
        self, translation: ArrayLike, angle: _Float | None = None
    ) -> None: ...
    def drop_through(self) -> None: ...

@final
class Details:
    def columns(self) -> dict[str, NDArray[Any]]: ...

@final
class Tracker:
    def __new__(cls) -> Self: ...
    def update(self, details: Details) -> Integers: ...

@final
class Line:
    def __new__(cls, origin: _Points, toward: _Points) -> Self: ...
    @staticmethod
    def from_direction(origin: _Points, direction: ArrayLike) -> Line: ...
    @staticmethod
    def from_slope_intercept(slope: ArrayLike, intercept: ArrayLike) -> Line: ...
    @property
    def origin(self) -> Floats: ...
    @property
    def direction(self) -> Floats: ...
    @property
    def slope(self) -> Floats: ...
    @property
    def intercept(self) -> Floats: ...
    def point_at(self, distances: ArrayLike) -> Floats: ...
    def contains(self, points: _Points) -> Flags: ...
    def closest_point(self, points: _Points) -> Floats: ...
    def distance(self, points: _Points) -> Floats: ...
    def intersect_line(self, other: Line) -> Intersections: ...
    def intersect_segment(self, other: Segment) -> Intersections: ...
    def intersect_circle(self, other: Circle) -> Intersections: ...

@final
class Segment:
    def __new__(cls, a: _Points, b: _Points) -> Self: ...
    @property
    def a(self) -> Floats: ...
    @property
    def b(self) -> Floats: ...
    @property
    def length(self) -> Floats: ...
    def line(self) -> Line: ...
    def contains(self, points: _Points) -> Flags: ...
    def closest_point(self, points: _Points) -> Floats: ...
    def distance(self, points: _Points) -> Floats: ...
    def intersect_segment(self, other: Segment) -> Intersections: ...
    def intersect_circle(self, other: Circle) -> Intersections: ...

@final
class Circle:
    def __new__(cls, center: _Points, radius: ArrayLike) -> Self: ...
    @property
    def center(self) -> Floats: ...
    @property
    def radius(self) -> Floats: ...
    def closest_point(self, points: _Points) -> Floats: ...
    def distance(self, points: _Points) -> Floats: ...
    def locate(self, points: _Points) -> Locations: ...
    def closest_on_outline(self, points: _Points) -> Floats: ...
    def intersect_circle(self, other: Circle) -> Intersections: ...

@final
class Bounds:
    def __new__(cls, corner: _Points, opposite: _Points) -> Self: ...
    @property
    def min(self) -> Floats: ...
    @property
    def max(self) -> Floats: ...
    def closest_point(self, points: _Points) -> Floats: ...
    def distance(self, points: _Points) -> Floats: ...
    def locate(self, points: _Points) -> Locations: ...
    def closest_on_outline(self, points: _Points) -> Floats: ...

@final
class Polygon:
    def __new__(cls, vertices: _Points) -> Self: ...
    @property
    def vertices(self) -> Floats: ...
    @property
    def area(self) -> float: ...
    @property
    def signed_area(self) -> float: ...
    @property
    def winding(self) -> int: ...
    @property
    def is_convex(self) -> bool: ...
    def closest_point(self, points: _Points) -> Floats: ...
    def distance(self, points: _Points) -> Floats: ...
    def locate(self, points: _Points) -> Locations: ...
    def closest_on_outline(self, points: _Points) -> Floats: ...

@final
class Item:
    @property
    def level(self) -> str: ...
    @property
    def layer(self) -> str: ...
    @property
    def layer_class(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def class_name(self) -> str: ...
    @property
    def id(self) -> str: ...
    @property
    def value(self) -> int | None: ...
    @property
    def tile(self) -> tuple[str, int] | None: ...
    @property
    def has_tile_shapes(self) -> bool: ...
    @property
    def tags(self) -> list[str]: ...
    @property
    def properties(self) -> dict[str, Any]: ...
    @property
    def role(self) -> str: ...
    @property
    def fault(self) -> str | None: ...
    @property
    def bounds(self) -> _Box: ...
    @property
    def position(self) -> Floats: ...
    @property
    def shape(self) -> Shape | None: ...
    @property
    def body(self) -> int | None: ...
    def layer_property(self, name: str) -> Any: ...
    def __eq__(self, other: object, /) -> bool: ...

@final
class LevelInfo:
    @property
    def name(self) -> str: ...
    @property
    def world(self) -> str: ...
    @property
    def depth(self) -> int: ...
    @property
    def origin(self) -> Floats: ...
    @property
    def bounds(self) -> _Box: ...
    @property
    def properties(self) -> dict[str, Any]: ...

@final
class Level:
    @staticmethod
    def load(
        path: _Path,
        world: World,
        rules: Iterable[Rule] | None = None,
        **options: Unpack[_LevelOptions],
    ) -> Level: ...
    def unload(self, world: World) -> None: ...
    def levels(self) -> builtins.list[LevelInfo]: ...
    def items(self) -> builtins.list[Item]: ...
    def find(self, name: str) -> Item | None: ...
    def item(
        self, world: World, body: SupportsIndex, part: ArrayLike | None = None
    ) -> Item | None: ...
    def bodies(self) -> Ids: ...
    def bounds(self) -> _Box | None: ...
    @staticmethod
    def list(
        path: _Path, **options: Unpack[_LevelOptions]
    ) -> builtins.list[LevelInfo]: ...

def index(ids: ArrayLike) -> Integers: ...
def intersects(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Flags: ...
def distance(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Floats: ...
def closest_points(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Floats: ...
def time_of_impact(a: _Shapes, b: _Shapes, **motions: Unpack[_Motions]) -> Floats: ...
def overlaps(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Flags: ...
def contains(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Flags: ...
def gaps(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Gaps: ...
def crossings(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Crossings: ...
def parts_touching(a: _Shapes, b: _Shapes, **poses: Unpack[_Poses]) -> Parts: ...
def contacts(
    a: _Shapes, b: _Shapes, *, margin: _Float = 0.0, **poses: Unpack[_Poses]
) -> PairContacts: ...
def cast_shapes(a: _Shapes, b: _Shapes, **motions: Unpack[_Motions]) -> Casts: ...
def cast_rays(
    shape: _Shapes,
    origins: _Points,
    directions: ArrayLike | None = None,
    max_distance: ArrayLike | None = None,
    *,
    ends: _Points | None = None,
    outlines_only: bool = False,
    positions: _Points | None = None,
    angles: ArrayLike | None = None,
) -> Casts: ...
def locate(
    shape: _Shapes,
    points: _Points,
    *,
    positions: _Points | None = None,
    angles: ArrayLike | None = None,
) -> Locations: ...
def signed_distance(
    shape: _Shapes,
    points: _Points,
    *,
    positions: _Points | None = None,
    angles: ArrayLike | None = None,
) -> Floats: ...
def projections(lengths: ArrayLike, angles: ArrayLike) -> Floats: ...
