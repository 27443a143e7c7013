"""The package's own exception."""


class StaleIdError(KeyError, ValueError):
    """An id names a body that was removed, or that this world never held."""

    def __str__(self) -> str:
        # A KeyError would put the message in quotes.
        return ValueError.__str__(self)
