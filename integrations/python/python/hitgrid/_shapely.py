"""Reads arrays of Shapely's geometries in bulk. Only a caller who has such geometries has imported it."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

POINT, LINE, RING, POLYGON, MULTI_POINT, MULTI_POLYGON = 0, 1, 2, 3, 4, 6
# NumPy's own limit on dimensions. A list could hold itself.
MOST_DEPTH = 64


def _kinds(values: Array) -> Array:
    """Each value's `shapely.GeometryType`, or -1 if it is empty or is none of Shapely's."""
    shapely, kinds = sys.modules.get("shapely"), np.full(values.shape, -1)
    if shapely is not None and hasattr(shapely, "to_ragged_array"):
        known = shapely.is_geometry(values)
        own = values[known]
        kinds[known] = np.where(shapely.is_empty(own), -1, shapely.get_type_id(own))
    return kinds


def ragged(items: list[object]) -> Iterator[tuple[Array, int, Array, list[Array]]]:
    """Groups of rows, each with its type, coordinates and offsets. Collections are left out."""
    values = np.fromiter(items, object, len(items))
    kinds = _kinds(values)
    for kind in np.flatnonzero(np.bincount(kinds + 1)[1 : MULTI_POLYGON + 2]).tolist():
        shapely, rows = sys.modules["shapely"], np.flatnonzero(kinds == kind)
        if kind == MULTI_POINT:
            # An empty member has no coordinates, so it would shift the offsets of every later row.
            members = shapely.get_num_geometries(values[rows])
            rows = rows[members == shapely.get_num_coordinates(values[rows])]
        is_path = np.full(len(rows), kind <= POLYGON)
        if kind == POLYGON:
            is_path = shapely.get_num_interior_rings(values[rows]) == 0
        if is_path.any():
            # `to_ragged_array` would copy each ring, which takes several times as long.
            paths = values[rows[is_path]]
            starts = np.append(0, shapely.get_num_coordinates(paths).cumsum())
            levels = {POINT: 0, LINE: 1, RING: 1, POLYGON: 2}[kind]
            offsets = [starts, np.arange(len(starts))][:levels]
            yield rows[is_path], kind, shapely.get_coordinates(paths), offsets
        if not is_path.all():
            _, points, offsets = shapely.to_ragged_array(values[rows[~is_path]])
            yield rows[~is_path], kind, points[:, :2], offsets


@dataclass(repr=False)
class _Box:
    __geo_interface__: Mapping[str, Any]

    def __repr__(self) -> str:
        return repr(self.__geo_interface__)


def boxed(name: str, value: object, depth: int = 0) -> object:
    """Nested lists again, with each mapping in a box that NumPy does not look into."""
    if isinstance(value, list | tuple):
        if depth == MOST_DEPTH:
            raise ValueError(f"{name}: it is nested too deeply")
        return [boxed(name, item, depth + 1) for item in value]
    return _Box(_geometry(value)) if isinstance(value, Mapping) else value


def _geometry(value: object) -> Mapping[str, Any]:
    """A value's GeoJSON, or that of its geometry if it is a feature. Empty if it has none."""
    mapping = getattr(value, "__geo_interface__", value)
    if isinstance(mapping, Mapping) and mapping.get("type") == "Feature":
        geometry = mapping.get("geometry")
        mapping = getattr(geometry, "__geo_interface__", geometry)
    return mapping if isinstance(mapping, Mapping) else {}


def coordinates(name: str, values: Array) -> Array:
    """An array of points as one of coordinates."""
    flat = values.ravel()
    points, is_point = np.empty((len(flat), 2)), _kinds(flat) == POINT
    if is_point.any():
        points[is_point] = sys.modules["shapely"].get_coordinates(flat[is_point])
    for row in np.flatnonzero(~is_point):
        geometry = _geometry(flat[row])
        if geometry.get("type") != "Point" or len(geometry.get("coordinates", ())) < 2:
            place = f"{name}, row {row}" if values.ndim else name
            raise TypeError(f"{place}: expected numbers or a point, got {flat[row]!r}")
        points[row] = geometry["coordinates"][:2]
    return points.reshape(*values.shape, 2)
