"""Folds and tuning on a Dask cluster of two worker processes."""

import os

import joblib
import pytest
from consumers import needed
from support import TARGET, cases_for

import rulegen
from rulegen.demo import synthetic_records
from rulegen.evaluation.folds import Cohort, cross_validation
from rulegen.evaluation.tuning import over_folds
from rulegen.records.cases import prepare
from rulegen.settings import Settings

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed, folder = needed("distributed"), str(tmp_path_factory.mktemp("dask"))
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    with distributed.Client(n_workers=2, threads_per_worker=1, **options) as client:
        yield client


@pytest.mark.parametrize(
    ("study", "kind", "options"),
    [
        (rulegen.evaluate, None, {"compare": "cart,simplify"}),
        (rulegen.evaluate, None, {"tune": "min_cases", "values": [2, 10], "folds": 4, "repeats": 1}),
        (rulegen.tune, None, {"algorithm": "cart"}),
        (rulegen.evaluate, "variance", {}),
        (rulegen.tune, "log-rank", {}),
    ],
)
def test_the_results_are_those_in_process(client, study, kind, options):
    cases, settings = cases_for(kind, 1, 300, 0.1) if kind else (synthetic_records(300), {})
    expected = study(cases, TARGET, **settings, **options)
    with joblib.parallel_config("dask"), needed("distributed").get_task_stream(client) as stream:
        found = study(cases, TARGET, **settings, **options)
    assert repr(found) == repr(expected)
    assert len({task["worker"] for task in stream.data}) == 2


def test_the_workers_take_the_folds_and_the_cases_are_sent_once(client, monkeypatch):
    cohort, sent = Cohort(prepare(synthetic_records(5000), Settings.of({})).cases), []
    monkeypatch.setattr(Cohort, "__getstate__", lambda self: sent.append(self) or vars(self), raising=False)
    with joblib.parallel_config("dask"):
        found = over_folds(lambda split: (os.getpid(), len(split.parts()[1])), list(cross_validation(cohort, 10, 3, 0)))
    assert {pid for pid, _ in found} == set(client.run(os.getpid).values())
    assert [size for _, size in found] == [500] * 30
    assert len(sent) == 1


def test_a_mistake_on_a_worker_keeps_its_message(client):
    def refuse(split):
        raise rulegen.RulegenError("There is no column '{name}'. {hint}", name="Suhu", hint="")

    cohort = Cohort(prepare(synthetic_records(50), Settings.of({})).cases)
    with joblib.parallel_config("dask"), pytest.raises(rulegen.RulegenError, match="no column 'Suhu'"):
        over_folds(refuse, list(cross_validation(cohort, 2, 1, 0)))
