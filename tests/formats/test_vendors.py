import json
from copy import deepcopy

import jiwer
import pytest

from tests.corpus.builders import write
from tests.corpus.reading import read_hypotheses, read_references
from tests.formats import replies
from tests.formats.replies import CALL, SIDES, TURNS, Said
from werflow.core.errors import InputError
from werflow.core.session import Session, Word
from werflow.text.basic import BasicNormalizer


@pytest.fixture
def read(tmp_path):
    def run(reply, *sessions, **layout):
        return read_hypotheses(write(tmp_path / "call.json", json.dumps(reply, **layout)), sessions)

    return run


@pytest.mark.parametrize("vendor", replies.ALL)
def test_words_and_times_without_diarisation(read, vendor):
    for layout in ({}, {"indent": 2}):
        transcript = read(vendor(CALL, "plain"), **layout)["call"]
        assert transcript.text == " ".join(TURNS)
        assert [word for s in transcript.segments for word in s.words] == [Word(*word[:3]) for word in CALL]
        assert {segment.speaker for segment in transcript.segments} == {None}


@pytest.mark.parametrize("vendor", replies.DIARISED)
def test_speakers(read, vendor):
    first, second, third = read(vendor(CALL, "diarised"))["call"].segments
    assert [first.text, second.text, third.text] == TURNS
    assert None is not first.speaker == third.speaker != second.speaker is not None


@pytest.mark.parametrize("vendor", replies.STEREO)
def test_channels_against_one_dialogue_and_against_each_side(read, vendor):
    reply = vendor(CALL, "stereo")
    dialogue = read(reply, Session("call", ""))["call"]
    assert [(s.speaker, s.text) for s in dialogue.segments] == list(
        zip(["channel A", "channel B", "channel A"], TURNS, strict=True)
    )
    sides = read(reply, Session("call-caller", "hello acme"), Session("call-agent", "good morning yes"))
    assert [sides["call-agent"].text, sides["call-caller"].text] == SIDES


@pytest.mark.parametrize("vendor", replies.STEREO)
def test_as_a_reference_each_channel_is_a_session_of_one_call(tmp_path, vendor):
    sessions = read_references(write(tmp_path / "call.json", json.dumps(vendor(CALL, "stereo"))))
    assert [(s.id, s.text, s.metadata["call"]) for s in sessions] == [
        ("call-0", SIDES[0], "call"),
        ("call-1", SIDES[1], "call"),
    ]


@pytest.mark.parametrize("vendor", replies.ALL)
def test_silence_is_an_empty_transcript(read, vendor):
    transcript = read(vendor([], "plain"))["call"]
    assert (transcript.text, transcript.segments) == ("", ())


@pytest.mark.parametrize(
    ("reply", "segments"),
    [
        ({"text": "Hi there.", "usage": {"seconds": 1}}, None),
        ({"text": "Hi there.", "segments": [{"start": 1, "end": 2, "text": "Hi there.", "speaker": "A"}]}, "A"),
        ({"text": "Hi there.", "chunks": [{"timestamp": [1, 2], "text": " Hi there."}]}, ""),
        ({"transcription": [{"offsets": {"from": 1000, "to": 2000}, "text": " Hi there."}]}, ""),
        ({"RecognitionStatus": "Success", "DisplayText": "Hi there.", "Offset": 10**7, "Duration": 10**7}, ""),
        ({"results": [{"alternatives": [{"transcript": "Hi"}]}, {"alternatives": [{"transcript": " there."}]}]}, None),
        ({"results": {"channels": [{"alternatives": [{"transcript": "Hi there."}]}]}}, None),
        (
            {
                "JobStatus": "COMPLETED",
                "Transcript": [
                    {
                        "Content": "Hi there.",
                        "BeginOffsetMillis": 1000,
                        "EndOffsetMillis": 2000,
                        "ParticipantRole": "AGENT",
                    }
                ],
            },
            "AGENT",
        ),
    ],
)
def test_replies_without_word_times(read, reply, segments):
    transcript = read(reply)["call"]
    assert transcript.text == "Hi there."
    found = transcript.segments and [(s.start, s.end, s.speaker or "", s.words) for s in transcript.segments]
    assert found == (None if segments is None else [(1, 2, segments, ())])


def test_googles_last_result_is_not_counted_twice_even_if_it_has_a_text(read):
    reply = replies.google(CALL, "diarised")["response"]
    reply["results"][-1]["alternatives"][0]["transcript"] = " ".join(TURNS)
    assert read(reply)["call"].text == " ".join(TURNS)


def test_the_text_is_the_vendors_own_where_its_words_are_spelled_otherwise(read):
    words = [Said(text, n, n + 1, 0) for n, text in enumerate(["it", "is", "nine", "dollars", "now"])]
    reply = replies.azure(words, "plain")
    reply["recognizedPhrases"][0]["nBest"][0]["display"] = "It is $9 now."
    transcript = read(reply)["call"]
    assert transcript.text == "It is $9 now."
    assert transcript.segments[-1].words[-1] == Word("now.", 4, 5)


def test_a_word_without_times_keeps_its_place(read):
    reply = replies.whisperx(CALL, "diarised")
    reply["segments"][1]["words"][1] = {"word": "Acme?"}
    reply["segments"][1]["speaker"] = "S1"
    assert [segment.text for segment in read(reply)["call"].segments] == TURNS


def test_words_of_an_unspaced_script_get_no_spaces(read):
    words = [Said("你好", 0, 1, 0), Said("世界", 1, 2, 0)]
    assert read(replies.speechmatics(words, "plain"))["call"].text == "你好世界"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"err_code": "Bad Request", "err_msg": "corrupt data", "request_id": "1"}, "corrupt data"),
        ({"request_id": "1"}, "has the keys"),
        ({"id": "1", "status": "error", "audio_url": "u", "text": None, "error": "no audio"}, "no audio"),
        ({"id": "1", "status": "processing", "audio_url": "u", "text": None, "words": None}, "processing"),
        ({"jobName": "j", "status": "FAILED", "results": {"transcripts": [], "items": []}}, "FAILED"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "FAILED", "FailureReason": "bad rate"}}, "bad rate"),
        ({"TranscriptionJob": {"TranscriptionJobStatus": "COMPLETED"}}, "TranscriptFileUri"),
        ({"name": "1", "done": True, "error": {"code": 3, "message": "bad encoding"}}, "bad encoding"),
        ({"name": "1", "metadata": {"@type": "t", "progressPercent": 40}}, "had not ended"),
        ({"name": "1", "done": True, "response": {"results": {"a": {"error": {"message": "denied"}}}}}, "denied"),
        ({"recognizedPhrases": [{"recognitionStatus": "Failure"}]}, "Failure"),
        ({"RecognitionStatus": "Error"}, "Error"),
        ({"job": {"id": "1", "status": "rejected", "errors": [{"message": "unsupported"}]}}, "unsupported"),
        ({"id": "1", "status": "failed", "failure": "download", "failure_detail": "not found"}, "not found"),
        ({"detail": {"status": "quota_exceeded", "message": "no credits"}}, "no credits"),
        ({"error": {"message": "too large", "type": "invalid_request_error"}}, "too large"),
        ({"text": "", "error": "timed out"}, "timed out"),
        ({"status": "completed", "audio_url": "http://deleted_by_user", "text": "Deleted by user."}, "was deleted"),
        ({}, "has the keys"),
    ],
)
def test_a_failed_job_is_never_an_empty_transcript(read, reply, cause):
    with pytest.raises(InputError, match=f"(?s)call.json.*{cause}"):
        read(reply)


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from slots(value[key])


@pytest.mark.parametrize("vendor", replies.ALL)
def test_any_field_of_the_wrong_kind_is_harmless_or_named(read, vendor):
    whole = vendor(CALL[1:3], "diarised")
    refused = 0
    for index in range(len(list(slots(whole)))):
        for wrong in (None, [1], "x", -5):
            holder, key = list(slots(reply := deepcopy(whole)))[index]
            holder[key] = wrong
            try:
                assert all(isinstance(transcript.text, str) for transcript in read(reply).values())
            except InputError as error:
                refused += "call.json" in str(error)
    assert refused


@pytest.mark.parametrize("layout", [{}, {"indent": 1}])
def test_a_file_that_is_cut_off_says_so(tmp_path, layout):
    with pytest.raises(InputError, match="cut off"):
        read_hypotheses(write(tmp_path / "call.json", json.dumps(replies.deepgram(CALL, "plain"), **layout)[:300]))


@pytest.mark.parametrize(
    "vendor", ["amazon", "assemblyai", "deepgram", "elevenlabs", "google", "revai", "speechmatics", "whisper"]
)
def test_each_real_file_is_within_a_percent_of_its_own_words(corpora, vendor):
    folder = corpora / "vendor_files"
    said = (folder / "said" / vendor / "call.txt").read_text()
    heard = read_hypotheses(folder / vendor, read_references(folder / "said" / vendor))["call"]
    words = BasicNormalizer().words
    assert jiwer.wer(" ".join(words(said, "reference")), " ".join(words(heard.text, "hypothesis"))) <= 0.01
    assert heard.timed


def test_googles_channels_without_word_times_are_merged_in_the_order_of_their_ends(read):
    said = [("one", 2, 2), ("two", 1, 4), ("three", 1, 6), ("four", 2, 8)]
    results = [{"alternatives": [{"transcript": t}], "channelTag": c, "resultEndTime": f"{e}s"} for t, c, e in said]
    assert read({"results": results}, Session("call", "x"))["call"].text == "one two three four"


def test_a_google_result_with_more_words_than_its_text_is_no_repeat(read):
    results = [
        {"alternatives": [{"transcript": text, "words": [{"word": w, "speakerLabel": "1"} for w in words.split()]}]}
        for text, words in (("it is", "it is"), ("$5", "five dollars"))
    ]
    assert read({"results": results})["call"].text == "it is $5"


def analytics(*turns):
    said = [
        {"Content": text, "BeginOffsetMillis": 1000 * at, "EndOffsetMillis": 1000 * at + 900, "ParticipantId": who}
        for at, (who, text) in enumerate(turns)
    ]
    both = [{"ParticipantId": who, "ParticipantRole": who} for who in ("AGENT", "CUSTOMER")]
    return {"JobStatus": "COMPLETED", "Participants": both, "Transcript": said}


def test_amazons_participants_are_the_two_channels(read):
    sides = [Session(f"call-{role}", "x", {"role": role}) for role in ("customer", "agent")]
    found = read(analytics(("AGENT", "Hello."), ("CUSTOMER", "Hi."), ("AGENT", "Bye.")), *sides)
    assert (found["call-agent"].text, found["call-customer"].text) == ("Hello. Bye.", "Hi.")
    assert read(analytics(("AGENT", "Hello.")), *sides)["call-customer"].text == ""
    assert read(analytics(("CUSTOMER", "Hi."), ("AGENT", "Bye.")), Session("call", "x"))["call"].text == "Hi. Bye."


def test_azures_sdk_results_for_a_whole_call(read):
    def result(status, text="", **more):
        best = {"Display": text, "Words": None}
        return {"RecognitionStatus": status, "Offset": 10**7, "Duration": 10**7, "NBest": [best], **more}

    results = [result("Success", "Hi.", SpeakerId="Guest-1"), result("NoMatch"), result("EndOfDictation")]
    assert [(s.text, s.speaker, s.end) for s in read(results)["call"].segments] == [("Hi.", "Guest-1", 2)]
    with pytest.raises(InputError, match="the job failed: 'Error'"):
        read([*results, result("Error")])


@pytest.mark.parametrize("wrapped", [False, True])
def test_googles_batch_of_one_file(read, wrapped):
    def batch(*names):
        files = {name: {"transcript": replies.google_2(CALL, "plain")} for name in names}
        response = {"results": files, "totalBilledDuration": "3s"}
        return {"name": "1", "done": True, "response": response} if wrapped else response

    assert read(batch("gs://b/a.wav"))["call"].text == " ".join(TURNS)
    with pytest.raises(InputError, match="several recordings"):
        read(batch("gs://b/a.wav", "gs://b/b.wav"))


def test_ibms_speakers_stand_apart_from_its_words(read):
    best = {"transcript": "hi yes ", "timestamps": [["hi", 0.5, 1], ["yes", 1, 2]]}
    results = [{"final": False, "alternatives": [{"transcript": "high"}]}, {"final": True, "alternatives": [best]}]
    labels = [{"from": 0.5, "to": 1, "speaker": 0}, {"from": 1, "to": 2, "speaker": 1}]
    found = read({"result_index": 0, "results": results, "speaker_labels": labels})["call"]
    assert [(s.text, s.speaker) for s in found.segments] == [("hi", "0"), ("yes", "1")]


@pytest.mark.parametrize(
    ("other", "is_copy"),
    [
        (lambda word: word._replace(start=word.start + 0.05), True),
        (lambda word: word._replace(start=word.start + 40, end=word.end + 40), False),
    ],
)
def test_a_channel_is_a_copy_only_if_its_words_come_at_the_same_time(read, other, is_copy):
    number = [Said(text, n, n + 0.5, 0) for n, text in enumerate(["four", "one", "nine"] * 10)]
    words = [*number, *(other(word)._replace(who=1) for word in number)]
    found = read(replies.deepgram(words, "stereo"), Session("call", "x"))["call"]
    assert len(found.text.split()) == (30 if is_copy else 60)


def test_json_of_an_unknown_shape_is_not_called_a_failed_job(read):
    with pytest.raises(InputError, match="has the keys") as refusal:
        read({"status": "reviewed", "payload": [{"said": "hello"}]})
    assert "again" not in str(refusal.value)
