"""Each executable export in the hands of what runs it. Each gives a row of OUTPUTS for each patient."""

import importlib
import os
import shutil
from contextlib import closing, contextmanager
from pathlib import Path

import pandas as pd
import pytest

OUTPUTS = ["conclusion", "confidence", "status", "rule"]
DIALECTS = {"sqlite": "sqlite", "postgresql": "postgresql", "mariadb": "mysql"}


def needed(module, program=None):
    give_up = pytest.fail if os.environ.get("RULEGEN_TEST_NEEDS_SERVERS") else pytest.skip
    if program and not shutil.which(program):
        give_up(f"{module} needs {program}, which is not installed")
    try:
        return importlib.import_module(module)
    except ImportError:
        give_up(f"{module} is not installed; the extra 'consumers' has it")


def rows_of(patients):
    return patients.astype(object).where(patients.notna(), None).to_dict("records")


def run(place, statement, rows=None):
    """As it stands, unlike `Place.sql`."""
    with closing(place.engine.raw_connection()) as connection:
        cursor = connection.cursor()
        cursor.executemany(statement, rows) if rows else cursor.execute(statement)
        return list(cursor.fetchall()) if cursor.description else []


def store(place, patients, table="kasus"):
    quote, mark = "`" if place.kind == "mariadb" else '"', "?" if place.kind == "sqlite" else "%s"
    text = "TEXT CHARACTER SET utf8mb4" if place.kind == "mariadb" else "TEXT"
    types = ["DOUBLE PRECISION" if patients[name].dtype.kind in "if" else text for name in patients]
    columns = [
        f"{quote}{name.replace(quote, quote * 2)}{quote} {kind}" for name, kind in zip(patients, types, strict=True)
    ]
    run(place, f"DROP TABLE IF EXISTS {table}")
    run(place, f"CREATE TABLE {table} (serial INTEGER, {', '.join(columns)})")
    rows = [(serial, *row.values()) for serial, row in enumerate(rows_of(patients))]
    run(place, f"INSERT INTO {table} VALUES ({', '.join([mark] * len(rows[0]))})", rows)


def by_database(place, rules, patients):
    store(place, patients)
    rows = sorted(run(place, rules.export(DIALECTS[place.kind], table="kasus")), key=lambda row: row[0])
    assert {len(row) for row in rows} == {1 + len(patients.columns) + len(OUTPUTS)}
    return [row[-4:] for row in rows]


def module_of(rules, lang="en"):
    names = {}
    exec(rules.export("python", lang).encode(), names)
    return names


def by_python(rules, patients):
    diagnose = module_of(rules)["diagnose"]
    return [tuple(map(diagnose(row).get, OUTPUTS)) for row in rows_of(patients)]


def by_clips(rules, patients):
    """The slots are in the order of the attributes."""
    environment = needed("clips").Environment()
    Path("rules.clp").write_bytes(rules.export("clips").encode())
    environment.load("rules.clp")
    environment.reset()
    template = environment.find_template("patient")
    slots = dict(zip(needed_names(rules), [slot.name for slot in template.slots][1:], strict=True))
    for serial, row in enumerate(rows_of(patients)):
        template.assert_fact(
            id=serial, **{slot: row[name] for name, slot in slots.items() if row.get(name) is not None}
        )
    environment.run()
    facts = sorted(map(dict, environment.find_template("diagnosis").facts()), key=lambda fact: fact["id"])
    is_nil = lambda value: type(value).__name__ == "Symbol" and value == "nil"  # noqa: E731
    return [tuple(None if is_nil(fact[name]) else fact[name] for name in OUTPUTS) for fact in facts]


def needed_names(rules):
    from rulegen.export.programs.program import needed_places

    return [rules.schema.attributes[place].name for place in needed_places(rules._rules)]


def by_pmml(rules, patients):
    model = needed("pypmml", "java").Model.fromString(rules.export("pmml"))
    rows = [{name: row.get(name) for name in model.inputNames} for row in rows_of(patients)]
    found = pd.DataFrame([dict(model.predict(row)) for row in rows])
    return [tuple(row.values()) for row in rows_of(found[model.outputNames])]


@contextmanager
def local_spark(folder):
    builder = needed("pyspark.sql", "java").SparkSession.builder.master("local[1]")
    settings = {
        "ui.enabled": "false",
        "ui.showConsoleProgress": "false",
        "driver.host": "127.0.0.1",
        "sql.warehouse.dir": str(folder),
    }
    session = builder.config(map={f"spark.{name}": value for name, value in settings.items()}).getOrCreate()
    try:
        yield session
    finally:
        session.stop()


def by_spark(session, rules, patients):
    path = Path("kasus.parquet").resolve()
    patients.reset_index(drop=True).rename_axis("serial").reset_index().to_parquet(path)
    session.read.parquet(str(path)).createOrReplaceTempView("Kasus")
    rows = sorted(session.sql(rules.export("spark")).collect(), key=lambda row: row["serial"])
    assert {len(row) for row in rows} == {1 + len(patients.columns) + len(OUTPUTS)}
    return [row[-4:] for row in rows]
