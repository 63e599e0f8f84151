"""The action's steps and GitLab's script lines, run as they stand against clones of a local bare remote."""

import os
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from tests.end_to_end.ci.forge import (
    check_out,
    list_commands,
    merge_on_trial,
    read_action,
    read_recipes,
    serve_privately,
)
from tests.safety.gates.pushing import BAD, HANDLER, LEAK, decide_no_sql
from tests.support import ROOT, Repo, fake_github_token, tool

pytestmark = pytest.mark.tools

ZEROS = "0" * 40


@pytest.fixture(scope="module")
def runner_temp(tmp_path_factory):
    return tmp_path_factory.mktemp("runner")


@pytest.fixture(autouse=True)
def offline_pip(tmp_path, monkeypatch):
    """Each new venv borrows this one's libraries, so pip builds and installs sessionloop with no index."""
    python = tmp_path / "bin/python3"
    python.parent.mkdir()
    site = sysconfig.get_path("purelib", vars={"base": "$venv"})
    python.write_text(
        f'#!/bin/sh\n"{sys.executable}" "$@" || exit\nfor venv; do :; done\n'
        f'[ "$3" != venv ] || echo "{sysconfig.get_path("purelib")}" > "{site}/borrowed.pth"\n'
    )
    python.chmod(0o755)
    monkeypatch.setenv("PATH", f"{python.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    # pip reads this one the wrong way round.
    monkeypatch.setenv("PIP_NO_BUILD_ISOLATION", "0")


@pytest.fixture
def origin(repo, remote):
    """Main has an old secret, and files that would end any Python that imported them. `topic` is checked out."""
    traps = dict.fromkeys(("venv.py", "pip.py", "sessionloop.py", "click.py"), "raise SystemExit(77)\n")
    repo.commit("Old", {"old.py": f"key = '{fake_github_token(1)}'\n", **traps})
    repo.commit()
    repo.git("push", "-q")
    repo.git("switch", "-qc", "topic")
    return repo


@pytest.fixture
def run_action(remote, tmp_path, runner_temp):
    def run(event, ref, context=None, prepare=None, **variables):
        """The slow first step runs for the first test only. The runner starts `shell: sh` as `sh -e`."""
        ci = check_out(remote, tmp_path / "workspace", ref)
        commit = ci.git("rev-parse", "HEAD")
        if prepare:
            prepare(ci)
        action = read_action()
        values = {f"inputs.{name}": spec["default"] for name, spec in action["inputs"].items()}
        values |= {"inputs.token": "", "github.event.repository.default_branch": "main", **(context or {})}
        environment = os.environ | {
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_WORKSPACE": str(ci.path),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_REF": ref,
            "GITHUB_SHA": commit,
            "RUNNER_TEMP": str(runner_temp),
            "PYTHONPATH": str(ci.path),
            **variables,
        }
        steps = action["runs"]["steps"]
        if Path(environment["RUNNER_TEMP"], "sessionloop-venv/bin/sessionloop").exists():
            steps = steps[1:]
        for step in steps:
            own = {name: values.get(value.strip("${} "), "") for name, value in step["env"].items()}
            result = ci.run(step["shell"], "-ec", step["run"], env=environment | own)
            if result.exit_code:
                break
        os.chown(ci.path, os.geteuid(), -1)
        assert ci.git("status", "--porcelain", "--ignored") == ""
        return result

    return run


def leak_and_remove(repo):
    repo.commit("Leak", {"key.py": LEAK})
    repo.commit("Remove", {"key.py": "a = 1\n"})


def list_blamed(result):
    return [properties.get("file") for level, properties in list_commands(result.output) if level == "error"]


def test_a_pull_request_is_judged_from_its_merge_commit(origin, run_action, summary):
    origin.ok("wrap", "-m", "The form is done", "--commit")
    leak_and_remove(origin)
    origin.git("switch", "-q", "main")
    origin.commit("Main goes on", {"other.py": "a = 1\n"})
    merge_on_trial(origin, "topic")
    context = {"github.event.pull_request.head.sha": origin.git("rev-parse", "topic")}
    result = run_action(
        "pull_request", "refs/pull/1/merge", context, GITHUB_BASE_REF="main", GITHUB_HEAD_REF="topic"
    )
    assert (result.exit_code, list_blamed(result)) == (1, ["key.py"]), result.output
    assert "The form is done" in summary.read_text()


@pytest.mark.parametrize(
    ("event", "asked", "code"),
    [
        ("pull_request", "true", 1),
        ("pull_request", "false", 0),
        ("pull_request", "yes", 3),
        ("pull_request_target", "true", 3),
    ],
)
def test_decisions_are_checked_only_on_request_and_never_with_the_repos_rights(
    origin, run_action, tmp_path, home, event, asked, code
):
    decide_no_sql(origin, check=f"touch {tmp_path}/ran; echo '::notice::'; ! grep -rn cursor handlers")
    context = {"github.event.pull_request.head.sha": origin.commit("Break it", {HANDLER: BAD})}
    merge_on_trial(origin, "topic")
    approvals = list(home.rglob("approved/*"))
    result = run_action(event, "refs/pull/1/merge", context | {"inputs.run-checks": asked}, GITHUB_BASE_REF="main")
    assert result.exit_code == code, result.output
    assert ("no longer holds" in result.stdout) == (tmp_path / "ran").exists() == (code == 1)
    assert {level for level, _ in list_commands(result.output)} <= {"error", "warning"}
    assert list(home.rglob("approved/*")) == approvals != []


def test_a_check_does_not_get_the_token_that_fetched_the_history(origin, remote, run_action, tmp_path):
    decide_no_sql(origin, check=f"env > {tmp_path}/seen")
    origin.commit("Work", {HANDLER: BAD})
    origin.git("push", "-q", "origin", "topic")
    with serve_privately(remote, "open-sesame") as server:
        result = run_action(
            "push",
            "refs/heads/topic",
            {"inputs.run-checks": "true", "inputs.token": "open-sesame"},
            lambda ci: ci.git("remote", "set-url", "origin", f"{server}/remote.git"),
            GITHUB_SERVER_URL=server,
            no_proxy="127.0.0.1",
        )
    assert result.exit_code == 0, result.output
    assert not re.search("open-sesame|Authorization", (tmp_path / "seen").read_text())


def test_a_checkout_of_the_base_does_not_pass_for_the_pull_request(origin, run_action):
    context = {"github.event.pull_request.head.sha": origin.commit("Leak", {"key.py": LEAK})}
    assert run_action("pull_request_target", "refs/heads/main", context, GITHUB_BASE_REF="main").exit_code == 3


@pytest.mark.parametrize("before", ["zeros", "ancestor", "replaced", "gone"])
def test_a_push_is_judged_without_what_main_has(origin, run_action, before):
    origin.git("switch", "-q", "--detach", "main~2")
    replaced = origin.commit("Before the rebase")
    origin.git("push", "-q", "origin", "HEAD:refs/heads/topic")
    origin.git("switch", "-q", "topic")
    ids = {"zeros": ZEROS, "ancestor": origin.commit("First"), "replaced": replaced, "gone": "1" * 40}
    leak_and_remove(origin)
    origin.git("push", "-qf", "origin", "topic")
    result = run_action("push", "refs/heads/topic", {"github.event.before": ids[before]})
    assert (result.exit_code, list_blamed(result)) == (1, ["key.py"]), result.output


@pytest.mark.parametrize(("before", "blamed"), [("HEAD~", []), (ZEROS, ["old.py"])])
def test_a_push_to_main_is_judged_from_the_commit_before(origin, run_action, before, blamed):
    result = run_action("push", "refs/heads/main", {"github.event.before": origin.git("rev-parse", before)})
    assert (result.exit_code, list_blamed(result)) == (len(blamed), blamed), result.output


def test_a_merge_group_is_judged(origin, run_action):
    leak_and_remove(origin)
    ref = "refs/heads/gh-readonly-queue/main/pr-1"
    origin.git("push", "-q", "origin", f"HEAD:{ref}")
    result = run_action("merge_group", ref, {"github.event.merge_group.base_sha": origin.git("rev-parse", "main")})
    assert (result.exit_code, list_blamed(result)) == (1, ["key.py"]), result.output


@pytest.mark.parametrize(("span", "code"), [("", 3), ("HEAD~..HEAD", 0), ("$(touch x)..HEAD", 2)])
def test_another_event_needs_a_range(origin, run_action, span, code):
    assert run_action("schedule", "refs/heads/main", {"inputs.range": span}).exit_code == code


def test_a_failed_fetch_approves_nothing_and_shows_no_token(origin, run_action):
    token = fake_github_token(2)
    context = {"inputs.range": "HEAD~..HEAD", "inputs.token": token}
    result = run_action(
        "push", "refs/heads/main", context, lambda ci: ci.git("remote", "set-url", "origin", "gone")
    )
    assert result.exit_code == 3
    assert token not in result.output


def test_the_token_fetches_a_private_repo_and_is_not_kept(origin, remote, run_action, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    token = fake_github_token(2)
    with serve_privately(remote, token) as server:
        result = run_action(
            "push",
            "refs/heads/main",
            {"github.event.before": origin.git("rev-parse", "main~"), "inputs.token": token},
            lambda ci: ci.git("remote", "set-url", "origin", f"{server}/remote.git"),
            GITHUB_SERVER_URL=server,
        )
    assert result.output == "Nothing makes these commits unsafe. Checked 1 commit.\n"
    assert "extraheader" not in (tmp_path / "workspace/.git/config").read_text()


def test_the_fetch_runs_no_hook(origin, run_action):
    def add_hook(ci):
        ci.write(".git/hooks/reference-transaction", "#!/bin/sh\ntouch ran\n", mode=0o755)

    assert run_action("push", "refs/heads/main", {"inputs.range": "HEAD~..HEAD"}, add_hook).exit_code == 0


def build_image(folder, *programs):
    """A PATH with only these programs and a few basic ones, as a small image has. It has no bash."""
    folder.mkdir()
    for name in ("sh", "mktemp", "base64", "tr", "uname", *programs):
        (folder / name).symlink_to(shutil.which(name))
    return str(folder)


@pytest.mark.parametrize("git_config", [".gitconfig", ".config/git/config"])
def test_a_container_job_is_judged_though_another_user_owns_the_workspace(
    origin, remote, run_action, summary, tmp_path, monkeypatch, git_config
):
    origin.ok("wrap", "-m", "The form is done", "--commit")
    leak_and_remove(origin)
    merge_on_trial(origin, "topic")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    token = fake_github_token(2)
    home = Repo(tmp_path / "github-home")

    def hand_over(ci):
        ci.git("remote", "set-url", "origin", "mirror:remote.git")
        if os.geteuid() == 0:
            os.chown(ci.path, 1001, 1001)
            os.chown(home.path, 1001, 1001)

    with serve_privately(remote, token) as server:
        # The fetch works only if the user's own settings still count.
        settings = f'[url "{server}/"]\ninsteadOf = mirror:\n'
        home.write(git_config, settings)
        result = run_action(
            "pull_request",
            "refs/pull/1/merge",
            {"inputs.token": token},
            hand_over,
            GITHUB_BASE_REF="main",
            GITHUB_HEAD_REF="topic",
            GITHUB_SERVER_URL=server,
            HOME=str(home.path),
            XDG_CONFIG_HOME="",
            PATH=build_image(tmp_path / "image", "git", "python3"),
            # Only root can give a folder away. For anyone else, git pretends.
            GIT_TEST_ASSUME_DIFFERENT_OWNER=str(int(os.geteuid() != 0)),
        )
    assert (result.exit_code, list_blamed(result)) == (1, ["key.py"]), result.output
    assert "The form is done" in summary.read_text()
    assert (home.path / git_config).read_text() == settings


def test_an_image_without_git_is_named_as_the_cause(origin, run_action, tmp_path):
    result = run_action("push", "refs/heads/main", PATH=build_image(tmp_path / "image", "python3"))
    assert result.exit_code == 3
    assert "git is not installed" in result.stdout


def test_a_python_that_cannot_make_a_venv_is_named_as_the_cause(origin, run_action, tmp_path):
    path = build_image(tmp_path / "image", "git")
    hide = "import sys; sys.modules['ensurepip'] = None"
    Repo(tmp_path).write("image/python3", f'#!/bin/sh\nexec "{sys.executable}" -I -c "{hide}; $3"\n', mode=0o755)
    result = run_action("push", "refs/heads/main", PATH=path, RUNNER_TEMP=str(tmp_path))
    assert result.exit_code == 3
    assert "install python3-venv" in result.stdout


def test_actionlint_accepts_the_action_in_the_documented_workflow(unborn):
    shutil.copy(ROOT / "action.yml", unborn.path)
    inputs = "".join(f"\n          {name}: x" for name in read_action()["inputs"])
    workflow = read_recipes()[0].replace("OWNER/sessionloop@REF", f"./\n        with:{inputs}")
    unborn.write(".github/workflows/gate.yml", workflow)
    result = unborn.run(tool("actionlint"))
    assert result.exit_code == 0, result.output
    unborn.edit(".github/workflows/gate.yml", "range:", "rang:")
    assert 'input "rang" is not defined' in unborn.run(tool("actionlint")).output


def test_actionlint_accepts_the_deploy_workflow(unborn):
    unborn.write(".github/workflows/deploy.yml", read_recipes()[4])
    result = unborn.run(tool("actionlint"))
    assert result.exit_code == 0, result.output


def test_actionlint_accepts_our_own_workflow(unborn):
    shutil.copytree(ROOT / ".github", unborn.path / ".github")
    result = unborn.run(tool("actionlint"))
    assert result.exit_code == 0, result.output
    unborn.edit(".github/workflows/test.yml", "windows-latest", "windows-lastest")
    assert 'label "windows-lastest" is unknown' in unborn.run(tool("actionlint")).output


def test_no_expression_stands_in_a_script():
    assert not any(re.search(r"\$\{\{", step["run"]) for step in read_action()["runs"]["steps"])


def test_shellcheck_accepts_the_scripts():
    result = Repo(ROOT).run(tool("shellcheck"), "scripts/action/install", "scripts/action/gate")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("start", "blamed"), [("CI_MERGE_REQUEST_DIFF_BASE_SHA", {"key.py"}), ("UNUSED", {"key.py", "old.py"})]
)
def test_the_gitlab_job_judges_a_shallow_clone(origin, remote, tmp_path, start, blamed):
    leak_and_remove(origin)
    origin.git("push", "-q", "origin", "HEAD:refs/merge-requests/1/head")
    ci = check_out(remote, tmp_path / "build", "refs/merge-requests/1/head")
    variables = {
        "SESSIONLOOP_SOURCE": str(ROOT),
        "TMPDIR": str(tmp_path),
        "CI_COMMIT_SHA": ci.git("rev-parse", "HEAD"),
        "CI_COMMIT_BEFORE_SHA": ZEROS,
        start: origin.git("rev-parse", "main"),
    }
    script = "\n".join(yaml.safe_load(read_recipes()[1])["sessionloop"]["script"])
    result = ci.run("sh", "-ec", script, env=os.environ | variables)
    assert (result.exit_code, set(re.findall(r"(\w+\.py):\d", result.stdout))) == (1, blamed), result.output


def test_the_gitlab_job_checks_decisions_with_the_documented_ending(origin, remote, tmp_path):
    decide_no_sql(origin)
    origin.commit("Break it", {HANDLER: BAD})
    origin.git("push", "-q", "origin", "HEAD:refs/merge-requests/1/head")
    ci = check_out(remote, tmp_path / "build", "refs/merge-requests/1/head")
    variables = {
        "SESSIONLOOP_SOURCE": str(ROOT),
        "TMPDIR": str(tmp_path),
        "CI_COMMIT_SHA": ci.git("rev-parse", "HEAD"),
        "CI_MERGE_REQUEST_DIFF_BASE_SHA": origin.git("rev-parse", "main"),
    }
    recipes = [yaml.safe_load(recipe) for recipe in read_recipes()]
    script = "\n".join(recipes[1]["sessionloop"]["script"][:-1] + recipes[3])
    result = ci.run("sh", "-ec", script, env=os.environ | variables)
    assert (result.exit_code, "no longer holds" in result.stdout) == (1, True), result.output


def read_deploy_script(forge):
    """The recipe's commands, without the one that installs sessionloop."""
    if forge == "github":
        lines = [step.get("run", "") for step in yaml.safe_load(read_recipes()[4])["jobs"]["deploy"]["steps"]]
    else:
        lines = yaml.safe_load(read_recipes()[5])["deploy"]["script"]
    return "\n".join(line for line in lines if " install " not in line)


@pytest.mark.parametrize("forge", ["github", "gitlab"])
def test_the_deploy_job_ships_from_a_shallow_clone_and_never_backwards(repo, remote, tmp_path, forge):
    live = tmp_path / "live"
    (tmp_path / "runner-home").mkdir()
    # A runner has no git identity.
    variables = {"CI_REPOSITORY_URL": remote.path.as_uri(), "HOME": str(tmp_path / "runner-home")}

    def run_job(name, commit):
        ci = check_out(remote, tmp_path / name, "refs/heads/main")
        ci.git("fetch", "-q", "--depth=1", "origin", commit)
        ci.git("checkout", "-q", *(("-B", "main") if forge == "github" else ("--detach",)), commit)
        return ci.run("sh", "-ec", read_deploy_script(forge), env=os.environ | variables)

    repo.config("checks: {tests: {run: 'true', compare: exit}}\ntargets: {prod: {}}\nshare_deploys: true")
    repo.write("deploy.sh", f"#!/bin/sh\ncp version '{live}'\n", mode=0o755)
    commits = [repo.commit(f"Version {version}", {"version": version}) for version in "123"]
    repo.git("push", "-q")
    for name, commit in (("first", commits[0]), ("next", commits[2])):
        result = run_job(name, commit)
        assert result.exit_code == 0, result.output
    assert live.read_text() == "3"
    assert remote.git("for-each-ref", "refs/sessionloop/deploys")
    result = run_job("retry-of-an-old-pipeline", commits[1])
    assert (result.exit_code, live.read_text()) == (1, "3"), result.output
