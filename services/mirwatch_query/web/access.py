"""Who may ask what: the Host and Origin checks, the token, and the sign-in link."""

import hmac
import ipaddress
import re
from functools import lru_cache
from urllib.parse import urlsplit

from flask import Flask, Response, current_app, redirect, render_template, request
from werkzeug.wrappers import Response as BaseResponse

from mirwatch.errors import ForbiddenError, UnauthorizedError
from mirwatch.settings import Settings

COOKIE = "mirwatch"
COOKIE_SECONDS = 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
_OWN_PATH = re.compile(r"/(?!/)[\w/?&=%+.~-]*", re.ASCII)
# What a private server still gives to anybody. A feed's address is its own secret.
OPEN = frozenset({"health.alive", "health.ready", "sign_in", "static", "feeds.feed"})


def guard(app: Flask, settings: Settings) -> None:
    app.config["TOKEN"] = settings.access_token()  # a secret key would open a session per request
    public = urlsplit(settings.public_url).hostname or "localhost"
    allowed = frozenset({"localhost", public, *map(str.lower, settings.allowed_hosts)})

    @app.before_request
    def admit() -> None:
        host, origin = request.host, request.origin
        if not _is_ours(host, allowed):
            raise ForbiddenError("This host name is not ours. List it in MIRWATCH_ALLOWED_HOSTS.")
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            raise ForbiddenError("The request comes from a page of another site.")
        if settings.private and request.endpoint not in OPEN:
            require_token()

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.extend(HEADERS)
        return response

    app.add_url_rule("/signin", view_func=sign_in, methods=["GET", "POST"])


@lru_cache(maxsize=64)
def _is_ours(host: str, allowed: frozenset[str]) -> bool:
    """A stranger's site can point its own name at us, but it cannot pose as an address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in allowed or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _token() -> bytes:
    return str(current_app.config["TOKEN"]).encode()


def _cookie() -> str:
    """Not the token itself: a browser sends its cookies to every port of a host."""
    return hmac.new(_token(), b"signed in", "sha256").hexdigest()


def is_signed_in() -> bool:
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return hmac.compare_digest(given.strip().encode(), _token())
    return hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), _cookie().encode())


def require_token() -> None:
    if not is_signed_in():
        raise UnauthorizedError(
            "This needs the token: send `Authorization: Bearer TOKEN`, set MIRWATCH_TOKEN, or open "
            "the sign-in link that `mirwatch up` printed."
        )


def sign_in() -> BaseResponse | str:
    if "token" not in request.values:
        return render_template("signin.html")
    if not hmac.compare_digest(request.values.get("token", "").strip().encode(), _token()):
        raise UnauthorizedError("That is not this server's token.")
    onward = request.values.get("next", "")
    response = redirect(onward if _OWN_PATH.fullmatch(onward) else "/", 303)
    response.set_cookie(
        COOKIE, _cookie(), COOKIE_SECONDS, httponly=True, samesite="Lax", secure=request.is_secure
    )
    return response
