"""The parsers that we wrote, on generated text, and what fuzzing them has found."""

import math
import time
from contextlib import suppress
from datetime import date

import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import TARGET

import rulegen
from rulegen.editing.syntax import parse, version_named
from rulegen.files.arff import read_arff
from rulegen.records.bands import Bands
from rulegen.records.cases import prepare
from rulegen.records.cells import number_text, readings
from rulegen.records.dates import date_number, date_readings, months_between
from rulegen.records.patient import PatientReader
from rulegen.records.patients import read_patients
from rulegen.records.units import quantity
from rulegen.rules.rule import written
from rulegen.settings import Settings

ARFF = "@attribute a string\n@attribute b string\n@data\n"
MONTHS = "Januari Februari Maret April Mei Juni Juli Agustus September Oktober November Desember"


def made_of(words, most=10):
    pieces = st.sampled_from([*words.split(), " ", " ", " "])
    return st.lists(pieces | pieces | st.characters(codec="utf-8"), max_size=most).map("".join)


cells = made_of(
    "0 1 12 250 1990 . , - / e308 e th bl hari time °C F ribu mmHg ? agu demam batuk tidak (+) ; ² \u0663", 6
)
phrases = made_of("""a b 1 38,5 e999 = < >= != in { } , ( ) " ' \\ # : and or if then else tahun tidak""", 6)
days = st.dates(date(1901, 1, 1), date(2025, 1, 1))


@given(st.lists(st.tuples(phrases, st.sampled_from(["=", ">", "!=", ""]), phrases, phrases), min_size=1, max_size=2))
def test_rule_text_is_refused_or_survives_an_export(parts):
    try:
        rules = rulegen.read_rules("\n".join("IF x{} {} 1{} THEN y{}".format(*each) for each in parts))
    except rulegen.RulegenError:
        return
    assert list(rulegen.read_rules(rules.export())) == list(rules)


@given(phrases, phrases)
@example(":a", "a  b")
@example(":", "a" + " " * 30 + "b")
def test_any_name_and_value_read_back_as_they_were_written(name, value):
    (rule,) = parse(
        f"Rule 1 (no cases)\nIF {written(name)} = {written(value)}\nTHEN {written(name)} = {written(value)}"
    )
    assert [clause[1:] for clause in (*rule.clauses, rule.conclusion)] == [(name, "=", (value,))] * 2


@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(0, 10**12))
def test_numbers_read_back_in_both_conventions(number, cents):
    assert set(readings(number_text(number)).values()) == {number}
    english = f"{cents / 100:,.2f}"
    assert readings(english) == {".": cents / 100}
    assert readings(english.translate(str.maketrans(".,", ",."))) == {",": cents / 100}


@given(days, days, st.integers(0, 120), st.integers(0, 11))
def test_ages_are_those_of_the_calendar(birth, visit, years, months):
    named = f"Bandung, {birth.day} {MONTHS.split()[birth.month - 1]} {birth.year}"
    for text in str(birth), f"{birth:%d/%m/%Y}", f"{birth:%Y%m%d}", named, f"{birth} 08:30:00":
        assert date_readings(text)["dmy"] == date_number(birth), text
    completed = 12 * (visit.year - birth.year) + visit.month - birth.month - (visit.day < birth.day)
    found = months_between(date_number(birth), date_number(visit))
    assert found == completed if birth <= visit else math.isnan(found)
    assert quantity(f"{years} Th {months} Bl").readings["."] == pytest.approx(years + months / 12)


def raw_records():
    rows = [
        (f"{20 + i} th", f"3{i % 4 + 6},5 °C", f"1{i % 7}0/80", f"{i % 28 + 1}/05/19{50 + i}", "2020-01-01", said)
        for i, said in enumerate(["demam, batuk", "batuk", "mual; demam", "mual"] * 10)
    ]
    columns = ["Lama", "Suhu", "Tekanan_Darah", "Tanggal_Lahir", "Tanggal_Kunjungan", "Keluhan"]
    return pd.DataFrame(rows, columns=columns).assign(**{TARGET: ["A", "B", "B", "A", "B"] * 8})


@pytest.fixture(scope="module")
def reader():
    prepared = prepare(raw_records(), Settings.of({}))
    assert {step.kind for step in prepared.recipe.derivations} == {"pressure", "age", "symptoms"}
    return PatientReader(prepared.cases.schema, prepared.recipe)


@given(st.sampled_from(["Lama", "Suhu", "Tekanan_Darah", "Tanggal_Lahir", "Keluhan"]), cells)
def test_a_cell_is_read_alike_alone_and_in_a_batch(reader, name, cell):
    columns = read_patients(pd.DataFrame({name: [cell]}), reader, ()).columns
    in_batch = [math.nan if c.dtype.kind == "i" and c[0] < 0 else float(c[0]) for c in columns]
    assert not any(map(math.isinf, in_batch))
    try:
        alone = reader.read([(name, cell)])[0]
    except rulegen.RulegenError:
        alone = [math.nan] * len(columns)
    assert in_batch == pytest.approx(alone, nan_ok=True)


@settings(max_examples=settings.default.max_examples // 10)
@given(st.lists(cells, min_size=6, max_size=6), st.sampled_from([1, 3, 40]))
def test_odd_cells_lose_no_case(row, every):
    records = raw_records()
    records.iloc[::every, :6] = row
    assert len(prepare(records.assign(Umur2=range(40), JK=["L", "P"] * 20), Settings.of({})).cases) == 40


@given(made_of("A B 1 2,5 1.000 - < <= ."))
def test_bands_are_refused_or_rise(text):
    with suppress(rulegen.RulegenError):
        bands = Bands.parse("x", f"Kecil < 1 <= {text}")
        assert [bands.place(edge + 1e-9) for edge in bands.edges] == list(range(1, len(bands.labels)))


@given(st.lists(made_of("""a 1 , ' " \\ % { } ?"""), min_size=2, max_size=2), made_of("""a 1 , ' " \\ % { } ?"""))
def test_arff_keeps_quoted_text_and_refuses_the_rest_clearly(texts, rubbish):
    texts = [f"x{text}x" for text in texts]
    escapes = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"})
    content = ARFF + " , ".join(f"'{text.translate(escapes)}'" for text in texts) + "\n"
    assert read_arff(content.encode()).iloc[0].tolist() == texts
    with suppress(rulegen.RulegenError):
        assert read_arff((content + rubbish).encode()).iloc[0].tolist() == texts


@pytest.mark.parametrize("cell", ["3 time", "1e308 bulan", "1e300 bulan"])
def test_a_unit_named_like_a_family_and_a_measure_that_overflows_are_mistakes(reader, cell):
    with pytest.raises(rulegen.RulegenError, match="Lama must be"):
        reader.read([("Lama", cell)])


def test_thousands_of_rules_may_stand_on_one_line():
    rules = parse(" ".join(f"JIKA nyeri bila ditekan > {i} MAKA D{i}." for i in range(2000)))
    assert [(rule.clauses[0].values, rule.conclusion.name) for rule in rules] == [
        ((str(i),), f"D{i}") for i in range(2000)
    ]


@pytest.mark.parametrize(
    ("read", "frame", "piece"),
    [
        (version_named, "~", "\n"),
        (parse, "IF a~b = c THEN d~e", " "),
        (parse, "IF a~b = c THEN d", '\\"'),
        (parse, "IF ~b THEN d", "("),
        (parse, "IF b~ THEN d", ")"),
        (parse, "IF a = c THEN d~", " if"),
        (parse, "IF a = c THEN d~", " else x if y"),
        (read_arff, "@attribute a~b\n@data\n", " "),
        (read_arff, "@attribute a {x~b}\n@data\nx", " "),
        (read_arff, ARFF + "'a',b~c", " "),
        (read_arff, ARFF + "{0 ~c}", " "),
    ],
)
def test_a_long_run_takes_no_runaway_time(read, frame, piece):
    text, start = frame.replace("~", piece * (60_000 // len(piece))), time.process_time()
    with suppress(rulegen.RulegenError):
        read(text.encode() if read is read_arff else text)
    assert time.process_time() - start < 1
