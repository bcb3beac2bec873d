"""The class that sensitivity is about."""

import numpy as np

from rulegen.errors import RulegenError, suggestion
from rulegen.records.judging.vocabulary import tick_sides, word_of
from rulegen.records.names import has_word, words
from rulegen.records.readers import class_named
from rulegen.schema import Cases

_DENIALS = words("tidak tdk bukan non no not belum")
_WELL = words(
    "negatif negative neg nonreaktif normal sehat healthy baik good sembuh cured jinak benign kontrol control absent "
    "hidup alive live"
)
_ILL = words(
    "positif positive pos reaktif reactive sakit sick ganas malignant abnormal present meninggal die died dead"
)


def positive_class(cases: Cases, named: str | None) -> str | None:
    """Of two classes, the disease if their names tell, and else the rarer."""
    classes = cases.schema.classes
    if named is not None:
        if (found := class_named(named, classes)) is None:
            raise RulegenError("There is no diagnosis '{name}'. {hint}", name=named, hint=suggestion(named, classes))
        return found
    if len(classes) != 2:
        return None
    sizes = np.bincount(cases.labels, cases.sizes, 2)
    return classes[max((1, 0), key=lambda label: (_illness(classes[label]), -sizes[label]))]


def _illness(name: str) -> int:
    side = tick_sides().get(word_of(name))
    if side is not None:
        return 2 if side else -2
    degree = -2 if has_word(name, _WELL) else 1 + has_word(name, _ILL)
    return -degree if has_word(name, _DENIALS) else degree
