"""Errors that are meant for users. Each interface shows the message as it is."""


class MirwatchError(Exception):
    """A failure whose message names the cause and, where there is one, the remedy."""

    code = "error"
    status = 500


class BadInputError(MirwatchError):
    code = "bad_input"
    status = 400


class UnauthorizedError(MirwatchError):
    code = "unauthorized"
    status = 401


class ForbiddenError(MirwatchError):
    code = "forbidden"
    status = 403


class NotFoundError(MirwatchError):
    code = "not_found"
    status = 404


class UnknownNameError(NotFoundError):
    """No miRNA or disease goes by this name; the message lists the nearest ones."""

    code = "unknown_name"


class TooLargeError(MirwatchError):
    code = "too_large"
    status = 413


class BusyError(MirwatchError):
    code = "busy"
    status = 429


class UnavailableError(MirwatchError):
    """Something that we depend on is away; the same request may succeed later."""

    code = "unavailable"
    status = 503
