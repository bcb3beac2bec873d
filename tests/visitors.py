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

    def submit(self, reply, selector, **changes):
        """Send a page's form as a browser would, with some fields changed."""
        form, fields = reply.page.select_one(selector), {}
        for field in form.select("input[name], select[name], textarea[name]"):
            if field.name == "select":
                value = (field.select_one("[selected]") or field.option)["value"]
            else:
                value = field.text if field.name == "textarea" else field.get("value", "")
            if field.get("type") not in ("radio", "checkbox") or field.has_attr("checked"):
                fields.setdefault(field["name"], []).append(value)
        return self.post(form["action"], **fields | changes)

    def import_(self, records, mode):
        """Upload records beside others, and confirm it."""
        return self.submit(self.upload("/records/upload", records.to_csv(index=False)), "main form[method]", mode=mode)

    def answer(self, reply, value):
        places = {button.text: button["value"] for button in reply.page.select(".choices button")}
        given = {"unknown": ""} if value is None else {"answer": places.get(value, value)}
        return self.submit(reply, "form.question", **given)

    def consult(self, patient):
        """Answer each question, and return the result."""
        reply = self.post("/consult")
        while question := reply.page.select_one("#question"):
            reply = self.answer(reply, patient.get(question.text[:-1].replace(" ", "_")))
        return reply

    def key(self):
        return {"Authorization": "Bearer " + self.post("/keys", name="SIMRS").page.select_one(".secret").text}

    def _settled(self, reply):
        while reply.status_code == 202:
            time.sleep(0.02)
            reply = self.client.get(reply.request.full_path, follow_redirects=True)
        reply.page = BeautifulSoup(reply.text if reply.mimetype == "text/html" else "", "html.parser")
        reply.words = " ".join(reply.page.get_text(" ").split())
        return reply
