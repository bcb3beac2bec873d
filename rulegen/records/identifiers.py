"""Columns that must not become rules. Each is judged by its name and its values together."""

import re
from collections.abc import Sequence

import numpy as np

from rulegen.records.names import name_words
from rulegen.schema import Floats


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_PERSONAL = _words(
    "nik nip nisn ktp pid mrn ssn paspor passport alamat address email telepon telpon telp tlp telephone phone "
    "handphone ponsel whatsapp surname firstname lastname fullname uuid guid"
)
# A name is a person's, unless the header says that it is a thing's.
_NAME = _words("nama name nm")
_THINGS = _words(
    "penyakit diagnosa diagnosis gejala keluhan obat vaksin tes test pemeriksaan tindakan poli ruang pekerjaan "
    "suku desa kelurahan kecamatan kabupaten kota provinsi daerah wilayah puskesmas klinik disease symptom "
    "complaint drug vaccine occupation region district city village province state country hospital"
)
_PEOPLE = _words(
    "pasien patient penderita responden klien peserta kk kepala keluarga ibu ayah kandung suami istri orang tua "
    "wali penanggung jawab identitas inisial"
)
_TIMES = _words("tgl tanggal date dob ttl timestamp waktu created updated")
_NUMBER = "id|no|nomor|nomer|nr|num|number|kode|kd|code|key"
_NUMBERED = (
    "pasien|patient|rm|mr|rekam|rkm|medis|medik|medrec|(medical)?record|rawat|reg|registrasi|"
    "register|kartu|cm|bpjs|peserta|kk|kasus|case|kunjungan|visit|urut|antrian|antrean|row|baris|"
    "responden|sampel|sample|subjek|subject|serial"
)
# These match a header with everything but its letters removed.
_NUMBER_OF_SOMEONE = re.compile(
    f"({_NUMBER})({_NUMBERED}|hp|wa)+|({_NUMBERED})+({_NUMBER})+|[en]?rm|nim|no|nomor|nama(pasien|lengkap)"
)
_BARE_NUMBERING = re.compile(f"({_NUMBER}|{_NUMBERED}|#|index|indeks|unnamed|kolom|data|ke)+")
_COUNTS_UP = _words("umur usia age")

_ID_NUMBER = re.compile(r"\d{13}|\d{16}|(\+?62|0)?[ -]?8\d{2}([ -]?\d){7,9}|\S+@\S+\.\w+|[0-9a-f-]{32,36}")
_ADDRESS = re.compile(r".*\b(jl|jln|jalan|gg|rt)\b.*\d.*", re.IGNORECASE)
_DATE = re.compile(r"(\D+, ?)?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|[^\W\d]{3,9})[-/. ](\d{4}|\d\d))([ T].*)?")
_NAME_OR_CODE = re.compile(r"[^\W\d][^\d\s]* \D+|\D+\d{5,}")
_MANY = 20
_SAMPLE = 200


def nominal_reason(name: str, values: Sequence[str], known: int) -> str | None:
    """Why a column with these sorted values, in `known` rows, is left out; None if it is a finding."""
    sample, words = values[:: 1 + len(values) // _SAMPLE], name_words(name)
    if _mostly(_ID_NUMBER, sample) or _mostly(_ADDRESS, sample) or _named_as_identifier(name, len(values), known):
        return "identifier"
    if _mostly(_DATE, sample):
        return "date"
    if words and _PEOPLE.issuperset(words) and len(values) >= _MANY / 2:
        return "identifier"
    # Patients return, so names repeat as villages do. Only the header tells them apart.
    like_names = _mostly(_NAME_OR_CODE, sample) and _THINGS.isdisjoint(words)
    return "text" if len(values) >= _MANY and (len(values) > known / 2 or like_names) else None


def numeric_reason(name: str, numbers: Floats, low: float, high: float, is_first: bool) -> str | None:
    rows, words = len(numbers), name_words(name)
    if low >= 10_000 and not _TIMES.isdisjoint(words):  # 19580103, or days or seconds since an epoch
        return "date"
    counts_rows = is_first and low in (0, 1) and high - low + 1 == rows >= _MANY
    if not (counts_rows or low >= 1e9 or _named_as_identifier(name, rows, rows)):
        return None  # Most columns end here, without being sorted.
    known = numbers[~np.isnan(numbers)]
    distinct = np.unique(known)
    if (distinct != distinct.round()).any():
        return None  # An unrounded measurement differs in every row too.
    sample = [f"{number:.0f}" for number in distinct[:: 1 + len(distinct) // _SAMPLE]]
    identifies = (
        (counts_rows and len(distinct) == rows and _COUNTS_UP.isdisjoint(words))
        or (_mostly(_ID_NUMBER, sample) and (distinct % 1024).any())  # A count in a tiny unit is round; IDs are not.
        or _named_as_identifier(name, len(distinct), len(known))
    )
    return "identifier" if identifies else None


def _named_as_identifier(name: str, distinct: int, known: int) -> bool:
    """The vaguer the header, the more the values must differ."""
    words = name_words(name) or [""]
    letters = "".join(words)[:40]
    if "id" in (words[0], words[-1]) or (not _NAME.isdisjoint(words) and _THINGS.isdisjoint(words)):
        return True
    if distinct <= 2 and known > 2 * distinct:
        return False  # `own_telephone` is a yes/no finding.
    if not _PERSONAL.isdisjoint(words) or _NUMBER_OF_SOMEONE.fullmatch(letters):
        return True
    if _BARE_NUMBERING.fullmatch(letters):
        return distinct > known / 2 or distinct >= _MANY
    if words[0] in ("no", "nomor", "nomer"):
        return "of" not in words and distinct >= _MANY
    numbered = re.fullmatch(_NUMBER, words[0]) or re.fullmatch(_NUMBER, words[-1])
    return bool(numbered) and "of" not in words and distinct == known >= _MANY


def _mostly(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    return sum(bool(pattern.fullmatch(text[:200])) for text in texts) > len(texts) / 2
