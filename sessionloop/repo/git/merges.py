"""Git's own three-way merge of text, and the sides of a conflict."""

from pathlib import Path

from sessionloop.repo.git import blobs, program
from sessionloop.repo.git.discover import Repo

# `git merge-file` exits with the number of conflicts, up to 127.
_CONFLICT_COUNTS = range(128)
# The index keeps the base, ours and theirs of a conflict under these numbers.
_STAGES = ("1", "2", "3")


def merge_text(repo: Repo, base: str, ours: str, theirs: str) -> tuple[str, bool]:
    """The merged text, with conflict markers where it must have them, and whether it is clean."""
    import tempfile

    with tempfile.TemporaryDirectory() as folder:
        labels = []
        paths = []
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            path = Path(folder, name)
            path.write_bytes(content.encode("utf-8", "surrogatepass"))
            labels += ["-L", name]
            paths.append(str(path))
        child = program.start(repo, ["merge-file", "-p", *labels, *paths])
        merged = program.finish(child, ok=_CONFLICT_COUNTS)
    return merged.decode("utf-8", "surrogatepass"), child.returncode == 0


def read_conflict_sides(repo: Repo, path: str) -> list[bytes | None]:
    """The base, ours and theirs of an unmerged path; None for a side that lacks the file."""
    listing = program.run(repo, "ls-files", "-z", "--unmerged", *program.limit_to_paths([path]))
    blob_by_stage = {}
    for row in program.split_fields(listing):
        _mode, blob, stage = row.partition("\t")[0].split()
        blob_by_stage[stage] = blob
    sides: dict[str, bytes | None] = dict.fromkeys(_STAGES)
    for stage, blob in blob_by_stage.items():
        sides[stage] = b"".join(blobs.stream_blob(repo, blob))
    return list(sides.values())


def merge_bytes(repo: Repo, base: bytes, ours: bytes, theirs: bytes) -> tuple[bytes, bool]:
    """The same for text files in any encoding. If git has checked ours out with CRLF, the result has that too."""
    is_crlf = ours.count(b"\r\n") == ours.count(b"\n") > 0
    sides = [data.replace(b"\r\n", b"\n") if is_crlf else data for data in (base, ours, theirs)]
    # Latin-1 carries any bytes through unchanged.
    merged, is_clean = merge_text(repo, *(data.decode("latin-1") for data in sides))
    return (merged.replace("\n", "\r\n") if is_crlf else merged).encode("latin-1"), is_clean


def make_merge_commit(repo: Repo, ours: str, theirs: str, message: str) -> str | None:
    """It moves no ref and touches no file. None if the two conflict, or if git is older than 2.38."""
    tree = program.ask(repo, "merge-tree", "--write-tree", ours, theirs)
    if tree is None:
        return None
    return program.run(repo, "commit-tree", "-p", ours, "-p", theirs, "-m", message, tree).decode().strip()
