"""What a user can put right. Each message names the cause and the cure."""

__all__ = ["FamiliarError"]


class FamiliarError(Exception):
    """Shown as one message with no traceback; the exit status is 1."""


class UsageError(FamiliarError):
    """The options make no sense together; the exit status is 2."""


class NotFoundError(FamiliarError):
    """The person, group, face or correction that was asked for does not exist, or no longer does."""
