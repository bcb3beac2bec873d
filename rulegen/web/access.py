"""Who is signed in, and what they may do. The cookie holds only a random number; the rest stays here."""

import hashlib
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rulegen.db.office import Office
from rulegen.web.jobs import Jobs
from rulegen.web.uploads import Upload

View = TypeVar("View", bound=Callable[..., Any])

ANYONE, CLINICIAN, ADMINISTRATOR, OWNER = ROLES = ("anyone", "clinician", "administrator", "owner")
PROGRAM = "program"  # with a key

_IDLE_SECONDS = 8 * 3600
_TRIES_FOR_A_NAME, _TRIES_FOR_AN_ADDRESS, _SECONDS_OF_TRIES = 5, 30, 15 * 60


def open_to(role: str) -> Callable[[View], View]:
    """And to those above it. A view that says nothing is the owner's alone."""

    def mark(view: View) -> View:
        vars(view)["role"] = role
        return view

    return mark


def digest_of(key: str) -> str:
    """A key is long and random, so it needs no slow hash."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


@dataclass
class Visit:
    """From signing in to signing out."""

    name: str | None  # None for the owner
    password_hash: str | None  # A new password ends the other visits.
    role: str = OWNER
    seen: float = field(default_factory=time.time)
    told: list[tuple[str, str]] = field(default_factory=list)  # the kind and the words of what the next page says
    kept: dict[str, Any] = field(default_factory=dict)  # drafts, consultations and jobs, the oldest first
    jobs: Jobs = field(default_factory=Jobs)  # those that hold patients' values, and so end with the visit

    def may(self, role: str) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def take_told(self) -> list[tuple[str, str]]:
        told, self.told = self.told, []
        return told

    def keep(self, name: str, value: Any, most: int = 40) -> None:
        if isinstance(old := self.kept.pop(name, None), Upload) and old is not value:
            old.discard()
        self.kept = dict([*self.kept.items(), (name, value)][-most:])

    def clear(self) -> None:
        """Patients' data does not wait for the garbage collector."""
        kept, self.kept, self.jobs = self.kept, {}, Jobs()
        for value in kept.values():
            if isinstance(value, Upload):
                value.discard()


class Visits:
    def __init__(self) -> None:
        self._by_id: dict[str, Visit] = {}
        self.renew_owners_token()

    def renew_owners_token(self) -> str:
        self.owners_token = secrets.token_urlsafe(32)
        return self.owners_token

    def begin(self, visit: Visit) -> str:
        for old, each in list(self._by_id.items()):
            if time.time() - each.seen > _IDLE_SECONDS:
                self.end(old)
        self._by_id[id := secrets.token_urlsafe(32)] = visit
        return id

    def end(self, id: str | None) -> None:
        if visit := self._by_id.pop(id or "", None):
            visit.clear()

    def find(self, id: str | None, office: Office) -> Visit | None:
        visit = self._by_id.get(id or "")
        if visit is None or time.time() - visit.seen > _IDLE_SECONDS:
            self.end(id)
            return None
        if visit.name is not None:
            account = office.accounts.get(visit.name)
            if account is None or account.password_hash != visit.password_hash:
                return None
            visit.role = account.role
        visit.seen = time.time()
        return visit


class Throttle:
    """A try counts before its password is checked, so that many at once gain nothing."""

    def __init__(self) -> None:
        self._tries: list[tuple[float, str | None, str]] = []
        self._lock = threading.Lock()

    def allows(self, address: str | None, name: str) -> bool:
        with self._lock:
            self._tries = [each for each in self._tries if time.monotonic() - each[0] < _SECONDS_OF_TRIES]
            names = [tried for _, source, tried in self._tries if source == address]
            if len(names) >= _TRIES_FOR_AN_ADDRESS or names.count(name) >= _TRIES_FOR_A_NAME:
                return False
            self._tries.append((time.monotonic(), address, name))
            return True

    def forgive(self, name: str, address: str | None = None) -> None:
        """At one address, or at all."""
        with self._lock:
            self._tries = [each for each in self._tries if each[2] != name or address not in (None, each[1])]
