"""Commit graphs of any shape, with any clocks."""


def grow_history(repo, monkeypatch, count, choose_time, choose_parents):
    """HEAD and `count` new commits. Times are chosen by number, and parents from the earlier commits."""
    commits = [repo.git("rev-parse", "HEAD")]
    for number in range(count):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{choose_time(number)} +0000")
        parents = set(choose_parents(commits))
        commits.append(repo.git("commit-tree", "HEAD^{tree}", "-m", str(number), *(f"-p{id}" for id in parents)))
    return commits
