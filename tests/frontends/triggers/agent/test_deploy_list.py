"""Which scripts run a listed command, through the filter, the parser and the config."""

import pytest

from sessionloop.frontends.triggers.agent.deploy_filter import may_deploy
from sessionloop.frontends.triggers.agent.deploy_search import find_deploys, read_commands
from sessionloop.frontends.triggers.agent.protocol import open_project

CONFIG = """\
deploy_commands: [deploy.sh, scripts/release.ps1, helm upgrade, terraform apply, kubectl apply, twine upload,
  fly deploy, npm run deploy, make deploy, git push heroku, bin/ship, vercel]
"""
DEPLOYS = [
    "bash deploy.sh",
    "bash -x ./deploy.sh",
    "bash -euo pipefail deploy.sh",
    'sh -c "./deploy.sh prod"',
    'bash -lc "cd x && ../deploy.sh"',
    ". ./deploy.sh",
    "source deploy.sh",
    "ENV=prod ./deploy.sh",
    "env -i A=1 ./deploy.sh",
    "timeout 600 ./deploy.sh",
    "timeout -k 5 10m ./deploy.sh",
    "nohup ./deploy.sh > l 2>&1 &",
    "time ./deploy.sh",
    "yes | ./deploy.sh",
    "(cd infra; terraform apply)",
    "terraform -chdir=infra apply",
    "if true; then ./deploy.sh; fi",
    "for e in a b; do ./deploy.sh $e; done",
    "out=$(./deploy.sh)",
    'echo "$(./deploy.sh)"',
    "echo `./deploy.sh`",
    "helm \\\n upgrade web",
    "# don't forget\n./deploy.sh",
    "cat <<EOF > n\nit's done\nEOF\n./deploy.sh",
    "bash <<EOF\n./deploy.sh\nEOF",
    "uv run twine upload dist/*",
    "uvx twine upload dist/*",
    "python -m twine upload dist/*",
    "poetry run twine upload x",
    "pipx run twine upload x",
    "npx fly deploy",
    "aws-vault exec prod -- terraform apply",
    "op run -- ./deploy.sh",
    "doppler run -- npm run deploy",
    "direnv exec . terraform apply",
    "mise exec -- terraform apply",
    "dotenv -e .env -- npm run deploy",
    "sudo -u dep ./deploy.sh",
    "echo a | xargs -n1 ./deploy.sh",
    'find . -name "*.yml" -exec kubectl apply -f {} \\;',
    '"$PWD/deploy.sh"',
    '"$(git rev-parse --show-toplevel)/deploy.sh" prod',
    "$(pwd)/deploy.sh",
    "make -j4 test deploy",
    'eval "./deploy.sh"',
    "nice -n 5 ./deploy.sh",
    "stdbuf -oL ./deploy.sh",
    "flock /tmp/l ./deploy.sh",
    "{ ./deploy.sh; }",
    "! ./deploy.sh",
    "2>&1 ./deploy.sh",
    "pwsh -File scripts/release.ps1",
    'pwsh -Command "helm upgrade x"',
    "case $e in prod) ./deploy.sh;; esac",
    'git commit -m "$(cat <<\'EOF\'\nIt\'s "done" (really)\nEOF\n)" && ./deploy.sh',
    "curl x/#a && ./deploy.sh",
    "echo ${#a}; ./deploy.sh",
    "sessionloop drift || ./deploy.sh",
    "cd scripts && pwsh ./release.ps1",
    "echo $((1<<2))\n./deploy.sh",
    "setsid ./deploy.sh",
    "./deploy.sh>log",
    "bash < deploy.sh",
    "bash <<< './deploy.sh'",
    "cat <<EOF | sudo bash -s\nhelm upgrade x\nEOF",
    "sudo -Eu dep A=1 ./deploy.sh",
    "flock -w 5 lock -c 'helm upgrade x'",
    "uv --directory a run --with b twine upload",
    "npx -y fly@latest deploy",
    "timeout 5 op run -- bash deploy.sh",
    "uv run --frozen -- twine upload",
    "helm upgrade --dry-run x",
    "ssh bastion helm upgrade web .",
    "ssh host 'cd x && helm upgrade web .'",
    'ssh host "sudo bash -c \\"./deploy.sh\\""',
    "ssh -o 'ProxyCommand nc %h 22' host ./deploy.sh",
    "ssh host <<EOF\ncd x\n./deploy.sh\nEOF",
    "ssh host 'bash -s' < deploy.sh",
    "cat deploy.sh | ssh host bash",
    "ssh host 'git pull;./deploy.sh'",
    "gcloud compute ssh vm --command='helm upgrade web .'",
    "docker compose run --rm tools helm upgrade web .",
    "docker compose run --rm test ./deploy.sh",
    "docker run -v $PWD:/code -w /code tools ./deploy.sh",
    "docker run --rm hashicorp/terraform:1.9 apply",
    "kubectl -n test exec pod -- helm upgrade web .",
    "aws-vault exec test -- terraform apply",
    "our-own-wrapper --env prod ./deploy.sh",
    "su deploy -c './deploy.sh prod'",
    "sudo -u git ./deploy.sh",
    "uv run --with ruff twine upload",
    "npm exec -- vercel",
    "yarn vercel --prod",
    "sudo bin/ship",
    "${DIR:-.}/deploy.sh",
    "A=1 ship",
    "npm run deploy -- --prod",
    "git rebase --exec 'make deploy' main",
    "cat <(./deploy.sh)",
    "pwsh -Command 'if ($ok) {HELM Upgrade x}'",
    "powershell -File '.\\scripts\\Release.ps1'",
]
OTHERS = [
    "cat deploy.sh",
    "chmod +x deploy.sh",
    "git add deploy.sh",
    "bash -n deploy.sh",
    "shellcheck deploy.sh",
    'grep -r "helm upgrade" .',
    "echo helm upgrade",
    'git commit -m "fix; helm upgrade is slow"',
    "git commit -m \"$(cat <<'EOF'\nFix it\n\nhelm upgrade now works\nEOF\n)\"",
    "cat > R.md <<'EOF'\n./deploy.sh prod\nEOF",
    "helm diff upgrade web .",
    "helm upgrade --help",
    "helm help upgrade",
    "terraform plan -out apply",
    "command -v deploy.sh",
    "which deploy.sh",
    "sudo cat deploy.sh",
    "timeout 5 cat deploy.sh",
    "# ./deploy.sh",
    "ls # then ./deploy.sh",
    'sessionloop wrap --next "Run ./deploy.sh"',
    "sessionloop wrap --from - <<'EOF'\nsummary: x\nnext:\n  - Run `./deploy.sh prod`\nEOF",
    "git commit -m 'Use `helm upgrade` here'",
    "uv run pytest tests/deploy.sh",
    "xargs grep deploy.sh",
    "git log --grep push heroku",
    "time git diff deploy.sh",
    "cat > x.md <<EOF\nhelm upgrade web\nEOF",
    "git diff -- deploy.sh",
    "sudo git checkout main -- deploy.sh",
    "op run -- cat deploy.sh",
    "sessionloop drift -- ./deploy.sh",
    "find . -name deploy.sh -exec cat {} +",
    "cat $(pwd)/deploy.sh",
    "python -m pytest deploy.sh",
    "echo x > deploy.sh",
    "sudo -E cat deploy.sh",
    "npm test -- deploy.sh",
    "npm run test -- deploy",
    "npm run lint -- deploy.sh",
    "cargo run -- helm upgrade",
    'git commit -m "fix helm upgrade"',
    'GIT_AUTHOR_NAME="A B" /opt/tools/git commit -m "helm upgrade"',
    'gh pr create --title "helm upgrade is slow"',
    "ssh host cat deploy.sh",
    "ssh host 'cat scripts/deploy.sh'",
    "ssh host 'helm diff upgrade web .'",
    "ssh host helm upgrade --help",
    "ssh host 'cat > notes' <<EOF\n./deploy.sh\nEOF",
    "ssh host sessionloop drift -- ./deploy.sh",
    "uvx --from sessionloop sessionloop drift -- helm upgrade web .",
    "python -m sessionloop drift -- ./deploy.sh",
    "docker run -v ./deploy.sh:/deploy.sh tools ls",
    "docker run --rm koalaman/shellcheck:v0.10.0 deploy.sh",
    "docker cp deploy.sh web:/srv",
    "kubectl create -f - <<EOF\ncommand: helm upgrade\nEOF",
    "kubectl get pods ship",
    "npm install -g vercel",
    "python - <<EOF\ntext = 'helm upgrade'\nEOF",
    "python3 -c \"import os; print(open('deploy.sh').read())\"",
    "for f in deploy.sh lint.sh; do wc $f; done",
    "if test -x deploy.sh; then ls; fi",
    "[[ -f a && -x deploy.sh ]]",
    "diff <(git show main:deploy.sh) deploy.sh",
    "export SCRIPT=./deploy.sh NEXT='helm upgrade web'",
    "lint --exclude=./deploy.sh",
    "open https://example.com/deploy.sh",
    "find . -name deploy.sh",
]
POWERSHELL_DEPLOYS = [
    ".\\deploy.sh",
    '& ".\\deploy.sh" prod',
    "HELM.EXE Upgrade web",
    '& "C:\\Program Files\\helm\\helm.exe" upgrade w',
    ".\\scripts\\release.ps1",
    ".\\Scripts\\Release.PS1 -Env prod",
    ".\\scripts\\release",
    "$r = helm upgrade web",
    "$r=terraform apply",
    '$env:A="x"; terraform apply',
    "if ($ok) { terraform apply }",
    "if($ok){terraform apply}",
    "1..2 | ForEach-Object { helm upgrade $_ }",
    "helm `\n upgrade web",
    "helm `\r\n upgrade web",
    'Start-Process terraform -ArgumentList "apply"',
    "Start-Process -FilePath terraform -ArgumentList apply,-auto-approve -Wait",
    'Invoke-Expression "terraform apply"',
    'iex "helm upgrade w"',
    'cmd /c "npm run deploy"',
    "cmd /c npm run deploy",
    "npm.cmd run deploy",
    "powershell -ExecutionPolicy Bypass -File .\\scripts\\release.ps1",
    'cd "C:\\a\\"; terraform apply',
    ". .\\scripts\\release.ps1",
    "wsl ./deploy.sh",
    "bash .\\deploy.sh",
    '& "$PSScriptRoot\\scripts\\release.ps1"',
    "try { terraform apply } catch {}",
    "$null = & terraform apply",
    "[void](terraform apply)",
    'Write-Host "$(terraform apply)"',
    "<# it's #> terraform apply",
    "terraform apply 2>&1 | Out-Null",
    "return terraform apply",
    "$env:OUT = terraform apply",
    "ssh host 'helm upgrade web'",
    'Start-Process helm -ArgumentList "upgrade web ."',
    'Start-Process -Wait terraform -ArgumentList @("apply", "-auto-approve")',
]
POWERSHELL_OTHERS = [
    "Get-Content .\\deploy.sh",
    'Write-Host "terraform apply"',
    "@'\nterraform apply\n'@ | Set-Content x",
    '$c = "terraform apply"',
    '$f = ".\\deploy.sh"',
    "Test-Path .\\scripts\\release.ps1",
    'git commit -m "use `"x`"; terraform apply"',
    '$files = @("deploy.sh","x")',
    '"deploy.sh" | Get-Item',
    "Start-Process notepad deploy.sh",
]


def find(repo, script, tool="Bash"):
    project = open_project(repo.path)
    if not may_deploy(project, repo.path, script):
        return []
    return find_deploys(project, read_commands(script, repo.path, tool=tool))


def select_deploys(repo, scripts, tool):
    repo.config(CONFIG)
    return [script for script in scripts if find(repo, script, tool)]


def test_in_a_posix_shell(repo):
    assert select_deploys(repo, DEPLOYS + OTHERS, "Bash") == DEPLOYS


def test_in_powershell(repo):
    assert select_deploys(repo, POWERSHELL_DEPLOYS + POWERSHELL_OTHERS, "PowerShell") == POWERSHELL_DEPLOYS


TARGETS = """\
targets:
  prod: {commands: [./deploy.sh prod], refs: [production]}
  staging:
    commands:
      - ./deploy.sh staging
    scratch: true
"""


def test_a_deploy_has_its_own_words_and_every_entry_that_it_matches(repo):
    repo.config(TARGETS + "deploy_commands: [deploy.sh]\n")
    deploys = find(repo, "ssh host 'sudo ./deploy.sh prod -v' && timeout 9 ./deploy.sh staging; ./deploy.sh dev")
    assert [(deploy.project.root, deploy.words, deploy.listed) for deploy in deploys] == [
        (repo.path, ("./deploy.sh", "prod", "-v"), ("deploy.sh", "./deploy.sh prod")),
        (repo.path, ("./deploy.sh", "staging"), ("deploy.sh", "./deploy.sh staging")),
        (repo.path, ("./deploy.sh", "dev"), ("deploy.sh",)),
    ]


@pytest.mark.parametrize(
    "config",
    [
        pytest.param(TARGETS, id="valid"),
        pytest.param(TARGETS + "checks: {up: {command: uptime}}\n", id="a mistake elsewhere"),
        pytest.param(TARGETS.replace("true", "maybe"), id="a bad value"),
        pytest.param(TARGETS.replace("prod],", "prod,"), id="an open bracket"),
        pytest.param(TARGETS.replace("  ", "\t"), id="tabs"),
        pytest.param(TARGETS.replace("  ", ""), id="no indentation"),
        pytest.param(TARGETS.replace("commands", "command").replace("targets", "target"), id="slips in the keys"),
        pytest.param(
            "targets: {a: {commands: [./deploy.sh prod]}, b: {commands: [./deploy.sh staging]}", id="on one line"
        ),
    ],
)
def test_the_commands_of_targets_are_listed_in_a_broken_config_too(repo, config):
    repo.config(config)
    deploys = find(repo, "./deploy.sh prod; ./deploy.sh staging; ./deploy.sh dev; production; uptime; true")
    assert [deploy.listed for deploy in deploys] == [("./deploy.sh prod",), ("./deploy.sh staging",)]
