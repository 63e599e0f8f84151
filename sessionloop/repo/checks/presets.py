"""Checks and gates for well-known tools: the command to run, and the part of its answer that matters."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from sessionloop.base.core import text
from sessionloop.base.core.command_line import join_command
from sessionloop.base.core.files import MEGABYTE
from sessionloop.base.shell.pipelines import watch_stages
from sessionloop.repo.checks.masks import apply_masks
from sessionloop.repo.checks.run import describe_failure
from sessionloop.repo.project.check_config import Check

if TYPE_CHECKING:
    from sessionloop.base.core.process import Job, Outcome

# The presets that work like Terraform, each with its program.
TERRAFORMS = {"terraform": "terraform", "opentofu": "tofu"}

# What `plan -detailed-exitcode` exits with when it succeeds.
_PLAN_IS_EMPTY = 0
_PLAN_HAS_CHANGES = 2
_CHANGED_OUTSIDE = r"(?m)^ *# ((.+) has (?:changed|been deleted))"
_MOVED = r"(?m)^ *# .+ has moved to "
_OUTPUTS_HEADING = r"(?m)^Changes to Outputs:"
_NO_CHANGES = r"(?m)^No changes\. "
_LARGEST_ANSWER_MB = 100


class _HelmRelease(NamedTuple):
    namespace: str
    name: str
    revision: str
    status: str

    @property
    def full_name(self) -> str:
        return f"{self.namespace}/{self.name}"

    def __str__(self) -> str:
        return f"{self.full_name} revision {self.revision} {self.status}"


def build_command(check: Check) -> str:
    """The exact text that is approved and run."""
    if check.preset is None:
        return check.run
    if check.preset in TERRAFORMS:
        args = _build_terraform_args(TERRAFORMS[check.preset], check)
    elif check.preset == "kubernetes":
        args = _build_kubectl_args(check)
    elif check.preset == "helm":
        args = _build_helm_args(check)
    else:
        args = _build_pulumi_args(check)
    return join_command(args)


def build_job(check: Check, *, is_judged_by_exit: bool) -> "Job":
    from sessionloop.base.core.process import Job

    command = build_command(check)
    job = Job(command, check.timeout, approved_as=command)
    if check.preset:
        return job._replace(most_output=_LARGEST_ANSWER_MB * MEGABYTE)
    if sys.platform == "win32":
        return job
    return job._replace(command=watch_stages(command, is_judged_by_exit=is_judged_by_exit))


def extract_relevant_output(check: Check, outcome: "Outcome") -> "Outcome":
    """The outcome with only what someone changed on purpose left in it. Raises ValueError if it is unusable."""
    if check.preset is None:
        return outcome
    with _expect_documented_form():
        if check.preset in TERRAFORMS:
            return _judge_plan(check, outcome)
        if check.preset == "kubernetes":
            lines = sorted(_describe_kubernetes_objects(check, outcome))
        else:
            lines = sorted(apply_masks(str(release), check.mask) for release in _parse_helm_releases(outcome))
    return outcome._replace(stdout="\n".join(lines), stderr="")


def find_half_applied(check: Check, outcome: "Outcome") -> list[str]:
    """What a gate preset found unfinished. Raises ValueError if it could not look."""
    with _expect_documented_form():
        if check.preset == "helm":
            releases = [
                release for release in _parse_helm_releases(outcome) if not _is_masked(check, release.full_name)
            ]
            return [f"release {release}" for release in releases if release.status != "deployed"]
        return _list_pending_pulumi_operations(check, outcome)


def _build_terraform_args(program: str, check: Check) -> list[str]:
    plan = [program, f"-chdir={check.dir}", "plan", "-refresh-only", "-detailed-exitcode"]
    # Without a lock of its own, a plan that is killed at the timeout leaves no false trace.
    return [*plan, "-input=false", "-lock=false", "-no-color"]


def _build_kubectl_args(check: Check) -> list[str]:
    objects = check.objects or ("deployments,statefulsets,daemonsets",)
    args = ["kubectl", "get", *objects, "--output=json"]
    if check.namespace:
        args.append(f"--namespace={check.namespace}")
    if check.context:
        args.append(f"--context={check.context}")
    return args


def _build_helm_args(check: Check) -> list[str]:
    # Helm 3 hides pending releases by default, and Helm 4 has no --all, so the states are named.
    args = ["helm", "list", "--deployed", "--failed", "--pending", "--uninstalling", "--output=json"]
    if check.namespace:
        args.append(f"--namespace={check.namespace}")
    else:
        args.append("--all-namespaces")
    args.append("--max=10000")
    if check.context:
        args.append(f"--kube-context={check.context}")
    return args


def _build_pulumi_args(check: Check) -> list[str]:
    args = ["pulumi", "stack", "export", "--non-interactive", f"--cwd={check.dir}"]
    if check.stack:
        args.append(f"--stack={check.stack}")
    return args


@contextmanager
def _expect_documented_form() -> Iterator[None]:
    """JSON of another shape fails with one of these errors, wherever the reading code first trips over it."""
    try:
        yield
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("the answer is not in the documented form") from error


def _require_exit_code(outcome: "Outcome", *expected: int) -> None:
    if outcome.code not in expected:
        raise ValueError(f"could not look ({describe_failure(outcome)})")


def _parse_json(outcome: "Outcome") -> Any:
    _require_exit_code(outcome, 0)
    if outcome.overflow:
        raise ValueError(f"the answer is over {_LARGEST_ANSWER_MB} MB; narrow it with `namespace` or `objects`")
    return json.loads(outcome.stdout)


def _is_masked(check: Check, name: str) -> bool:
    return apply_masks(name, check.mask) != name


def _judge_plan(check: Check, outcome: "Outcome") -> "Outcome":
    """Keeps the lines like `aws_instance.web has changed`.

    A plan also exits 2 for a new output, for a `moved` block, and for a difference in the state that it does not
    count as a change itself, such as a data source's new value. Then it prints "No changes".
    """
    _require_exit_code(outcome, _PLAN_IS_EMPTY, _PLAN_HAS_CHANGES)
    resources, *outputs = re.split(_OUTPUTS_HEADING, outcome.stdout, maxsplit=1)
    changes = re.findall(_CHANGED_OUTSIDE, resources)
    if lines := [line for line, address in changes if not _is_masked(check, address)]:
        return outcome._replace(code=_PLAN_HAS_CHANGES, stdout="\n".join(lines), stderr="")
    is_explained = changes or outputs or re.search(_MOVED, resources) or re.search(_NO_CHANGES, resources)
    if outcome.code == _PLAN_IS_EMPTY or (is_explained and not outcome.overflow):
        return outcome._replace(code=_PLAN_IS_EMPTY, stdout="no changes", stderr="")
    return outcome._replace(stdout="the plan has changes", stderr="")


def _describe_kubernetes_objects(check: Check, outcome: "Outcome") -> list[str]:
    answer = _parse_json(outcome)
    # Asked for one object by name, kubectl prints it without a list around it.
    return [_describe_kubernetes_object(check, item) for item in answer.get("items", [answer])]


def _describe_kubernetes_object(check: Check, item: dict[str, Any]) -> str:
    """A mask applies to this line, and to the JSON that its digest is made from."""
    metadata = item["metadata"]
    desired = {key: value for key, value in item.items() if key not in ("metadata", "status")}
    description = f"{item['kind']}/{metadata['name']}"
    if "replicas" in item.get("spec", {}):
        replicas = f" replicas={item['spec']['replicas']}"
        description += replicas
        if not apply_masks(description, check.mask).endswith(replicas):
            desired["spec"] = {**item["spec"], "replicas": None}
    content = apply_masks(json.dumps(desired, sort_keys=True), check.mask)
    if item["kind"] == "Secret":
        # A Secret's values would make even a digest of them worth attacking.
        content = str(metadata.get("resourceVersion"))
    return apply_masks(f"{description} spec={text.digest(metadata.get('namespace'), content, size=6)}", check.mask)


def _parse_helm_releases(outcome: "Outcome") -> list[_HelmRelease]:
    rows = _parse_json(outcome) or []
    return [_HelmRelease(row["namespace"], row["name"], row["revision"], row["status"]) for row in rows]


def _list_pending_pulumi_operations(check: Check, outcome: "Outcome") -> list[str]:
    deployment = _parse_json(outcome).get("deployment") or {}
    kinds = [
        (operation["resource"]["urn"], operation["type"])
        for operation in deployment.get("pending_operations") or []
    ]
    return [f"{urn} is still {kind}" for urn, kind in kinds if not _is_masked(check, urn)]
