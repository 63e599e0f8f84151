import json
import zlib

STORE = ".git/sessionloop/backups"
FALLBACK = ".sessionloop/local/backups"


def sh(repo, script):
    result = repo.run("sh", "-ec", script)
    assert result.exit_code == 0, result.output


def list_backups(repo):
    return repo.json("restore", "--list")["backups"]


def list_stored(repo, folder):
    return sorted((repo.path / STORE / folder).glob("*"))


def find_row(repo, name):
    [row] = [row for row in repo.json("drift")["drift"] if row["name"] == name]
    return row


def follow(repo, advice, cwd="."):
    """Run the first `restore` command that the advice names."""
    command = next(part for part in advice.split("`") if part.startswith("sessionloop restore"))
    sh(repo, f"cd {cwd}; {command}")


def list_kinds(repo):
    """Oldest first."""
    return [path.name.split("-")[1] for path in list_stored(repo, "manifests")]


def read_manifest(repo):
    """The newest."""
    return json.loads(list_stored(repo, "manifests")[-1].read_bytes())


def read_work(repo, blob):
    return zlib.decompress((repo.path / STORE / "work" / blob).read_bytes()).decode()


def add_submodule(repo):
    """`lib`, with the file `l.py`."""
    sh(repo, "git init -q ../lib; cd ../lib; echo base > l.py; git add .; git commit -qm Start")
    sh(repo, "git submodule -q add ../lib lib; git commit -qm Lib")
