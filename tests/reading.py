"""Small tables through `prepare`, and back as plain lists."""

import numpy as np
import pandas as pd
from support import TARGET

from rulegen.records.cases import prepare
from rulegen.records.patient import PatientReader
from rulegen.records.patients import read_patients
from rulegen.settings import Settings


def prepared(columns, **settings):
    frame = pd.DataFrame(columns)
    if TARGET not in frame and not settings.get("target"):
        frame[TARGET] = np.resize(["A", "B"], len(frame))
    return prepare(frame, Settings.of(settings))


def decoded(attribute, column):
    known = [None if np.isnan(x) or (attribute.values and x < 0) else x for x in np.array(column, float).tolist()]
    return [attribute.values[int(x)] if attribute.values and x is not None else x for x in known]


def attributes(preparation):
    cases = preparation.cases
    return {a.name: decoded(a, column) for a, column in zip(cases.schema.attributes, cases.columns, strict=True)}


def read(columns, **settings):
    return attributes(prepared(columns, **settings))


def read_one(cells, name="Temuan", **settings):
    return read({name: cells}, **settings)[name]


def decision(preparation, column, action):
    (found,) = [d for d in preparation.decisions if (d.column, d.action) == (column, action)]
    return found


def patient(preparation, findings):
    """What is known of a new patient, and the remarks. One patient and a batch must agree on both."""
    schema = preparation.cases.schema
    reader = PatientReader(schema, preparation.recipe)
    values, remarks = reader.read(findings.items())
    batch = read_patients(pd.DataFrame([findings]), reader, [])
    np.testing.assert_array_equal(batch.block([0])[:, 0], values)
    assert [str(messages[which[0] - 1]) for which, messages in batch.remarks if which[0]] == list(map(str, remarks))
    known = {a.name: decoded(a, [value])[0] for a, value in zip(schema.attributes, values, strict=True)}
    return {name: value for name, value in known.items() if value is not None}, " ".join(map(str, remarks))
