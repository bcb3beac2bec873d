"""What each attribute takes, for those who feed the rules or read them."""

from collections.abc import Iterable

from rulegen.language import Message
from rulegen.records.readers import ANY_OTHER
from rulegen.records.recipe import Recipe
from rulegen.rules.rule import written
from rulegen.schema import Attribute


def legend(attributes: Iterable[Attribute], recipe: Recipe, lang: str) -> dict[str, str]:
    return {attribute.name: _takes(attribute, recipe).render(lang) for attribute in attributes}


def _takes(attribute: Attribute, recipe: Recipe) -> Message:
    name, synonyms = attribute.name, recipe.synonyms.get(attribute.name, {})
    if bands := recipe.bands.get(name):
        edges = zip(bands.labels, bands.edges, bands.edge_goes_up, strict=False)
        lower = "".join(
            f"{label} {'<' if up else '<='} {written(at)} {'<=' if up else '<'} " for label, at, up in edges
        )
        return Message("{number}, or its band: {bands}", number=_number(name, recipe), bands=lower + bands.labels[-1])
    if attribute.values is None:
        return _number(name, recipe)
    values = [written(value) for value in attribute.values if value != synonyms.get(ANY_OTHER)]
    if ANY_OTHER in synonyms:
        return Message("{values}, or any other", values=values)
    if "" in synonyms:
        return Message("{values}; an empty cell is {value}", values=values, value=written(synonyms[""]))
    return Message("{values}", values=values)


def _number(name: str, recipe: Recipe) -> Message:
    scale = recipe.scales[name]
    if scale.unit and scale.unit_is_assumed:
        return Message("a number, presumably in {unit}", unit=scale.unit)
    return Message("a number in {unit}", unit=scale.unit) if scale.unit else Message("a number")
