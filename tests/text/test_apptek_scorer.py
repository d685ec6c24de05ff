import json

import jiwer
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.text.oracles import official_apptek
from werflow.core.errors import InputError
from werflow.experiment.compose import member
from werflow.text.apptek import AppTekNormalizer
from werflow.text.mappings import read_mappings
from werflow.text.substitution import Replacements


@pytest.fixture(scope="module")
def sample(corpora):
    folder = corpora / "apptek_sample"
    rows = (folder / "en-IN_metadata.jsonl").read_text("utf-8").splitlines()
    return folder / "word_mappings.json", [json.loads(row)["text"] for row in rows]


def test_the_sample_has_the_official_number_of_words(sample):
    normalizer = AppTekNormalizer(mappings=sample[0])
    assert sum(len(normalizer.words(text, "reference")) for text in sample[1]) == 7049
    steps = [normalizer.steps(text, "reference") for text in sample[1]]
    assert sum(len(step["digit runs"]) for step in steps) == 6999


@pytest.mark.parametrize("side", ["reference", "hypothesis"])
@pytest.mark.parametrize("join_digits", [True, False])
def test_the_words_are_those_of_the_scorer_built_from_its_libraries(sample, side, join_digits):
    table = dict(json.loads(sample[0].read_text()))
    normalizer = AppTekNormalizer(mappings=sample[0], join_digits=join_digits)
    tricky = "Oh, oh okay oh~ th~, we'~ 4 30 4 45 $5 6 7% 1.5 2 3 one 2 ohh ah " + " ".join(table)
    for text in [*sample[1][:3], tricky, " ah ".join(table)]:
        assert normalizer.words(text, side) == official_apptek(text, side, table, join_digits)


def pieces(most):
    return st.lists(st.sampled_from(["a", "b", "ab", "1", "é", " ", " ", " ", "$", "."]), max_size=most).map("".join)


@given(st.dictionaries(pieces(4), pieces(3), max_size=8), pieces(30))
@settings(derandomize=True, deadline=None, max_examples=1000)
def test_substitution_equals_jiwers(table, text):
    assert Replacements(table)(text) == jiwer.SubstituteWords(table)(text)


def test_entries_chain_in_order():
    assert Replacements({"a": "b", "b c": "d", "d": "a"})("a c") == "a"


def test_the_python_file_is_read_as_data_and_never_run(tmp_path):
    path = tmp_path / "word_mappings.py"
    path.write_text(
        f'"""Tables."""\r\nopen({str(tmp_path / "ran")!r}, "w")\r\n'
        'first = {"b": "1", "é": "2"}  # A comment\r\nsecond: dict[str, str] = {"c": "3", "b": "4"}\r\n'
        'word_dict_to_map = {**first, **second, "d": ""}',
        encoding="utf-8-sig",
    )
    assert list(read_mappings(path).items()) == [("b", "4"), ("é", "2"), ("c", "3"), ("d", "")]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.py", 'word_dict_to_map = {"a": str(1)}', "line 1 is neither"),
        ("m.py", 'word_dict_to_map = {"a": "b"}\nword_dict_to_map.update(c="d")', "line 2 uses a table in code"),
        ("m.py", 'other = {"a": "b"}', "word_dict_to_map"),
        ("m.py", "word_dict_to_map = {", "not a table"),
        ("m.json", '[["a", "b"], ["c", 1]]', "entry 2"),
        ("m.json", "[]", "no word mappings"),
        ("m.json", "[" * 100_000, "not a table"),
        ("m.json", r'[["a", "\\9"]]', "backslash"),
        ("m.json", None, "Cannot read"),
    ],
    ids=range(9),
)
def test_a_bad_table_is_refused_with_the_cause(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        AppTekNormalizer(mappings=tmp_path / name).words("a", "reference")


def test_without_a_table_the_message_says_how_to_give_one():
    config = member("normalizer", "apptek")
    del config["_target_"]
    with pytest.raises(InputError, match="--mappings FILE"):
        AppTekNormalizer(**config).input_files()


def test_the_identity_follows_the_table_and_not_its_file(tmp_path):
    files = {"a.json": '[["a", "b"]]', "b.py": 'word_dict_to_map = {"a": "b"}', "c.json": '{"a": "c"}'}
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    first, same, other = (AppTekNormalizer(mappings=tmp_path / name).identity() for name in files)
    assert first == same != other
