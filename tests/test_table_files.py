import io
import zipfile

import pytest
import xlsxwriter

from mirwatch import table_files
from mirwatch.errors import BadInputError, TooLargeError
from mirwatch.table_files import read_rows

TABLE = [["miRNA", "disease", "fold"], ["miR-21", "Sjögren syndrome", "1,5"], ["let-7a", "", "2"]]


def workbook(*sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for cells in sheets:
            sheet = book.add_worksheet()
            for place, value in cells.items():
                sheet.write(place, value)
    return content.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ["\t", ";", "|"])
def test_any_usual_way_of_saving_gives_the_same_rows(encoding, newline, separator):
    text = "".join(separator.join(row) + newline for row in TABLE)

    assert read_rows(text.encode(encoding)) == [TABLE]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('a,b\n"x, y", "z"\n', [["a", "b"], ["x, y", "z"]]),
        ('a\tb\nx\t"two\nlines"\n', [["a", "b"], ["x", "two\nlines"]]),
        ('"a" "b"\n"x y" 2\n', [["a", "b"], ["x y", "2"]]),
        ("miR 21\nlet 7a\n", [["miR 21"], ["let 7a"]]),
        ("Results, 2020\n\na;b\n1;2\n", [["Results, 2020"], [], ["a", "b"], ["1", "2"]]),
        ("", []),
    ],
)
def test_quotes_titles_and_single_columns_are_read_as_meant(text, rows):
    assert read_rows(text.encode()) == [rows]


def test_a_lone_minus_sign_is_not_taken_for_three_letters():
    assert read_rows("miR-21,\N{MINUS SIGN}1.5".encode()) == [[["miR-21", "\N{MINUS SIGN}1.5"]]]


def test_an_empty_file_is_not_said_to_be_undecodable(caplog):
    assert (read_rows(b""), caplog.text) == ([[]], "")


def test_a_lone_quote_among_tabs_swallows_no_rows():
    assert read_rows(b'a\t"so-called\nb\tc\nd\te\n') == [
        [["a", '"so-called'], ["b", "c"], ["d", "e"]]
    ]


def test_a_quote_left_open_among_commas_is_refused():
    with pytest.raises(BadInputError, match="quote"):
        read_rows(b'a,b\nc,d\ne,"so-called\nf,g\nh,i\n')


def test_a_workbook_gives_every_sheet_with_cells_in_their_places():
    content = workbook({"B2": " miR-21 ", "C2": 24015284, "D2": 0.5}, {}, {"A1": "x"})

    assert read_rows(content) == [[[""] * 4, ["", "miR-21", "24015284", "0.5"]], [], [["x"]]]


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    "content",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", workbook({"A1": 1})[:900], zipped("a.txt", "miR-21")],
    ids=["picture", "cut workbook", "other zip"],
)
def test_what_is_no_table_is_refused(content):
    with pytest.raises(BadInputError, match="not a"):
        read_rows(content)


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("MAX_BYTES", b"a,b\n" * 30),
        ("MAX_CELLS", b"a,b\n" * 51),
        ("MAX_CELLS", workbook({"A1": 1, "Z9": 2})),
        ("MAX_UNPACKED_BYTES", workbook({"A1": 1})),
    ],
    ids=["bytes", "cells", "far cell", "unpacked"],
)
def test_a_table_past_a_limit_is_refused(monkeypatch, limit, content):
    monkeypatch.setattr(table_files, limit, 100)

    with pytest.raises(TooLargeError):
        read_rows(content)
