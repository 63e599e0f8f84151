"""Where stops and decisions go. docs/teams.md compares the three."""

from enum import StrEnum

PENDING_FOLDER = ".sessionloop/pending"
# In git's common folder.
SENT_FOLDER = "sessionloop/sent"
DEPLOYS_FOLDER = "sessionloop/deploys"


class Layout(StrEnum):
    ROOT = "root"
    TEAM = "team"
    PRIVATE = "private"
