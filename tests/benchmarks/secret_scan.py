"""The secret scan's figures: what it blocks in public repos, which samples it catches, and how fast it is.

The method is in docs/security.md. Its 24 public repos, on GitHub, are:

paperless-ngx/paperless-ngx, fastapi/full-stack-fastapi-template, mealie-recipes/mealie,
cookiecutter/cookiecutter-django, linkwarden/linkwarden, karakeep-app/karakeep, vercel/ai-chatbot,
usememos/memos, pocketbase/pocketbase, knadh/listmonk, binwiederhier/ntfy, LemmyNet/lemmy, launchbadge/sqlx,
docusealco/docuseal, maybe-finance/maybe, BookStackApp/BookStack, koel/koel, jellyfin/jellyfin, Sonarr/Sonarr,
AntennaPod/AntennaPod, tuskyapp/Tusky, Dimillian/IceCubesApp, livebook-dev/livebook,
terraform-aws-modules/terraform-aws-eks.
"""

import argparse
import random
import re
import string
import subprocess
import sys
import sysconfig
import timeit
from collections import Counter
from functools import partial
from pathlib import Path

import yaml

sys.path.insert(0, str(Path(__file__).parents[2]))

from sessionloop.base.secrets import scan
from sessionloop.safety.gates.content.decoding import is_compressed
from sessionloop.safety.gates.content.new_hits import find_new_hits
from tests.support import noise

ALPHABETS = {
    "letters and digits": string.ascii_letters + string.digits,
    "letters, digits and punctuation": string.ascii_letters + string.digits + "!#$%&()*+,-.:;<=>?@[]^_{|}~",
    "small letters and digits": string.ascii_lowercase + string.digits,
}
SETTINGS = {
    "beside a name": 'api_key = "{}"\n',
    "under a service's name": 'acme_key = "{}"\n',
    "bare": 'connect("{}")\n',
}
SHORTEST_SAMPLE = 16
# The mode, the blob before, the blob after and the path, in the output of `git diff-tree -z`.
CHANGE = r":\d+ (\d+) (\w+) (\w+) \w+\0([^\0]+)\0"


def git(git_dir, *words):
    return subprocess.check_output(["git", "-C", git_dir, *words], input="", text=True, errors="replace")


def read_blob(reader, blob):
    """In one chunk, which is empty if the clone lacks the blob."""
    reader.stdin.write(f"{blob}\n".encode())
    reader.stdin.flush()
    size = reader.stdout.readline().split()[-1]
    if size == b"missing":
        return [b""]
    return [reader.stdout.read(int(size) + 1)[:-1]]


def list_blocks(git_dir, reader, *revisions):
    """The path and the hit of each secret that blocks, in the difference between two trees or in one commit."""
    changes = git(git_dir, "diff-tree", "-r", "-z", "--no-commit-id", *revisions)
    for mode, old, new, path in re.findall(CHANGE, changes):
        if mode.startswith("100") and not is_compressed(path):
            before = [partial(read_blob, reader, old)] if old.strip("0") else []
            hits = find_new_hits(path, partial(read_blob, reader, new), before, is_tracked=True)
            yield from ((path, hit) for hit in hits if hit.rule == "secret")


def count_blocks(args):
    for git_dir in args.repos:
        empty_tree = git(git_dir, "hash-object", "-t", "tree", "--stdin").strip()
        commits = git(git_dir, "log", "--no-merges", "--min-parents=1", "--format=%h", f"-{args.commits}").split()
        command = ["git", "-C", git_dir, "cat-file", "--batch"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as reader:
            in_tree = list(list_blocks(git_dir, reader, empty_tree, "HEAD"))
            in_commits = {commit: list(list_blocks(git_dir, reader, commit)) for commit in commits}
        head = git(git_dir, "rev-parse", "--short", "HEAD").strip()
        blocked = sum(map(bool, in_commits.values()))
        print(f"{git_dir} at {head}: {len(in_tree)} blocks in the tree; {blocked} of {len(commits)} commits block")
        if args.list:
            for place, blocks in {"HEAD": in_tree, **in_commits}.items():
                for path, hit in blocks:
                    print(f"  {place}\t{path}\t{hit.line}\t{hit.description}")


def list_samples(folder):
    """From each rule, the match in the first example that its pattern matches. Group 1 is the secret."""
    for path in sorted(folder.rglob("*.y*ml")):
        for rule in yaml.safe_load(path.read_bytes()).get("rules", []):
            match = rule.get("visible", True) and match_example(rule)
            if match and match.re.groups and len(match[1] or "") >= SHORTEST_SAMPLE:
                yield match


def match_example(rule):
    """None also if Python cannot read the pattern."""
    try:
        pattern = re.compile(rule["pattern"].strip())
    except re.error:
        return None
    return next(filter(None, (pattern.search(str(example)) for example in rule.get("examples") or [])), None)


def redraw(match):
    """The secret with a random character wherever its rule takes one. Many examples are typed, as `abcd1234` is."""
    chance = random.Random(match[1])
    classes = (string.digits, string.ascii_lowercase, string.ascii_uppercase)
    alphabet = "".join(characters for characters in classes if set(characters) & set(match[1]))
    text = match.string
    for at in range(*match.span(1)):
        for character in chance.sample(alphabet, len(alphabet)) if text[at].isalnum() else ():
            changed = text[:at] + character + text[at + 1 :]
            again = match.re.match(changed, match.start())
            if again and again.span(1) == match.span(1) and character != text[at].swapcase():
                text = changed
                break
    return text[slice(*match.span(1))]


def count_samples(args):
    samples = list(list_samples(args.folder))
    caught = Counter()
    for match in samples:
        for source, secret in {"as given": match[1], "redrawn": redraw(match)}.items():
            for setting, form in SETTINGS.items():
                caught[f"{source}, {setting}"] += bool(scan.find(form.format(secret).encode()))
    for name, count in caught.items():
        print(f"{name}: {count} of {len(samples)} ({count / len(samples):.0%})")


def count_random_values(_):
    for name, alphabet in ALPHABETS.items():
        for length in (16, 32):
            lines = [f"password = '{noise(length, alphabet, seed)}'".encode() for seed in range(1000)]
            print(f"{sum(bool(scan.find(line)) for line in lines)} of 1000 random values of {length} {name}")


def measure_speed(_):
    paths = Path(sysconfig.get_path("stdlib")).rglob("*.py")
    files = [path.read_bytes() for path in paths if "site-packages" not in path.parts]
    seconds = min(timeit.repeat(lambda: list(map(scan.find, files)), number=1, repeat=7))
    megabytes = sum(map(len, files)) / 1e6
    print(f"{megabytes:.1f} MB in {len(files)} files: {megabytes / seconds:.1f} MB/s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    repos = commands.add_parser("repos", help="count what blocks in each repo")
    repos.add_argument("--commits", type=int, default=200, help="how many recent commits to judge")
    repos.add_argument("--list", action="store_true", help="print each place that blocks")
    repos.add_argument("repos", nargs="+", metavar="GIT_DIR")
    repos.set_defaults(run=count_blocks)
    samples = commands.add_parser("samples", help="try the examples in a folder of Kingfisher's rules")
    samples.add_argument("folder", type=Path)
    samples.set_defaults(run=count_samples)
    commands.add_parser("random", help="try random passwords").set_defaults(run=count_random_values)
    commands.add_parser("speed", help="scan Python's standard library").set_defaults(run=measure_speed)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
