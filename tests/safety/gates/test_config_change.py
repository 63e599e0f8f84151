import pytest

from tests.safety.gates.pushing import LEAK

SPAN = ("--range", "HEAD~..HEAD")
CONFIG = ".sessionloop/config.yaml"


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        ("", "rules: {secret: off}", "turns the rule secret from block to off"),
        ("", "rules: {secret: warn}", "turns the rule secret from block to warn"),
        ("not: [valid", "allow: {paths: ['*.py']}", "allows the path *.py"),
        ("allow: {paths: ['*.py', '!key.py']}", "allow: {paths: ['*.py']}", "drops !key.py"),
        ("allow: {paths: ['*.py', '!key.py']}", "allow: {paths: ['!key.py', '*.py']}", "reorders"),
    ],
)
def test_a_change_that_lets_itself_through_is_named(repo, before, after, said):
    repo.commit("Before", {CONFIG: before})
    repo.commit("After", {CONFIG: after, "key.py": LEAK})
    warnings = repo.ok("gate", *SPAN).stderr
    assert said in warnings
    assert "the gate would refuse" in warnings
    assert "key.py:2 holds" in warnings


def test_moving_the_ledger_is_named(repo):
    repo.ok("decide", "One")
    repo.commit()
    repo.commit("Move", {CONFIG: "ledger: OTHER.md", "DECISIONS.md": "# Decisions\n"})
    warnings = repo.ok("gate", *SPAN).stderr
    assert "moves the ledger to OTHER.md" in warnings
    assert "loses the entry" in warnings


@pytest.mark.parametrize("has_ledger", [False, True])
def test_adopting_sessionloop_moves_nothing(repo, has_ledger):
    repo.commit("Before", {"docs/adr/0001-tabs.md" if has_ledger else "a.md": "# 1. Use tabs\n"})
    repo.ok("init", "--team", "--no-hooks")
    repo.commit("Adopt")
    assert "ledger:" in repo.read(CONFIG) and repo.ok("gate", *SPAN).stderr == ""


def test_moving_the_journal_is_named(repo):
    assert "moves the journal to LOG.md" in change_config(repo, "journal: UPDATES.md", "journal: LOG.md")


def test_a_config_behind_a_link_is_watched_too(repo):
    repo.write(".sessionloop/real.yaml", "")
    (repo.path / CONFIG).symlink_to("real.yaml")
    repo.commit()
    repo.commit("Off", {".sessionloop/real.yaml": "rules: {secret: off}"})
    assert "relaxes the gate" in repo.ok("gate", *SPAN).stderr


def test_a_branch_that_is_not_checked_out_is_read_from_its_commit(repo):
    repo.git("switch", "-qc", "topic")
    repo.commit("Off", {CONFIG: "rules: {secret: off}"})
    repo.git("switch", "-q", "main")
    assert "relaxes the gate" in repo.ok("gate", "--range", "main..topic").stderr


def test_a_stricter_or_older_config_is_no_news(repo):
    repo.commit("Before", {CONFIG: "allow: {paths: [a, b]}"})
    repo.commit("Stricter", {CONFIG: "allow: {paths: [a]}\nrules: {decision: block}"})
    assert repo.ok("gate", *SPAN).stderr == ""
    repo.commit()
    assert repo.ok("gate", *SPAN).stderr == ""


TWO_CHECKS = "checks: {tests: make test, schema: ./schema}\n"


def change_config(repo, before, after):
    repo.commit("Before", {CONFIG: before})
    repo.commit("After", {CONFIG: after})
    return repo.ok("gate", *SPAN).stderr


@pytest.mark.parametrize(
    ("before", "after", "said"),
    [
        (TWO_CHECKS, "checks: {schema: ./schema}", "removes the check tests"),
        ("checks: {tests: make test}", "checks: {lint: make lint}", "removes the check tests"),
        (
            "checks: {a: {run: n, min: 1}, b: {run: n, max: 9}}",
            "checks: {a: {run: n, min: 1}}",
            "removes the check b",
        ),
        ("checks: {a: {preset: terraform}}", "checks: {b: {preset: terraform, dir: b}}", "removes the check a"),
        ("gates: {locks: ./locks}", "", "removes the gate locks"),
        ("deploy_refs: [production, v*]", "deploy_refs: [v*]", "drops production from deploy_refs"),
        ("deploy_refs: [v*]", "deploy_refs: [v*, '!v2']", "adds !v2 to deploy_refs"),
        ("deploy_refs: ['!v2', v*]", "deploy_refs: [v*, '!v2']", "reorders deploy_refs"),
        ("deploy_commands: [make ship]", "", "drops make ship from deploy_commands"),
        ("share_deploys: true", "", "turns share_deploys off"),
        ("targets: {prod: {}, qa: {}}", "targets: {qa: {}}", "removes the target prod"),
        ("targets: {prod: {env: {AT: prod}}}", "targets: {qa: {env: {AT: qa}}}", "removes the target prod"),
        ("targets: {prod: {}}", "targets: {live: {scratch: true}}", "removes the target prod"),
        ("targets: {prod: {}}", "targets: {prod: {scratch: true}}", "makes the target prod scratch"),
        (
            "targets: {prod: {refs: [live]}, qa: {}}",
            "targets: {prod: {}, qa: {refs: [live]}}",
            "drops live from the refs of the target prod",
        ),
        (
            "targets: {prod: {commands: [make ship]}}",
            "targets: {prod: {}}",
            "drops make ship from the commands of the target prod",
        ),
        (
            TWO_CHECKS + "targets: {prod: {}}",
            TWO_CHECKS + "targets: {prod: {checks: [schema]}}",
            "drops tests from the checks of the target prod",
        ),
        (
            TWO_CHECKS + "targets: {prod: {checks: [tests, schema]}}",
            "checks: {schema: ./schema}\ntargets: {prod: {checks: [schema]}}",
            "removes the check tests",
        ),
        (
            TWO_CHECKS,
            TWO_CHECKS + "targets: {prod: {checks: [schema]}}",
            "leaves the check tests out of every target",
        ),
    ],
)
def test_what_a_change_takes_from_the_deploy_gate_is_named_once(repo, before, after, said):
    assert change_config(repo, before, after).strip().endswith(f"its {CONFIG} {said}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("checks: {tests: make test}", "checks: {unit: {run: make test, timeout: 90}}"),
        ("checks: {tests: make test}", "checks: {tests: make test -j4}"),
        ("checks: {tests: make test, again: make test}", "checks: {tests: make test}"),
        ("gates: {locks: ./locks}", "gates: {held: ./locks}"),
        ("deploy_refs: [v*, '!v2', live]", "deploy_refs: [live, v*]"),
        ("", "deploy_refs: [v*, '!v2']\ndeploy_commands: [make ship]\nshare_deploys: true"),
        (
            TWO_CHECKS + "deploy_refs: [v*, '!v2']\ndeploy_commands: [make ship]",
            TWO_CHECKS + "targets: {prod: {refs: [v*, '!v2'], commands: [make ship]}}",
        ),
        ("targets: {prod: {refs: [live], scratch: true}}", "targets: {live: {refs: [live, v*]}}"),
        ("targets: {prod: {}}", "targets: {prod: {}, preview: {scratch: true, checks: []}}"),
        (TWO_CHECKS + "targets: {prod: {checks: [tests]}}", TWO_CHECKS + "targets: {prod: {}}"),
        (
            "checks: {tests: make test}\ntargets: {prod: {checks: [tests]}}",
            "checks: {unit: make test}\ntargets: {live: {checks: [unit]}}",
        ),
    ],
)
def test_a_rename_a_move_or_an_addition_drops_nothing(repo, before, after):
    assert change_config(repo, before, after) == ""
