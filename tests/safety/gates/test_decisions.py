"""A decision's check at a push and in a range, and the ways in which a decision stops being enforced."""

import os

import pytest

from sessionloop.records.ledger.discovery import guess_checks
from tests.safety.gates.pushing import BAD, GOOD, HANDLER, assert_pushed, assert_refused, decide_no_sql, push
from tests.support import LEDGER, fake_github_token

LAYOUTS = ["root", "team", "private", "folder"]
SHARED = ["root", "team", "folder"]


def govern(repo, layout="root", **options):
    """The decision's name. It is pushed from a branch, so in the team layout it is pending."""
    if layout == "folder":
        repo.write("docs/adr/README.md", "# Decisions\n")
    else:
        repo.ok("init", f"--{layout}", "--no-hooks")
    repo.commit("Handlers", {HANDLER: GOOD})
    repo.git("push", "-q")
    repo.git("switch", "-qc", "topic")
    name = decide_no_sql(repo, **options)
    repo.commit("Decide")
    assert push(repo, "-q", "-u", "origin", "topic").output == ""
    return name


def find_rules(repo, *words):
    findings = repo.json("gate", "--range", "origin/topic..HEAD", *words)["findings"]
    return {finding["rule"] for finding in findings}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_broken_decision_is_refused_until_it_is_superseded(hooked, layout):
    name = govern(hooked, layout)
    hooked.commit("Harmless", {HANDLER: GOOD * 2})
    assert_pushed(push(hooked), "these changes touch")
    hooked.commit("Break it", {HANDLER: BAD})
    result = push(hooked)
    advice = f"sessionloop decide TITLE --supersedes {name}"
    assert_refused(result, "broken-decision", "Tenants are filtered", f"{HANDLER}:1:cursor.execute", advice)
    assert "these changes touch" not in result.output
    assert hooked.run("sh", "-c", advice).exit_code == 0
    hooked.commit("Change our mind")
    assert_pushed(push(hooked), "these changes touch", "TITLE")


def test_drift_gives_the_same_reason_and_advice(hooked):
    govern(hooked)
    hooked.write(HANDLER, BAD)
    [row] = [row for row in hooked.json("drift", "--checks-only")["drift"] if row["name"] == "AD-001"]
    assert "Tenants are filtered" in row["message"]
    assert "--supersedes AD-001" in row["fix"]


def test_no_secret_of_the_reason_or_the_output_is_shown(hooked):
    govern(hooked, check="cat .git/output; false")
    hooked.write(".git/output", fake_github_token())
    hooked.edit(LEDGER, "Tenants", f"{'x ' * 90}{fake_github_token()}")
    hooked.commit("Edit", {HANDLER: BAD})
    result = push(hooked)
    assert_refused(result, "broken-decision")
    assert fake_github_token()[:12] not in result.output


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_push_outside_the_scope_runs_no_check_and_parses_no_ledger(hooked, layout):
    govern(hooked, layout, check="touch .git/ran; false")
    hooked.commit("Elsewhere", {"other.py": BAD})
    result = push(hooked, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert_pushed(result, "sessionloop.records.ledger.discovery")
    assert "sessionloop.records.ledger.query" not in result.stderr
    assert not hooked.exists(".git/ran")


def test_no_scope_means_every_file_but_ours(hooked):
    govern(hooked, scope=None, check="false")
    hooked.ok("wrap", "-m", "Only notes", "--commit")
    assert_pushed(push(hooked))
    hooked.commit("Anything", {"other.py": GOOD})
    assert_refused(push(hooked), "broken-decision")


@pytest.mark.parametrize(
    ("committed", "uncommitted", "outcome"), [(BAD, GOOD, "check passes"), (GOOD * 2, BAD, "check fails (exit 1")]
)
def test_uncommitted_changes_in_scope_leave_it_open(hooked, committed, uncommitted, outcome):
    govern(hooked)
    hooked.commit("Work", {HANDLER: committed})
    hooked.write(HANDLER, uncommitted)
    assert_pushed(push(hooked), "cannot tell whether AD-001", outcome, f"uncommitted changes to {HANDLER}")


def test_an_uncommitted_file_counts_outside_the_scope_only_if_the_check_names_it(hooked):
    hooked.write("check.sh", "! grep -r cursor handlers\n")
    govern(hooked, check="sh ./check.sh")
    hooked.commit("Break it", {HANDLER: BAD})
    hooked.write("scratch.txt", "notes\n")
    assert_refused(push(hooked), "broken-decision")
    hooked.write("check.sh", "true\n")
    assert_pushed(push(hooked), "cannot tell", "uncommitted changes to check.sh")


def test_each_ref_is_judged_by_its_own_commits_and_ledger(hooked):
    govern(hooked)
    hooked.git("switch", "-qc", "other")
    other = hooked.commit("Harmless", {HANDLER: GOOD * 2})
    hooked.git("switch", "-qc", "elsewhere", "topic")
    hooked.commit("Out of scope", {"other.py": GOOD})
    hooked.git("switch", "-q", "topic")
    hooked.commit("Break it", {HANDLER: BAD})
    result = push(hooked, "origin", "other", "elsewhere")
    assert_pushed(result, f"{other[:7]} is not what is checked out")
    assert result.stderr.count("cannot tell") == 1
    hooked.git("switch", "-q", "main")
    assert_pushed(push(hooked, "origin", "topic"), "cannot tell whether AD-001")


@pytest.mark.parametrize("layout", SHARED)
def test_a_superseding_entry_that_is_left_behind_is_named(hooked, layout):
    name = govern(hooked, layout)
    hooked.commit("Break it", {HANDLER: BAD})
    hooked.ok("decide", "SQL is fine", "--supersedes", name)
    assert_pushed(push(hooked), "cannot tell", "commit the ledger")


def test_a_decision_binds_before_it_is_committed(hooked):
    hooked.commit("Break it", {HANDLER: BAD})
    decide_no_sql(hooked)
    assert_refused(push(hooked), "broken-decision")


def test_an_unapproved_check_warns_and_does_not_run(hooked):
    govern(hooked, check="touch .git/ran; false")
    hooked.ok("trust", "--revoke")
    hooked.commit("Work", {HANDLER: BAD})
    assert_pushed(push(hooked), "not approved for this clone", "sessionloop trust")
    assert not hooked.exists(".git/ran")


@pytest.mark.parametrize("severity", ["warn", "off"])
def test_the_config_can_turn_the_rule_down(hooked, severity):
    govern(hooked, check="touch .git/ran; false")
    hooked.config(f"rules: {{broken-decision: '{severity}'}}")
    hooked.commit("Work", {HANDLER: BAD})
    result = push(hooked)
    assert_pushed(result)
    assert ("no longer holds" in result.stderr) == hooked.exists(".git/ran") == (severity == "warn")


def test_a_push_that_deploys_says_it_once_and_can_be_overridden(hooked):
    govern(hooked)
    hooked.config("deploy_refs: [production]")
    hooked.commit("Break it", {HANDLER: BAD})
    result = push(hooked, "origin", "HEAD:production")
    assert (result.exit_code, result.output.count("no longer holds")) == (1, 1)
    overriding = {**os.environ, "SESSIONLOOP_OVERRIDE": "An incident"}
    assert_pushed(push(hooked, "origin", "HEAD:production", env=overriding))


def test_a_range_runs_checks_only_when_asked_and_then_must_tell(hooked):
    govern(hooked, check="touch .git/ran; ! grep -r cursor handlers")
    hooked.commit("Break it", {HANDLER: BAD})
    assert find_rules(hooked) == {"decision"}
    assert not hooked.exists(".git/ran")
    asking = ("gate", "--run-checks", "--range")
    assert hooked.sessionloop(*asking, "HEAD~..HEAD").exit_code == 1
    hooked.commit("Mend it", {HANDLER: GOOD})
    assert hooked.sessionloop(*asking, "HEAD~..HEAD").exit_code == 0
    assert hooked.sessionloop(*asking, "HEAD~2..HEAD~").exit_code == 3
    hooked.ok("trust", "--revoke")
    assert hooked.sessionloop(*asking, "HEAD~..HEAD").exit_code == 3
    assert hooked.sessionloop("gate", "--run-checks").exit_code == 2


@pytest.mark.parametrize("layout", SHARED)
@pytest.mark.parametrize("is_superseded", [False, True])
def test_archiving_a_decision_is_named_if_that_ends_its_check(hooked, layout, is_superseded):
    name = govern(hooked, layout)
    [path] = [one["path"] for one in hooked.json("decisions")["decisions"]]
    entry = hooked.read(path)
    if is_superseded:
        hooked.ok("decide", "SQL is fine", "--supersedes", name)
    if layout == "root":
        hooked.edit(LEDGER, entry, "# Decisions\n")
    else:
        hooked.git("rm", "-qf", path)
    hooked.commit("Archive", {"docs/archive/old.md": entry})
    findings = hooked.json("gate", "--range", "origin/topic..HEAD")["findings"]
    ended = [finding for finding in findings if finding["rule"] == "ended-check"]
    assert len(ended) == (not is_superseded)
    for finding in ended:
        assert name in finding["message"]
        assert hooked.run("sh", "-c", finding["fix"].split("`")[1]).stdout == entry


def test_collecting_a_decision_or_moving_the_ledger_ends_no_check(hooked):
    govern(hooked, "team")
    hooked.git("switch", "-q", "main")
    hooked.git("merge", "-q", "topic")
    hooked.ok("collect", "--commit")
    assert find_rules(hooked) == set()
    hooked.git("push", "-q", "origin", "HEAD:topic")
    hooked.write("docs/DECISIONS.md", hooked.read(LEDGER))
    hooked.git("rm", "-q", LEDGER)
    hooked.commit("Move the file, while the config names its old place")
    assert find_rules(hooked) == {"ended-check"}
    hooked.edit(".sessionloop/config.yaml", f"ledger: {LEDGER}", f"ledger: docs/{LEDGER}")
    hooked.commit("Move the ledger")
    assert find_rules(hooked) == set()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_push_that_removes_the_last_governed_file_says_so(hooked, layout):
    hooked.write("handlers/orders.py", GOOD)
    govern(hooked, layout)
    hooked.git("rm", "-q", "handlers/orders.py")
    hooked.commit("One is left")
    assert "no longer matches" not in push(hooked).stderr
    hooked.git("mv", "handlers", "api")
    hooked.commit("Rename")
    assert find_rules(hooked) == {"orphaned-decision"}
    assert_pushed(push(hooked), "governs handlers/**, which no longer matches any file", "--affects and --check")
    hooked.commit("Later", {"api/users.py": BAD})
    assert push(hooked, "-q").output == ""


@pytest.mark.parametrize(
    "written",
    [
        "**Check:** `make ok`",
        "- __check__: `make ok`",
        "### Check\n\n`make ok`",
        "Check\n-----\n\n``make ok``",
        "| Check | `make ok` |",
        "| Decision | Check |\n|---|---|\n| Tabs | `make ok` |",
    ],
)
def test_the_quick_look_finds_a_check_however_it_is_labelled(written):
    assert ["make ok" in guess for guess in guess_checks(written)] == [True]
    assert guess_checks("Please check `a.py` first.\n**Check:** by hand") == []
