"""What a forge does around a job: it merges on trial, checks out one commit, and reads the log and the summary."""

import os
import re
import subprocess
import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import yaml
from markdown_it import MarkdownIt

from tests.support import ROOT, Repo

OUR_MARKUP = {"text", "strong_open", "strong_close", "code_inline"}


def read_recipes():
    """The docs' recipes for GitHub and GitLab: for the push gate, for decisions' checks, and for a deploy."""
    return re.findall(r"(?s)```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(encoding="utf-8"))


def read_action():
    return yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))


def merge_on_trial(repo, branch, base="main"):
    repo.git("switch", "-q", "--detach", base)
    repo.git("merge", "-q", "--no-ff", "-m", "Trial", branch)
    repo.git("update-ref", "refs/remotes/pull/1/merge", "HEAD")
    repo.git("push", "-qf", "origin", "HEAD:refs/pull/1/merge", base)


def check_out(remote, folder, ref):
    folder.mkdir()
    ci = Repo(folder)
    ci.git("init", "-q")
    ci.git("remote", "add", "origin", remote.path.as_uri())
    if ref.startswith("refs/heads/"):
        name = ref.removeprefix("refs/heads/")
        ci.git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{ref}:refs/remotes/origin/{name}")
        ci.git("checkout", "-q", "-B", name, f"refs/remotes/origin/{name}")
    else:
        ci.git("fetch", "-q", "--no-tags", "--depth=1", "origin", f"+{ref}:refs/remotes/pull/1/merge")
        ci.git("checkout", "-q", "refs/remotes/pull/1/merge")
    return ci


@contextmanager
def serve_privately(remote, token):
    """The address of a local server that gives the remote only to a request with the token."""
    expected = ["Basic " + b64encode(f"x-access-token:{token}".encode()).decode()]

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            if self.headers.get_all("Authorization") != expected:
                self.send_error(403)
                return
            path, _, query = self.path.partition("?")
            request = {
                "GIT_PROJECT_ROOT": str(remote.path.parent),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            }
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            reply = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

        do_GET = do_POST = answer

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def list_commands(log):
    """The name and the properties of each workflow command. The older form `##[name]` may stand anywhere."""
    assert "##[" not in log
    commands = []
    for line in log.splitlines():
        if command := re.match(r"\s*::(\S+?)(?: (.*?))?::", line):
            commands.append(
                (command[1], dict(pair.split("=", 1) for pair in (command[2] or "").split(",") if pair))
            )
    return commands


def read_outside_code(markdown):
    """The text in which GitHub would look for mentions and addresses. Any markup but ours is a failure."""
    words = []
    for token in MarkdownIt().enable(["table", "strikethrough"]).parse(markdown):
        assert token.type not in ("html_block", "table_open", "blockquote_open", "hr")
        for child in token.children or ():
            assert child.type in OUR_MARKUP
            if child.type == "text":
                words.append(child.content)
    return "".join(words)
