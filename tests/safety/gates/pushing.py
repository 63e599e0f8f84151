"""What the tests of the push gate share. They make real pushes to a local bare remote."""

from tests.support import fake_github_token

TOKEN = fake_github_token()
LEAK = f"a = 1\nkey = '{TOKEN}'\n"
HANDLER, GOOD, BAD = "handlers/users.py", "users.get()\n", "cursor.execute('SELECT 1')\n"


def decide_no_sql(repo, scope="handlers/**", check="! grep -rn cursor.execute handlers"):
    """Returns the decision's name."""
    affects = ["--affects", scope] if scope else []
    reason = "Tenants are filtered in one place"
    return repo.json("decide", "No SQL in handlers", "--context", reason, "--check", check, *affects)["id"]


def push(repo, *args, **options):
    return repo.run("git", "push", *(args or ["origin", "HEAD"]), **options)


def assert_refused(result, *phrases):
    assert result.exit_code == 1, result.output
    assert TOKEN not in result.output
    for phrase in ("Push refused", *phrases):
        assert phrase in result.output


def assert_pushed(result, *warnings):
    assert result.exit_code == 0, result.output
    for warning in warnings:
        assert warning in result.stderr
