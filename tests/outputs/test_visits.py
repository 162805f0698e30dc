import csv
import io

import pytest

from app.outputs.spreadsheet import write_csv
from app.outputs.visits import SUMMARY_ROWS, VisitTable
from tests.outputs.examples import happening


def read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_finished_visits_are_listed_by_source_and_start(tmp_path):
    table = VisitTable(tmp_path / "visits.csv")
    table.write(happening("recognized", "Bob"))
    table.write(happening("left", "=Zoë", source="hall", start=0.0))
    table.write(happening("left", None, start=10.0, end=11.23456))
    table.write(happening("left", "Ann", start=9.0, end=30.0))
    table.close()
    assert table.rows == [("door", "Ann", 9, 30), ("door", "unknown", 10, 11.235), ("hall", "=Zoë", 0, 2.5)]
    assert read(tmp_path / "visits.csv") == [
        ["source", "name", "start", "end"],
        ["door", "Ann", "9.0", "30.0"],
        ["door", "unknown", "10.0", "11.235"],
        ["hall", "'=Zoë", "0.0", "2.5"],
    ]


def test_a_rename_reaches_the_visits_that_ended_before_it(tmp_path):
    names = {1: "Ann", 2: "Bob"}
    table = VisitTable(tmp_path / "visits.csv", lambda: names)
    table.write(happening("left", "Ann", start=1))
    table.write(happening("left", "Bob", start=2))
    names.update({1: "Bob", 2: "Robert"})
    table.close()
    assert (
        [row.name for row in table.rows] == [row[1] for row in read(tmp_path / "visits.csv")[1:]] == ["Bob", "Robert"]
    )


def test_the_summary_is_capped_and_the_file_is_not(tmp_path):
    table = VisitTable(tmp_path / "visits.csv")
    for start in reversed(range(3 * SUMMARY_ROWS)):
        table.write(happening("left", start=start, source="caf\udce9"))
    table.close()
    assert (len(table.rows), table.total) == (SUMMARY_ROWS, 3 * SUMMARY_ROWS)
    assert [int(row[2]) for row in read(tmp_path / "visits.csv")[1:]] == list(range(3 * SUMMARY_ROWS))


def test_an_earlier_table_stays_until_the_end(tmp_path):
    (tmp_path / "visits.csv").write_text("old\n")
    table = VisitTable(tmp_path / "visits.csv")
    table.write(happening("recognized", "Bob"))
    assert read(tmp_path / "visits.csv") == [["old"]]
    table.close()
    assert read(tmp_path / "visits.csv") == [["source", "name", "start", "end"]]


@pytest.mark.parametrize(
    ("cell", "written"),
    [
        *((text, f"'{text}") for text in ["=1+1", "+1", "-Ann", "@Ann", "\t=1", " =1", "＝1"]),
        ('Lee, "Ann"', 'Lee, "Ann"'),
        ("Anne-Marie", "Anne-Marie"),
        (-3, "-3"),
    ],
)
def test_text_is_never_a_formula(cell, written):
    file = io.StringIO(newline="")
    write_csv(file, ["name"], [[cell]])
    file.seek(0)
    assert list(csv.reader(file)) == [["name"], [written]]
