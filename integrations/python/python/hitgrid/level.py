"""Loads the walls and sensors of Tiled and LDtk files. Rules say what collides."""

from dataclasses import dataclass, replace
from typing import Literal

from hitgrid._native import Item, Level, LevelInfo

__all__ = ["Item", "Level", "LevelInfo", "Rule"]

_ROLES = ("solid", "one_way", "sensor", "ignored")


@dataclass(frozen=True)
class Rule:
    """Gives the items that it matches a role: "solid", "one_way", "sensor" or "ignored".

    Make one with a method that starts with `by`.
    """

    test: Literal["layer", "class", "property", "tag", "value", "tile_shapes"]
    role: str
    name: str = ""
    text: str | None = None
    value: int = 0
    layers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.role not in _ROLES:
            roles = ", ".join(_ROLES)
            raise ValueError(f"role: {self.role!r} is none of {roles}")

    @staticmethod
    def by_layer(name: str, role: str) -> "Rule":
        """Everything on a layer or in a group, by its name or its path: "Castle/Walls"."""
        return Rule("layer", role, name)

    @staticmethod
    def by_class(name: str, role: str) -> "Rule":
        """The objects, tiles, shapes of tiles, entities and grid values with this class or name."""
        return Rule("class", role, name)

    @staticmethod
    def by_property(name: str, role: str) -> "Rule":
        """The items that have this property, unless it is null, false or 0."""
        return Rule("property", role, name)

    @staticmethod
    def by_property_value(name: str, value: str | float, role: str) -> "Rule":
        """The items whose property has this value, or is a list that holds it."""
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return Rule("property", role, name, text)

    @staticmethod
    def by_tag(name: str, role: str) -> "Rule":
        """The items that have this LDtk tag."""
        return Rule("tag", role, name)

    @staticmethod
    def by_value(value: int, role: str) -> "Rule":
        """An LDtk grid value, or the Tiled tiles with this id in their tile sets."""
        return Rule("value", role, value=value)

    @staticmethod
    def by_tile_shapes(role: str) -> "Rule":
        """The tiles that have shapes from Tiled's collision editor."""
        return Rule("tile_shapes", role)

    def on_layer(self, name: str) -> "Rule":
        """This rule, limited to a layer or group. Each further call adds another."""
        return replace(self, layers=(*self.layers, name))
