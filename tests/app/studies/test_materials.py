import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.studies.materials import cut_into_tasks, read_file, sentences_of
from ml.errors import InvalidInput

ONE, TWO = "Go to the café, then rest. " * 5, 'Say "yes"; then wait. ' * 6
QUOTED = '"' + TWO.replace('"', '""') + '"'


@given(st.lists(st.integers(0, 25), min_size=1, max_size=6).filter(lambda sizes: sum(sizes) >= 5))
def test_tasks_have_five_to_ten_sentences_and_lose_none(sizes):
    tasks = cut_into_tasks([sentences_of("We go home. " * size) for size in sizes])
    counts = [task.text.count(".") for task in tasks]
    assert sum(counts) == sum(sizes)
    assert all(5 <= count <= 10 for count in counts)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.csv", f'id,text\n1,"{ONE}"\n2,{QUOTED}\n', "utf-8-sig"),
        ("a.CSV", f"My texts;\r\n;\r\nID;Text\r\n1;{ONE}\r\n;\r\n2;{QUOTED}\r\n", "cp1252"),
        ("a.tsv", f"TEXT\tid\r{ONE}\t1\r\r{TWO}\t2", "utf-16"),
        (
            "a.jsonl",
            f'{{"text": "{ONE}"}}\r\n\r\n{{"text": "{TWO.replace(chr(34), chr(92) + chr(34))}"}}',
            "utf-8",
        ),
    ],
)
def test_a_file_as_spreadsheets_save_it_gives_the_same_tasks(name, text, encoding):
    tasks = cut_into_tasks(read_file(name, text.encode(encoding)))
    assert [task.text for task in tasks] == [ONE.strip(), TWO.strip()]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "id,body\n1,Go.", '"text" column'),
        ("a.csv", "id,text\n1,Go, then rest.", "Line 2 has more cells"),
        ("a.jsonl", '{"text": "Go."}\n{"text": 3}', "Line 2"),
        ("a.xlsx", "PK", "Save a spreadsheet as CSV"),
        ("a.txt", " \n", "no text"),
        ("a.tsv", "H\tWe go.\t0\t2\tgo\t10\t10\t1\t1\t1\t0.1", "Line 1 is not a CWI"),
    ],
)
def test_a_bad_file_names_the_cause(name, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        cut_into_tasks(read_file(name, text.encode()))
