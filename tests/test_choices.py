"""Overruling the recipe, for one run or in a TOML file."""

import json
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest
from reading import attributes, decision, patient, prepared, read, read_one
from support import TARGET

from rulegen import RulegenError
from rulegen.records.cases import reprepare
from rulegen.records.recipe import Recipe
from rulegen.settings import Settings

AGES = "Balita < 5 <= Anak < 18 <= Dewasa"


@pytest.mark.parametrize(
    ("cells", "kind", "expected"),
    [
        ([1, 2, 3], "nominal", ["1", "2", "3"]),
        (["120/80", "140/90"], "nominal", ["120/80", "140/90"]),
        (["a, b", "a", "b"], "nominal", ["a, b", "a", "b"]),
        ([0, 1], "numeric", [0, 1]),
        (["01", "02", "x", "y"], "numeric", [1, 2, None, None]),
        (["Ya", "Y", "NA", "-", "ya", None], "verbatim", ["Ya", "Y", "NA", "-", "ya", None]),
        (["Ya", "Tidak", None], "tick", ["Ya", "Tidak", "Tidak"]),
    ],
)
def test_a_type(cells, kind, expected):
    assert read_one(cells, types={"temuan": kind}) == expected


def test_blanks_beside_one_mark_can_be_missing_and_any_column_a_list_or_a_pressure():
    assert read_one(["Ya", None], types="Temuan=nominal", keep="Temuan") == ["Ya", None]
    assert list(read({"X": ["a, b", "c"]}, types="X=list")) == ["a", "b", "c"]
    assert read({"X": ["50/30", "55/35"]}, types="X=pressure")["Sistolik"] == [50, 55]


def test_missing_marks_and_merges_reach_new_patients_too():
    columns = {"Gula": [90, 999, 200], "Keluhan": ["panas, batuk", "demam", "mual"], TARGET: ["DHF", "DBD", "Flu"]}
    found = prepared(
        columns, missing_marks={"*": 999}, merge=["Keluhan=panas -> demam", f"{TARGET}=dhf -> DBD"], exclude="batuk"
    )
    assert (attributes(found)["Gula"], found.cases.schema.classes) == ([90, None, 200], ("DBD", "Flu"))
    assert patient(found, {"Gula": "999", "Keluhan": "Panas, mual"})[0] == {"demam": "Ya", "mual": "Ya"}


def test_a_missing_mark_reaches_a_derived_attribute_and_is_counted():
    found = prepared({"Tensi": ["100/60", "120/80", "140/90"]}, missing_marks="Sistolik=100")
    assert attributes(found)["Sistolik"] == [None, 120, 140]
    assert decision(found, "Sistolik", "replaced").count == 1
    assert patient(found, {"Tensi": "100/70"})[0] == {"Diastolik": 70}


def test_bands():
    found = prepared(
        {"Umur": [0, 4.9, 5, 17, 18, None], "Suhu": [37.5, 37.6] * 3},
        bands={"Umur": AGES, "suhu": "Normal<=37,5<Demam"},
    )
    assert attributes(found) == {
        "Umur": ["Balita", "Balita", "Anak", "Anak", "Dewasa", None],
        "Suhu": ["Normal", "Demam"] * 3,
    }
    for given, band in (5, "Anak"), ("dewasa", "Dewasa"), ("4 th 11 bl", "Balita"), (None, None):
        assert patient(found, {"Umur": given})[0].get("Umur") == band


def test_bands_may_have_signs_in_their_names_and_apply_to_a_derived_age():
    dates = {"Tgl Lahir": ["2020-01-01", "1990-01-01"], "Tanggal": "2024-06-01"}
    found = prepared(dates, bands="Umur=<5 tahun < 5 <= >=5 tahun")
    assert attributes(found) == {"Umur": ["<5 tahun", ">=5 tahun"]}
    assert patient(found, {"Tgl Lahir": "1995-01-01", "Tanggal": "2024-06-01"})[0] == {"Umur": ">=5 tahun"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bands": "Umur=Balita, Anak"}, "as in: Balita < 5"),
        ({"bands": "Umur=A < 9 <= B < 5 <= C"}, "rising edges"),
        ({"bands": "Umur=A < 5 < B"}, "as in: Balita < 5"),
        ({"bands": "Umur=A < 1.500 <= B"}, "without thousands marks"),
        ({"bands": f"Desa={AGES}"}, "Desa does not hold numbers"),
        ({"bands": f"Umru={AGES}"}, "Did you mean 'Umur'"),
        ({"types": "Umur=angka"}, "one of: 'numeric'"),
        ({"types": "Umur"}, "takes COLUMN=VALUE"),
        ({"merge": "Desa=x"}, "OLD -> NEW"),
        ({"exclude": TARGET}, "holds the diagnosis"),
        ({"long": "Desa"}, "the case, the attribute"),
        ({"config": "missing.toml"}, "Cannot read the settings in missing.toml"),
    ],
)
def test_mistakes(settings, message):
    with pytest.raises(RulegenError, match=message):
        prepared({"Umur": [3, 30], "Desa": ["x", "y"]}, **settings)


def test_a_flag_overrules_the_file_only_where_they_meet():
    Path("rulegen.toml").write_text(
        f'exclude = ["Suhu", "Nadi"]\nmin-cases = 5\nprune = false\n[bands]\nUmur = "{AGES}"\n'
        '[types]\nA = "nominal"\nB = "nominal"\n[merge.Desa]\nx = "y"\n',
        "utf-8-sig",
    )
    found = Settings.of({"config": "rulegen.toml", "keep": "suhu", "min_cases": 3, "types": ["B=tick"], "prune": None})
    assert (found.exclude, found.keep, found.min_cases, found.prune) == (("Nadi",), ("suhu",), 3, False)
    assert (found.types, found.merge) == ({"A": ("nominal",), "B": ("tick",)}, {"Desa": ("x -> y",)})
    assert Settings.of(json.loads(json.dumps(asdict(found)))) == found


def test_a_recipe_is_stored_whole_and_carries_on_over_its_own_cases():
    raw = {
        "Tgl Lahir": ["05/08/1990", "25/12/2020"], "Tanggal": "2024-06-01", "Tensi": ["120/80", "150/95"],
        "Keluhan": ["demam, batuk", "mual"], "BB": ["60 kg", "9000 g"], "Ruam": ["v", None], "Kode Desa": ["01", "02"],
    }  # fmt: skip
    settings = {"bands": {"Umur": AGES}, "missing_marks": "BB=0"}
    first = prepared(raw, **settings)
    stored = Recipe.of(json.loads(json.dumps(asdict(first.recipe))))
    assert stored == first.recipe
    cases = pd.DataFrame(attributes(first) | {TARGET: ["A", "B"]})
    second = reprepare(cases, Settings.of(settings), stored, TARGET)
    assert attributes(second) == attributes(first)
    findings = pd.DataFrame(raw).iloc[1].to_dict()
    assert patient(second, findings) == patient(first, findings)
