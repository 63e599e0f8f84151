import shlex
from pathlib import Path

import pytest

from sessionloop.base.shell.listed import runs_listed
from sessionloop.base.shell.shell_script import list_commands


@pytest.mark.parametrize(
    "script, commands",
    [
        pytest.param(" \n", [], id="blank"),
        pytest.param("a 1; b && c | d\ne", [["a", "1"], ["b"], ["c"], ["d"], ["e"]], id="separators"),
        pytest.param("""cat 'b; c' "d | e"f""", [["cat", "b; c", "d | ef"]], id="quotes"),
        pytest.param("a # b; it's c\nd#e", [["a"], ["d#e"]], id="comment"),
        pytest.param("a \\\n b", [["a", "b"]], id="continued line"),
        pytest.param(
            "A=1 B='x y' a C=2",
            [["A=1", "B=x y", "a", "C=2"], ["B=x y", "a", "C=2"], ["a", "C=2"]],
            id="assignments",
        ),
        pytest.param("a <<-'END' | b\nc\n\tEND\nd", [["a"], ["b"], ["d"]], id="here-document"),
        pytest.param('a "$(b 1)"', [["b", "1"], ["a", "$(b 1)"]], id="substitution"),
        pytest.param("a '$(b)'", [["a", "$(b)"]], id="substitution in single quotes"),
        pytest.param("(a) `b`", [["a"], ["b"]], id="subshell and backticks"),
        pytest.param("/bin/sh -ec 'a; b'", [["/bin/sh", "-ec", "a; b"], ["a"], ["b"]], id="inner shell"),
    ],
)
def test_the_commands_of_a_script(script, commands):
    assert [command.words for command in list_commands(script, Path()) if not command.is_argument] == commands


def test_any_argument_may_start_a_command_up_to_a_program_that_only_reads():
    commands = list_commands("wrapper -x cat a", Path())
    assert [" ".join(command.words) for command in commands] == ["wrapper -x cat a", "-x cat a", "cat a"]


@pytest.mark.parametrize(
    "command, pattern",
    [
        ("/usr/bin/helm upgrade web", "helm upgrade"),
        ("deploy.sh", "./deploy.sh"),
        ("helm -n shop upgrade", "helm upgrade"),
        ("git push -q origin production", "git push production"),
        ("vercel site --prod", "vercel --prod"),
        ("ssh host 'cd x && ./deploy.sh prod'", "./deploy.sh prod"),
        ("uv run fab deploy", ".venv/bin/fab deploy"),
        ("npm run deploy -- prod", "npm run deploy prod"),
        ("npm run deploy x -- --prod", "npm run deploy -- --prod"),
        ("env STAGE=prod ./deploy.sh", "STAGE=prod ./deploy.sh"),
        ("ssh prod 'make deploy'", 'ssh prod "make deploy"'),
    ],
)
def test_a_command_is_like_a_pattern(command, pattern):
    assert runs_listed(shlex.split(command), pattern)


@pytest.mark.parametrize(
    "command, pattern",
    [
        ("helmfile upgrade", "helm upgrade"),
        ("helm", "helm upgrade"),
        ("helm upgrade --help", "helm upgrade"),
        ("helm diff upgrade", "helm upgrade"),
        ("git push production origin", "git push origin production"),
        ("npm run test -- deploy", "npm run deploy"),
        ("./deploy.sh staging --from prod", "./deploy.sh prod"),
        ("env STAGE=test ./deploy.sh", "STAGE=prod ./deploy.sh"),
        ("helm upgrade", " "),
    ],
)
def test_a_command_is_unlike_a_pattern(command, pattern):
    assert not runs_listed(shlex.split(command), pattern)
