"""The caller's own data for each contact point."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from hitgrid._native import Tracker
from hitgrid._results import Contacts, Flags


class ContactStore:
    """A value for each contact point, such as an impulse or a friction spring.

    It lives for as long as the same features of two bodies touch, wherever the point is in the list.
    A new point starts with `initial`, which may be an array.
    """

    values: NDArray[Any]
    """Of shape (n, 2, ...), in the order of `Contacts.points`. A lone point has the first of the two."""
    is_new: Flags
    """Of shape (n, 2): whether the last update gave the point the initial value."""

    def __init__(
        self, initial: ArrayLike = 0.0, dtype: DTypeLike | None = None
    ) -> None:
        self._initial, self._tracker = np.array(initial, dtype), Tracker()
        self.values = np.empty((0, 2, *self._initial.shape), self._initial.dtype)
        self.is_new = np.empty((0, 2), bool)

    def update(self, contacts: Contacts) -> NDArray[Any]:
        """Carries the values over to a step's contacts, and returns them for you to change in place."""
        if not isinstance(contacts, Contacts):
            got = type(contacts).__name__
            raise TypeError(f"contacts: expected what World.step returns, got {got}")
        expected = (len(self.is_new), 2, *self._initial.shape)
        if np.shape(self.values) != expected:
            raise ValueError(
                f"values: expected {expected}, got {np.shape(self.values)}"
            )
        before = self._tracker.update(contacts._of_step())
        old = np.reshape(self.values, (2 * expected[0], *expected[2:]))
        # A new point's place is -1, where the initial value is.
        self.values = np.concatenate([old, self._initial[None]])[before]
        self.is_new = before < 0
        return self.values

    def __len__(self) -> int:
        return len(self.values)

    def __copy__(self) -> "ContactStore":
        """A store that goes on by itself, as a copy of a world does."""
        other = object.__new__(ContactStore)
        vars(other).update({name: copy(it) for name, it in vars(self).items()})
        return other
