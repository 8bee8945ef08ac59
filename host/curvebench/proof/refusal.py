"""How a proof fails."""


class Unproved(Exception):
    """The claim was not proved, which need not mean that it is false."""

    def __init__(self, reason: str, address: int | None = None) -> None:
        super().__init__(reason)
        self.address = address  # of the instruction to look at


def require(condition: object, reason: str, address: int | None = None) -> None:
    if not condition:
        raise Unproved(reason, address)
