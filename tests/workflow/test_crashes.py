"""A model that takes its whole process down."""

import pytest

from tests.workflow.test_command import QUICK

KILL = "__import__('signal').raise_signal(9)"


def test_the_session_that_kills_a_model_is_named_and_fails_alone(project):
    project.answer(f"{KILL} if clip.session_id == 's1' else 'fine'")
    project.run(QUICK, status=1)
    assert "1 of 3 sessions failed" in project.output
    assert "'s1': The job 'transcribe parrot' crashed or was killed" in project.output

    project.answer("__import__('os')._exit(0) if clip.session_id == 's1' else 'again'")
    assert project.run("on_failure=exclude") == 0
    assert project.summary()["excluded_sessions"] == ["s1"]
    assert project.hypotheses() == ["fine", "fine"]

    project.answer("'mended'")
    assert project.run(QUICK, "on_failure=exclude") == 1


def test_a_session_is_not_blamed_for_what_others_left_behind(project):
    # As with a leak, the process dies at its second clip, whichever that is.
    project.answer(f"{KILL} if globals().setdefault('first', clip.session_id) != clip.session_id else 'fine'")
    project.run(QUICK)
    assert project.hypotheses() == ["fine"] * 3


@pytest.mark.slow
def test_a_model_that_dies_on_everything_is_given_up(project):
    project.save([project.cut(number) for number in range(8)])
    project.answer(KILL)
    project.run("on_failure=empty", status=1)
    assert "has answered for none" in project.output
    assert len(project.noted("loads")) < 16


def test_a_model_that_dies_as_it_loads_blames_no_session(project):
    code = (project.folder / "own/parrot.py").read_text()
    project.write("own/parrot.py", code.replace("print(self.language, file=loads)", KILL))
    project.run("on_failure=exclude", status=1)
    assert "'transcribe parrot' crashed or was killed" in project.output and "'s0'" not in project.output
