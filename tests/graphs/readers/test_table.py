import bz2
import csv
import gzip
import io
import lzma
import zipfile

import numpy as np
import pytest

from engine import InputError
from engine.graphs.readers import blocks, user_file
from engine.graphs.readers.cells import escaped, unescaped
from engine.graphs.readers.table import whole_table
from engine.graphs.readers.user_file import UserFile
from tests.graphs.readers.reading import workbook

NAMES = [
    *("=1+1", "+1", "-a", "@x", "-5", "'=1+1", "''+", "'-5", "'tis", "'", " =1", "\tx", "# a", "%"),
    *("#tag", "<img src=x onerror=alert(1)>", "**a**", "猫", 'a "b", c', "two\nlines", "007", "NA"),
]
TEXT = b"node,x\n007,0.5\nNA,-2\n"


def read_table(content, name):
    return whole_table(UserFile.unpacking(content, name)).untitled()


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("name", NAMES)
def test_an_escaped_name_is_no_formula_and_comes_back(name):
    assert unescaped(escaped(name)) == name
    assert name == "-5" or not escaped(name).lstrip().startswith(tuple("=+-@"))


@pytest.mark.parametrize("before", [0, 300])
@pytest.mark.parametrize("names", [NAMES, [name for name in NAMES if "\n" not in name]])
def test_names_come_back_through_a_file(names, before):
    names, text = [f"n{row}" for row in range(before)] + names, io.StringIO()
    csv.writer(text).writerows([["node", "x"], *([escaped(name), 1] for name in names)])
    assert read_table(text.getvalue().encode(), "t.csv").headed().texts(0) == names


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        b"My points\nSaved today, by me\n\nnode,x\n007,0.5\n\nNA,-2\n,\n",
        b"sep=;\r\nnode;x\r\n007;0,5\r\nNA;-2\r\n",
        b'node   x\n  "007"  .5 \nNA\t-2e0',
        b",node,x,\n,007,+0.5,\n,node,x,\n,NA,-2,\n",
        TEXT.decode().replace(",", "\t").encode("utf-16"),
        gzip.compress(TEXT),
        bz2.compress(TEXT),
        lzma.compress(TEXT),
        zipped(points=TEXT, README="About"),
        workbook(points=[["Title"], [], ["node", "x"], ["007", 0.5], ["NA", -2]]),
    ],
    ids=range(11),
)
def test_one_table_saved_in_many_ways(content):
    table = read_table(content, "t").headed()
    assert (table.header, table.texts(0)) == (("node", "x"), ["007", "NA"])
    assert table.numbers(1).tolist() == [0.5, -2]


@pytest.mark.parametrize("oddity", ["", "\n", "# a, note\n", '"a\nb",1\n', 'c, "1"\n'])
def test_lines_are_counted_in_long_files(oddity):
    text = "a,1\n" * 300 + oddity + "b,1\n" * 5 + "c,oops\n"
    with pytest.raises(InputError, match=f"line {text.count(chr(10))} of t is 'oops'"):
        read_table(text.encode(), "t").numbers(1)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2"], [1234.5, 2]),
        (["1\u00a0234,5", "2"], [1234.5, 2]),
        (["1.234,5", "2"], [1234.5, 2]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["−1", "NA"], [-1, np.nan]),
    ],
)
def test_numbers_as_spreadsheets_write_them(cells, values):
    table = read_table("".join(f"a;{cell}\n" for cell in cells).encode(), "t")
    np.testing.assert_equal(table.numbers(1), values)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("stem", ["é", "€§±", "ÀéÎõ"])
def test_names_that_look_like_no_language(stem, encoding):
    names = [f"{stem}{number}" for number in range(60)]
    content = "".join(f"{name};{name}\n" for name in names).encode(encoding)
    assert read_table(content, "t").texts(0) == names


def test_a_long_file_with_aligned_columns():
    table = read_table("".join(f"{n:5} {n + 1:<7}\n" for n in range(400)).encode(), "t")
    assert (table.numbers(1) - table.numbers(0)).tolist() == [1] * 400


def test_a_comma_that_may_mark_thousands_is_not_guessed():
    with pytest.raises(InputError, match="decimals or thousands"):
        read_table(b"a;1,234\nb;5\n", "t").numbers(1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"# only a comment\n", "is empty"),
        (bytes(range(256)) * 4, "not a text file"),
        (gzip.compress(TEXT)[:-12], "cut short"),
        (zipped(a=TEXT)[:-30], "cut short"),
        (b"a,b\n" * 300 + b'a,"b', "cut short"),
        (zipped(a=TEXT, b=TEXT), "holds 2 files"),
        (zipped(**{"[Content_Types].xml": "<"}), "Excel workbook"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as .xlsx"),
        (b"a,b\n" * 3000, "larger than the limit"),
        (gzip.compress(b"a,b\n" * 3000), "Unpacked, t is larger"),
        (zipped(a=b"a,b\n" * 3000), "Unpacked, t is larger"),
        (b"a,b\n" * 2000, "more rows than the limit"),
        (b"a,b\n" * 500 + b"," * 500 + b"x", "a row of 501 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(content, message, monkeypatch):
    monkeypatch.setattr(user_file, "MAX_BYTES", 10_000)
    monkeypatch.setattr(blocks, "MAX_ROWS", 1000)
    monkeypatch.setattr(blocks, "MAX_CELLS", 10_000)
    with pytest.raises(InputError, match=message):
        read_table(content, "t")
