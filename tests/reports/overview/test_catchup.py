import pytest

from tests import conversations


@pytest.fixture
def record(repo, tmp_path):
    """Gives a conversation its unattended wrap."""

    def wrap_deferred(name, transcript):
        (tmp_path / name).write_text(transcript)
        repo.ok("wrap", "--deferred", "--transcript", str(tmp_path / name))

    return wrap_deferred


@pytest.mark.parametrize(
    "expected",
    [
        pytest.param("Since then, unattended:", id="heading"),
        pytest.param("fix login", id="task"),
        pytest.param("Add a test", id="next step"),
        pytest.param("1 failed", id="error"),
        pytest.param("auth/AGENTS.md: auth/ needs", id="proposed fact"),
        pytest.param("- Watch out: `pytest` failed with exit 1", id="doubt"),
    ],
)
def test_an_unattended_wrap_is_shown_with(repo, record, expected):
    repo.write("auth/login.py", "pass\n")
    record("talk", conversations.claude("Remember that auth/ needs Redis running."))
    assert expected in repo.ok("catchup").stdout


def test_an_earlier_unattended_wrap_is_shown_by_its_task_alone(repo, record):
    record("first", conversations.claude("thanks"))
    record("second", conversations.jsonl(conversations.user("tidy the docs")))
    screen = repo.ok("catchup").stdout
    assert "- Task: tidy the docs" in screen
    assert "- Before that, Session A: fix login" in screen
    assert "`pytest` failed with exit 1" not in screen


def test_a_wrap_hides_the_unattended_wraps_before_it(repo, record):
    record("talk", conversations.claude("thanks"))
    repo.ok("wrap")
    assert "unattended" not in repo.ok("catchup").stdout


def test_unreleased_resources_come_before_kept_ones_and_watchers_are_left_out(repo, at):
    at("2026-03-01T09:00:00Z")
    repo.ok("resource", "add", "bucket", "--until", "8h", "--teardown", "empty it")
    repo.ok("resource", "add", "gpu")
    repo.ok("resource", "add", "server", "--stop", "true")
    assert repo.json("catchup")["resources"] == [
        "gpu is not released",
        "bucket, until 2026-03-01T17:00:00+00:00; then: empty it",
    ]


def test_a_damaged_resource_is_a_warning(repo):
    repo.write(".sessionloop/resources/gpu.yaml", "teardown: no name\n")
    assert "gpu.yaml needs `name`" in repo.ok("catchup").stderr
