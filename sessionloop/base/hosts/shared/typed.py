"""Which part of a user message did the user type? Hosts store their own text, and ours, as such messages too."""

import re

# What hosts put between these tags is a notice, a hook's answer, or a `!` command with its output.
_INJECTED_TAG = r"""
    command-[\w-]+ | local-command-[\w-]+ | bash-(?:input|stdout|stderr) | ide_\w+ | system[-_]\w+
  | task-notification | user-prompt-submit-hook | (?:session|hook|loaded|environment|goal|codex_internal)_context
  | hook_prompt | user_shell_command | user_instructions | turn_aborted | subagent_notification
  | teammate-message
"""
# A block starts a line, or follows another. One that was cut off runs to the end of the message.
_INJECTED_BLOCK = rf"(?msx) (?: ^[ ]* | (?<=>) ) <({_INJECTED_TAG}) (?:[ ][^<>\n]*)? > .*? (?: </\1> | \Z )"
# A message that starts in one of these ways has no typed word in it.
_INJECTED_OPENINGS = (
    "[Request interrupted",
    "Stop hook feedback:",
    "I ran the following shell command:",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "This is the Gemini CLI. We are setting up the context",
    "System: Please continue.",
    "# AGENTS.md instructions for ",
    # The reasons that our own hooks give for blocking a stop.
    "sessionloop: this makes it unsafe to stop",
    "sessionloop: the changed files break",
    "sessionloop: this goal was achieved",
)
_NOTIFICATION_END = r"(?<=</task-notification>)\n\S[^\n]*"
# Codex's app and its editor extension put sections of their own before this one.
_REQUEST_HEADING = "## My request for Codex:"
# What our slash commands expand to, ahead of their arguments.
_OUR_COMMAND = r"(?:<!-- Installed by sessionloop\. -->\s*)?(?:Use|Activate) the sessionloop skill, and follow .*"
_COMMAND_ARGUMENTS = r"(?s)<command-args>(.*?)</command-args>"
# The argument of these is a setting, and says nothing about the work.
_SETTING_COMMAND = r"<command-name>/?(?:model|effort|config|theme|resume|add-dir|plugin|mcp)</command-name>"


def extract_typed(message: str) -> str:
    """The user's own words, which include the arguments of a slash command. Empty if there are none."""
    if message.lstrip().startswith("<command-"):
        return _extract_arguments(message)
    # Its last line stands outside the tags.
    if message.startswith("<task-notification>"):
        message = re.sub(_NOTIFICATION_END, "", message)
    typed = re.sub(_INJECTED_BLOCK, "", message).strip()
    if typed.startswith(_INJECTED_OPENINGS):
        return ""
    if typed.startswith("# "):
        typed = typed.partition(_REQUEST_HEADING)[2].strip() or typed
    if expansion := re.match(_OUR_COMMAND, typed):
        return typed[expansion.end() :].strip()
    return typed


def _extract_arguments(command: str) -> str:
    arguments = re.search(_COMMAND_ARGUMENTS, command)
    if arguments is None or re.search(_SETTING_COMMAND, command):
        return ""
    return arguments[1].strip()
