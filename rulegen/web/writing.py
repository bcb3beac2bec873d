"""Quick changes, made while the user waits."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import abort

from rulegen.db.office import Office
from rulegen.errors import RulegenError
from rulegen.web.pages import go, state, tell


@contextmanager
def or_back(url: str) -> Iterator[None]:
    """A mistake leads back to the form, which says what it was."""
    try:
        yield
    except RulegenError as error:
        tell(error.message, "error")
        abort(go(url))


@contextmanager
def changed_office(back: str) -> Iterator[Office]:
    site = state().site
    with or_back(back):
        with site.desk.office() as office:
            yield office
        site.refresh()
