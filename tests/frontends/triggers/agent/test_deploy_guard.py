"""The shell hook, which denies a deploy while there is drift."""

import json
import sys

import pytest

from sessionloop.frontends.triggers.agent import deploy_gate
from tests.frontends.triggers.agent.test_hooks import LIST_MODULES
from tests.support import ROOT, Repo, fake_github_token

CONFIG = "deploy_commands: [helm upgrade]\n"


@pytest.fixture
def drifted(repo):
    repo.ok("decide", "Broken", "--check", "false")
    return repo


def ask_guard(repo, command, tool="Bash", **arguments):
    payload = {"tool_name": tool, "tool_input": {"command": command, **arguments}}
    answer = repo.ok("hook", "claude", "shell", stdin=json.dumps(payload)).json
    return answer.get("hookSpecificOutput", {}).get("permissionDecisionReason", "")


def is_denied(repo, command, tool="Bash"):
    return bool(ask_guard(repo, command, tool))


def test_a_deploy_is_denied_in_the_hosts_own_form_once_there_is_drift(agent):
    agent.repo.write("n", "3\n")
    agent.repo.ok("wrap", "--verify", "cat n")
    agent.repo.config(CONFIG)
    assert agent.fire("shell", tool_input={"command": "helm upgrade web ."}) == {}
    agent.repo.write("n", "5\n")
    answer = agent.fire("shell", tool_input={"command": "helm upgrade web ."})
    if agent.host == "gemini":
        reason = answer["reason"]
        assert answer == {"decision": "deny", "reason": reason}
    else:
        reason = answer["hookSpecificOutput"]["permissionDecisionReason"]
        denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
        assert answer == {"hookSpecificOutput": denial}
    assert "was 3, now 5" in reason


@pytest.mark.parametrize(
    "command, denied",
    [
        pytest.param("cd infra && A=1 sudo /usr/bin/helm -n shop upgrade web", True, id="behind a wrapper"),
        pytest.param("ls\nbash -lc 'helm upgrade web'", True, id="in an inner shell"),
        pytest.param(["bash", "-lc", "helm upgrade web"], True, id="as a list of words"),
        pytest.param("# Let's deploy\nhelm --debug upgrade x\n# we're done", True, id="between comments"),
        pytest.param('OUT="$(sudo -u deploy helm upgrade x)"', True, id="in a substitution"),
        pytest.param("eval helm upgrade x", True, id="through eval"),
        pytest.param("he'l'm up'grade' x", True, id="quoted in pieces"),
        pytest.param("git commit -m 'helm upgrade'; echo helm upgrade", False, id="only mentioned"),
        pytest.param("cat > notes <<EOF\nhelm upgrade web\nEOF", False, id="in a here-document"),
        pytest.param("helm diff upgrade x", False, id="another subcommand"),
        pytest.param("helm list | grep upgrade", False, id="spread over a pipe"),
    ],
)
def test_which_commands_are_deploys(drifted, command, denied):
    drifted.config(CONFIG)
    assert is_denied(drifted, command) == denied


@pytest.mark.parametrize(
    "config, command",
    [
        pytest.param(CONFIG.encode("utf-16"), "helm upgrade", id="UTF-16"),
        pytest.param(f"\ufeff# Mine\n{CONFIG}".encode("utf-16-be"), "helm upgrade", id="big-endian UTF-16"),
        pytest.param("deploy_commands: [⌊, 部署]\n".encode("utf-16"), "部署", id="UTF-16 that hides a line end"),
        pytest.param("deploy_commands: [déployer]\n".encode("cp1252"), "./déployer", id="Windows-1252"),
        pytest.param(f"# Mine\r{CONFIG}", "helm upgrade", id="carriage returns"),
        pytest.param("Deploy-Commands: [helm upgrade]", "helm upgrade", id="another spelling of the key"),
        pytest.param(json.dumps({"deploy_commands": ["déployer"]}), "déployer", id="an escaped letter"),
        pytest.param('deploy_commands: ["\\tship"]', "ship", id="an escaped tab"),
    ],
)
def test_a_deploy_is_recognised_however_the_config_is_saved(drifted, config, command):
    drifted.config(config)
    assert is_denied(drifted, command)


def test_the_users_config_names_deploys_too(drifted, home):
    (home / ".config/sessionloop").mkdir(parents=True)
    (home / ".config/sessionloop/config.yaml").write_text(CONFIG)
    assert is_denied(drifted, "helm upgrade web")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_config_is_loaded_only_for_a_program_that_it_names(repo, encoding):
    def list_modules(command):
        payload = json.dumps({"tool_input": {"command": command}})
        return repo.run(sys.executable, "-c", LIST_MODULES, "hook", "claude", "shell", stdin=payload).stdout.split()

    repo.config(f"# Never run ls\n{CONFIG}".encode(encoding))
    assert "sessionloop.base.shell.shell_script" not in list_modules("cd .sessionloop && ls")
    assert "sessionloop.repo.project.config" not in list_modules("ls upgrade")
    assert "sessionloop.repo.project.config" in list_modules("helm list")


@pytest.mark.parametrize(
    "command, denied",
    [
        (r"& 'C:\Program Files\Helm.EXE' upgrade web", True),
        ("$out = helm `\n  upgrade web", True),
        ("if ($ok) {helm upgrade web}", True),
        (r'cd "C:\shop\"; .\ship.ps1', True),
        ('pwsh -NoProfile -Command "helm upgrade web"', True),
        ("$notes = @'\nit's\nhelm upgrade web\n'@", False),
        ("<#\nhelm upgrade web\n#> Write-Host 'helm upgrade'", False),
    ],
)
def test_which_powershell_commands_are_deploys(drifted, command, denied):
    drifted.config("deploy_commands: [helm upgrade, ./Ship.ps1]")
    assert is_denied(drifted, command, "PowerShell") == denied


def test_what_git_shows_denies_before_any_check_runs(repo):
    repo.write("work.py", "pass\n")
    repo.ok("wrap", "--verify", "echo x >> .git/ran")
    (repo.path / "work.py").unlink()
    repo.config(CONFIG)
    assert "work.py" in ask_guard(repo, "helm upgrade web")
    assert repo.read(".git/ran") == "x\n"


def test_a_check_that_outlasts_the_deadline_denies(repo, monkeypatch):
    repo.ok("wrap", "--verify", "while [ -e .git/hang ]; do sleep 1; done")
    repo.config(CONFIG)
    repo.write(".git/hang", "")
    monkeypatch.setattr(deploy_gate, "DEADLINE_SECONDS", 2)
    assert "did not finish" in ask_guard(repo, "helm upgrade web")


@pytest.mark.parametrize(
    "host, event, unit", [("claude", "PreToolUse", 1), ("codex", "PreToolUse", 1), ("gemini", "BeforeTool", 1000)]
)
def test_the_deadline_comes_before_the_hosts_timeout(host, event, unit):
    [group] = json.loads((ROOT / f"hooks/{host}.json").read_text())["hooks"][event]
    assert group["hooks"][0]["timeout"] > deploy_gate.DEADLINE_SECONDS * unit


@pytest.mark.parametrize("key", ["checks", "gates"])
def test_a_command_of_the_config_that_cannot_be_run_denies_as_the_deploy_gate_does(repo, key):
    repo.config(CONFIG + key + ": {probe: 'true'}")
    assert repo.sessionloop("drift", "--", "true").exit_code == 3
    assert "could be verified" in ask_guard(repo, "helm upgrade web")


@pytest.mark.parametrize(
    "config",
    [
        pytest.param(CONFIG + "no_such_key: 1\n", id="an unknown key"),
        pytest.param(CONFIG + "dirty: maybe\n", id="a bad value"),
        pytest.param("checks: {a: [\n" + CONFIG, id="broken YAML elsewhere"),
        pytest.param("deploy_commands: [ship, 'helm upgrade' # Ours\nmode: auto\n", id="an open bracket"),
        pytest.param("deploy_commands:\n\t- ship\n\t- helm upgrade\n", id="tabs"),
        pytest.param("deploy_command: helm upgrade\n", id="a slip in the key"),
    ],
)
@pytest.mark.parametrize("is_users", [False, True], ids=["repo", "user"])
def test_a_mistake_in_the_config_denies_what_it_lists_and_still_blocks_a_secret(repo, home, config, is_users):
    if is_users:
        Repo(home).write(".config/sessionloop/config.yaml", config)
    else:
        repo.config(config)
    reason = ask_guard(repo, "helm upgrade web")
    assert "has a mistake" in reason and "config.yaml" in reason
    assert not is_denied(repo, "helm list")
    repo.write("a.py", fake_github_token())
    reason = repo.ok("hook", "claude", "stop", stdin="{}").json["reason"]
    assert "a.py" in reason and "config.yaml" in reason


@pytest.fixture
def neighbour(repo, tmp_path):
    """A drifted repo, `Shop Two`, in a folder that is no repo. `repo` lists the same deploy and has no drift."""
    repo.config(CONFIG)
    repo.commit()
    neighbour = repo.clone(tmp_path / "Shop Two")
    neighbour.ok("decide", "Broken", "--check", "false")
    return neighbour


@pytest.mark.parametrize(
    "script, tool, denied",
    [
        ("cd 'Shop Two' && helm upgrade x", "Bash", True),
        (r"cd home; cd ../Shop\ Two/.sessionloop; helm upgrade x", "Bash", True),
        ("""bash -c 'pushd "Shop Two" >/dev/null && helm upgrade x'""", "Bash", True),
        (r"Set-Location -Path '.\Shop Two'; helm upgrade x", "PowerShell", True),
        ("helm upgrade x; cd 'Shop Two'", "Bash", False),
        ("(cd 'Shop Two'; ls); helm upgrade x", "Bash", False),
        ("pushd 'Shop Two'; popd; helm upgrade x", "Bash", False),
        ("cd 'Shop Two'; cd -; helm upgrade x", "Bash", False),
    ],
)
def test_a_change_of_folder_is_followed_from_outside_any_repo(neighbour, tmp_path, script, tool, denied):
    assert is_denied(Repo(tmp_path), script, tool) == denied


def test_the_repo_in_which_the_deploy_runs_is_judged(repo, neighbour):
    assert f"in {neighbour.path} " in ask_guard(repo, f"cd '{neighbour.path}' && helm upgrade x")
    assert ask_guard(repo, "helm upgrade x", workdir=str(neighbour.path))
    assert ask_guard(repo, "helm upgrade x", dir_path=str(neighbour.path))
    assert not is_denied(neighbour, f"cd '{repo.path}' && helm upgrade x")


@pytest.mark.parametrize("folder", ["..", "$SOMEWHERE", "charts"])
def test_elsewhere_the_conversations_repo_is_judged(neighbour, home, folder):
    Repo(home).write(".config/sessionloop/config.yaml", CONFIG)
    neighbour.git("init", "-q", "charts")
    assert is_denied(neighbour, f"cd {folder} && helm upgrade x")
