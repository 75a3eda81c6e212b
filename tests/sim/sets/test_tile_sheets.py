import io
import string
import zipfile
from datetime import date

import openpyxl
import pytest
from set_files import by_id, content, load, picture, refusal

from sim.sets import load_rules
from sim.text import read_toml

ROWS = [
    ["id", "copies", "like", "north", "east", "south", "west", "segments", "markings", "stand_in"],
    ["mühle", 2, "D", "", "", "", "", "", "mill in the south field", "yes"],
    ["two-towns", 1, "", "city", "field", "city", "field", "city N, city S", "garden, shield in the north city", "no"],
]


def text(rows=ROWS, delimiter=",", end="\n"):
    quoted = [[f'"{cell}"' if delimiter in str(cell) else str(cell) for cell in row] for row in rows]
    return "".join(delimiter.join(row) + end for row in quoted)


def workbook(**pages):
    book = openpyxl.Workbook()
    for title, rows in pages.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append([None if cell == "" else cell for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_row_is_a_tile(tmp_path):
    mill, towns = load(tmp_path, text(), name="s.csv").tiles[-2:]
    assert (mill.id, mill.copies, mill.stand_in, picture(mill)[-1]) == (
        "mühle",
        2,
        True,
        "field ESE SSE SSW WSW + mill",
    )
    assert picture(towns) == ["city N + shield", "city S", "field ENE ESE WSW WNW > city N > city S + garden"]


SAVED = {
    "byte-order mark and CRLF": text(end="\r\n").encode("utf-8-sig"),
    "old Mac line ends": text(end="\r"),
    "Excel's Unicode text": text(delimiter="\t", end="\r\n").encode("utf-16"),
    "semicolons in a code page": text(delimiter=";").encode("cp1250"),
    "separator line": "sep=;\n" + text(delimiter=";"),
    "title, and empty rows": "My tiles, second try;;\n;;\n" + text(delimiter=";", end="\n;;;\n\n"),
    "stray spaces": text([[f" {cell} " for cell in row] for row in ROWS], ";"),
    "upper case": text([[*row[:1], *(str(cell).upper() for cell in row[1:])] for row in ROWS]).replace("id,", "ID,"),
    "decimals": text(delimiter=";").replace(";2;", ";2,0;").replace(";1;", ";1.0;"),
    "other order, and remarks": text([["Notes" if row is ROWS[0] else "ok?", *reversed(row)] for row in ROWS]),
    "empty columns": text([["", *row, "", ""] for row in ROWS]) + "# the end\n",
    "a sum below": text([*ROWS, ["Total:", 3]]),
    "copied from a page": f"```csv\n{text()}```\n",
    "workbook with a sum": workbook(Tiles=[*ROWS, ["Итого", "=SUM(B2:B3)"]]),
    "Russian truth values": text().replace("yes", "ИСТИНА").replace(",no\n", ",ЛОЖЬ\n"),
    "workbook": workbook(Tiles=ROWS),
    "workbook with a title": workbook(
        Cover=[["Hello"]], Tiles=[["Tiles"], [], ROWS[0], [*ROWS[1][:-1], True], ROWS[2]]
    ),
}


@pytest.mark.parametrize("saved", SAVED)
def test_a_sheet_as_people_save_it_gives_the_same_tiles(tmp_path, saved):
    name = "t.xlsx" if "workbook" in saved else "t.csv"
    assert content(load(tmp_path, SAVED[saved], name=name)) == content(load(tmp_path, text(), name="s.csv"))


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        ("id,copise,like\nx1,2,U", "row 1: unknown column 'copise': did you mean 'copies'"),
        ("id,copies,count,like\nx1,2,3,U", "two columns give copies"),
        ("copies,like\n2,U", "'id' is missing"),
        ("id,like\n\n,U", "row 3: the tile has no id"),
        ("id,like\nx1,U\nx1,V", "row 3, tile x1: two tiles have this id"),
        ("id,copies,like\nx1,1.5,U", "row 2, tile x1, copies: expected a whole number"),
        ("id,segments\nx1,city N, city S", "put quotes around a cell"),
        ('id,like,markings\nx1,U,"inn\nx2,U,\nx3,U,\nx4,U,\nx5,U,\n', "never closed"),
        ('id,like,notes\nx1,U,"see photo\nx2,V,\n', "never closed"),
        ("id,like\n", "lists 0 tiles"),
        ("x1,2,U\n", "no header row"),
        ("id,like\n" + "x,U\n" * 6000, "at most 5000 rows"),
        ("id,like\nx," + "U" * 200_000, "far too long"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "save it as .xlsx or .csv"),
        (workbook(Tiles=[["id", "like"], [date(2020, 1, 2), "U"]]), "into a date"),
        (b"PK\x03\x04 cut short", "is damaged"),
        (workbook(Tiles=[["id", "copies", "like"], ["x1", "=1+1", "U"]]), "not '=1+1'"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else repr(value[:30]),  # a workbook holds the time
)
def test_an_unclear_sheet_is_refused_with_the_cause(tmp_path, sheet, said):
    assert said in refusal(tmp_path, sheet, name="s.csv")


def test_one_of_several_worksheets_must_be_chosen(tmp_path):
    saved = workbook(Old=ROWS[:2], New=[ROWS[0], ROWS[2]])
    assert "'s.xlsx#Old'" in refusal(tmp_path, saved, name="s.xlsx")
    assert load_rules(["base", "s.xlsx#new"], folder=tmp_path).tiles[-1].id == "two-towns"


def test_a_workbook_that_unpacks_to_too_much_is_refused(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 11_000_000)
    assert "unpacked" in refusal(tmp_path, packed.getvalue(), name="s.xlsx")


def test_a_sheet_is_found_beside_its_expansion_and_uses_its_markings(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep" / "t.csv").write_text("id,like\nx1,U with a well\n", "utf-8")
    rules = load(tmp_path, 'tile_sheet = "t.csv"\n[marking.well]\non = "road"', name="deep/mine.toml")
    assert (picture(by_id(rules.tiles, "x1"))[0], rules.tiles[-1].set) == ("road N S + well", "mine")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", "moară pajişte fântână"),
        ("cp1251", "МЕЛЬНИЦА пасека"),
        ("cp1252", "Mühle Straße"),
        ("cp1252", "maçã"),
    ],
)
def test_a_code_page_is_read_and_named_in_a_note(tmp_path, encoding, names):
    rules = load(tmp_path, text([ROWS[0], *([n, *ROWS[1][1:]] for n in names.split())]).encode(encoding), name="s.csv")
    assert [tile.id for tile in rules.tiles if tile.set == "s"] == names.split()
    assert all(part in rules.notes[0] for part in (f"Windows-{encoding[2:]}", repr(names.split()[0]), "as UTF-8"))


def test_a_guess_about_any_other_file_goes_to_the_log(tmp_path, caplog):
    (tmp_path / "e.toml").write_bytes('name = "А1"'.encode("cp1251"))
    assert repr(read_toml(tmp_path / "e.toml")["name"]) in caplog.text


def test_an_id_keeps_its_case_unless_the_sheet_is_a_copy_of_a_built_in_set(tmp_path):
    letters = "id,like\n" + "".join(f"{letter},U\n" for letter in string.ascii_lowercase)
    assert load(tmp_path, letters, name="s.csv", others=()).tiles[0].id == "a"
    ids = [tile.id for tile in load_rules(["base"]).tiles]
    copy = "id,like\n" + "".join(f"{name.lower()},U\n" for name in ids)
    assert [tile.id for tile in load(tmp_path, copy, name="s.csv", others=()).tiles] == ids


def test_a_sheet_may_end_in_the_end_of_file_mark_of_dos(tmp_path):
    sheet = "id,like\r\n" + "".join(f"{row},U\r\n" for row in range(90)) + "пасека,U\r\n\x1a"
    assert load(tmp_path, sheet.encode("cp1251"), name="s.csv").tiles[-1].id == "пасека"
