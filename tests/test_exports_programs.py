"""Each executable export, run by its real consumer, against the engine."""

from functools import partial

import consumers
import pytest
from exported import KINDS, assert_agrees, awkward_rule_base, patients_for, rule_base


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with consumers.local_spark(tmp_path_factory.mktemp("spark")) as session:
        yield session


@pytest.fixture(params=["python", *consumers.DIALECTS, "spark", "clips", "pmml"])
def consumer(request, new_place):
    if request.param in consumers.DIALECTS:
        run = partial(consumers.by_database, new_place(request.param))
    elif request.param == "spark":
        run = partial(consumers.by_spark, request.getfixturevalue("spark"))
    else:
        run = partial(getattr(consumers, f"by_{request.param}"))
    run.name = request.param
    return run


def test_every_kind_agrees_on_thresholds_gaps_and_unseen_values(consumer):
    for seed, kind in enumerate(KINDS):
        rules, cases = rule_base(kind, seed)
        patients = patients_for(rules, cases, seed)
        given_up = assert_agrees(rules, patients, consumer(rules, patients))
        assert given_up <= (0 if consumer.name == "python" or rules.tree else len(patients) / 2), kind


def test_awkward_text_stays_text(consumer):
    rules, cases = awkward_rule_base()
    patients = patients_for(rules, cases, count=120)
    assert_agrees(rules, patients, consumer(rules, patients))
