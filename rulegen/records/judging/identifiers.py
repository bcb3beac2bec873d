"""Columns that identify someone, or hold dates or prose. Each is judged by its name and its values together."""

import re
from collections import Counter
from collections.abc import Callable, Collection

import numpy as np

from rulegen.records.columns import Column
from rulegen.records.dates import date_readings
from rulegen.records.judging.headers import COMPLAINTS, NUMBER, TIMES, is_age, is_birth
from rulegen.records.judging.vocabulary import word_of, yes_no
from rulegen.records.names import has_word, name_words, words
from rulegen.schema import Floats

_PERSONAL = words(
    "nik nip nisn ktp pid mrn ssn paspor passport alamat almt address addr email telepon telpon telp tlp telephone "
    "phone handphone ponsel whatsapp surname firstname lastname fullname uuid guid npwp nis npm noka patid rekmed "
    "identifier alamatpj namakeluarga"
)
# A name is a person's, unless the header says that it is a thing's.
_NAME = words("nama name nm")
_THINGS = COMPLAINTS | words(
    "penyakit diagnosa diagnosis obat vaksin tes test pemeriksaan tindakan poli ruang pekerjaan gigi tooth concept "
    "suku desa kelurahan kecamatan kabupaten kota provinsi daerah wilayah puskesmas klinik disease kel kec kab prop "
    "dusun kampung nagari gampong posyandu drug vaccine occupation region district city village province state "
    "country hospital atribut"
)
_PEOPLE = words(
    "pasien patient penderita responden klien peserta kk kepala keluarga ibu ayah kandung suami istri orang tua ortu "
    "wali penanggung jawab p pj identitas inisial anak balita bayi dokter doctor physician dpjp perawat nurse bidan "
    "petugas pemeriksa kader perujuk"
)
_NUMBERED = (
    "pasien|patient|rm|mr|rekam|rkm|medis|medik|medrec|rekmed|(medical)?record|rawat|reg|registrasi|"
    "register|kartu|cm|bpjs|jkn|kis|sep|peserta|kk|kasus|case|kunjungan|visit|urut|antrian|antrean|row|baris|"
    "responden|sampel|sample|subjek|subject|serial|identitas|asuransi|encounter"
)
# These match a header with everything but its letters removed.
_NUMBER_OF_SOMEONE = re.compile(
    f"({NUMBER})({_NUMBERED}|hp|wa|ktp|tele?p(on)?)+|({_NUMBERED})+({NUMBER})+|[en]?rm|nim|no|nomor|"
    f"(nama|alamat)(lengkap|{'|'.join(sorted(_PEOPLE))})+|patientnbr|rtrw|kodepos|zip(code)?|post(al)?code"
)
_BARE_NUMBERING = re.compile(f"({NUMBER}|{_NUMBERED}|#|index|indeks|unnamed|kolom|data|ke|rt|rw)+")

ID_NUMBER = re.compile(
    r"(?<![\d.,])(\d{13}|\d{16}|(\d{4}[ .-]){3}\d{4}|\d[.,]\d+E\+1[25]"
    r"|(\+?62|0)[ -]?8\d\d([ .-]?\d){6,9}|8\d{9,11}|\(?0\d{2,3}[)-] ?\d{3,4}-?\d{3,4})(?!\d)"
    r"|[\w.+-]{1,64}@\w[\w-]*\.\w+|\b[0-9a-f]{8}(-?[0-9a-f]{4}){6}\b"
)
_ADDRESS = re.compile(
    r"^(jl|jln|gg|perum|komp|kp)\b[. ]"
    r"|^jalan (?!kaki|napas|nafas)\D+ \d+[a-z]?(,|$)|\b(jalan\b.*\bno|rt)[. ]*\d",
    re.IGNORECASE,
)
_TITLED = re.compile(
    r"^((tn|ny|nn|sdri?|drg?|bpk|hj|mrs?)(\. ?| )|(an|by|ms)\. ?)[a-z]|\b(binti?|a\.?md|s\.kep)\b", re.I
)
# Common parts of Indonesian names, for a column whose header says nothing.
_NAME_PARTS = words(
    "abdul adi agung agus ahmad aini aisyah ali aminah andi ani arif asep ayu bambang budi citra dedi desi dewi dian "
    "dwi eka eko endang fajar fitri gede hadi hasan hendra hidayat ika ilham indah indra intan iwan joko kadek ketut "
    "lestari lina made maria maya muhamad muhammad nur nurul nyoman putra putri putu rahayu rahmat ratna rina rini "
    "rizki rizky rudi santoso saputra sari setiawan siti slamet sri susanti tri wahyu wati wayan wulan yanti yuli "
    "yusuf"
)
_KINDS_OF_PEOPLE = words(
    "baru lama umum bpjs non pbi jkn asuransi rawat jalan inap rujukan dewasa anak bayi balita remaja lansia gigi ada "
    "spesialis tidak ya sendiri ayah ibu suami istri keluarga bekerja hamil sehat sakit meninggal hidup new old none"
)
_NAME_OR_CODE = re.compile(r"[^\W\d][^\d\s]* \D+|\D+\d{5,}")
_MANY = 20


def text_reason(column: Column) -> str | None:
    """Why a column of text is left out, however its values are to be read."""
    name, sample, known = column.name, column.sample, int(column.counts.sum())
    distinct = len(column.distinct) if len(column.distinct) > 500 else len({text.casefold() for text in sample})
    if _mostly(ID_NUMBER.search, sample) or _mostly(_ADDRESS.search, sample) or _mostly(_TITLED.search, sample):
        return "identifier"
    if is_dates(column):
        return "date"
    is_plainly = _PERSONAL.issuperset(set(name_words(name)) - {"no", "nomor"} or [""])
    is_personal_detail = is_plainly and not yes_no(Counter(map(word_of, sample)))
    if sample and (is_personal_detail or _is_named_as_identifier(name, distinct, known)):
        return "identifier"
    if _is_thing(name) or _mostly(re.compile(r"[\d<>]").match, sample):
        return None
    named = sum(not _NAME_PARTS.isdisjoint(text.casefold().split()) for text in sample)
    are_kinds = distinct <= 2 or _mostly(lambda text: not _KINDS_OF_PEOPLE.isdisjoint(text.casefold().split()), sample)
    is_people = _PEOPLE.issuperset(name_words(name) or [""]) and not are_kinds
    return "identifier" if is_people or named >= max(3, len(sample) / 4) else None


def is_personal(text: str) -> bool:
    text = text[:200]
    return len(text) > 4 and bool(ID_NUMBER.search(text) or _ADDRESS.search(text) or _TITLED.search(text))


def may_be_personal(text: str) -> bool:
    """For a cell that is out of place, and so could be anything."""
    return is_personal(text) or not _NAME_PARTS.isdisjoint(text.casefold().split()) or (" " in text and text.istitle())


def is_dates(column: Column) -> bool:
    """`7/8/10` can be three scores, so it needs a header that says so, or many of its kind."""
    dates = [text for text in column.sample if date_readings(text)]
    if has_word(column.name, TIMES) or is_birth(column.name):
        return len(dates) > len(column.sample) / 2
    dates = [text for text in dates if not re.fullmatch(r"[\d]+([.,]\d+)?", text)]
    is_plain = len(dates) >= 2 * _MANY or any(re.search(r"\d{4}|[a-zA-Z]|\b0\d", text) for text in dates)
    return len(dates) > len(column.sample) / 2 and is_plain


def is_prose(column: Column, distinct: int) -> bool:
    """Or names under a header that says nothing: patients return, so names repeat as villages do."""
    sample, known = column.sample, int(column.counts.sum())
    if _mostly(lambda text: text.count(" ") >= 5, sample) and (distinct >= _MANY or distinct > known / 2):
        return True
    like_names = _mostly(_NAME_OR_CODE.fullmatch, sample) and not _is_thing(column.name)
    return distinct >= _MANY and (distinct > known / 2 or like_names)


def numeric_reason(name: str, numbers: Floats, low: float, high: float, first_of: int) -> str | None:
    """`first_of` is the number of records if this is their first column, and else 0."""
    rows = len(numbers)
    if low >= 2200 and high >= 10_000 and (has_word(name, TIMES) or is_birth(name)):
        return "date"  # 19580103, or days or seconds since an epoch
    says_little = len(name) <= 3 or re.search(f"{_NUMBERED}|{NUMBER}|seq|ind[ei]|row|kolom|column", name.casefold())
    counts_rows = bool(says_little) and low in (0, 1, 2) and _MANY <= rows <= high - low + 1 <= first_of
    if high < 1000 and has_word(name, _PERSONAL) and not (_PERSONAL | {"no", "nomor"}).issuperset(name_words(name)):
        return None  # `Phone Usage`
    if not (counts_rows or high >= 8e9 or _is_named_as_identifier(name, rows, rows)):
        return None  # Most columns end here, without being sorted.
    known = numbers[~np.isnan(numbers)]
    distinct = np.unique(known)
    if (distinct != distinct.round()).any():
        return None  # An unrounded measurement differs in every row too.
    sample = [f"{number:.0f}" for number in distinct[:: 1 + len(distinct) // 200]]
    identifies = (
        (counts_rows and len(distinct) == rows and not is_age(name))
        or (_mostly(ID_NUMBER.fullmatch, sample) and (distinct % 1024).any())  # A count in a tiny unit is round.
        or _is_named_as_identifier(name, len(distinct), len(known))
    )
    return "identifier" if identifies else None


def stray_identifiers(numbers: Floats, high: float) -> Floats | None:
    """A few ID or phone numbers that were typed into a column of far smaller measurements."""
    if high < 8e9:
        return None
    strays, rest = numbers[numbers >= 8e9], np.abs(numbers[numbers < 8e9])
    are_few = 10 * len(strays) <= len(rest) and rest.max() < 1e7
    return strays if are_few and all(ID_NUMBER.fullmatch(f"{number:.0f}") for number in np.unique(strays)) else None


def _is_thing(name: str) -> bool:
    """`Nama Desa` is, and `Nama Bidan Desa` is not."""
    first = next((word for word in name_words(name) if word in _THINGS | _PEOPLE), None)
    return has_word(name, _THINGS) and (first in _THINGS or not has_word(name, _NAME))


def _is_named_as_identifier(name: str, distinct: int, known: int) -> bool:
    """The vaguer the header, the more the values must differ."""
    said = name_words(name) or [""]
    letters, is_thing = "".join(said)[:40], _is_thing(name)
    if "id" in (said[0], said[-1]) or (has_word(name, _NAME) and not is_thing):
        return True
    if distinct <= 2 and known > 2 * distinct:
        return False  # `own_telephone` is a yes/no finding.
    if has_word(name, _PERSONAL) or _NUMBER_OF_SOMEONE.fullmatch(letters):
        return True
    if _BARE_NUMBERING.fullmatch(letters):
        if said[-1] == "ke":
            return distinct == known  # `Kunjungan Ke` counts one patient's visits.
        return distinct > known / 2 or distinct >= _MANY
    if said[0] in ("no", "nomor", "nomer") and not is_thing:
        return "of" not in said and distinct >= _MANY
    numbered = re.fullmatch(NUMBER, said[0]) or re.fullmatch(NUMBER, said[-1])
    return bool(numbered) and "of" not in said and distinct == known >= _MANY


def _mostly(fits: Callable[[str], object], texts: Collection[str]) -> bool:
    return sum(bool(fits(text[:200])) for text in texts) > len(texts) / 2
