import pytest
from filemakers import PATH, read
from hypothesis import given
from hypothesis import strategies as st

from rulegen import RulegenError
from rulegen.files import read_file

HEAD = """% A comment, with 'a quote
@RELATION 'kunjungan mei'

@Attribute 'Suhu badan' REAL % in degrees
@attribute Umur integer [0, 120]
@attribute\tStadium{1,2,3}
@attribute Keluhan string
@attribute Hasil { 'Demam Berdarah', Flu,
  "Jum'at" }
@DATA
"""


def test_values_and_their_types():
    rows = "38.5, 30, 1, 'demam, 50% \\'batuk\\'\\npilek', 'Demam Berdarah' % note\r\n\r\n"
    rows += '?,?,?,?,"Jum\'at"\r\n37 4 3 007 Flu\r\n'
    assert read(HEAD + rows) == {
        "Suhu badan": [38.5, None, 37],
        "Umur": [30, None, 4],
        "Stadium": ["1", "?", "3"],
        "Keluhan": ["demam, 50% 'batuk'\npilek", "?", "007"],
        "Hasil": ["Demam Berdarah", "Jum'at", "Flu"],
    }
    kinds = ["double[pyarrow]", "int64[pyarrow]", "category", "string[pyarrow]", "string[pyarrow]"]
    assert list(map(str, read_file(PATH).dtypes)) == kinds


def test_a_sparse_row_leaves_out_zeros_and_first_values():
    found = read(HEAD + "{0 38.5, 3 'a, b', 4 Flu}\n{}\n{1 ?,2 3}, {1}\n")
    assert list(zip(*found.values(), strict=True)) == [
        (38.5, 0, "1", "a, b", "Flu"),
        (0, 0, "1", "?", "Demam Berdarah"),
        (0, None, "3", "?", "Demam Berdarah"),
    ]


@pytest.mark.parametrize(
    ("pattern", "value", "expected"),
    [
        ("", "1990-08-05T00:00:00", "1990-08-05"),
        ("dd/MM/yyyy", "05/08/1990", "1990-08-05"),
        ("'MM/dd/yyyy HH:mm'", "'08/05/1990 10:30'", "1990-08-05 10:30:00"),
        ("\"yyyy-MM-dd'T'HH:mm:ss\"", "1990-08-05T10:30:00", "1990-08-05 10:30:00"),
    ],
)
def test_dates(pattern, value, expected):
    assert read(f"@relation r\n@attribute Lahir date {pattern}\n@data\n{value}\n?\n") == {"Lahir": [expected, "?"]}


def test_a_long_number_keeps_its_digits():
    assert read("@relation r\n@attribute NIK numeric\n@data\n9171234567890123\n1.0\n") == {"NIK": [9171234567890123, 1]}


def test_rows_keep_their_order_across_chunks():
    found = read(HEAD + "".join(f"37,{n},1,x,Flu\n" for n in range(20_000)))
    assert found["Umur"] == list(range(20_000))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEAD, "has no records"),
        ("@relation r\n@data\n", "has no records"),
        (HEAD + "38,30,1,x\n", "Line 11 has 4 values, but 5 attributes"),
        (HEAD + "38,30,1,x,Flu\npanas,30,1,x,Flu\n", "'Suhu badan' on line 12"),
        (HEAD + "38,30,1,'x,Flu\n", "'Keluhan' on line 11"),
        (HEAD + "{9 1}\n", "Line 11 is not a sparse row"),
        (HEAD + "{0 1\n", "Line 11 is not a sparse row"),
        (HEAD + "38,30,1,x,Flu,{2}\n", "Line 11 gives its row a weight"),
        ("@relation r\n@attribute Kantong relational\n", "Line 2 is not @data or an @attribute"),
        ("@relation r\n@attribute Lahir date dd/MM/yyyy\n@data\n31/02/1990\n", "'Lahir' on line 4"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_file_is_refused(content, message):
    with pytest.raises(RulegenError, match=message):
        read(content)


@given(st.lists(st.text("a1 ,%{}'\"\\\n\t°", min_size=1, max_size=8), min_size=1), st.sampled_from("'\""))
def test_any_quoted_text_comes_back(texts, quote):
    escapes = str.maketrans({"\\": "\\\\", quote: "\\" + quote, "\n": "\\n"})
    rows = "".join(f"37,1,1,{quote}{text.translate(escapes)}{quote},Flu\n" for text in texts)
    assert read(HEAD + rows)["Keluhan"] == texts
