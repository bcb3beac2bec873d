"""Listening."""

import logging
import socket
import warnings
from collections.abc import Iterable
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

import waitress

from rulegen.db.locations import Location
from rulegen.errors import RulegenError
from rulegen.web import create_app

_USUAL_PORTS = range(8000, 8010)


class Server:
    """`link` signs the owner in."""

    def __init__(
        self, location: Location, host: str, port: int | None, url: str | None, most_megabytes: int, **options: Any
    ) -> None:
        listener = _listener(host, _USUAL_PORTS if port is None else [port])
        try:
            bound, port, *_ = listener.getsockname()
            if url is None and ip_address(bound).is_unspecified:
                raise RulegenError("With --host {host}, give the address that people will type as --url.", host=host)
            self.url = _checked(url) if url else f"http://{f'[{host}]' if ':' in host else host}:{port}"
            self.app = create_app(location, self.url, most_megabytes=most_megabytes, **options)
        except BaseException:
            listener.close()
            raise
        self.link = f"{self.url}/sign-in?token={self.app.extensions['rulegen'].visits.owners_token}"
        is_secure = self.url.startswith("https:")
        self.is_exposed = not (is_secure or ip_address(bound).is_loopback)
        proxy = {"trusted_proxy": "127.0.0.1", "trusted_proxy_headers": "x-forwarded-for"} if url else {}
        logging.getLogger("waitress").setLevel(logging.ERROR)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._server = waitress.create_server(
                self.app,
                sockets=[listener],
                threads=8,
                ident="rulegen",
                url_scheme="https" if is_secure else "http",
                max_request_body_size=2 * most_megabytes * 10**6,  # Up to here, the application explains the limit.
                send_bytes=18_000,  # A short reply leaves in one piece, which nearly doubles the API's rate.
                **proxy,
            )

    def run(self) -> None:
        for name in self.app.jinja_env.list_templates(["jinja"]):
            if name.startswith("web/"):
                self.app.jinja_env.get_template(name)  # Compiling one takes ten times as long as showing it.
        self._server.run()


def _listener(host: str, ports: Iterable[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError) as error:
            reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
    raise RulegenError(
        "Cannot listen on {host}, port {port}: {reason}. Give another --port or --host.",
        host=host,
        port=port,
        reason=reason,
    )


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url.lower())
        is_plain = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in url
    except ValueError:
        is_plain = False
    if not is_plain or parts.path.strip("/") or parts.query:
        raise RulegenError("--url is an address without a path, such as https://rulegen.example.")
    return f"{parts.scheme}://{parts.netloc}"
