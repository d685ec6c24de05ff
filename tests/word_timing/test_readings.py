import pytest

from werflow.word_timing.acoustics import Alphabet
from werflow.word_timing.readings import readings, spoken_words

ENGLISH = Alphabet(" 'abcdefghijklmnopqrstuvwxyz")


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("1984", "nineteen eighty four"),
        ("1984", "one nine eight four"),
        ("1,250", "one thousand two hundred and fifty"),
        ("21st,", "twenty first"),
        ("$42.50", "forty two dollars and fifty cents"),
        ("£3.00", "three pounds"),
        ("3.5%", "three point five percent"),
        ("9:05", "nine oh five"),
        ("2:00", "two o'clock"),
        ("555-0147", "five five five zero one four seven"),
        ("B12", "b twelve"),
        ("٤", "four"),
        ("Mr.", "mister"),
        ("We’re", "we're"),
        ("Café", "cafe"),
        ("(uh)", "uh"),
        ("th~", "th"),
    ],
)
def test_what_was_said_is_among_the_readings(written, said):
    assert said in map(ENGLISH.spell, readings(written))


def test_tags_and_bare_punctuation_are_not_words():
    text = "so [background noise] <unk> well{cough} - a < b & [ c"
    assert spoken_words(text) == ["so", "well", "a", "b", "&", "c"]


def test_endless_numbers_do_not_crash():
    assert ENGLISH.spell(readings("9" * 100)[0]) == " ".join(["nine"] * 100)
    assert readings("9" * 10_000) == []


def test_an_alphabet_keeps_the_accents_that_it_has():
    assert Alphabet(" acefé").spell("CAFE\u0301") == "café"
