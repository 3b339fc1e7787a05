"""Keeping other web sites out, and keeping the page from loading or running anything else."""

import ipaddress
import socket

import psutil
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def own_names(host: str, address: str) -> list[str]:
    """What a Host header may say, if we were given `host` and are listening on `address`.

    Any other name could be another site's, pointed at this machine to get past the browser.
    """
    names = ["localhost", "127.0.0.1", "::1", host, address]
    if ipaddress.ip_address(address).is_unspecified:
        interfaces = [each for group in psutil.net_if_addrs().values() for each in group]
        families = (socket.AF_INET, socket.AF_INET6)
        names += [each.address for each in interfaces if each.family in families]
        names.append(socket.gethostname())
    return [in_url(name) for name in names]


class SameOrigin:
    """Refuses requests that another site's page has made."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http":
            headers = Headers(scope=scope)
            if headers.get("origin") not in (None, f"http://{headers.get('host')}"):
                app = PlainTextResponse("Invalid origin: use the page that this server gives", 403)
        await app(scope, receive, send_with_headers)
