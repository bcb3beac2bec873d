"""Words that say the same in a column with two answers. The whole column decides whether it is one."""

from collections.abc import Mapping

from rulegen.records.cells import is_dash, value_key
from rulegen.records.names import has_word, words

Sides = dict[str, bool]
"""Which of the two answers each value key gives."""

TICKS = words("v x ✓ ✔ ✔️ √ ☑ ✅ ü centang checked")
"""`ü` is a tick in the font Wingdings."""

_YES = words("ya iya y yes yaa 1 ada benar betul present") | TICKS - {"x"}
_NO = words("tidak tdk tak td no n 0 f bukan salah nggak enggak gak absent ✗ ✘ ❌") | {"tidak ada", "tdk ada"}
_MALE = words("l lk laki lelaki laki2 lakilaki pria cowok m male man") | {"laki laki"}
_FEMALE = words("pr prp perempuan wanita w cewek f female woman")
_POSITIVE = words("positif positive pos + (+)") | {"positif (+)"}
_NEGATIVE = words("negatif negative neg (-)") | {"negatif (-)"}
_SEX = words("kelamin jk sex gender jeniskelamin jenkel kel")
_NO_FOR = {"1": "0", "+": "-", "yes": "No", "true": "False", "ada": "Tidak Ada", "present": "Absent"}


def word_of(text: str) -> str:
    return value_key(text).rstrip(".")


def sides_of(name: str, counts: Mapping[str, int]) -> Sides | None:
    """`counts` has the rows of each word that says something, and of dashes."""
    return yes_no(counts) or _sex(name, counts) or _signs(counts)


def yes_no(counts: Mapping[str, int]) -> Sides | None:
    seen = {word for word in counts if not is_dash(word)}
    sides = _sides(_YES, _NO)
    # T is Tidak beside Y and True beside F. A cross is no beside a tick, and yes beside a no.
    if seen & {"y", "ya", "iya", "tidak", "tdk", "yes", "n", "no"} and "f" not in seen:
        sides["t"] = False
    elif "t" in seen and not seen & {"y", "ya", "iya"}:
        sides["t"] = not seen.isdisjoint({"f", "0"})
    if "x" in seen and (seen.isdisjoint(_YES) or seen.isdisjoint(_NO) or seen & TICKS - {"x"}):
        sides["x"] = seen.isdisjoint(_YES)
    are_initials = seen <= set("ytn01") or seen <= set("tf01")
    are_labels = len(seen) > 2 and all(len(word) == 1 for word in seen) and not are_initials
    return None if are_labels else _if_fitting(sides, counts)


def is_tick(counts: Mapping[str, int]) -> bool:
    seen = {word for word in counts if not is_dash(word)}
    return set(counts) == {"+"} or (bool(seen) and seen <= _YES | TICKS and not yes_no(counts))


def tick_sides() -> Sides:
    return _sides(_YES | TICKS | {"+"}, _NO | {"t"})


def no_for(yes: str) -> str:
    return _NO_FOR.get(yes.casefold(), "T" if yes in "Yy" else "Tidak")


def _sex(name: str, counts: Mapping[str, int]) -> Sides | None:
    seen = set(counts)
    if not has_word(name, _SEX) and all(len(word) <= 2 for word in seen) and seen != {"l", "p"}:
        return None
    sides = _sides(_MALE, _FEMALE)
    # P is Perempuan beside L, and Pria beside W.
    if not seen.isdisjoint(_MALE - words("pria m male man") | {"perempuan"}):
        sides["p"] = False
    elif "p" in seen:
        sides["p"] = not seen.isdisjoint({"w", "wanita", "pria"})
    return _if_fitting(sides, counts)


def _signs(counts: Mapping[str, int]) -> Sides | None:
    sides = _sides(_POSITIVE, _NEGATIVE | ({"-"} if "+" in counts else set()))
    is_graded = any("+" in word and word not in sides for word in counts)
    return None if is_graded else _if_fitting(sides, counts)


def _sides(first: frozenset[str], second: frozenset[str]) -> Sides:
    return dict.fromkeys(sorted(first), True) | dict.fromkeys(sorted(second), False)


def _if_fitting(sides: Sides, counts: Mapping[str, int]) -> Sides | None:
    """Both answers must occur. A third, such as `Kadang`, is borne only beside whole words for both."""
    others = sum(count for word, count in counts.items() if word not in sides and not is_dash(word))
    answers = {sides[word] for word in counts if word in sides and (not others or len(word) > 1)}
    return sides if len(answers) == 2 and others <= sum(counts.values()) / 2 else None
