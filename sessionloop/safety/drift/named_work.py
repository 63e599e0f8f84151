"""The pull requests, issues and branches that a step or blocker names, and that have reached the trunk."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from sessionloop.base.formats.named_paths import WORD
from sessionloop.records.handoff.model import Handoff
from sessionloop.repo.git import refs
from sessionloop.repo.git.commit_lines import list_paths_of
from sessionloop.repo.git.history import contains, select_heads
from sessionloop.repo.project.line import describe_branch, find_line
from sessionloop.repo.project.project import Project
from sessionloop.repo.project.trunk import find_trunk, list_branch_names, list_branch_tips, list_trunk_heads

if TYPE_CHECKING:
    from sessionloop.repo.git.messages import Message, StandingCommits

_MOST_NAMES = 20
# `owner/repo#12` is another repo's. Six digits are a colour, unless a word before them says otherwise.
_NUMBER = r"(?i)(?:(\w+)\W{1,3}(?:to )?)?(?<![\w&/#])([#!][1-9]\d*)\b"
_BEFORE_A_LONG_NUMBER = ("pr", "mr", "request", "issue")
_BEFORE_A_COLOUR = ("color", "colour", "background")
_MERGING = r"(?i)\b(?:branch|PR|MR|merg(?:e[sd]?|ing)|land(?:s|ed)?|rebase|onto|wait(?:s|ing)?|blocked)\b"
_ORDERING = r"(?i)\b(?:after|once|until|when|needs|depends)\b"
_ARTICLES = ("a", "an", "the")
_NO_NAMES = (*_ARTICLES, "", "this", "that", "it", "is", "was", "has", "be", "been", "to", "branch", "pr", "mr")
# The ways in which a sentence treats a word as a branch. A NUL stands for the word.
_AS_A_BRANCH = (
    r"(?i)\bbranch:? \0|[`'\"]\0[`'\"]"
    r"|\0 (?:branch|PR|MR|(?:(?:is|was|has|to|be|been|gets?) )*(?:merge[sd]|land(?:s|ed))|to (?:merge|land))\b"
    r"|\b(?:merge|merging|land|onto|wait(?:s|ing)? (?:for|on)|blocked (?:on|by)) \0"
    r"(?:$|[.,;:)]| into| first| once)"
)


class Reached(NamedTuple):
    """`source` is what names it, and `place` is the ref of the trunk that has it."""

    name: str
    source: str
    place: str
    evidence: "Message | None"


def list_reached(project: Project, handoff: Handoff, told: Collection[str | None]) -> Iterator[Reached]:
    """`told` are the branches that another notice speaks of."""
    named: dict[str, str] = {}
    for source, notes in (("a next step", handoff.steps), ("a blocker", handoff.blockers)):
        for note in notes:
            for name in (*_list_numbers(note), *_list_branches(project, note, is_blocker=note in handoff.blockers)):
                named.setdefault(name, source)
    if not named:
        return
    from sessionloop.repo.git.messages import StandingCommits

    read_commits = cache(partial(StandingCommits, project.repo, project.history))
    passed = {find_trunk(project).name, "HEAD", *find_line(project).names, *told}
    for name in [name for name in named if name not in passed][:_MOST_NAMES]:
        if found := _find_on_trunk(project, name, read_commits):
            head, evidence = found
            ref = min(ref for ref, tip in find_trunk(project).tips.items() if tip == head)
            yield Reached(name, named[name], ref.split("/", 2)[2], evidence)


def _list_numbers(note: str) -> list[str]:
    if "#" not in note and "!" not in note:
        return []
    return [
        number
        for word, number in re.findall(_NUMBER, note)
        if word.lower() not in _BEFORE_A_COLOUR
        and (len(number) <= len("#12345") or word.lower() in _BEFORE_A_LONG_NUMBER)
    ]


def _list_branches(project: Project, note: str, *, is_blocker: bool) -> Iterator[str]:
    """A word such as `docs` must be used as a branch. One such as `fix-auth` need not be."""
    words = [word.rstrip(".-") for word in re.findall(WORD, note)]
    for before, word in zip(["", *words], words, strict=False):
        name = word
        if word.startswith("origin/") or f"refs/remotes/{word}" in list_branch_tips(project):
            name = word.partition("/")[2]
        exists = name in list_branch_names(project)
        if not exists and "." in word and word.rpartition(".")[2].isalpha():
            continue
        if not word.isalpha() and any(map(str.isalpha, word)) and before.lower() not in _ARTICLES:
            # A deleted branch costs a look at the trunk's history, which not every `re-run` is worth.
            if exists or is_blocker or "/" in word or re.search(_MERGING, note) or re.search(_ORDERING, note):
                yield name
        elif (exists or re.search(_MERGING, note)) and _is_used_as_a_branch(word, note):
            yield name


def _is_used_as_a_branch(word: str, note: str) -> bool:
    def mark(found: re.Match[str]) -> str:
        return found[0].replace(word, "\0") if found[0].rstrip(".-") == word else found[0]

    return word.lower() not in _NO_NAMES and re.search(_AS_A_BRANCH, re.sub(WORD, mark, note)) is not None


def _find_on_trunk(
    project: Project, name: str, read_commits: Callable[[str], "StandingCommits"]
) -> tuple[str, "Message | None"] | None:
    """The head of the trunk that has it, and the commit that says so, if one does."""
    if name in list_branch_names(project):
        return _find_branch(project, name, read_commits)
    for head in list_trunk_heads(project):
        if name.startswith(("#", "!")):
            evidence = read_commits(head).find(lambda message: message.settles(name))
        else:
            evidence = read_commits(head).find(lambda message: message.merged_branch == name)
        if evidence:
            return head, evidence
    return None


def _find_branch(
    project: Project, name: str, read_commits: Callable[[str], "StandingCommits"]
) -> tuple[str, "Message | None"] | None:
    """A branch whose copies have diverged has work that is still on its way."""
    from sessionloop.records.handoff.merged import judge_branch
    from sessionloop.repo.arrival.judge import Outcome, judge
    from sessionloop.repo.arrival.work import Work, measure_work

    copies = (tip for ref, tip in list_branch_tips(project).items() if refs.split_branch_ref(ref)[1] == name)
    tip, *diverged = select_heads(project.history, copies)
    log = describe_branch(project, name).log
    if diverged or (tip == log.first_commit and not log.is_from_remote):
        return None
    outcome = judge_branch(project, tip, quick=False).outcome
    if outcome not in (Outcome.CONTAINED, Outcome.REWRITTEN):
        return None
    head, *others = list_trunk_heads(project)
    if others:
        head = min(head, *others, key=lambda one: judge(project, Work(tip), one).outcome)
    commits = read_commits(head)
    if outcome is Outcome.REWRITTEN:
        # Work that was there once has arrived, too. Unless it plainly still is, a revert may have taken it out.
        reverted = [one.id for one in commits.reverted if not contains(project.history, tip, one.id)]
        is_in_doubt = (
            not measure_work(project, tip).changes.keys().isdisjoint(list_paths_of(project.repo, reverted))
        )
        return None if is_in_doubt and not judge_branch(project, tip).has_arrived else (head, None)
    merge = commits.find(lambda message: tip in message.parents[1:])
    # The trunk also contains a branch that is only just starting.
    has_own_commits = merge or (log.has_own_commits and not log.was_just_reset)
    return (head, merge) if has_own_commits and not commits.is_reverted(tip) else None
