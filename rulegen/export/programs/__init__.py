"""Exports that diagnose by themselves. This gives their templates what they need."""

from typing import Any

from rulegen.export.legend import legend
from rulegen.export.programs import clips, pmml, python, spark
from rulegen.export.programs.dialects import DIALECTS
from rulegen.export.programs.findings import UNREAD
from rulegen.export.programs.program import Program, needed_places
from rulegen.export.programs.sql import Sql
from rulegen.export.programs.walk import UNKNOWN, WALKING
from rulegen.records.recipe import Recipe
from rulegen.rules.confidence import TIE
from rulegen.rules.diagnosis import Rules
from rulegen.rules.rule import written

CONSTANTS = {"TIE": TIE, "UNKNOWN": UNKNOWN, "UNREAD": UNREAD, "WALKING": WALKING}
_OWN_FIELDS = {"clips": clips.fields_of, "pmml": pmml.fields_of, "spark": spark.fields_of}


def fields_of(format: str, rules: Rules, recipe: Recipe, lang: str, table: str) -> dict[str, Any]:
    needed = [rules.schema.attributes[place] for place in needed_places(rules)]
    fields = {"legend": legend(needed, recipe, lang), "written": written}
    if format == "python":
        return fields | python.fields_of(rules, recipe, lang)
    program = Program(rules, recipe)
    fields |= CONSTANTS | {"program": program}
    if dialect := DIALECTS.get(format):
        fields |= {"sql": Sql(program, dialect), "dialect": dialect, "table": table}
    return fields | _OWN_FIELDS[format](program) if format in _OWN_FIELDS else fields
