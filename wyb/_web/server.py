"""Listening, and stopping."""

import errno
import ipaddress
import logging
import os
import socket
import sys
import threading
import webbrowser
from types import FrameType

import uvicorn

from wyb._base.errors import SettingError
from wyb._web.app import Site
from wyb._web.guard import in_url, own_names

_SECONDS_TO_STOP = 1.5
_log = logging.getLogger(__name__)


class Server(uvicorn.Server):
    """It listens from the moment that it is made, and answers once `run` is called."""

    def __init__(self, site: Site, host: str, port: int) -> None:
        self._site, self._listener = site, _listen(host, port)
        address, port, *_ = self._listener.getsockname()
        listens_on = ipaddress.ip_address(address)
        if not listens_on.is_loopback:
            _log.warning("Anyone who can reach %s can use this board: it has no password", host)
        self.url = f"http://{'localhost' if listens_on.is_unspecified else in_url(host)}:{port}/"
        app = site.app(own_names(host, address))
        super().__init__(uvicorn.Config(app, log_level="warning", lifespan="off", ws="none"))

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        with self._listener:
            super().run([self._listener])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Compiling cannot be interrupted, and there is nothing to save, so do not wait for it."""
        super().handle_exit(sig, frame)
        deadline = threading.Timer(_SECONDS_TO_STOP, os._exit, [128 + sig])
        deadline.daemon = True
        deadline.start()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._site.searches.closing = True
        await super().shutdown(sockets)
        self._site.visitors.close()


def open_in_browser(url: str) -> None:
    """Only on a desktop: elsewhere `webbrowser` would give this terminal to a text browser."""
    if sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as cause:  # TypeError is for a name that cannot be encoded
        if getattr(cause, "errno", None) == errno.EADDRINUSE:
            raise SettingError(
                f"port {port} is in use; choose another with --port, or --port 0 for any free one"
            ) from None
        raise SettingError(f"cannot listen on {host}: {cause}; check --host and --port") from None
    # Accepted sockets inherit this. Without it, each small answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
