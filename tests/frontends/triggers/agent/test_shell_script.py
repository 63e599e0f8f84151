from pathlib import Path

import pytest

from sessionloop.base.shell.shell_script import list_commands
from sessionloop.frontends.triggers.agent.deploy_list import is_command_like


@pytest.mark.parametrize(
    "script, commands",
    [
        pytest.param(" \n", [], id="blank"),
        pytest.param("a 1; b && c | d\ne", [["a", "1"], ["b"], ["c"], ["d"], ["e"]], id="separators"),
        pytest.param("""a 'b; c' "d | e"f""", [["a", "b; c", "d | ef"]], id="quotes"),
        pytest.param("a # b; it's c\nd#e", [["a"], ["d#e"]], id="comment"),
        pytest.param("a \\\n b", [["a", "b"]], id="continued line"),
        pytest.param("A=1 B='x y' a C=2", [["a", "C=2"]], id="assignments"),
        pytest.param("a <<-'END' | b\nc\n\tEND\nd", [["a"], ["b"], ["d"]], id="here-document"),
        pytest.param('a "$(b 1)"', [["b", "1"], ["a", "$(b 1)"]], id="substitution"),
        pytest.param("a '$(b)'", [["a", "$(b)"]], id="substitution in single quotes"),
        pytest.param("(a) `b`", [["a"], ["b"]], id="subshell and backticks"),
        pytest.param("nice -5 a", [["nice", "-5", "a"], ["a"]], id="wrapper"),
        pytest.param("/bin/sh -ec 'a; b'", [["/bin/sh", "-ec", "a; b"], ["a"], ["b"]], id="inner shell"),
    ],
)
def test_the_commands_of_a_script(script, commands):
    assert [command.words for command in list_commands(script, Path())] == commands


@pytest.mark.parametrize(
    "command, pattern",
    [
        ("/usr/bin/helm upgrade web", "helm upgrade"),
        ("deploy.sh", "./deploy.sh"),
        ("helm -n shop upgrade", "helm upgrade"),
        ("git push -q origin production", "git push production"),
        ("vercel site --prod", "vercel --prod"),
    ],
)
def test_a_command_is_like_a_pattern(command, pattern):
    assert is_command_like(command.split(), pattern.split())


@pytest.mark.parametrize(
    "command, pattern",
    [
        ("helmfile upgrade", "helm upgrade"),
        ("helm", "helm upgrade"),
        ("helm upgrade --help", "helm upgrade"),
        ("helm diff upgrade", "helm upgrade"),
        ("git push production origin", "git push origin production"),
    ],
)
def test_a_command_is_unlike_a_pattern(command, pattern):
    assert not is_command_like(command.split(), pattern.split())
