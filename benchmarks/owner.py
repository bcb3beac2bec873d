"""The web application in a process of its own, and its owner at a browser."""

import multiprocessing
import re
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import flask
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from rulegen.web.server import Server


class Owner:
    def __init__(self, link: str) -> None:
        address, self._cookie = urlsplit(link), ""
        self.url, self._connection = f"http://{address.netloc}", HTTPConnection(address.netloc)
        self.ask(f"{address.path}?{address.query}")
        self._token = re.findall(r'name="csrf_token" value="(.*?)"', self.ask("/keys")[1])[0]

    def ask(self, path: str, **form: object) -> tuple[int, str, float]:
        """The status, the body or else where it leads, and the seconds."""
        boundary, body = encode_multipart(form | {"csrf_token": self._token}) if form else ("", None)
        headers = {"Cookie": self._cookie, "Content-Type": f"multipart/form-data; boundary={boundary}"}
        start = time.perf_counter()
        self._connection.request("POST" if form else "GET", path, body, headers)
        reply = self._connection.getresponse()
        content, seconds = reply.read().decode("latin-1"), time.perf_counter() - start
        self._cookie = reply.getheader("Set-Cookie", self._cookie).partition(";")[0]
        assert reply.status < 400, (path, reply.status)
        assert 'class="notice error"' not in content, content
        return reply.status, reply.getheader("Location", content), seconds

    def settled(self, path: str) -> str:
        """Wait for the page to which `path` leads, and return its own path."""
        while (reply := self.ask(path))[0] != 200:
            path = reply[1] if reply[0] == 303 else path
            time.sleep(0.05 * (reply[0] == 202))
        return path

    def send(self, path: str, **form: object) -> str:
        return self.settled(self.ask(path, **form)[1])

    def upload(self, path: str, name: str, **form: object) -> str:
        with Path(name).open("rb") as file:
            return self.send(path, file=FileStorage(file, name), **form)

    def usual(self, path: str) -> float:
        return statistics.median(self.ask(path)[2] for _ in range(31))


@contextmanager
def served() -> Iterator[Owner]:
    processes = multiprocessing.get_context("spawn")
    (server := processes.Process(target=_serve, args=(links := processes.Queue(),), daemon=True)).start()
    try:
        yield Owner(links.get())
    finally:
        server.terminate()
        server.join()


def _serve(links: "multiprocessing.Queue[str]") -> None:
    server = Server("rulegen.db", "127.0.0.1", 0, None, 1000)
    server.app.add_url_rule("/empty", "empty", lambda: "")
    gate = server.app.before_request_funcs[None].pop()  # The empty route pays for no check.
    server.app.before_request(lambda: None if flask.request.endpoint == "empty" else gate())
    links.put(server.link)
    server.run()
