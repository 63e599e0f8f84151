"""Random days on a branch, against a model that knows which pieces of work still exist."""

import random
import re

import pytest

SHARED = "".join(f"def shared_{number}(row):\n    return row['column_{number}']\n\n\n" for number in range(8))


class Day:
    """A piece of work is one function with a name of its own, in a new file or in one that main has."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = random.Random(seed)
        self.pieces = 0
        self.recorded = set()
        self.free_files = [f"base{number}.py" for number in range(12)]
        repo.commit("Base", {name: SHARED.replace("shared", name[:-3]) for name in self.free_files})
        repo.ok("init", "--private", "--no-hooks")
        repo.git("switch", "-qc", "feat")

    def sh(self, script):
        result = self.repo.run("sh", "-ec", script)
        assert result.exit_code == 0, result.output

    def list_in(self, *where):
        return set(re.findall(r"piece_\d+", self.repo.run("git", "grep", "-h", "def piece_", *where).stdout))

    def list_existing(self):
        return self.list_in("HEAD") | {
            name for data in self.repo.files().values() for name in re.findall(r"def (piece_\d+)", data.decode())
        }

    def has_own_commit(self):
        return self.repo.git("rev-list", "--count", "main..HEAD") != "0"

    def edit(self):
        self.pieces += 1
        name = f"piece_{self.pieces}"
        code = f"def {name}(order):\n    total = price(order, 'rate_{self.pieces}')\n    return total\n"
        if self.free_files and self.random.random() < 0.5 and self.repo.exists(self.free_files[-1]):
            path = self.free_files.pop()
            self.repo.write(path, self.repo.read(path) + code)
        else:
            self.repo.write(f"new{self.pieces}.py", code)

    def wrap(self):
        self.repo.ok(self.random.choice(["wrap", "checkpoint"]), "-m", f"Stop {self.random.random()}")
        self.recorded = self.list_existing()

    def format(self):
        for path in self.repo.path.glob("*.py"):
            code = path.read_text()
            if "piece_" in code:
                path.write_text(code.replace("'", '"').replace("price(order, ", "price(\n        order,\n        "))
        self.commit()

    def rename(self):
        if paths := sorted(path.name for path in self.repo.path.glob("*new*.py")):
            path = self.random.choice(paths)
            self.sh(f"git mv {path} x{path} 2> /dev/null || mv {path} x{path}")

    def commit(self):
        self.repo.commit()

    def amend(self):
        if self.has_own_commit():
            self.sh("git add -A; git commit -q --allow-empty --amend -m Amended")

    def rebase(self):
        self.commit()
        theirs = f"theirs{self.random.randrange(10**9)}.txt"
        self.sh(
            f"git switch -q main; echo x > {theirs}; git add -A; git commit -qm Theirs; git rebase -q main feat"
        )

    def squash(self):
        self.sh("git reset -q --soft main; git commit -q --allow-empty -m Squashed")

    def take_out_a_piece(self):
        """Stage the undoing of one committed piece."""
        self.commit()
        if paths := self.repo.run("git", "grep", "-l", "def piece_").stdout.split():
            path = self.random.choice(paths)
            self.sh(f"git checkout -q main -- {path} 2> /dev/null || git rm -q {path}")

    def revert(self):
        before = self.list_existing()
        self.take_out_a_piece()
        self.commit()
        self.recorded -= before - self.list_existing()

    def be_reverted(self):
        """A commit that was made elsewhere arrives by a fast-forward."""
        self.take_out_a_piece()
        self.sh("c=$(git commit-tree -p HEAD -m Theirs $(git write-tree)); git reset -q --hard; git merge -q $c")

    def reset(self):
        self.sh("git reset -q --hard")

    def clean(self):
        self.sh("git clean -fdq")

    def drop_everything(self):
        self.sh("git reset -q --hard main")

    def stash(self):
        self.sh("git stash -qu; git stash pop -q 2> /dev/null || true")

    def list_losses(self):
        return [row for row in self.repo.json("drift")["drift"] if row["verdict"] not in ("matched", "expected")]

    def mend(self, row):
        command = re.search("`((?:git|sessionloop) .+?)`", row["fix"])[1]
        if self.repo.run("sh", "-c", command).exit_code:
            # A fix may end in a conflict, as between a piece and its formatted self. Either side has the piece.
            settle = "git checkout -q --theirs . || true; git add -A; git commit -q --allow-empty --no-edit"
            self.sh(f"{settle}; while git cherry-pick --continue; do :; done 2> /dev/null; git cherry-pick --quit")


ORDINARY = ["edit"] * 5 + ["wrap"] * 4 + "format rename commit commit amend rebase squash revert stash".split()
HARMFUL = ["be_reverted", "reset", "clean", "drop_everything"]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 8, 9])
def test_every_loss_is_reported_and_mended_and_nothing_else_is_concerning(repo, seed):
    day = Day(repo, seed)
    events = []
    losses = 0
    for event in ["edit", "wrap", "clean", "reset", *day.random.choices(ORDINARY + HARMFUL, k=45)]:
        events.append(event)
        getattr(day, event)()
        lost = day.recorded - day.list_existing()
        rows = day.list_losses()
        assert bool(rows) == bool(lost), (events, lost, rows)
        if lost and day.random.random() < 0.3:
            repo.ok("wrap", "-m", "Lunch")
            day.recorded |= day.list_existing()
            rows = day.list_losses()
        for _ in range(4):
            if rows:
                day.mend(rows[0])
                rows = day.list_losses()
        assert (rows, day.recorded - day.list_existing()) == ([], set()), events
        losses += bool(lost)
    assert losses
