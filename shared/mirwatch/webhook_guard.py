"""Which addresses a webhook may reach."""

from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from mirwatch.errors import BadInputError

_NAT64 = ip_network("64:ff9b::/96")


def check(host: str, address: str, allowed: Iterable[str]) -> None:
    """Refuse an address of `host` that is not public, unless the operator lists either."""
    real = _unwrapped(ip_address(address))
    if not (_is_public(real) or any(_lists(entry, host, real) for entry in allowed)):
        raise BadInputError(
            "The webhook's address is loopback, private or link-local. "
            "The operator can allow it in MIRWATCH_WEBHOOK_ALLOW."
        )


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """IPv6 has several ways to spell an IPv4 address."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    is_site_local = isinstance(address, IPv6Address) and address.is_site_local
    return address.is_global and not (address.is_multicast or address.is_reserved or is_site_local)


def _lists(entry: str, host: str, address: IPv4Address | IPv6Address) -> bool:
    with suppress(ValueError):
        return address in ip_network(entry, strict=False)
    return entry.lower() == host.lower()
