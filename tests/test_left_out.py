"""Columns that must not become rules, and honest ones that look like them."""

import numpy as np
import pandas as pd
import pytest
from reading import decision, prepared, read, read_one
from support import TARGET

ROWS = 60
SERIAL = np.arange(1, ROWS + 1)
DIAGNOSES = np.resize(["DBD", "ISPA", "Tifoid"], ROWS)


def by_diagnosis(*values):
    return np.resize(values, ROWS)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("id", SERIAL * 3, "identifier"),
        ("No", SERIAL, "identifier"),
        ("Unnamed: 0", SERIAL - 1, "identifier"),
        ("Ke", SERIAL[::-1], "identifier"),
        ("No. RM", SERIAL % 7 + 1000, "identifier"),
        ("no_rkm_medis", [f"{i % 9:06}" for i in SERIAL], "identifier"),
        ("PatientID", SERIAL % 11, "identifier"),
        ("id_dokter", SERIAL % 4, "identifier"),
        ("Kode", [f"K{i}" for i in SERIAL], "identifier"),
        ("Nama", [f"Orang {i % 5}" for i in SERIAL], "identifier"),
        ("Nama Ibu", [f"Orang {i % 2}" for i in SERIAL], "identifier"),
        ("Alamat", [f"Jalan {i % 5}" for i in SERIAL], "identifier"),
        ("NIK", SERIAL + 9e15, "identifier"),
        ("Identitas", SERIAL + 9999010101010000, "identifier"),
        ("Kontak", [f"08000000{i % 9:04}" for i in SERIAL], "identifier"),
        ("No", SERIAL % 12, "identifier"),
        ("No CM", SERIAL % 12 + 104_000, "identifier"),
        ("No Pendaftaran", SERIAL % 25 + 500, "identifier"),
        ("No_RM", [f"123.4{i % 12:02}" for i in SERIAL], "identifier"),
        ("HP", SERIAL % 12 + 80_000_000_000, "identifier"),
        ("Pasien", [f"Orang{i % 12}" for i in SERIAL], "identifier"),
        ("Domisili", [f"Jl. Contoh No. {i % 12}" for i in SERIAL], "identifier"),
        ("X", [f"Orang {chr(65 + i % 20)}" for i in SERIAL], "text"),
        ("X", [f"RM-{33_000 + i % 20}" for i in SERIAL], "text"),
        ("Desa", [f"Suka {chr(65 + i % 20)}" for i in SERIAL], None),
        ("Kadar", (SERIAL % 20 + 20) * 2**36, None),
        ("Tgl Lahir", SERIAL % 12 + 19_580_101, "date"),
        ("TTL", [f"Kota, {i % 12 + 1}-03-1984" for i in SERIAL], "date"),
        ("Lahir", pd.date_range("1990-01-01", periods=ROWS), "date"),
        ("Tanggal", [f"{i % 3 + 1}/5/2024" for i in SERIAL], "date"),
        ("Catatan", [f"keluhan ke-{i}" for i in SERIAL], "text"),
        ("Lahir", SERIAL % 12 + 19_580_101, "date"),
        ("Dokter", [f"dr. Contoh{i % 3}" for i in SERIAL], "identifier"),
        ("X", [f"Tn. Contoh{i % 4}" for i in SERIAL], "identifier"),
        ("X", ["Siti", "Agus", "Dewi", "Contoh"] * 15, "identifier"),
        ("X", [f"orang{i % 5}@example.org" for i in SERIAL], "identifier"),
        ("X", [f"0800-0000-{i % 5:04}" for i in SERIAL], "identifier"),
        ("RT/RW", [f"00{i % 5}/002" for i in SERIAL], "identifier"),
        ("Anamnesis", [f"datang diantar keluarga, mengeluh lemas sejak tanggal {i} pagi" for i in SERIAL], "text"),
        ("Dosis Awal", [f"{i % 25 + 1} {'mg' if i % 2 else 'ml'}" for i in SERIAL], "units"),
        ("Nama Pasien Poli", [f"Orang{i % 9}" for i in SERIAL], "identifier"),
        ("Nama Bidan Desa", ["Satu", "Dua"] * 30, "identifier"),
        ("Namaibu", ["Satu", "Dua", "Tiga"] * 20, "identifier"),
        ("DPJP", ["Satu", "Dua", "Tiga"] * 20, "identifier"),
        ("No Rekmed", SERIAL % 16 + 500, "identifier"),
        ("NIK", ["9,99901E+15", "9,99902E+15"] * 30, "identifier"),
        ("no_tlp", ["-", "0", "080000000001"] * 20, "identifier"),
        ("Alamat", ["Utara", "Selatan"] * 30, "identifier"),
        ("Domisili", [f"Dusun Contoh RT0{i % 3}/RW02" for i in SERIAL], "identifier"),
        ("Tempat Tinggal", [f"Jalan Contoh {i % 3 + 1}" for i in SERIAL], "identifier"),
        ("Pasien", ["Baru", "Lama", "Rujukan"] * 20, None),
        ("Telepon", ["Ada", "Tidak"] * 30, None),
        ("Phone Usage", SERIAL % 8 + 1, None),
        ("Kunjungan Ke", SERIAL % 25 + 1, None),
        ("Nomor Gigi", SERIAL % 25 + 11, None),
        ("Apgar", ["7/8/10", "8/9/10", "6/8/10"] * 20, None),
        ("Visus", ["6/6", "20/40", "20/200"] * 20, None),
        ("Berat Lahir", SERIAL * 17 + 2400, None),
        ("Kecamatan", ["Sari Mulya", "Putra Rumbia", "Tanjung Agung"] * 20, None),
        ("Cara Datang", ["Jalan kaki", "Rawat Jalan", "Ambulans"] * 20, None),
        ("Klinik", ["Satu"] * ROWS, "constant"),
        ("Lain", [None] * ROWS, "empty"),
        ("own_telephone", ["yes", "no"] * 30, None),
        ("BPJS", ["Ya", "Tidak"] * 30, None),
        ("no_of_nodes", SERIAL * 2, None),
        ("Nama Obat", ["None", "Parasetamol", "Oralit"] * 20, None),
        ("Umur", SERIAL, None),
        ("Lama Demam", SERIAL, None),
        ("Normal_Nucleoli", SERIAL % 10, None),
        ("Gula Darah Pasien", SERIAL * 3, None),
        ("Indeks Massa Tubuh", SERIAL + 15, None),
        ("NO2", SERIAL % 40 + 20, None),
        ("Number", SERIAL % 9, None),
        ("Kreatinin", SERIAL / 7, None),
        ("Trombosit", SERIAL * 3001 + 90_000, None),
    ],
)
def test_what_is_left_out(name, cells, reason):
    found = prepared({name: cells})
    assert found.recipe.left_out.get(name) == reason
    assert len(found.cases.columns) == (reason is None)
    if reason not in (None, "empty"):
        assert list(read({name: cells}, keep=[name], decimal=".")) == [name]


def test_keep_and_exclude_overrule_and_the_user_is_told(caplog):
    columns = {"No": SERIAL, "Nama": [f"Orang {i}" for i in SERIAL], "Suhu": SERIAL / 7, "Umur": SERIAL % 9}
    assert list(read(columns, keep="no", exclude=["Suhu,Umur"])) == ["No"]
    assert "Left out: Nama (looks like an identity, a key or a row number)." in caplog.text
    assert "Orang" not in caplog.text


def test_row_numbers_are_found_although_some_rows_are_no_cases():
    found = prepared({"X": SERIAL, TARGET: np.where(SERIAL % 7, DIAGNOSES, None)})
    assert found.recipe.left_out == {"X": "identifier"}


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("Kode", by_diagnosis("A90", "J06.9", "A01.0", "A91", "J00", "A01.0"), "leak"),
        ("ICD-10", np.where(SERIAL == 1, "J00", by_diagnosis("A90", "J00", "A01", "A91", "J00", "A01")), "leak"),
        ("kd_penyakit", by_diagnosis(1, 2, 3, 4, 2, 3), "leak"),
        ("Ruang", by_diagnosis("Melati", "Mawar", "Anggrek"), "leak"),
        ("Kelompok", by_diagnosis(10, 20, 30), "leak"),
        ("Terapi", np.resize(["Infus", "Istirahat", "Istirahat", "Rujuk"], ROWS), "after"),
        ("Resep Obat", np.resize(["a, b", "b", "a; c", "c"], ROWS), "after"),
        ("Obat", np.resize(["oralit, zink", "zink", "oralit", "besi; zink"], ROWS), "after"),
        ("Obat", by_diagnosis("Infus", "Ambroksol", "Kloramfenikol", "Infus", "Guaifenesin", "Sefiksim"), "after"),
        ("Lama Rawat", SERIAL % 9, "after"),
        ("Obat", np.resize(["None", "Metformin"], ROWS), None),
        ("Therapi", by_diagnosis("a", "b", "b"), "after"),
        ("Lama Penyakit", by_diagnosis(2, 5, 9, 3, 6, 10), None),
        ("Penyakit Jantung", by_diagnosis("Ya", "Tidak", "Tidak"), None),
        ("Kepatuhan Pengobatan", np.resize(["Patuh", "Kurang", "Tidak", "Patuh"], ROWS), None),
        ("Riwayat Pengobatan", np.resize(["Lengkap", "Putus"], ROWS), None),
        ("I131_treatment", np.resize(["done", "not done"], ROWS), None),
        ("on_thyroxine", np.resize(["t", "f"], ROWS), None),
        ("Gejala Utama", np.resize(["G01", "G02", "G03", "G04"], ROWS), None),
        ("Ruam", by_diagnosis("Ya", "Tidak", "Tidak"), None),
        ("Nyeri", np.where(SERIAL < 7, "Otot", by_diagnosis("Otot", "Dada", "Perut")), None),
        ("Trombosit", by_diagnosis(50, 250, 150) + SERIAL / 7, None),
    ],
)
def test_what_gives_the_answer_away(name, cells, reason):
    assert prepared({name: cells, TARGET: DIAGNOSES}).recipe.left_out.get(name) == reason
    assert prepared({name: cells, TARGET: DIAGNOSES}, keep=name).recipe.left_out == {}


def test_a_perfect_sign_stays_among_two_diagnoses_or_few_cases():
    assert "Tes" in read({"Tes": ["Positif", "Negatif"] * 100})
    assert "Nyeri" in read({"Nyeri": ["Otot", "Dada", "Perut"] * 4, TARGET: DIAGNOSES[:12]})


def test_a_therapy_may_predict_an_outcome():
    assert "Terapi" in read({"Terapi": ["A", "B", "C"] * 20, "Sembuh": ["Ya", "Tidak"] * 30}, target="Sembuh")


def test_an_id_or_a_phone_number_in_the_wrong_column_goes_no_further(caplog):
    for stray in "hub. 080000000001", "NIK 9999 0101 0101 0001", "Ny. Contoh", "Jl. Contoh No. 3":
        assert read_one(["Desa", "Kota"] * 9 + [stray])[-1] is None
    found = prepared({"Suhu": [36.5, 38.0] * 9 + [9999010101010001]})
    assert found.recipe.scales["Suhu"].high == 38
    assert "0001" not in caplog.text + str(found.decisions)


def test_visits_that_a_join_has_multiplied_are_reported(caplog):
    visits = {"no_rawat": [f"2024/01/01/{i // 2:06}" for i in SERIAL], "Suhu": SERIAL / 7}
    assert decision(prepared(visits), "no_rawat", "repeated_key").count == 29
    assert "no_rawat: 29 rows with a repeated key" in caplog.text


def test_a_returning_patient_is_no_repeated_visit():
    returns = {"No RM": SERIAL % 20 + 100, "Tanggal": pd.date_range("2024-01-01", periods=ROWS), "Suhu": SERIAL / 7}
    assert not [d for d in prepared(returns).decisions if d.action == "repeated_key"]
    assert decision(prepared(returns | {"Tanggal": "2024-01-01"}), "No RM", "repeated_key").count == 40
