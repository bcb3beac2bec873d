"""The words around a rule, for every place that shows one."""

from rulegen.language import Message
from rulegen.rules.rule import Condition, MeanRule, Rule, SurvivalRule, written
from rulegen.schema import Origin, Schema

ADVICE = Message("These rules support a clinician's judgement. They do not replace it.")
IN_ORDER = Message("The rules are tried in order, and the first that fits decides.")
KEYWORDS = {"if_": Message("IF"), "and_": Message("AND"), "then": Message("THEN"), "anyone": Message("(any patient)")}

_STEPS, _MOST_VALUES = 5, 12


def percent(probability: float) -> str:
    """Rounding never turns doubt into certainty."""
    if 0 < probability < 0.005:
        return "<1%"
    return f"{probability if probability > 1 - 1e-12 else min(probability, 0.99):.0%}"


def case_count(cases: float) -> str:
    """Missing values split patients, so a count can be a fraction."""
    return f"{max(cases, 0.01):.2f}".rstrip("0").removesuffix(".")


def figure(number: float | None) -> Message | str:
    """To six digits, or as many as a whole number has."""
    return Message("not reached") if number is None else written(float(f"{number:.{max(6, len(f'{number:.0f}'))}g}"))


def evidence(rule: Rule) -> list[Message]:
    """How sure a rule is, and what it rests on."""
    cases = Message("{count:case/cases}", count=case_count(rule.cases))
    if isinstance(rule, SurvivalRule):
        events = Message("{count:event/events}", count=case_count(rule.events) if rule.events else 0)
        limits = Message("95% limits {lower} to {upper}", lower=figure(rule.lower), upper=figure(rule.upper))
        return [cases, events] if rule.lower is None else [limits, cases, events]
    if isinstance(rule, MeanRule):
        return [cases] if rule.spread is None else [Message("SD {spread}", spread=figure(rule.spread)), cases]
    if rule.confidence is None:
        return [cases] if rule.cases else [Message("no cases")]
    support = Message("no cases, conclusion inherited") if rule.inherited else cases
    return [Message("confidence {confidence}", confidence=percent(rule.confidence)), support]


def heading(rule: Rule, lang: str) -> str:
    named = Message("Rule {number} ({figures})", number=rule.number, figures=evidence(rule))
    if rule.errors is None or rule.lift is None or rule.inherited:
        return named.render(lang)
    errors = case_count(rule.errors) if rule.errors > 1e-9 else 0
    in_full = Message("{rule}: {errors:error/errors}, lift {lift:.1f}", rule=named, errors=errors, lift=rule.lift)
    return in_full.render(lang)


def premise(conditions: tuple[Condition, ...]) -> Message:
    """As it stands after IF, on one line."""
    clauses = Rule(0, conditions, "", None, 0, None).clauses
    return Message("{clauses: AND }", clauses=clauses) if clauses else KEYWORDS["anyone"]


def conclusion(schema: Schema, concluded: str | float, lang: str, attribute: str | None = None) -> str:
    """As it stands after THEN."""
    if schema.classes:
        return f"{written(attribute or schema.target)} = {written(concluded)}"
    return conclusion_message(schema, concluded).render(lang)


def conclusion_message(schema: Schema, concluded: str | float) -> Message:
    """Of a rule that predicts a number or a time."""
    said = Message("median {target} = {value}") if schema.event else Message("mean {target} = {value}")
    value = figure(None if isinstance(concluded, str) else concluded)
    return Message(said.template, target=written(schema.target), value=value)


def concluded(schema: Schema, rule: Rule) -> Message | str:
    """Without the target's name, for a table of rules."""
    if rule.concludes:
        return f"{written(rule.concludes)} = {written(rule.conclusion)}"
    return str(rule.conclusion) if schema.classes else conclusion_message(schema, rule.conclusion)


def curve_line(rule: Rule, lang: str) -> str | None:
    """A few steps of a Kaplan-Meier curve, evenly chosen and with the last among them."""
    if not isinstance(rule, SurvivalRule) or not rule.curve:
        return None
    chosen = sorted({-(-len(rule.curve) * i // _STEPS) - 1 for i in range(1, _STEPS + 1)})
    steps = [
        Message("{share} at {time}", share=percent(rule.curve[i][1]), time=figure(rule.curve[i][0])) for i in chosen
    ]
    return Message("Without the event: {steps}", steps=steps).render(lang)


def title(schema: Schema, rules: int, cases: float, origin: Origin | None) -> Message:
    content = Message("{rules:rule/rules} for {target}", rules=rules, target=schema.target)
    if cases:
        content = Message("{rules} from {cases:case/cases}", rules=content, cases=round(cases))
    if origin and origin.derived_from:
        content = Message(
            "{content} in {cases}, derived from {records}",
            content=content,
            cases=origin.source,
            records=origin.derived_from,
        )
    elif origin and origin.source:
        content = Message("{content} in {cases}", content=content, cases=origin.source)
    return Message("Version {version}: {content}", version=origin.version, content=content) if origin else content


def in_short(condition: Condition) -> Message | str:
    """For a place that names the attribute already."""
    value = condition.value
    if isinstance(value, float):
        return f"{condition.op.replace('<=', '≤').replace('>=', '≥')} {written(value)}"
    if isinstance(value, str):
        return value
    listed = Message("{values}", values=list(map(written, value[:_MOST_VALUES])))
    if len(value) > _MOST_VALUES:
        listed = Message("{values} and {count} more", values=listed, count=len(value) - _MOST_VALUES)
    return Message("any but {values}", values=listed) if condition.op == "not in" else listed
