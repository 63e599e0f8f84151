"""A real repo to tell stories about, and fake secrets that are built when a test runs."""

import contextlib
import json
import os
import random
import shutil
import string
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from scripts import reference
from sessionloop.__main__ import run

ROOT = Path(__file__).parent.parent
PROGRAM = (sys.executable, "-P", "-m", "sessionloop")
DOCUMENTED_KEYS = {key for names in reference.KEYS for key in names.split(", ")}
HANDOFF, JOURNAL, LEDGER = "NEXT_SESSION.md", "UPDATES.md", "DECISIONS.md"


def noise(length, alphabet=string.ascii_letters + string.digits, seed=0):
    return "".join(random.Random(f"{length}/{seed}").choices(alphabet, k=length))


def fake_github_token(seed=0):
    return "ghp" + "_" + noise(36, seed=seed)


def fake_private_key():
    body = "\n".join(noise(64, seed=line) for line in range(6))
    return "-----BEGIN RSA " + f"PRIVATE KEY-----\n{body}\n-----END RSA PRIVATE KEY-----\n"


def conflict():
    return "<" * 7 + " HEAD\nours\n" + "=" * 7 + "\ntheirs\n" + ">" * 7 + " topic\n"


def tool(name):
    """The path of another program. Where CI says that the tools are there, a missing one is a failure."""
    if os.environ.get("SESSIONLOOP_TEST_TOOLS") == "none":
        pytest.skip(f"a quick run does without {name}")
    ours = ("conda/bin", "node_modules/.bin", "actionlint/bin", "shells/bin", "jujutsu/bin", "gh/bin")
    folders = [*(ROOT / ".tools" / folder for folder in ours), os.environ["PATH"]]
    # adrinaline's folder also has an `adr` and a Python of its own.
    folders += [ROOT / ".tools/adrinaline/bin"] if name == "adrinaline" else []
    path = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    if path is None:
        (pytest.fail if os.environ.get("SESSIONLOOP_TEST_TOOLS") else pytest.skip)(f"{name} is not installed")
    return path


@dataclass
class Result:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def json(self):
        return json.loads(self.stdout)


class Repo:
    def __init__(self, path):
        self.path = Path(path).resolve()

    def run(self, *words, stdin="", **options):
        finished = subprocess.run(
            words, cwd=self.path, input=stdin, capture_output=True, text=True, errors="replace", **options
        )
        return Result(finished.returncode, finished.stdout, finished.stderr)

    def git(self, *words):
        result = self.run("git", *words)
        assert result.exit_code == 0, result.output
        return result.stdout.strip()

    def sessionloop(self, *words, stdin="", cwd="."):
        """Run the program in this process, which is several times quicker than `spawn`."""
        with contextlib.chdir(self.path / cwd), CliRunner().isolation(input=stdin) as streams:
            code = run(list(words))
            sys.stdout.flush()
            sys.stderr.flush()
            return Result(code, streams[0].getvalue().decode(), streams[1].getvalue().decode())

    def spawn(self, *words, **options):
        return self.run(*PROGRAM, *words, **options)

    def ok(self, *words, **options):
        result = self.sessionloop(*words, **options)
        assert result.exit_code == 0, result.output
        return result

    def json(self, *words, **options):
        answer = self.sessionloop(*words, "--json", **options).json
        assert set(answer) <= DOCUMENTED_KEYS, "add the new key to scripts/reference.py"
        return answer

    def wrap_from(self, *words, **payload):
        return self.json("wrap", "--from", "-", *words, stdin=json.dumps(payload))

    def verdicts(self, *words):
        return {row["name"]: row["verdict"] for row in self.json("drift", *words)["drift"]}

    def rules(self, *words):
        """The rules that make `gate` refuse."""
        return {
            finding["rule"] for finding in self.json("gate", *words)["findings"] if finding["severity"] == "block"
        }

    def write(self, name, content, mode=None):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if mode:
            path.chmod(mode)

    def config(self, content):
        self.write(".sessionloop/config.yaml", content)

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def exists(self, name):
        return (self.path / name).exists()

    def commit(self, message="Work", files=None):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, target, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(target))
        return Repo(target)

    def files(self):
        """Every byte of the worktree."""
        paths = (path for path in self.path.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in paths}

    def copy_sample(self, name):
        shutil.copytree(ROOT / "tests/samples" / name / "repo", self.path, dirs_exist_ok=True)
        return json.loads((ROOT / "tests/samples" / name / "expect.json").read_text(encoding="utf-8"))


def on_a_terminal(repo, words, typed="", columns=0):
    """Everything that a person at a terminal would see. With 0 `columns`, the terminal does not tell its width."""
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, columns))
    with subprocess.Popen([*PROGRAM, *words], cwd=repo.path, stdin=theirs, stdout=theirs, stderr=theirs):
        os.close(theirs)
        os.write(ours, typed.encode())
        seen = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                seen += chunk
    os.close(ours)
    return seen.decode()
