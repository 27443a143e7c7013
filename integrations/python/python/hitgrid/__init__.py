"""A fast, exact 2D collision world for simulations and games that move their own bodies.

Fill a `World` with shapes, move them as you like, and call `World.step` for their contacts.
"""

from hitgrid._errors import StaleIdError
from hitgrid._native import (
    Character,
    QueryFilter,
    Shape,
    World,
    __version__,
    closest_points,
    distance,
    index,
    intersects,
    time_of_impact,
)
from hitgrid._results import (
    BodyPairs,
    Contacts,
    Events,
    Hits,
    Impacts,
    Matches,
    Movement,
    Neighbors,
    Pairs,
    RayHits,
    ShapeContacts,
    Surface,
)

__all__ = [
    "BodyPairs",
    "Character",
    "Contacts",
    "Events",
    "Hits",
    "Impacts",
    "Matches",
    "Movement",
    "Neighbors",
    "Pairs",
    "QueryFilter",
    "RayHits",
    "Shape",
    "ShapeContacts",
    "StaleIdError",
    "Surface",
    "World",
    "__version__",
    "closest_points",
    "distance",
    "index",
    "intersects",
    "time_of_impact",
]
