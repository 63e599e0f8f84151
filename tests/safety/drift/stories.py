"""Everyday stories, as shell. Each starts on main, in a repo with a remote and a teammate's clone."""

from typing import NamedTuple

PRELUDE = r"""
set -e
save() { git add -A; git commit -q --allow-empty -m "${1:-Save}"; }
w() { sessionloop wrap -m Work --next "Finish load() in load.py" "$@" >/dev/null 2>&1; }
code() { printf "def $1(name):\n    value = run(name, 'start', retries=3)\n    return value or '$1'\n" > $1.py; }
feat() { git switch -qc feat; code fill; save "Add fill"; git push -qu origin feat; }
mate() { (cd "$MATE"; git fetch -qp; git switch -q main; git pull -q; eval "$1"; git add -A
    git diff --cached --quiet || git commit -qm "Their change"; git push -q origin main); }
squash() { mate "git merge -q --squash origin/feat >/dev/null; ${1:-:}; git push -q origin :feat"; }
on_main() { git switch -q main; git pull -qp; git branch -qD feat; }
"""


class Story(NamedTuple):
    """`findings` are the rows that are worse than expected, and `says` is in the text of `drift`.

    `keeps` are texts that must be in some file once the fixes have run.
    """

    script: str
    says: str = ""
    findings: tuple[str, ...] = ()
    keeps: tuple[str, ...] = ()


ORDINARY = {
    "nothing happened": Story("w --commit; git push -q", "this run did not fetch"),
    "pushed without -u, and a teammate has gone on": Story(
        "git switch -qc feat; code fill; save; w --commit; git push -q origin feat; (cd $MATE; git fetch -q;"
        "git switch -q feat; code theirs; save; git push -q); git fetch -q",
        "origin/feat has 1 commit that it lacks",
    ),
    "more commits": Story("w --commit; code more; save; w --commit; code most; save; w; save", ""),
    "commits of our files do not count": Story(
        "w --commit; code more; save 'Wrap: not ours'; sessionloop decide X; save; code most; save", "2 new commits"
    ),
    "own amend": Story("feat; w; sed -i s/retries=3/tries=9/ fill.py; git commit -q --amend --no-edit fill.py"),
    "own amend, reworded twice": Story(
        "feat; w; echo new > fill.py; git commit -q --amend -m Other fill.py; git commit -q --amend -m Third"
    ),
    "own amend, then a rebase": Story(
        "feat; w; echo new > fill.py; git commit -q --amend -m Other fill.py; mate 'code theirs'; git fetch -q;"
        "git rebase -q --autostash origin/main"
    ),
    "formatter folded in": Story(
        "feat; w --commit; git push -q; sed -i 's/(name/(\\n name/' fill.py; git commit -qa --fixup HEAD~1;"
        "git rebase -qi --autosquash main"
    ),
    "squashed by hand and formatted": Story(
        'feat; code more; save; w; git reset -q --soft main; sed -i "s/\'/\\"/g" fill.py;'
        "git commit -qm One fill.py more.py;"
        "git push -qf"
    ),
    "rebase with a resolved conflict": Story(
        "feat; echo mine > load.py; save; w --commit; mate 'echo theirs > load.py'; git fetch -q;"
        "git rebase origin/main || { echo both > load.py; git add load.py; git rebase --continue; }"
    ),
    "merged": Story(
        "feat; w --commit; git push -q; mate 'git merge -q origin/feat'; git switch -q main; git pull -q"
    ),
    "review fix, squashed and deleted": Story(
        "feat; w --commit; sed -i s/=3/=5/ fill.py; save Review; git push -q; squash; on_main"
    ),
    "review fix on the forge": Story("feat; w --commit; git push -q; squash 'sed -i s/=3/=5/ fill.py'; on_main"),
    "review fix, with the handoff uncommitted": Story(
        "feat; w; echo rewritten > fill.py; git commit -qm Review fill.py; git push -q; squash; on_main"
    ),
    "still on the merged branch": Story(
        "feat; w --commit; git push -q; squash; git fetch -qp", "merged into origin/main"
    ),
    "scratch files deleted": Story(
        "echo x > debug.log; echo y > app.py.orig; w; rm debug.log app.py.orig", "scratch"
    ),
    "a file that only a hook saw is deleted": Story(
        "w; code try; echo '{}' | sessionloop hook claude compact; rm try.py",
        "`sessionloop restore` brings it back",
    ),
    "work moved to another file": Story("code fill; save; w --commit; git mv fill.py filler.py; save"),
    "work rewritten": Story("code fill; save; w --commit; echo 'def fill(): pass' > fill.py; save"),
    "a revert that was reverted": Story(
        "code fill; save; w --commit; git revert --no-edit HEAD~1; git revert --no-edit HEAD"
    ),
    "a teammate reverts their own commit": Story(
        "mate 'code theirs'; git pull -q; w --commit; git push -q; mate 'git rm -q theirs.py'; git pull -q"
    ),
    "renamed, and reworded": Story(
        "feat; w --commit; git mv fill.py load2.py; sed -i s/name/label/g load2.py; save Refactor"
    ),
    "commits undone by a soft reset": Story(
        "feat; git push -q origin :feat; git branch --unset-upstream; w;git reset -q --soft main",
        "their work is uncommitted",
    ),
    "commits undone by a mixed reset": Story(
        "git switch -qc feat; code fill; save; w; git reset -q main;echo more >> fill.py",
        "their work is uncommitted",
    ),
    "squashed by hand, with an edit": Story(
        "feat; code more; save; w; git reset -q --soft main; sed -i s/=3/=5/ fill.py;"
        "git commit -qm One fill.py more.py;"
        "git push -qf"
    ),
    "merged with work that was uncommitted at the wrap": Story(
        "seq 30 > list; save; git push -q; feat; echo mine >> list; w --commit; save; git push -q;"
        "mate 'sed -i 1d list'; squash; on_main"
    ),
    "own revert": Story(
        "feat; w --commit; git rm -q fill.py; save Undo", "you reverted the recorded work in fill.py"
    ),
    "own revert, squashed on the forge": Story(
        "code fill; save; w --commit; git push -q; git switch -qc feat; git rm -q fill.py; save Undo;"
        "git push -qu origin feat; squash; on_main"
    ),
    "reverted, and landed again with a change": Story(
        "echo 'TTL = None' > cache.py; save; w --commit; git push -q; mate 'git rm -q cache.py'; git pull -q;"
        "echo 'TTL = 300' > cache.py; save"
    ),
    "reset, and something else in its place": Story(
        "code fill; save; w; git reset -q --hard HEAD~1; echo other > fill.py;git add fill.py; git commit -qm Save",
        "other text stands in place of the work in fill.py",
    ),
    "own force-push": Story("feat; code more; save; git push -q; git push -qf origin HEAD~1:feat; w"),
}

TROUBLE = {
    "behind": Story(
        "w --commit; git push -q; mate 'code theirs'; git fetch -q",
        "1 commit behind",
        ("upstream",),
        ("def theirs",),
    ),
    "behind, with work in the way": Story(
        "seq 20 > list; save; git push -q; mate 'sed -i 1s/.*/theirs/ list'; git fetch -q;echo mine >> list; w",
        "behind",
        ("upstream",),
        ("theirs", "mine"),
    ),
    "diverged": Story(
        "code mine; save; w --commit; mate 'code theirs'; git fetch -q",
        "behind",
        ("upstream",),
        ("def theirs", "def mine"),
    ),
    "force-pushed": Story(
        "git config pull.rebase true; feat; w --commit; git push -q;"
        "mate 'git switch -qc feat; code theirs; save; git push -qf origin feat; git switch -q main'; git fetch -q",
        "was force-pushed, and no longer has",
        ("upstream",),
        ("def fill", "def theirs"),
    ),
    "force-pushed back": Story(
        "feat; w --commit; git push -q; mate 'git push -qf origin main:feat'; git fetch -q",
        "was force-pushed",
        ("upstream",),
        ("def fill",),
    ),
    "rebased by a teammate": Story(
        "feat; w --commit; git push -q; mate 'code theirs';"
        "mate 'git switch -q feat; git rebase -q main; git push -qf origin feat; git switch -q main';"
        "git fetch -q; code later; save Later",
        "has your work in new commits",
        ("upstream",),
        ("def fill", "def theirs", "def later"),
    ),
    "reverted": Story(
        "code fill; save; w --commit; git push -q; "
        "mate 'git revert --no-edit $(git log -1 --format=%H fill.py)'; git pull -q",
        "reverted the recorded work in fill.py",
        ("history",),
        ("def fill",),
    ),
    "an earlier commit of the session reverted": Story(
        "w --commit; seq 9 > list; code fill; save; code more; save; w --commit; w --then More --commit;"
        "git push -q;"
        'c=$(git log -1 --format=%H fill.py); mate "git revert -n $c"; git pull -q',
        "reverted",
        ("history",),
        ("def fill",),
    ),
    "the branch's work reverted in one commit": Story(
        "feat; sed -i s/=3/=5/ fill.py; save; w --commit; git push -q;"
        "mate 'git switch -q feat; git rm -q fill.py; save Undo; git push -q; git switch -q main'; git pull -q",
        "reverted",
        ("history",),
        ("retries=5",),
    ),
    "reset": Story(
        "code fill; save; w; git reset -q --hard HEAD~1", "missing from fill.py", ("history",), ("def fill",)
    ),
    "one file of a commit reverted, along with other work": Story(
        "code fill; echo 'allow(user)' >> load.py; save; w --commit; git push -q;"
        "mate 'git checkout -q $(git log -2 --format=%H load.py | tail -1) load.py;"
        "code theirs'; git pull -q",
        "reverted the recorded work in load.py",
        ("history",),
        ("allow(user)", "def theirs", "def fill"),
    ),
    "a binary file reverted": Story(
        "printf 'old\\0' > logo; save; w --commit; printf 'new logo\\0' > logo; save; w --commit; git push -q;"
        "mate \"printf 'old\\0' > logo\"; git pull -q",
        "reverted the recorded work in logo",
        ("history",),
        ("new logo",),
    ),
    "discarded": Story("code fill; w; rm fill.py", "vanished", ("uncommitted",), ("def fill",)),
    "stashed": Story(
        "w --commit; echo mine >> load.py; w; git stash -q", "is in stash@{0}", ("uncommitted",), ("mine",)
    ),
    "reverted, with an edit in the way": Story(
        "seq 30 > list; save; w --commit; echo mine >> list; save; w --commit; git push -q;"
        "mate 'seq 30 > list'; git pull -q;"
        "sed -i 1s/.*/later/ list",
        "reverted",
        ("history",),
        ("mine", "later"),
    ),
    "dropped in a merge": Story(
        "feat; echo mine > load.py; save; w --commit; mate 'echo theirs > load.py'; git fetch -q;"
        "git merge origin/main || { git checkout -q --theirs load.py; save Merge; }",
        "dropped the recorded work in load.py",
        ("history",),
    ),
    "merged, then reverted": Story(
        "feat; w --commit; git push -q; squash; mate 'git revert --no-edit HEAD'; on_main",
        "feat was merged, but commit",
        ("history",),
    ),
    "a stash came back with a conflict": Story(
        "echo mine > load.py; w --commit; git push -q; mate 'echo theirs > load.py';"
        "git pull -q --rebase --autostash",
        "unmerged: load.py",
        ("operation",),
        ("mine", "theirs"),
    ),
    "rebase under way": Story(
        "feat; echo mine > load.py; save; w --commit; mate 'echo theirs > load.py'; git fetch -q;"
        "git rebase origin/main || :",
        "a rebase is in progress; unmerged: load.py",
        ("operation",),
        ("mine", "theirs", "def fill"),
    ),
    "merge under way": Story(
        "feat; echo mine > load.py; save; w --commit; mate 'echo theirs > load.py'; git fetch -q;"
        "git merge origin/main || :",
        "a merge is in progress; unmerged: load.py",
        ("operation",),
        ("mine", "theirs"),
    ),
}

# In the root layout a handoff that is not committed follows a switch.
TROUBLE_IN_ROOT = {
    "another branch": Story("feat; w; git switch -q main", "main lacks it", ("history", "branch"), ("def fill",)),
    "the branch was deleted unmerged": Story(
        "git switch -qc feat; code fill; save; w; git switch -q main; git branch -qD feat",
        "git switch -c feat",
        ("history", "branch"),
        ("def fill",),
    ),
}

NOTICES = {
    "named file deleted": Story(
        "w --commit; code more; save; w --commit; git push -q; mate 'git rm -q load.py'; git pull -q",
        "load.py, which a next step names, was deleted by",
    ),
    "named file renamed": Story(
        "w --commit; git push -q; mate 'mkdir etl; git mv load.py etl/read.py'; git pull -q",
        "was renamed to etl/read.py by",
    ),
    "a blocker's file changed": Story(
        "mkdir ops; echo 1 > ops/Dockerfile; save; w --blocker 'The Dockerfile: no base image.' --commit;"
        "git push -q; mate 'echo 2 > ops/Dockerfile'; git pull -q",
        "ops/Dockerfile, which a blocker names, was changed by",
    ),
    "named file changed on the trunk": Story(
        "feat; w --commit; mate 'echo x >> load.py'; git fetch -q", "was changed on origin/main by"
    ),
    "the trunk deleted my file": Story(
        "feat; echo mine >> app.py; save; w --commit; mate 'git rm -q app.py'; git fetch -q",
        "origin/main has moved by 1 commit, and also changes app.py; a merge would conflict in app.py",
    ),
    "the trunk changed my uncommitted lines": Story(
        "feat; echo mine > app.py; w; mate 'echo theirs > app.py'; git fetch -q", "would conflict in app.py"
    ),
    "the trunk changed other lines, and the name": Story(
        "seq 30 > list; save; git push -q; feat; echo mine >> list; save; w;"
        "mate 'sed -i 1d list; git mv list numbers'; git fetch -q",
        "a merge would be clean",
    ),
    "the pull request was closed unmerged": Story(
        "feat; w --commit; git push -q; mate 'git push -q origin :feat'; git fetch -qp",
        "origin/feat was deleted, and on main recorded work is missing from fill.py",
    ),
    "lockfile": Story(
        "w --commit; git push -q; mate 'echo 2 > uv.lock'; git pull -q", "uv.lock changed, so your installed"
    ),
    "migration": Story(
        "w --commit; git push -q; mate 'mkdir -p db/migrate; echo 2 > db/migrate/02.rb'; git pull -q",
        "database may need",
    ),
}
