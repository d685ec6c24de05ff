import json
from collections import Counter

import pytest

from werflow.core import secrets
from werflow.core.secrets import remember, scrubbed, scrubber, secrets_in, speech_scrubber, without_secrets
from werflow.experiment.build import build
from werflow.experiment.compose import member
from werflow.recognition.base import Recognizer
from werflow.recognition.command import Command
from werflow.report.score_file import digest_of, normalizer_identity
from werflow.store.cache import Cache
from werflow.store.setups import Setup, Setups, shown_identity
from werflow.text.base import Normalizer

SECRET = "s3cr3t-Value"
KEY_LIKE = "4f9a1c77e0b24d3aa81b9c55"


@pytest.fixture(autouse=True)
def nothing_remembered(monkeypatch):
    monkeypatch.setattr(secrets, "_remembered", set())
    monkeypatch.setattr(secrets, "_withheld", set())


CONFIGS = [
    {"argv": ["asr", "-k", SECRET]},
    {"argv": ["asr", SECRET]},
    {"argv": ["asr", f"-p{SECRET}"]},
    {"argv": ["sh", "-c", f"asr -k {SECRET} {{wav}}"]},
    {"argv": ["asr", f"https://asr.example/{SECRET}/model.json"]},
    {"argv": ["asr", f"https://asr.example?{SECRET}"]},
    {"address": f"asr.example/?{SECRET}"},
    {"options": {"webhook": {"value": SECRET}}},
    {"_target_": "mine.Model", "account": SECRET},
    {"argv": ["asr", "--api-key", SECRET]},
    {"argv": ["asr", "--verbose", "-apiKey", SECRET]},
    {"argv": ["asr", "--pwd", SECRET]},
    {"argv": ["asr", f"--token={SECRET}"]},
    {"argv": ["env", f"HF_TOKEN={SECRET}", "asr"]},
    {"argv": ["curl", "-H", f"Authorization: Bearer {SECRET}"]},
    {"argv": ["curl", f"--header=xi-api-key: {SECRET}"]},
    {"argv": ["curl", "-u", f"me:{SECRET}"]},
    {"argv": ["curl", "-F", f"client_secret={SECRET}"]},
    {"argv": ["curl", "-d", json.dumps({"apikey": SECRET})]},
    {"argv": ["sh", "-c", f"asr --password '{SECRET}' {{wav}}"]},
    {"argv": ["sh", "-c", f"curl --user me:{SECRET} -H 'Ocp-Apim-Subscription-Key: {SECRET}'"]},
    {"argv": ["asr", f"https://me:{SECRET}@asr.example/v1"]},
    {"base_url": f"https://asr.example/v1?lang=en&access_token={SECRET}&x=1"},
    {"form": {"api_key": SECRET}},
    {"query": {"sig": [SECRET]}},
    {"_target_": "mine.Model", "headers": {"Authorization": f"Bearer {SECRET}"}},
    {"model": {"mine": {"_target_": "mine.Model", "aws_secret_access_key": SECRET, "note": f"uses {SECRET}"}}},
]


@pytest.mark.parametrize("config", CONFIGS, ids=str)
def test_a_secret_leaves_config_messages_and_echoes(config):
    assert SECRET not in str(without_secrets(config))
    remember(config)
    assert scrubbed(f"bad: {SECRET}!") == "bad: [secret]!"


@pytest.mark.parametrize(
    "config",
    [{"argv": ["asr", "-k", KEY_LIKE]}, {"form": {"account": KEY_LIKE}}, {"url": f"wss://a.example?code={KEY_LIKE}"}],
)
def test_a_word_that_nobody_could_say_leaves_transcripts_too(config):
    assert KEY_LIKE not in str(without_secrets(config))
    assert KEY_LIKE in secrets_in(config)


def test_a_query_is_never_shown_and_a_number_can_be_a_secret():
    config = {"url": "https://a.example/v1?who=abc&n=1", "form": {"passcode": 1234}}
    shown = without_secrets(config)
    assert shown == {"url": "https://a.example/v1?[secret]#" + shown["url"][-2:], "form": {"passcode": "[secret]#03"}}
    assert without_secrets(shown) == shown


def test_a_digest_tells_most_values_apart_but_confirms_no_guess():
    digests = Counter(without_secrets({"argv": ["asr", f"{pin:04}"]})["argv"][1] for pin in range(10_000))
    assert len(digests) == 256 and min(digests.values()) > 15


def test_only_provenance_shows_a_path_because_it_exists(tmp_path):
    config = {"argv": ["asr", str(tmp_path)]}
    assert without_secrets(config, paths=True) == config != without_secrets(config)


@pytest.mark.parametrize("name", ["openai", "deepgram", "caiman", "assemblyai", "elevenlabs", "speechmatics"])
def test_all_that_a_client_passes_on_unread_is_withheld(name):
    settings = build(Recognizer, member("model", name), name).model_dump(mode="json", exclude={"resources"})
    assert {key for key, value in settings.items() if isinstance(value, dict)} <= secrets.FREE_FORM


def test_terms_and_prompts_of_the_config_stay_in_transcripts_and_replies():
    said = ["COVID-19", "Your password re-entry, Dr. O'Neil.", "jo.smith1985@example.com", "4111111111111111"]
    remember({"argv": ["asr", "--hotwords", *said], "options": {"boost": said, "diarization": "speaker"}})
    reply = json.dumps({"speaker": said})
    assert speech_scrubber()(reply) == scrubber()(reply) == reply


def test_the_settings_of_a_users_normaliser_are_withheld_and_compared_as_released():
    class Mine(Normalizer):
        account: str = SECRET
        api_key: str = "renewed often"

        def words(self, text, side):
            return text.split()

    identity, released = normalizer_identity(Mine()), {"account": SECRET, "api_key": "[secret]"}
    assert SECRET not in str(identity) + str(shown_identity(Mine()))
    assert list(map(digest_of, identity.values())) == list(map(digest_of, released.values()))


def test_a_secret_that_an_earlier_version_cached_is_not_passed_on(tmp_path):
    model = Command(argv=["asr", "-k", SECRET])
    setups = Setups.of(Cache(tmp_path, tmp_path / "ledger"), model, "trial")
    setups.add(Setup("key", model.identity(), [], None))
    assert setups.likeliest_first() == [Setup("key", shown_identity(model), [], None)]
    setups.add(*setups.likeliest_first())
    assert SECRET not in setups.every.read_text() + setups.latest.read_text()


def test_a_secret_of_the_environment_goes_wherever_it_was_pasted(monkeypatch):
    monkeypatch.setenv("ACME_API_KEY", "a/b+c=d e1")
    assert without_secrets({"argv": ["a"], "label": "a/b+c=d e1"}) == {"argv": ["a"], "label": "[secret]"}
    assert scrubbed("GET /a%2Fb%2Bc%3Dd%20e1") == "GET /[secret]"


def test_ordinary_settings_and_messages_are_untouched():
    config = {
        "transcript_key": "verbatim",
        "key_env": "OPENAI_API_KEY",
        "allow_unencrypted_key": True,
        "max_tokens": 448,
        "revision": "e37978b90ca9030d5170a5c07aadb050351a65bb",
        "query": {"keyterm": ["account number"], "keywords": "pin"},
        "argv": ["python", "-u", "asr.py", "--tokens", "tokens.txt", "--model", "large-v3", "--no-auth", "--beam=4"],
        "base_url": "http://[::1]:8000/v1",
    }
    assert without_secrets(config) == config
    message = "Unknown key 'x'. Set key_env=null, allow_unencrypted_key=true or model.NAME.KEY=VALUE. Wrong key: try."
    assert scrubbed(message) == message


@pytest.mark.parametrize(
    "message",
    [
        f"unrecognized arguments: model.command.argv=[asr,--api-key,{SECRET}]",
        f"it refused POST /v1/listen?lang=en&code={SECRET} with status 400",
        f"argv must be a list, but it is 'asr --token {SECRET}'.",
        f"it is ['asr', '--token', '{SECRET}']",
        f"'model.openai.form.api_key={SECRET}' has several values",
        f"'https://me:{SECRET}@a.example' is not an address",
    ],
)
def test_a_message_about_config_that_could_not_be_read_holds_no_secret(message):
    assert SECRET not in scrubbed(message)
    assert scrubbed(scrubbed(message)) == scrubbed(message)


def test_words_and_numbers_that_were_said_stay_in_a_transcript():
    scrub = speech_scrubber({"password", "12345678", "open sesame", SECRET})
    said = "my password is 12345678, token=blue, open sesame"
    assert scrub(f"{said} {SECRET}") == f"{said} [secret]"
