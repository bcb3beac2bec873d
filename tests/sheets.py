"""A small table, and reading it back from a file."""

from filemakers import texts_of, write_csv

from rulegen.files import read_file

HEADER = ["No", "Nama", "Umur", "Demam", "Batuk", "Hasil"]
RECORDS = [
    [n, f"Pasien {n}", 20 + n * 7 % 31, ("Ya", "Tidak")[n % 2], ("Ya", "Tidak")[n % 3 > 0], ("DBD", "Flu")[n % 4 > 1]]
    for n in range(1, 13)
]
TABLE = [HEADER, *RECORDS]
TITLES = [["LAPORAN KUNJUNGAN"], ["Puskesmas", ":", "Contoh"], ["Tahun", 2024], []]


def as_columns(header, records):
    return {name: [str(row[c]) if row[c] != "" else None for row in records] for c, name in enumerate(header)}


def found(rows, write=write_csv, merges=(), **options):
    return texts_of(read_file(write({"Data": rows}, merges), **options))
