"""People at the web application, without a browser."""

import time
from io import BytesIO

from bs4 import BeautifulSoup

PASSWORD = "a long enough password"


class Visitor:
    def __init__(self, app):
        self.app, self.client = app, app.test_client()

    @classmethod
    def owner(cls, app):
        owner = cls(app)
        owner.get("/sign-in?token=" + app.extensions["rulegen"].visits.owners_token)
        return owner

    def add(self, name, role):
        """Make an account, and return its holder, signed in."""
        self.post("/accounts", action="add", name=name, role=role, password=PASSWORD)
        holder = Visitor(self.app)
        holder.post("/sign-in", name=name, password=PASSWORD)
        return holder

    @property
    def token(self):
        return BeautifulSoup(self.client.get("/sign-in").text, "html.parser").find(attrs={"name": "csrf_token"})[
            "value"
        ]

    def get(self, path):
        return self._settled(self.client.get(path, follow_redirects=True))

    def post(self, path, **fields):
        return self._settled(self.client.post(path, data={"csrf_token": self.token, **fields}, follow_redirects=True))

    def upload(self, path, content, name="records.csv", **fields):
        return self.post(
            path, file=(BytesIO(content.encode() if isinstance(content, str) else content), name), **fields
        )

    def key(self):
        return {"Authorization": "Bearer " + self.post("/keys", name="SIMRS").page.select_one(".secret").text}

    def _settled(self, reply):
        while reply.status_code == 202:
            time.sleep(0.02)
            reply = self.client.get(reply.request.full_path, follow_redirects=True)
        reply.page = BeautifulSoup(reply.text if reply.mimetype == "text/html" else "", "html.parser")
        reply.words = " ".join(reply.page.get_text(" ").split())
        return reply
