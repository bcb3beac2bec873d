"""What a header says about its column, in Indonesian or English."""

import re

from rulegen.records.names import has_word, name_words, words
from rulegen.records.units import is_known, unit_named

AGE = words("umur usia age umurdaftar")
TIMES = words("tgl tanggal date dob ttl timestamp waktu created updated datetime tgllahir birthdate birthday")
COMPLAINTS = words("keluhan gejala symptom symptoms complaint complaints anamnesis anamnesa tanda signs")
HISTORY = words("riwayat history sebelum sebelumnya prior previous past dahulu rpd penyerta komorbid komorbiditas on")
UNITS = words("satuan unit units uom sttsumur stts")
NUMBER = "id|no|nomor|nomer|nr|num|number|kode|kd|code|key"

_DIAGNOSIS = words("diagnosis diagnosa diagnose diagnoses dx icd icdx penyakit disease")
_OF_THE_PATIENT = words(
    "pasien patient anak balita bayi responden penderita bumil lansia peserta klien siswa s saat at in dalam daftar "
    "ukur periksa"
)
_BIRTH = words("lahir lhr kelahiran birth born dob ttl tgllahir birthdate birthday")
_AROUND_BIRTH = "|".join(sorted(TIMES | _OF_THE_PATIENT | words("of tempat dan dd mm yy hh bb tt")))
_OWN_BIRTH = re.compile(f"({_AROUND_BIRTH})*({'|'.join(sorted(_BIRTH))})({_AROUND_BIRTH})*")
_VISIT_KEY = re.compile(
    f"({NUMBER})?(rawat|reg|registrasi|kunjungan|visit|kasus|case|encounter|konsultasi|pendaftaran)({NUMBER})?"
)


def is_age(name: str) -> bool:
    """The patient's own: not `Usia Kehamilan`."""
    rest = set(name_words(name)) - AGE - _OF_THE_PATIENT
    return has_word(name, AGE) and all(is_known(unit_named(word)) for word in rest)


def is_birth(name: str) -> bool:
    """The patient's own birth date: not `Berat Lahir` or `Tgl Lahir Ibu`."""
    return bool(_OWN_BIRTH.fullmatch("".join(name_words(name))[:60]))


def is_any_birth(name: str) -> bool:
    return has_word(name, _BIRTH) or is_birth(name)


def is_diagnosis(name: str) -> bool:
    return has_word(name, _DIAGNOSIS) and not has_word(name, HISTORY)


def restates_diagnosis(name: str) -> bool:
    """`Kode Penyakit` does, but `Lama Penyakit` and `Penyakit Jantung` are findings."""
    rest = set(name_words(name)) - words(f"nama nm name jenis kelompok kategori group {NUMBER.replace('|', ' ')}")
    return is_diagnosis(name) and (len(rest) == 1 or has_word(name, _DIAGNOSIS - {"penyakit", "disease"}))


def is_visit_key(name: str) -> bool:
    return bool(_VISIT_KEY.fullmatch("".join(name_words(name))))


def is_english(name: str) -> bool:
    return has_word(name, words("blood pressure bp nibp"))
