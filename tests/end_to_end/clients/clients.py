"""The real clients: each one's settings, its command line, and the steps that make it use a tool."""

import json
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from tests.end_to_end.clients import model, sandbox
from tests.support import ROOT

PACKAGES = ROOT / ".tools/clients/node_modules"
# Where each program is among the packages. OpenCode would download ripgrep, so it gets the one that Codex brings.
PROGRAMS = {
    "codex": ".bin/codex",
    "copilot": "@github/copilot-linux-*/copilot",
    "gemini": ".bin/gemini",
    "opencode": "opencode-linux-*[0-9]/bin/opencode",
    "rg": "@openai/codex-linux-*/vendor/*/codex-path/rg",
}
# Each client is set to compact a context of this size.
FULL_CONTEXT = 150_000

CODEX_SETTINGS = f"""\
model = "gpt-6.3-astra"
model_provider = "mock"
model_auto_compact_token_limit = 100000
check_for_update_on_startup = false
web_search = "disabled"
sandbox_mode = "workspace-write"
sandbox_workspace_write = {{ exclude_slash_tmp = true }}
analytics = {{ enabled = false }}
feedback = {{ enabled = false }}
otel = {{ exporter = "none", metrics_exporter = "none" }}

[model_providers.mock]
name = "mock"
base_url = "{model.URL}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[features]
apps = false
plugins = false
remote_plugin = false
api_key_model_discovery = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
unbounded_connection_retries = false
"""
COPILOT_ENVIRONMENT = {
    "COPILOT_OFFLINE": "true",
    "COPILOT_AUTO_UPDATE": "false",
    "COPILOT_MODEL": "mock",
    "COPILOT_PROVIDER_BASE_URL": f"{model.URL}/v1",
    "COPILOT_PROVIDER_MAX_PROMPT_TOKENS": "155000",
}
GEMINI_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "tools": {"useRipgrep": False},
    "model": {"name": "gemini-2.5-pro", "compressionThreshold": 0.1},
}
OPENCODE_SETTINGS = {
    "autoupdate": False,
    "share": "disabled",
    "lsp": False,
    "formatter": False,
    "model": "mock/m",
    "small_model": "mock/m",
    "enabled_providers": ["mock"],
    "provider": {
        "mock": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{model.URL}/v1", "apiKey": "dummy"},
            "models": {"m": {"tool_call": True, "limit": {"context": 100_000, "output": 4000}}},
        }
    },
}
OPENCODE_SWITCHES = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "CLAUDE_CODE", "SHARE")


def find_programs():
    """The path of each program that the clients need, or None for one that is not installed."""
    found = {name: next(PACKAGES.glob(pattern), None) for name, pattern in PROGRAMS.items()}
    return {**found, "node": shutil.which("node"), "git": shutil.which("git")}


class Conversation(NamedTuple):
    """`turns` has the JSON of each request that offered tools, and `output` what the client printed."""

    turns: list[str]
    output: str


class Client:
    """One client in one repo. Of this process's environment it gets nothing."""

    name = ""

    def __init__(self, repo, home, scratch):
        self.repo = repo
        self.home = home
        self.scratch = scratch
        for folder in ("bin", "tmp"):
            (scratch / folder).mkdir(parents=True)
        for name, path in {**find_programs(), "sessionloop": Path(sys.executable).with_name("sessionloop")}.items():
            (scratch / "bin" / name).symlink_to(path)
        self.environment = {
            "HOME": str(home),
            "PATH": f"{scratch / 'bin'}:/usr/bin:/bin",
            "TMPDIR": str(scratch / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "GIT_CONFIG_NOSYSTEM": "1",
            "NO_UPDATE_NOTIFIER": "1",
            "npm_config_offline": "true",
        }
        # A login shell sets PATH afresh.
        self.write_setting(".profile", f"export PATH='{self.environment['PATH']}'\n")
        self.configure()

    def write_setting(self, name, content):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)

    def run(self, *words, steps=(), stdin=""):
        log = self.scratch / "requests.jsonl"
        log.write_text("")
        finished = sandbox.run(
            words, steps=steps, log=log, folder=self.repo.path, environment=self.environment, stdin=stdin
        )
        assert finished.returncode == 0, finished.stdout + finished.stderr
        requests = [json.loads(line) for line in log.read_text().splitlines()]
        turns = [json.dumps(request["body"]) for request in requests if request["is_turn"]]
        return Conversation(turns, finished.stdout + finished.stderr)

    def talk_through_a_block(self, prompt, *steps):
        """A conversation in which the stop hook is expected to ask for a second reply."""
        return self.talk(prompt, *steps)

    def talk_through_a_compaction(self, prompt, *steps):
        """A conversation in which one step reports a full context."""
        return self.talk(prompt, *steps)


class Codex(Client):
    """Its default model reaches every tool through JavaScript."""

    name = "codex"

    def configure(self):
        self.environment["MOCK_KEY"] = "dummy"
        self.write_setting(".codex/config.toml", CODEX_SETTINGS)

    def add_mcp_server(self, name, program, *arguments):
        server = f"[mcp_servers.{name}]\ncommand = {json.dumps(program)}\nargs = {json.dumps(arguments)}\n"
        patience = "required = true\nstartup_timeout_sec = 120\n"
        patience += 'default_tools_approval_mode = "approve"\n'
        self.write_setting(".codex/config.toml", f"{CODEX_SETTINGS}\n{server}{patience}")

    def talk(self, prompt, *steps):
        return self.run("codex", "exec", "--trust", "--dangerously-bypass-hook-trust", prompt, steps=steps)

    def call_tool(self, name, arguments):
        return {"code": f"text(await tools.{name}({json.dumps(arguments)}))"}

    def call_mcp_tool(self, server, name, **arguments):
        return self.call_tool(f"mcp__{server}__{name}", arguments)

    def run_command(self, command):
        return self.call_tool("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def write_file(self, name, line):
        return self.call_tool("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+{line}\n*** End Patch")

    def fail_to_edit(self, name):
        return self.call_tool("apply_patch", f"*** Begin Patch\n*** Update File: {name}\n@@\n-a\n+b\n*** End Patch")

    def find_transcript(self):
        return max(self.home.glob(".codex/sessions/**/rollout-*.jsonl"))


class Copilot(Client):
    name = "copilot"

    def configure(self):
        self.environment.update(COPILOT_ENVIRONMENT)
        # In a folder that is not trusted, it would drop the project's hooks.
        self.write_setting(".copilot/config.json", json.dumps({"trustedFolders": [str(self.repo.path)]}))

    def talk(self, prompt, *steps, options=()):
        return self.run("copilot", "--no-auto-update", "--allow-all-tools", *options, "-p", prompt, steps=steps)

    def talk_through_a_compaction(self, prompt, *steps):
        """Copilot compacts in the background, and is only sure to be through by the next prompt."""
        self.talk(prompt, *steps[:-1])
        return self.talk(prompt, steps[-1], options=["--continue"])

    def run_command(self, command):
        return {"call": "bash", "args": {"command": command, "description": "Run it"}}

    def write_file(self, name, line):
        """One tool makes a file, in a folder that is there, and another changes one."""
        path = self.repo.path / name
        if path.exists():
            return {
                "call": "edit",
                "args": {"path": str(path), "old_str": path.read_text(), "new_str": f"{line}\n"},
            }
        path.parent.mkdir(exist_ok=True)
        return {"call": "create", "args": {"path": str(path), "file_text": f"{line}\n"}}

    def fail_to_edit(self, name):
        return {"call": "edit", "args": {"path": str(self.repo.path / name), "old_str": "a", "new_str": "b"}}

    def find_transcript(self):
        return max(self.home.glob(".copilot/session-state/*/events.jsonl"), key=lambda path: path.stat().st_mtime)


class Gemini(Client):
    name = "gemini"

    def configure(self):
        self.environment.update(GEMINI_API_KEY="dummy", GOOGLE_GEMINI_BASE_URL=model.URL)
        self.write_setting(".gemini/settings.json", json.dumps(GEMINI_SETTINGS))
        # With `--skip-trust` it would drop the project's hooks.
        self.write_setting(".gemini/trustedFolders.json", json.dumps({str(self.repo.path): "TRUST_FOLDER"}))

    def talk(self, prompt, *steps):
        return self.run("gemini", "--yolo", "-p", prompt, steps=steps)

    def talk_through_a_compaction(self, prompt, *steps):
        """Gemini compresses only what came before the latest prompt, so the prompt is given twice."""
        self.talk(prompt, {"say": "Shall I?"})
        return self.run("gemini", "--yolo", "--resume", "latest", "-p", prompt, steps=steps)

    def run_command(self, command):
        return {"call": "run_shell_command", "args": {"command": command}}

    def write_file(self, name, line):
        return {"call": "write_file", "args": {"file_path": name, "content": f"{line}\n"}}

    def fail_to_edit(self, name):
        arguments = {"file_path": name, "instruction": "Change it", "old_string": "a", "new_string": "b"}
        return {"call": "replace", "args": arguments}

    def find_transcript(self):
        return max(self.home.glob(".gemini/tmp/*/chats/session-*.jsonl"), key=lambda path: path.stat().st_mtime)


class OpenCode(Client):
    name = "opencode"

    def configure(self):
        self.environment.update({f"OPENCODE_DISABLE_{switch}": "1" for switch in OPENCODE_SWITCHES})
        self.write_setting(".config/opencode/opencode.json", json.dumps(OPENCODE_SETTINGS))

    def talk(self, prompt, *steps, command=""):
        """The prompt goes on stdin, since an argument with a space in it is stored in quotes."""
        words = ["opencode", "run", "--format", "json"]
        if command:
            words += ["--command", command]
        conversation = self.run(*words, steps=steps, stdin=prompt)
        self.session = json.loads(conversation.output.splitlines()[0])["sessionID"]
        return conversation

    def talk_through_a_block(self, prompt, *steps):
        driver = Path(__file__).with_name("opencode_turn.py")
        conversation = self.run(sys.executable, "-P", driver, prompt, steps=steps)
        self.session = conversation.output.splitlines()[0]
        return conversation

    def run_command(self, command):
        return {"call": "bash", "args": {"command": command, "description": "Run it"}}

    def write_file(self, name, line):
        return {"call": "write", "args": {"filePath": str(self.repo.path / name), "content": f"{line}\n"}}

    def fail_to_edit(self, name):
        return {"call": "edit", "args": {"filePath": name, "oldString": "a", "newString": "b"}}

    def find_transcript(self):
        path = self.scratch / "export.json"
        self.run("sh", "-c", 'opencode export "$0" >"$1"', self.session, path)
        return path
