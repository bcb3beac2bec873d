"""Four builds and eight diagnosing processes at once, on a new database."""

import logging
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from logging.handlers import BufferingHandler
from pathlib import Path

import pytest
from places import everywhere

import rulegen
from rulegen.demo import PATIENT
from rulegen.notices import notices

SETTINGS = [{}, {"exclude": ["Batuk"]}, {"exclude": ["Batuk"], "prune": False}, {"exclude": ["Suhu"], "max_depth": 2}]


def build(location, settings, times):
    built = (rulegen.Database(location).build(source="records.db", **settings) for _ in range(times))
    return {rules.version: repr(list(rules)) for rules in built}


def diagnose(location, reads_cases):
    """Until the builds are done. Return each version that it met, with its rules and a diagnosis."""
    db, met, is_last = rulegen.Database(location), [], False
    notices.addHandler(warnings := BufferingHandler(10**6))
    warnings.setLevel(logging.WARNING)
    while not is_last:
        is_last = Path("done").exists()
        time.sleep(0.05)
        try:
            rules = db.rules()
        except rulegen.RulegenError as error:
            if met or "no rule base" not in str(error):
                raise
            continue
        met.append((rules.version, repr(list(rules)), rules.diagnose({"Demam": PATIENT["Demam"]}).differential))
        if reads_cases:
            assert len(rules.diagnose_all(db.read_table("Kasus"))) == 200
    assert [record.getMessage() for record in warnings.buffer if "by hand" in record.getMessage()] == []
    return met


def race(place, start, times):
    rulegen.Database("records.db").import_file("records.csv")
    with ProcessPoolExecutor(12, multiprocessing.get_context(start)) as pool:
        readers = [pool.submit(diagnose, place.location, i % 2) for i in range(8)]
        builds = [pool.submit(build, place.location, settings, times) for settings in SETTINGS]
        try:
            built = {version: rules for each in builds for version, rules in each.result().items()}
        finally:
            Path("done").touch()
    db, last = rulegen.Database(place.location), 4 * times
    assert [(each.version, each.is_active) for each in db.versions()] == [(n, n == last) for n in range(1, last + 1)]
    assert place.sql("SELECT version, count(*) FROM Aturan GROUP BY version") == [(last, len(db.rules()))]
    stored = {n: (n, built[n], db.rules(n).diagnose({"Demam": PATIENT["Demam"]}).differential) for n in built}
    for met in (reader.result() for reader in readers):
        assert met == [stored[version] for version in sorted(version for version, *_ in met)]
        assert met[-1][0] == last


@pytest.mark.long
@everywhere
def test_with_the_loops_compiled(place, records):
    race(place, "fork", 4)


@pytest.mark.long
def test_with_a_cold_cache(place, records, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    race(place, "spawn", 1)
    assert list(tmp_path.glob("cache/**/*.nbc"))
    Path("done").unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(build, place.location, {}, 1).result() == {5: repr(list(rulegen.learn(records)))}
