import pytest

from gaitid_sensors.files import ManifestEntry, UnreadableFile, read_manifest
from gaitid_sensors.files.tables import Row, read_table


@pytest.fixture
def manifest(tmp_path):
    def save(text):
        (tmp_path / "manifest.csv").write_bytes(text.encode())
        return tmp_path / "manifest.csv"

    return save


@pytest.mark.parametrize(
    "text",
    [
        'file,person,walk,split\nwalks/a.csv,"Li, Zoë",1,train\nb.csv,007,,\n',
        "\ufeffMy walks\r\n\r\nPerson ;SPLIT;File;Walk;Note;\r\n"
        "Li,\xa0Zoe\u0308;Train;walks\\a.csv;1;x;\r\n;;;\r\n007;;b.csv\r\n",
        "file\tperson\twalk\tsplit\n" + "walks/a.csv\tLi, Zoë\t1\ttrain\nb.csv\t007\t\t\n" * 2,
    ],
    ids=["clean", "from a spreadsheet", "listed twice"],
)
def test_files_are_found_beside_the_manifest(manifest, tmp_path, text):
    assert read_manifest(manifest(text)) == [
        ManifestEntry(tmp_path / "walks/a.csv", "Li, Zoë", walk="1", split="train"),
        ManifestEntry(tmp_path / "b.csv", "007"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,who\na.csv,Ada\n", "column named person"),
        ("file,person\n", "lists no files"),
        ("file,person\na.csv,Ada\nb.csv,\n", "line 3 has no person"),
        ("file,person\na.csv,Li, Wei\n", "line 2 has 3 cells"),
        ("file,person\na.csv,Ada\n./a.csv,Bo\n", "lines 2 and 3 give './a.csv' different labels"),
    ],
)
def test_refuses_with_the_cause(manifest, text, cause):
    with pytest.raises(UnreadableFile, match=f"manifest.csv: .*{cause}"):
        read_manifest(manifest(text))


def test_a_table_has_aliases_true_line_numbers_and_formulas_as_text():
    data = b"Full Name,Tags\n\"Ada\nKing\",a\n'=1+1,\n't Hooft,b\n"
    assert read_table(data, ["name"], ["tags", "id"], aliases={"full name": "name"}) == [
        Row(2, {"name": "Ada\nKing", "tags": "a"}),
        Row(4, {"name": "=1+1", "tags": ""}),
        Row(5, {"name": "'t Hooft", "tags": "b"}),
    ]
