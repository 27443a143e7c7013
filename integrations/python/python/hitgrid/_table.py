"""The base of the results that are columns of arrays."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from typing_extensions import Self


class Table:
    """Arrays that share their leading dimensions.

    A mask, a slice or an array of indices picks the same rows of each, as it would of one.
    """

    def _rows(self) -> NDArray[Any]:
        """A column that has no other dimensions than the leading ones."""
        return min(filter(_is_column, vars(self).values()), key=np.ndim)

    def _state(self) -> dict[str, Any]:
        return vars(self)

    def __len__(self) -> int:
        return len(self._rows())

    def __iter__(self) -> "Iterator[Self]":
        return (self[row] for row in range(len(self)))

    def __getitem__(self, key: Any) -> "Self":
        keys, leading = key if isinstance(key, tuple) else (key,), self._rows().ndim
        if any(map(np.ma.is_masked, keys)):
            raise ValueError("index: some values are masked: fill them")

        def pick(value: Any) -> Any:
            if isinstance(value, dict):
                return {name: pick(it) for name, it in value.items()}
            if _is_column(value):
                return value[keys + (slice(None),) * (value.ndim - leading)]
            return value

        picked = object.__new__(type(self))
        vars(picked).update(pick(self._state()))
        return picked

    def __repr__(self) -> str:
        fields = (f"{name}={it!r}" for name, it in vars(self).items() if name[0] != "_")
        return f"{type(self).__name__}({', '.join(fields)})"


def _is_column(value: object) -> bool:
    return isinstance(value, np.ndarray | np.generic)
