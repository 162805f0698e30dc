"""What a user can put right. Each message names the cause and the cure."""

__all__ = ["FamiliarError"]


class FamiliarError(Exception):
    """Shown as one message with no traceback; the exit status is 1.

    Where the cure depends on the front (a flag, a button, an argument), give it apart, in words that suit anyone,
    with a `code`. A front that knows the code says its own cure in place of that one.
    """

    def __init__(self, cause: str = "", cure: str = "", *, code: str | None = None) -> None:
        super().__init__(f"{cause} {cure}" if cure else cause)
        self.cause, self.code = cause, code


class UsageError(FamiliarError):
    """The options make no sense together; the exit status is 2."""


class OptionError(UsageError):
    """One option is at fault. Each front calls it by its own name, in front of the complaint."""

    def __init__(self, option: str, complaint: str) -> None:
        super().__init__(f"`{option}` {complaint}")
        self.option, self.complaint = option, complaint


class NotFoundError(FamiliarError):
    """The person, group, face or answer that was asked for does not exist, or no longer does."""
