"""Versions: loading edited rules, pruning, comparing, and going back."""

import os
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING

from rulegen.database.base import Base, guard_aturan
from rulegen.db import aturan, migrate, versions
from rulegen.db.summaries import VersionSummary, summaries
from rulegen.errors import RulegenError
from rulegen.rulebase import RuleBase

if TYPE_CHECKING:
    from rulegen.comparison import Difference

_MOST_BYTES = 500_000_000


class History(Base):
    def load(self, path: str | os.PathLike[str], *, force: bool = False) -> RuleBase:
        """Store the rules of a text file as a new, active version. Its `review()` says what is amiss in them."""
        return self.load_text(_text(Path(path)), force=force)

    def load_text(self, text: str, *, force: bool = False) -> RuleBase:
        from rulegen.editing import read_rules
        from rulegen.editing.syntax import version_named

        stored = self._if_built(versions.numbers) or []
        version = named if (named := version_named(text)) in stored else self.active_version()
        base = self.rules(version) if version else None
        name, cases = self._past_cases(base) or ("", None)
        rules = read_rules(text, cases, edited_from=base)
        is_copy = base is not None and base.knowledge is rules.knowledge
        provenance = (
            astuple(base.origin)[1:] if base and base.origin and is_copy else (name * bool(rules.cases), None, None)
        )
        return self._stored(rules, provenance, force, is_edit=True)

    def prune(self, cp: float, version: int | None = None, *, force: bool = False) -> RuleBase:
        """Cut a stored tree back at `cp`, and store it as a new, active version. The cases are not needed."""
        whole = self.rules(version)
        assert whole.origin
        return self._stored(whole.prune(cp), astuple(whole.origin)[1:], force)

    def versions(self) -> list[VersionSummary]:
        return self._if_built(summaries) or []

    def diff(self, old: int | None = None, new: int | None = None) -> "Difference":
        """By default, from the version before the active one to the active one."""
        from rulegen.comparison import difference

        later = self.rules(new)
        if old is None and later.version == 1:
            raise RulegenError("There is no earlier version to compare with.")
        earlier = self.rules((later.version or 0) - 1 if old is None else old)
        _, cases = self._past_cases(later) or ("", None)
        return difference(earlier, later, cases)

    def activate(self, version: int, *, force: bool = False) -> RuleBase:
        """Make a stored version the active one."""
        rules = self.rules(version)
        with self._transaction(writes=True) as connection:
            guard_aturan(connection, force)
            migrate.upgrade(connection)
            aturan.activate(connection, version, rules)
        return rules

    def active_version(self) -> int | None:
        return self._if_built(aturan.active_version)


def _text(path: Path) -> str:
    from rulegen.files.text import as_utf8

    try:
        if path.stat().st_size > _MOST_BYTES:
            raise RulegenError("{path} is larger than 500 MB, so it is no file of rules.", path=path)
        content = path.read_bytes()
    except OSError as error:
        raise RulegenError(
            "Cannot read {path}: {reason}. Check the name and the folder.", path=path, reason=error.strerror
        ) from None
    try:
        return as_utf8(content).decode("utf-8-sig")
    except RulegenError:
        raise RulegenError("{path} is not plain text. Save the rules as a .txt file in UTF-8.", path=path) from None
