import numpy as np
from manual import block_with
from places import everywhere

import rulegen

QUERY = block_with("docs/khanza.md", "FROM reg_periksa").text
DISEASES = {"A91": "DBD", "I10": "Hipertensi", "Z00": "Pemeriksaan umum"}


def fill_khanza(place):
    """Return the first temperature and the primary diagnosis of each visit that should give a row."""

    def enum(*values):
        return f"ENUM{values}" if place.kind == "mariadb" else "VARCHAR(20)"

    rng, expected = np.random.default_rng(0), {}
    visits, exams, diagnoses = [], [], []
    for i in range(90):
        visit, code = f"2024/03/01/{i:06}", ("A91", "I10")[i % 2]
        visits.append((visit, "2024-03-01", f"{i % 37:06}", "Batal" if i == 0 else None if i == 1 else "Sudah"))
        first = f"{(39 if code == 'A91' else 36) + rng.integers(9) / 10:.1f}"
        moments = [
            ("2024-03-01", "20:00:00", first),
            ("2024-03-01", "21:00:00", "37"),
            ("2024-03-02", "07:00:00", "38"),
        ]
        for moment in reversed(moments[: 0 if i == 2 else rng.integers(1, 4)]):
            exams.append(
                (visit, *moment, f"{rng.integers(11, 16)}0/80", "80", "20", "", "-", "Compos Mentis", "pusing")
            )
        if i != 3:
            diagnoses += [(visit, "Z00", "Ralan", int(rng.integers(1, 3))), (visit, code, "Ralan", 1)]
        diagnoses.append((visit, "Z00", "Ranap", 0))
        if i not in (0, 2):
            expected[visit] = first, None if i == 3 else DISEASES[code]
    unknown = "0000-00-00" if place.kind == "mariadb" else None
    place.fill(
        "pasien",
        f"no_rkm_medis VARCHAR(15) PRIMARY KEY, nm_pasien VARCHAR(40), jk {enum('L', 'P')}, tgl_lahir DATE",
        [(f"{i:06}", f"Pasien {i}", "LP"[i % 2], f"{1960 + i}-08-05" if i else unknown) for i in range(37)],
    )
    place.fill(
        "reg_periksa",
        "no_rawat VARCHAR(17) PRIMARY KEY, tgl_registrasi DATE, no_rkm_medis VARCHAR(15), "
        f"stts {enum('Belum', 'Sudah', 'Batal')}",
        visits,
    )
    place.fill(
        "pemeriksaan_ralan",
        "no_rawat VARCHAR(17), tgl_perawatan DATE, jam_rawat TIME, suhu_tubuh VARCHAR(5), tensi VARCHAR(8), "
        "nadi VARCHAR(3), respirasi VARCHAR(3), tinggi VARCHAR(5), berat VARCHAR(5), "
        f"kesadaran {enum('Compos Mentis', 'Coma')}, keluhan VARCHAR(2000)",
        exams,
    )
    place.fill(
        "diagnosa_pasien",
        f"no_rawat VARCHAR(17), kd_penyakit VARCHAR(15), status {enum('Ralan', 'Ranap')}, prioritas SMALLINT",
        diagnoses,
    )
    place.fill("penyakit", "kd_penyakit VARCHAR(15) PRIMARY KEY, nm_penyakit VARCHAR(250)", DISEASES.items())
    return expected


@everywhere
def test_the_manuals_query_gives_one_case_a_visit(place):
    expected, before = fill_khanza(place), place.dump()
    db, source = rulegen.Database("rules.db"), place.reader()
    rows = db.read_table(query=QUERY, source=source).rename(columns=str.lower)
    found = rows[["no_rawat", "suhu_tubuh", "hasil_diagnosis"]].to_numpy(object, na_value=None).tolist()
    assert sorted(found) == [[visit, *cells] for visit, cells in expected.items()]

    prepared = db.cases(query=QUERY, source=source)
    assert (prepared.rows, prepared.rows_without_case) == (88, 1)
    assert "no_rawat" in prepared.recipe.left_out
    assert {"Umur", "Sistolik"} <= {attribute.name for attribute in prepared.cases.schema.attributes}
    rules = db.build()
    assert [rules.diagnose({"suhu_tubuh": t}).conclusion for t in ("36,5", "39,5")] == ["Hipertensi", "DBD"]
    assert place.dump() == before
