"""Exact answers about plain coordinates, with no `World` and no `Shape`.

Each class but `Polygon` holds an array of figures, whose dimensions broadcast with those of an
argument. Parallel, tangent, on and inside are decided exactly, with no tolerance.
"""

from hitgrid._native import Bounds, Circle, Line, Polygon, Segment, projections
from hitgrid._results import Intersections

__all__ = [
    "Bounds",
    "Circle",
    "Intersections",
    "Line",
    "Polygon",
    "Segment",
    "projections",
]
