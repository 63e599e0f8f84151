"""A check, a gate, a target or a rule's severity, as the config declares it."""

import re
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from sessionloop.base.formats.schema import Field

# Nothing, a number, or a percentage.
_TOLERANCE = r"(\d+(\.\d+)? ?%?)?"


class Check(NamedTuple):
    """A command or a preset, and how to judge what it prints. Each field's `doc` goes on the reference page."""

    run: Annotated[
        str, Field("The shell command. It runs at the repo's root, with no stdin.", is_short_form=True)
    ] = ""
    compare: Annotated[
        Literal["output", "exit", "number"],
        Field(
            "What is compared: the exit code and all output, the exit code alone, or the exit code and "
            "the first number printed."
        ),
    ] = "output"
    tolerance: Annotated[str, Field("How far a `number` may move: an amount, or a share like `5%`.")] = ""
    expect: Annotated[str | None, Field("What stdout must be. Such a check needs no baseline.")] = None
    min: Annotated[float | None, Field("The least that the number may be. It needs no baseline.")] = None
    max: Annotated[float | None, Field("The most that the number may be. It needs no baseline.")] = None
    grows: Annotated[
        bool, Field("The number may rise and never fall. Each wrap and deploy raises its baseline.")
    ] = False
    mask: Annotated[tuple[str, ...], Field("Regular expressions for further parts of the output to ignore.")] = ()
    exact: Annotated[bool, Field("Do not mask durations, ages and timestamps.")] = False
    timeout: Annotated[float, Field("The seconds after which the command and all that it started are ended.")] = 30
    preset: Annotated[
        Literal["terraform", "opentofu", "kubernetes", "helm", "pulumi"] | None,
        Field("A [ready-made command](checks.md#presets), in place of `run`."),
    ] = None
    dir: Annotated[str, Field("The folder of the Terraform module or Pulumi project.")] = "."
    namespace: Annotated[str, Field("The namespace, for the Kubernetes and Helm presets.")] = ""
    context: Annotated[str, Field("The kubeconfig context.")] = ""
    objects: Annotated[tuple[str, ...], Field("What to pass to `kubectl get`.")] = ()
    stack: Annotated[str, Field("The Pulumi stack.")] = ""

    @property
    def has_limits(self) -> bool:
        return self.min is not None or self.max is not None

    @property
    def reads_number(self) -> bool:
        return self.compare == "number" or self.has_limits or self.grows

    def validate(self) -> None:
        if (self.has_limits or self.grows) and (self.compare == "exit" or self.expect is not None or self.preset):
            raise ValueError("cannot have `min`, `max` or `grows` beside `compare: exit`, `expect` or `preset`")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("has a `min` above its `max`")
        has_command = bool(self.run.strip())
        has_preset = self.preset is not None
        if has_command == has_preset:
            raise ValueError("needs either `run` or `preset`")
        if not re.fullmatch(_TOLERANCE, self.tolerance):
            raise ValueError("has a `tolerance` that is neither a number nor a percentage like 5%")
        if self.timeout <= 0:
            raise ValueError("needs a `timeout` above 0 seconds")
        for pattern in self.mask:
            try:
                re.compile(pattern)
            except (re.error, OverflowError, RecursionError) as error:
                raise ValueError(f"has a `mask` that is not a regular expression: {error}") from error


class Target(NamedTuple):
    """A place that is deployed to."""

    env: Annotated[dict[str, str], Field("Variables that are set for its checks and its command.")] = {}
    checks: Annotated[
        tuple[str, ...] | None, Field("Those of the config's checks that apply to it. If not set, all do.")
    ] = None
    refs: Annotated[tuple[str, ...], Field("Refs, branch names or globs whose pushes deploy to it.")] = ()
    commands: Annotated[tuple[str, ...], Field("The commands that deploy to it.")] = ()
    scratch: Annotated[bool, Field("Any commit may replace what is live there, as on a preview server.")] = False

    def validate(self) -> None:
        for name, value in self.env.items():
            if not re.fullmatch(r"(?a)[A-Za-z_]\w*", name) or "\0" in value:
                raise ValueError(f"has `{name}` in its `env`, which cannot be a variable")


class CommandSource(StrEnum):
    """Where a command came from."""

    CONFIG = "config"
    HANDOFF = "handoff"
    LEDGER = "ledger"
    RESOURCE = "resource"


class Severity(StrEnum):
    BLOCK = "block"
    WARN = "warn"
    OFF = "off"
