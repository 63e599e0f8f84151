"""Clones that send work to each other."""

LINES = "".join(f"line_{number} = {number}\n" for number in range(12))


def prepare(clone, layout):
    clone.ok("init", f"--{layout}", "--no-hooks")
    if layout == "private":
        config = ".git/sessionloop/private/config.yaml"
        clone.write(config, clone.read(config) + "send_to: origin\n")
    return clone


def set_up(repo, remote, folder, layout):
    prepare(repo, layout).commit("Set up", {"lib.py": LINES, "old.py": "gone = 1\n"})
    repo.git("push", "-q")
    desktop = prepare(remote.clone(folder / "desktop"), layout)
    repo.git("switch", "-qc", "feature")
    return repo, desktop


def read_state(clone):
    files = {path: data for path, data in clone.files().items() if "/local/" not in path}
    return files, clone.git("for-each-ref"), clone.git("status", "--porcelain", "--branch")


def list_sent(remote):
    return remote.git("for-each-ref", "--format=%(refname)", "refs/sessionloop/").split()
