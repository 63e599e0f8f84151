"""Two clones that part at one commit, and every way to bring them together again."""

from typing import NamedTuple

from sessionloop.base.formats.textfile import TextFile
from sessionloop.records.handoff.cached import parse_handoff
from tests.support import HANDOFF, Repo


class Fork(NamedTuple):
    mine: Repo
    theirs: Repo

    def part(self, files=None):
        """What `mine` has now is the base."""
        self.mine.commit("Base", files)
        self.mine.git("push", "-q")
        self.theirs.git("pull", "-q")

    def tag_sides(self):
        self.theirs.commit("Theirs")
        self.theirs.git("push", "-q")
        self.mine.commit("Mine")
        self.mine.git("fetch", "-q")
        self.mine.git("tag", "mine")
        self.mine.git("tag", "theirs", "origin/main")

    def begin(self, verb="merge", onto="mine", other="theirs"):
        """Git's part, which may end in a conflict."""
        if not self.mine.git("tag"):
            self.tag_sides()
        self.mine.git("reset", "-q", "--hard", onto)
        return self.mine.run("git", verb, other)

    def join(self, verb="merge", onto="mine", other="theirs", *, by_driver=True):
        """The worktree after a merge or rebase that the driver, or else `resolve`, has settled."""
        self.mine.ok("install" if by_driver else "uninstall", "git")
        result = self.begin(verb, onto, other)
        while result.exit_code:
            assert not by_driver and self.mine.git("ls-files", "--unmerged"), result.output
            self.mine.ok("resolve")
            result = self.mine.run("git", verb, "--continue")
        return self.mine.files()

    def join_handoffs(self, verb="merge"):
        return parse_handoff(TextFile(self.join(verb)[HANDOFF])).handoff
