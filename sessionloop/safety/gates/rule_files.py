"""What a gate rule is, and finding the rules that the files in `gates/rules/` declare."""

from types import ModuleType
from typing import NamedTuple

from sessionloop.base.core import plugins, text
from sessionloop.base.formats.schema import SourceLocation
from sessionloop.repo.project.check_config import Severity
from sessionloop.repo.project.faults import FaultKind
from sessionloop.repo.project.project import Project

_RULES_PACKAGE = "sessionloop.safety.gates.rules"


class Rule(NamedTuple):
    """`name` is what findings and the config's `rules:` call it, and `doc` is its line on the reference page.

    `severity` holds unless the config sets another. `severity_on_push` takes its place in the push gate.
    """

    name: str
    severity: Severity
    doc: str
    severity_on_push: Severity | None = None


# The deploy gate stands above the rule files, and reports under this name in a push.
DEPLOY_RULE = Rule("drift", Severity.BLOCK, "A push to a deploy ref that the deploy gate refuses.")


def load_rule_files() -> list[ModuleType]:
    """The files in `gates/rules/`, in the order in which they run."""
    return sorted(plugins.load_all(_RULES_PACKAGE), key=lambda rule_file: rule_file.ORDER)


def list_rules() -> list[Rule]:
    return [rule for rule_file in load_rule_files() for rule in rule_file.RULES] + [DEPLOY_RULE]


def check_rule_names(project: Project) -> None:
    """A misspelled name in the config would leave its rule as it was, unnoticed."""
    known = [rule.name for rule in list_rules()]
    for name in project.config.rules.keys() - known:
        with project.catch_fault(FaultKind.CONFIG):
            place = project.config.rule_locations.get(name, SourceLocation("the config", key=f"rules.{name}"))
            raise place.error("is not a rule", text.suggest_nearest(name, known))
