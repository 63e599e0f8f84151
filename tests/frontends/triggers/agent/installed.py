"""An agent host that runs each installed hook command through a shell, with its documented payload."""

import json

from tests import conversations as talk

SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json", "gemini": ".gemini/settings.json"}
USUAL_EVENTS = {
    "start": "SessionStart",
    "prompt": "UserPromptSubmit",
    "stop": "Stop",
    "compact": "PreCompact",
    "end": "SessionEnd",
    "shell": "PreToolUse",
    "edit": "PostToolUse",
}
GEMINI_EVENTS = {
    **USUAL_EVENTS,
    "prompt": "BeforeAgent",
    "stop": "AfterAgent",
    "compact": "PreCompress",
    "shell": "BeforeTool",
    "edit": "AfterTool",
}
EVENTS = {"claude": USUAL_EVENTS, "codex": USUAL_EVENTS, "gemini": GEMINI_EVENTS}


class Agent:
    def __init__(self, repo, host, transcript):
        self.repo = repo
        self.host = host
        self.transcript = transcript
        self.events = EVENTS[host]
        repo.ok("install", host)
        repo.commit()
        self.settings = SETTINGS[host]
        if repo.exists(".claude/settings.local.json"):
            self.settings = ".claude/settings.local.json"

    def fire(self, name, **more):
        event = self.events[name]
        [group] = json.loads(self.repo.read(self.settings))["hooks"][event]
        common = {"session_id": "s1", "transcript_path": str(self.transcript), "cwd": str(self.repo.path)}
        payload = json.dumps({**common, "hook_event_name": event, **more})
        result = self.repo.run("sh", "-c", group["hooks"][0]["command"], stdin=payload)
        assert (result.exit_code, result.stderr) == (0, "")
        return result.json

    def fire_for_context(self, name, **more):
        answer = self.fire(name, **more)
        context = answer["hookSpecificOutput"]["additionalContext"]
        assert answer == {"hookSpecificOutput": {"hookEventName": self.events[name], "additionalContext": context}}
        return context

    def start(self, **more):
        """The catch-up, which Gemini gets with its first prompt."""
        if self.host != "gemini":
            return self.fire_for_context("start", **more)
        assert self.fire("start", **more) == {}
        return self.fire_for_context("prompt", prompt="go on")

    def record(self, *records):
        with open(self.transcript, "a") as file:
            file.write(talk.jsonl(*records))
