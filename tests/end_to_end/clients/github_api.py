"""As much of GitHub's GraphQL API as `open-loops --github` makes `gh` use. It runs inside the sandbox.

The first argument is a JSON file with `issues`, which is null if they are off, `reviews`, and `pulls`, which has
the runs of each pull request. The rest is a command, which runs while this serves. gh speaks plain HTTP to the host
`github.localhost`, and comes here since this is its proxy.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOST = "github.localhost"
PORT = 8097
PAGE = 100


def build_item(number):
    return {"id": f"id{number}", "number": number, "title": "T", "url": f"http://{HOST}/o/r/{number}"}


def build_page(nodes, cursor=None):
    start = int(cursor or 0)
    info = {"hasNextPage": start + PAGE < len(nodes), "endCursor": str(start + PAGE)}
    return {"nodes": nodes[start : start + PAGE], "pageInfo": info}


def build_rollup(runs, query, cursor=None):
    """As on GitHub, a run has its event only for a query that asks for it."""
    if not re.search(r"\bevent\b", query):
        runs = json.loads(json.dumps(runs), object_hook=lambda node: {k: node[k] for k in node if k != "event"})
    rollup = {"contexts": build_page(runs, cursor)} if runs else None
    return {"statusCheckRollup": {"nodes": [{"commit": {"statusCheckRollup": rollup}}]}}


def build_search(nodes):
    return {"search": {"issueCount": len(nodes), **build_page(nodes)}}


def answer(world, query, variables):
    pulls = dict(enumerate(world["pulls"], 1))
    if "__type(" in query:
        # gh asks what this server supports.
        return {"WorkflowRun": {"fields": [{"name": "event"}]}} if "WorkflowRun" in query else {}
    if "viewer" in query:
        return {"viewer": {"login": "writer"}}
    if "hasIssuesEnabled" in query:
        nodes = list(map(build_item, world["issues"] or []))
        repository = {"hasIssuesEnabled": world["issues"] is not None}
        if "search(" in query:
            return {"repository": repository, **build_search(nodes)}
        return {"repository": {**repository, "issues": {"totalCount": len(nodes), **build_page(nodes)}}}
    if "review-requested" in json.dumps(variables):
        return build_search(list(map(build_item, world["reviews"])))
    if "search(" in query:
        return build_search([build_item(number) | build_rollup(runs, query) for number, runs in pulls.items()])
    if "pullRequest(" in query:
        return {"repository": {"pullRequest": build_item(variables["pr_number"])}}
    return {"node": build_rollup(pulls[int(variables["id"].removeprefix("id"))], query, variables.get("endCursor"))}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        data = answer(json.loads(Path(sys.argv[1]).read_bytes()), request["query"], request.get("variables") or {})
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())

    def log_message(self, *_):
        """The command's own stderr is what tests read."""


class Server(ThreadingHTTPServer):
    request_queue_size = 64


if __name__ == "__main__":
    threading.Thread(target=Server(("127.0.0.1", PORT), Handler).serve_forever, daemon=True).start()
    sys.exit(subprocess.run(sys.argv[2:]).returncode)
