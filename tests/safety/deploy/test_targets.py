"""Each target has its own checks, baselines and commands, and the gate's own deploy is no drift."""

import pytest

from tests.safety.deploy.shop import TARGETS, Shop
from tests.support import fake_github_token, noise


def test_a_deploy_moves_its_own_targets_baseline_and_dirties_nothing(shop, tmp_path):
    for version in "12":
        shop.commit("Next", {"app.py": f"v{version}\n"})
        result = shop.deploy()
        assert result.exit_code == 0 and f"now v{version}; that is its baseline now" in result.stderr
    assert (tmp_path / "prod.live").read_text() == "v2\n" and shop.git("status", "--porcelain") == ""
    (tmp_path / "staging.live").write_text("by hand\n")
    assert (shop.objections(), shop.objections(to="staging")) == ({}, {"version": "concerning"})
    assert "version (staging): was nothing yet, now by hand" in shop.sessionloop("drift").stdout


def test_the_advice_names_the_target_and_accepts_only_there(shop, tmp_path):
    for stage in ("prod", "staging"):
        (tmp_path / f"{stage}.live").write_text("by hand\n")
    assert "`sessionloop drift --target prod --accept version`" in shop.deploy().stdout
    assert shop.sessionloop("drift", "--accept", "version").exit_code == 2
    shop.ok("drift", "--target", "prod", "--accept", "version")
    assert (shop.objections(), shop.objections(to="staging")) == ({}, {"version": "concerning"})


@pytest.mark.parametrize(
    "words, cause",
    [
        ("--target prd -- true", "use one of prod, staging"),
        ("-- true", "add --target with one of prod, staging"),
        ("--target staging -- ./deploy.sh prod", "deploys to prod, and not to staging"),
        ("--override= -- ./deploy.sh prod", "needs a reason"),
        ("--override why", "needs a command"),
    ],
)
def test_a_usage_error_deploys_nothing(shop, words, cause):
    result = shop.sessionloop("drift", *words.split())
    assert result.exit_code == 2 and cause in result.stderr and shop.list_deploys() == []


def test_a_target_that_names_no_check_of_the_config_is_a_mistake(shop):
    shop.edit(".sessionloop/config.yaml", "refs:", "checks: [verison], refs:")
    result = shop.deploy()
    assert result.exit_code == 2 and "did you mean `version`?" in result.stderr


def test_one_package_deploys_alone(repo, tmp_path):
    settings = "checks: {web: {run: 'true', compare: exit}, api: {run: 'false', compare: exit}}\n"
    shop = Shop.open(repo, tmp_path, settings + "targets: {web: {checks: [web]}, api: {checks: [api]}}")
    assert [shop.sessionloop("drift", "--target", name, "--", "true").exit_code for name in ("web", "api")] == [
        0,
        1,
    ]


@pytest.mark.parametrize("old, new", [("  prod:", "  live:"), ("  version:", "  release:"), ("cat ..", "head ..")])
def test_a_rename_keeps_the_baseline(shop, tmp_path, old, new):
    (tmp_path / "prod.live").write_text("by hand\n")
    shop.config(TARGETS.replace(old, new))
    shop.ok("trust", "--yes")
    shop.ok("wrap", "--commit")
    assert list(shop.objections().values()) == ["concerning"]


def test_a_targets_variables_need_approval_with_its_checks(shop):
    shop.config(TARGETS.replace("{STAGE: prod}", "{STAGE: prod, PATH: bin}"))
    assert shop.objections() == {"version": "skipped"}
    assert "PATH=bin STAGE=prod cat" in shop.sessionloop("trust", "--list").stdout


def test_a_commit_that_lacks_what_is_live_is_refused_until_it_has_the_work(shop):
    shop.git("switch", "-qc", "hotfix")
    shop.commit("Hotfix", {"fix.py": "check_permission()\n"})
    assert shop.deploy().exit_code == shop.deploy(to="staging").exit_code == 0
    shop.git("switch", "-q", "main")
    assert (shop.objections(), shop.objections(to="staging")) == ({"live": "concerning"}, {})
    shop.git("merge", "-q", "--squash", "hotfix")
    shop.commit("Squashed")
    assert shop.objections() == {}


def test_accepting_what_is_live_clears_that_alone_and_for_no_older_commit(shop, tmp_path):
    older = shop.git("rev-parse", "HEAD")
    shop.commit("Feature", {"feature.py": "1\n"})
    shop.git("switch", "-qc", "release")
    shop.commit("Bump", {"VERSION": "1.4\n"})
    shop.deploy()
    shop.git("switch", "-q", "main")
    (tmp_path / "prod.live").write_text("by hand\n")
    shop.ok("drift", "--accept", "live")
    assert shop.objections() == {"version": "concerning"}
    shop.git("switch", "-q", "--detach", older)
    assert "live" in shop.objections()


def test_a_failed_deploy_is_not_live_and_moves_no_baseline(shop):
    shop.git("switch", "-qc", "try")
    shop.commit("Try", {"app.py": "half\n"})
    failing = "cp app.py ../prod.live; exit 7"
    assert shop.sessionloop("drift", "--target", "prod", "--", "sh", "-c", failing).exit_code == 7
    shop.git("switch", "-q", "main")
    assert shop.objections() == {"version": "concerning"} and shop.json("status")["deploys"] == []


def test_with_no_targets_branches_take_turns_but_keep_what_the_trunk_has(repo):
    repo.ok("wrap", "--commit")
    for name in ("a", "b"):
        repo.git("switch", "-qc", name, "main")
        repo.commit(name, {f"{name}.py": f"{name} = 1\n"})
        repo.ok("drift", "--", "true")
    repo.git("switch", "-q", "main")
    repo.commit("Hotfix", {"fix.py": "1\n"})
    repo.ok("drift", "--", "true")
    repo.git("switch", "-q", "a")
    assert repo.sessionloop("drift", "--", "true").exit_code == 1
    assert "lacks 1 commit of the trunk" in repo.ok("drift", "--", "true", "elsewhere").stderr


def test_an_override_runs_is_an_open_loop_and_moves_nothing_in_dispute(shop, tmp_path):
    (tmp_path / "prod.live").write_text("by hand\n")
    assert shop.deploy("--override", "Site is down").exit_code == 0
    assert shop.objections() == {"version": "concerning"}
    [entry] = shop.list_deploys()
    assert "Site is down" in entry["title"] and "by hand" in entry["text"]
    [loop] = [loop for loop in shop.json("open-loops")["loops"] if loop["kind"] == "override"]
    shop.ok("open-loops", "--close", loop["id"])
    assert shop.json("open-loops")["loops"] == [] and shop.json("status")["deploys"][0]["outcome"] == "succeeded"


def test_no_secret_of_a_command_line_is_logged(shop):
    secrets = [fake_github_token(), "hunter2hunter2", "correct-horse", noise(24)]
    words = [secrets[0], "--password", secrets[1], f"API_TOKEN={secrets[2]}", secrets[3]]
    shop.ok("drift", "--target", "prod", "--override", secrets[0], "--", "true", *words)
    logged = shop.read(".git/sessionloop/deploys/log")
    assert "true " in logged and not any(secret in logged for secret in secrets)


def test_work_that_waits_elsewhere_refuses_no_deploy(repo):
    repo.git("switch", "-qc", "feature")
    repo.commit("Feature", {"feature.py": "1\n"})
    repo.write("app.py", "edited\n")
    repo.ok("wrap")
    repo.git("stash", "-q")
    repo.ok("drift", "--", "true")
    repo.git("stash", "pop", "-q")
    repo.git("switch", "-q", "main")
    repo.ok("drift", "--", "true")


def test_the_config_of_a_package_is_never_passed_over_in_silence(shop):
    shop.commit("Web", {"web/.sessionloop/config.yaml": "checks: {web: 'false'}\n"})
    assert shop.sessionloop("drift", "--target", "prod", "--", "true", cwd="web").exit_code == 3
    for result in (shop.deploy(), shop.sessionloop("doctor"), shop.sessionloop("drift", cwd="web")):
        assert "web/.sessionloop/config.yaml is not read" in result.output


def test_the_guard_judges_the_commands_target_and_records_an_unknown_outcome(shop, tmp_path):
    (tmp_path / "prod.live").write_text("by hand\n")
    assert '"deny"' in shop.guard("./deploy.sh staging && ./deploy.sh prod") and shop.list_deploys() == []
    assert shop.guard("./deploy.sh staging") == shop.guard("./deploy.sh staging") and len(shop.list_deploys()) == 2
    assert [(one["target"], one["outcome"]) for one in shop.json("status")["deploys"]] == [
        ("staging", "outcome unknown")
    ]
    assert shop.objections(to="staging") == {}


def test_a_branch_with_no_handoff_may_not_be_behind_its_upstream(repo, remote):
    repo.ok("init", "--private", "--no-hooks")
    repo.ok("wrap", "--verify", "echo 3")
    repo.git("switch", "-qc", "hotfix")
    repo.commit("Fix", {"fix.py": "1\n"})
    repo.git("push", "-qu", "origin", "hotfix")
    repo.git("reset", "-q", "--hard", "HEAD^")
    assert "1 commit behind" in repo.sessionloop("drift", "--", "true").stdout


@pytest.mark.parametrize("layout", ["root", "team", "private"])
@pytest.mark.parametrize("between", ["wrap --commit", "drift --target {} -- true"])
def test_a_baseline_follows_one_rename_after_another(shop, tmp_path, layout, between):
    shop.ok("init", f"--{layout}", "--no-hooks")
    shop.commit("Layout")
    shop.git("switch", "-qc", "tidy")
    target = "prod"
    for old, new in (
        ("  version:", "  release:"),
        ("cat ..", "head .."),
        ("  prod:", "  live:"),
        ("head ..", "tail .."),
    ):
        shop.edit(".sessionloop/config.yaml", old, new)
        shop.commit("Tidy")
        shop.ok("trust", "--yes")
        target = "live" if new == "  live:" else target
        assert "Baseline of" not in shop.ok(*between.format(target).split()).stdout
    (tmp_path / "prod.live").write_text("by hand\n")
    assert shop.objections() == {"release": "concerning"}
