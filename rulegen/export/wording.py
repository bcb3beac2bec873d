"""The words around a rule, for every place that shows one."""

from rulegen.language import Message
from rulegen.rules.rule import Rule
from rulegen.schema import Origin, Schema
from rulegen.tree import Tree

ADVICE = Message("These rules support a clinician's judgement. They do not replace it.")
KEYWORDS = {"if_": Message("IF"), "and_": Message("AND"), "then": Message("THEN"), "anyone": Message("(any patient)")}


def percent(probability: float) -> str:
    """Rounding never turns doubt into certainty."""
    if 0 < probability < 0.005:
        return "<1%"
    return f"{probability if probability > 1 - 1e-12 else min(probability, 0.99):.0%}"


def case_count(cases: float) -> str:
    """Missing values split patients, so a count can be a fraction."""
    return f"{max(cases, 0.01):.2f}".rstrip("0").removesuffix(".")


def heading(rule: Rule, lang: str) -> str:
    if rule.inherited:
        evidence = Message("no cases, conclusion inherited")
    else:
        evidence = Message("{count:case/cases}", count=case_count(rule.cases))
    return Message(
        "Rule {number} (confidence {confidence}, {evidence})",
        number=rule.number,
        confidence=percent(rule.confidence),
        evidence=evidence,
    ).render(lang)


def title(schema: Schema, tree: Tree, origin: Origin | None) -> Message:
    content = Message(
        "{rules:rule/rules} for {target} from {cases:case/cases}",
        rules=len(tree.leaves),
        target=schema.target,
        cases=round(tree.cases[0]),
    )
    if origin is None:
        return content
    source: object = origin.source
    if origin.derived_from:
        source = Message("{cases}, derived from {records}", cases=origin.source, records=origin.derived_from)
    return Message("Version {version}: {content} in {source}", version=origin.version, content=content, source=source)
