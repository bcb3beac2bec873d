"""Age from a birth date and a visit date."""

from datetime import date, timedelta

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading import decision, patient, prepared, read

from rulegen import RulegenError

BIRTHS = [date(1990, 8, 5), date(1961, 12, 25), date(2010, 3, 4), date(2000, 2, 29)]
VISITS = [date(2024, 6, 7), date(2024, 12, 25), date(2024, 3, 3), date(2023, 2, 28)]
AGES = [33, 63, 13, 22]
MONTHS = ["Januari", "Pebruari", "Maret", "April", "Mei", "Juni", "Juli", "Agustus", "Sep", "Okt", "Nop", "Desember"]
FORMS = {
    "iso": date.isoformat,
    "iso with a time": lambda day: f"{day} 08:30:00",
    "day first": lambda day: f"{day:%d/%m/%Y}",
    "day first, short": lambda day: f"{day.day}-{day.month}-{day:%y}",
    "month first": lambda day: f"{day.month}/{day.day}/{day.year}",
    "indonesian": lambda day: f"{day.day} {MONTHS[day.month - 1]} {day.year}",
    "english": lambda day: f"{day:%b} {day.day}, {day.year}",
    "with a place": lambda day: f"Bandung, {day:%d-%m-%Y}",
    "excel": lambda day: (day - date(1899, 12, 30)).days,
    "excel as text": lambda day: f"{(day - date(1899, 12, 30)).days},25",
    "packed": lambda day: int(f"{day:%Y%m%d}"),
    "date": lambda day: day,
    "timestamp": lambda day: pd.Timestamp(day).tz_localize("Asia/Jakarta"),
}


def table(form=date.isoformat, births=BIRTHS, visits=VISITS):
    return {"Tgl Lahir": list(map(form, births)), "Tanggal Kunjungan": list(map(form, visits))}


@pytest.mark.parametrize("form", FORMS)
def test_the_age_at_the_visit(form):
    found = prepared(table(FORMS[form]))
    assert read(table(FORMS[form])) == {"Umur": AGES}
    assert set(found.recipe.left_out.values()) == {"date"}
    raw = {name: cells[0] for name, cells in table(FORMS[form]).items()}
    assert patient(found, raw) == patient(found, {"Umur": 33}) == ({"Umur": 33}, "")


@given(st.lists(st.tuples(st.dates(date(1930, 1, 1), date(2015, 1, 1)), st.integers(0, 30_000)), max_size=9), st.data())
def test_day_and_month_are_never_swapped(pairs, data):
    births, visits = BIRTHS + [b for b, _ in pairs], VISITS + [b + timedelta(days) for b, days in pairs]
    form = FORMS[data.draw(st.sampled_from(["day first", "month first", "indonesian", "excel"]))]
    ages = [v.year - b.year - ((v.month, v.day) < (b.month, b.day)) for b, v in zip(births, visits, strict=True)]
    assert read(table(form, births, visits))["Umur"] == ages


def test_an_order_that_nothing_settles_is_asked_for_only_if_it_matters():
    dates = {"Tgl Lahir": ["05/08/1990", "01/02/1980"], "Tanggal": ["2024-06-07"] * 2}
    with pytest.raises(RulegenError, match=r"In Tgl Lahir, the day cannot .* --date-order"):
        read(dates)
    assert [read(dates, date_order=order)["Umur"] for order in ("dmy", "mdy")] == [[33, 44], [34, 44]]
    assert read(dates | {"Tanggal": ["2024-12-31"] * 2})["Umur"] == [34, 44]
    assert read(dates | {"Tanggal": ["07/06/2024", "13/06/2024"]})["Umur"] == [33, 44]
    with pytest.raises(RulegenError, match="--date-order"):
        read({"Tgl Lahir": ["05/08/1990", "13/02/1980", "02/13/1980"], "Tanggal": ["2024-06-07"] * 3})


def test_dates_that_give_no_age_are_missing_and_counted():
    births = ["1990-08-05", "1980-01-01", "1970-01-01", "0000-00-00", "-", "2030-01-01", "1900-01-01"]
    dates = {"tgl_lahir": births, "tgl_registrasi": "2024-06-07"}
    assert read(dates)["Umur"] == [33, 44, 54, None, None, None, None]
    assert "(row 6, 7)" in str(decision(prepared(dates), "tgl_lahir", "junk").reason)


def test_the_visit_is_told_from_other_dates():
    others = {"Tgl Lahir Ibu": "1950-01-01", "Tgl Pulang": "2030-01-01", "Tanggal Input": "2031-01-01"}
    assert read(others | table()) == {"Umur": AGES}
    assert read({"A": BIRTHS, "B": VISITS}, types={"A": "birth-date", "B": "visit-date"}) == {"Umur": AGES}


@pytest.mark.parametrize(
    ("other", "visit"),
    [
        ("tgl_daftar", "tgl_registrasi"),
        ("Tgl Daftar", "Tanggal"),
        ("date_created", "obs_datetime"),
        ("Tgl Imunisasi", "Tgl Timbang"),
    ],
)
def test_the_likelier_date_is_the_visit(other, visit):
    assert read({"tgl_lahir": BIRTHS, other: date(2012, 1, 15), visit: VISITS}) == {"Umur": AGES}


def test_two_dates_that_could_be_the_visit_are_asked_about():
    with pytest.raises(RulegenError, match=r"Tgl A, Tgl B\. Name it with --types"):
        read({"tgl_lahir": BIRTHS, "Tgl A": VISITS, "Tgl B": date(2030, 1, 1)})


@pytest.mark.parametrize(
    "name", ["TANGGALLAHIR", "Tgl Lahir (dd/mm/yyyy)", "Tanggal Lahir Bumil", "D.O.B", "birth_date"]
)
def test_headers_of_a_birth_date(name):
    assert read({name: BIRTHS, "Tanggal": VISITS}) == {"Umur": AGES}


def test_dates_fill_the_gaps_of_a_stated_age_that_they_bear_out():
    columns = table() | {"Usia": [34, None, "-", 22]}
    assert read(columns) == {"Usia": [34, 63, 13, 22]}
    assert patient(prepared(columns), {"Tgl Lahir": "2000-01-01", "Tanggal Kunjungan": "2024-01-01"})[0] == {"Usia": 24}


def test_the_user_chooses_the_unit_of_a_derived_age():
    assert read(table(), units="umur=bln")["Umur"][1] == 63 * 12


def test_a_stated_age_stands():
    assert read(table() | {"Usia": [1, 2, 3, 4]}) == {"Usia": [1, 2, 3, 4]}
    assert read(table() | {"Umur": None}) == {"Umur": AGES}


def test_without_a_visit_date_there_is_no_age_until_one_is_given(caplog):
    assert read({"Tanggal Lahir": BIRTHS}) == {}
    assert "--visit-date" in caplog.text
    assert read({"Tanggal Lahir": BIRTHS}, visit_date="2020-01-01") == {"Umur": [29, 58, 9, 19]}


def test_small_children_are_counted_in_months():
    found = table(births=[date(2023, 1, 31), date(2020, 6, 1)], visits=[date(2023, 3, 30), date(2024, 6, 1)])
    assert read(found) == {"Umur (bulan)": [1, 48]}


def test_a_new_patient_is_seen_today():
    found, born = prepared(table()), date(date.today().year - 30, 1, 1)
    assert patient(found, {"tgl_lahir": f"{born:%d/%m/%Y}"})[0] == {"Umur": 30}
    for birth, message in (
        ("kemarin", "must be a date"),
        ("2099-01-01", "after the visit"),
        ("05/08/1990", "told apart"),
    ):
        with pytest.raises(RulegenError, match=message):
            patient(found, {"Tgl Lahir": birth, "Tanggal Kunjungan": "2024-06-07"})
