"""What the services agree on, and the public Python client."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mirwatch.client import Client

__all__ = ["Client"]


def __getattr__(name: str) -> Any:
    """The services import this package too, and have no use for the client's dependencies."""
    if name == "Client":
        from mirwatch.client import Client

        return Client
    raise AttributeError(name)
