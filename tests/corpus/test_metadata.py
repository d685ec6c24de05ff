import pytest

from tests.corpus.builders import write
from tests.corpus.reading import read_references
from werflow.core.errors import InputError


@pytest.fixture
def described(tmp_path):
    texts = {"007.txt": "Sam: hi\nJo: yes\nSam: bye", "b-agent.txt": "hi", "b-caller.txt": "yes"}
    for name, text in texts.items():
        write(tmp_path / "refs" / name, text)

    def run(table, name="facts.csv"):
        path = write(tmp_path / name, table)
        sessions = read_references(tmp_path / "refs", metadata=None if "refs/" in name else path)
        return {session.id: session for session in sessions}

    return run


@pytest.mark.parametrize("name", ["facts.csv", "refs/metadata.csv"])
@pytest.mark.parametrize("key", ["ID;Accent\n007", "file_name;Accent\naudio/007.wav", "File;Accent\n007.txt"])
def test_a_row_is_joined_by_id_or_file_name(described, name, key):
    sessions = described(f"{key};Irish\nb;Welsh\nother;Scots\n", name)
    assert [session.metadata for session in sessions.values()] == [{"accent": a} for a in ("Irish", "Welsh", "Welsh")]


@pytest.mark.parametrize(
    "table",
    ["id,speaker,role,site\n007,sam,agent,x\n007,Jo,caller,x\n", "speaker,role,site\nSam,agent,x\nJo,caller,x\n"],
)
def test_rows_about_speakers_give_their_turns_roles(described, table):
    session = described(table)["007"]
    assert [turn.role for turn in session.turns] == ["agent", "caller", "agent"]
    assert session.metadata == {"site": "x"}


def test_what_holds_for_one_speaker_is_not_given_to_the_call(described):
    session = described("speaker,role,accent\nSam,agent,Irish\n")["007"]
    assert ([turn.role for turn in session.turns], session.metadata) == (["agent", None, "agent"], {})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,accent\n7,Irish\n", "no row for any session. It names '7'"),
        ("id,accent\n007,Irish\n007,Welsh\n", "line 3.*'Welsh', but 'Irish' on line 2"),
        ("clip,accent\n007,Irish\n", "a column for the id"),
    ],
)
def test_a_table_that_does_not_fit_is_refused(described, table, cause):
    with pytest.raises(InputError, match=cause):
        described(table)


def test_an_id_that_only_numbers_the_rows_gives_way_to_the_file(tmp_path):
    for name in "12":
        write(tmp_path / "refs" / f"{name}.txt", "hi")
    table = write(tmp_path / "facts.csv", "id,file,accent\n1,2.wav,Irish\n2,1.wav,Welsh\n")
    assert [s.metadata["accent"] for s in read_references(tmp_path / "refs", metadata=table)] == ["Welsh", "Irish"]


def test_rows_about_sides_go_by_the_ends_of_ids_and_sessions_without_a_row_are_named(described, caplog):
    sessions = described("call_id,role,accent\nb,caller,Welsh\nb,agent,Irish\n")
    assert [session.metadata.get("accent") for session in sessions.values()] == [None, "Irish", "Welsh"]
    assert "has no row for '007'" in caplog.text


@pytest.mark.parametrize("channels", ["01", "12", "AB", "LR"])
def test_rows_about_sides_go_by_their_channels(tmp_path, channels):
    references = write(tmp_path / "r.stm", "c 1 x 0.0 1.0 hi\nc 2 y 1.0 2.0 yes\n")
    table = write(tmp_path / "facts.csv", f"id,channel,role\nc,{channels[1]},caller\nc,{channels[0]},agent\n")
    assert [(s.text, s.turns[0].role) for s in read_references(references, metadata=table)] == [
        ("hi", "agent"),
        ("yes", "caller"),
    ]
