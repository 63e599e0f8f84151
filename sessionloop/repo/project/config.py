"""Settings. Each is declared once, here; the reference page is generated from these declarations."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath, PureWindowsPath
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from sessionloop.base.core import files, text, user_dirs
from sessionloop.base.core.errors import BadInput, Failure
from sessionloop.base.formats import schema
from sessionloop.base.formats.schema import Field
from sessionloop.base.formats.textfile import TextFile
from sessionloop.repo.project.check_config import Check, Severity, Target
from sessionloop.repo.project.faults import FaultKind
from sessionloop.repo.project.layout import Layout

if TYPE_CHECKING:
    from sessionloop.repo.project.project import Project

CONFIG_PATH = user_dirs.REPO_CONFIG
CHECK_PRESETS = ("terraform", "opentofu", "kubernetes", "helm")
GATE_PRESETS = ("pulumi", "helm")

# Reads a config, given the most bytes that it may have.
_ReadUpTo = Callable[[int], bytes | None]


# The `check` of a setting is called with its value, the YAML that the value was made from, and where that stands.


def _check_relative(path: str, _raw: object, location: schema.SourceLocation) -> None:
    is_absolute = bool(PureWindowsPath(path).anchor)
    if is_absolute or ".." in PurePosixPath(path).parts or "\0" in path:
        raise location.error("must stay inside the repo", "give a path relative to the repo's root")


def _check_inside_repo(path: str, raw: object, location: schema.SourceLocation) -> None:
    _check_relative(path, raw, location)
    if path.removeprefix("./").lower() == "next_session.md":
        raise location.error("is the handoff, which every stop replaces", "name another file")


def _check_presets(
    allowed: tuple[str, ...], checks: dict[str, Check], raw: dict[str, Any], location: schema.SourceLocation
) -> None:
    for name, check in checks.items():
        check_location = location.inside(raw, name)
        _check_inside_repo(check.dir, None, check_location)
        if check.preset and check.preset not in allowed:
            raise check_location.error(
                f"cannot use the preset `{check.preset}`", f"use one of {', '.join(allowed)}"
            )


class Allow(NamedTuple):
    """The findings that the gates let through."""

    paths: tuple[str, ...] = ()
    fingerprints: tuple[str, ...] = ()


class Config(NamedTuple):
    layout: Annotated[Layout, Field("Where [notes are kept](teams.md). `init` sets this.")] = Layout.ROOT
    trunk: Annotated[
        str,
        Field(
            "The branch that work is merged into, as `develop`, or with [its remote](teams.md#the-trunk), as "
            "`upstream/main`. If not set, it is the remote's default branch, or else `main` or `master`."
        ),
    ] = ""
    ledger: Annotated[
        str,
        Field(
            "The file or folder that holds the decisions. If not set, it is searched for.", check=_check_inside_repo
        ),
    ] = ""
    journal: Annotated[
        str,
        Field(
            "The journal's path. If not set, it is `UPDATES.md`, unless that holds something else.",
            check=_check_inside_repo,
        ),
    ] = ""
    handoff: Annotated[
        str,
        Field(
            "The [existing handoff](daily.md#if-you-already-have-a-handoff) to start from, and to watch for "
            "changes. No other is then named. If not set, it is searched for.",
            check=_check_relative,
        ),
    ] = ""
    dirty: Annotated[
        Literal["warn", "refuse"], Field("Whether ordinary uncommitted changes `warn` or `refuse` a wrap.")
    ] = "warn"
    rules: Annotated[
        dict[str, Severity],
        Field("What to do when each of the [rules](#rules) finds something."),
    ] = {}
    allow: Annotated[Allow, Field("Findings to let through: `paths` (globs) and `fingerprints`.")] = Allow()
    checks: Annotated[
        dict[str, Check],
        Field(
            "The checks that `drift` runs, each under a name of your choice.",
            check=partial(_check_presets, CHECK_PRESETS),
        ),
    ] = {}
    gates: Annotated[
        dict[str, Check],
        Field(
            "Custom gates: commands that must succeed and print nothing before a wrap or a push.",
            check=partial(_check_presets, GATE_PRESETS),
        ),
    ] = {}
    deploy_refs: Annotated[
        tuple[str, ...], Field("Refs, branch names or globs whose pushes must pass the deploy gate.")
    ] = ()
    deploy_commands: Annotated[
        tuple[str, ...], Field("Commands that an agent may run only if they pass the deploy gate.")
    ] = ()
    targets: Annotated[
        dict[str, Target], Field("The places that you deploy to, each under a name of your choice.")
    ] = {}
    share_deploys: Annotated[
        bool, Field("Keep the targets' deploy log on the trunk's remote too, for teammates and CI.")
    ] = False
    send: Annotated[
        bool,
        Field("Have every `wrap` and `checkpoint` [send the work](backups.md), as `--send` does.", personal=True),
    ] = False
    send_to: Annotated[
        str, Field("The remote, by name or URL, that sent work goes to and is taken from.", personal=True)
    ] = ""
    mode: Annotated[
        Literal["careful", "auto"],
        Field("When a goal is achieved, an agent offers a wrap (`careful`) or makes one (`auto`)."),
    ] = "careful"
    shutdown: Annotated[str, Field("A command to run when a tracked session is closed.")] = ""
    agents_md: Annotated[
        Literal["propose", "write"],
        Field("Whether a deferred wrap may `write` facts to AGENTS.md.", user_only=True),
    ] = "propose"
    summarizer: Annotated[
        str,
        Field("A command that improves the notes that a deferred wrap takes from a transcript.", user_only=True),
    ] = ""
    summarizer_timeout: Annotated[float, Field("The seconds that the summarizer may take.", user_only=True)] = 60
    memory_scope: Annotated[
        Literal["project", "all"],
        Field("Whether memory is read from this `project` or from `all`.", user_only=True),
    ] = "project"
    # Where each of `rules` stands. Only the gates know their names, and can tell a mistake.
    rule_locations: Annotated[dict[str, schema.SourceLocation], Field(is_data=False)] = {}


def load_config(project: "Project", read: _ReadUpTo | None = None) -> Config:
    """The private store's settings over the repo's, and those over the user's. `read` stands in for the repo's."""
    read = read or partial(project.read_bytes, CONFIG_PATH)
    config = _add_settings(project, load_user_config(project), CONFIG_PATH, read)
    if private := project.private.find_config():
        config = _add_settings(project, config, project.writer.format_path(private), partial(files.read, private))
    if project.folder != project.root:
        from sessionloop.repo.project.nested_config import describe_nested, list_configs_overhead

        for path in list_configs_overhead(project):
            project.warn(describe_nested(path))
    with project.catch_fault(FaultKind.CONFIG):
        _check_targets(config)
    if project.tolerates_faults:
        return _drop_unusable_places(project, config)
    return config


def _add_settings(project: "Project", config: Config, shown_path: str, read: _ReadUpTo) -> Config:
    """Settings that count only in the user's config get a warning."""
    repo_settings = _load_settings(project, shown_path, read)
    overrides = {}
    fields = {name: field for name, _, field in schema.list_declarations(Config).values()}
    for name in repo_settings:
        field = fields.get(name, Field())
        if field.user_only or (field.personal and shown_path == CONFIG_PATH):
            project.warn(f"{shown_path}: `{name}` counts only in {user_dirs.user_config()}; ignored")
        elif isinstance(repo_settings[name], dict):
            # Rules, checks, gates and targets are merged by name.
            overrides[name] = getattr(config, name) | repo_settings[name]
        else:
            overrides[name] = repo_settings[name]
    return config._replace(**overrides)


def _check_targets(config: Config) -> None:
    """A target may name a check of another config file, so this waits until all are read."""
    for name, target in config.targets.items():
        for check in target.checks or ():
            if check not in config.checks:
                cause = f"the config's target `{name}` names the check `{check}`, and there is none"
                raise BadInput(cause, text.suggest_nearest(check, config.checks))


def load_user_config(project: "Project") -> Config:
    path = user_dirs.user_config()
    return Config(**_load_settings(project, str(path), partial(files.read, path)))


def read_personal_trunk(project: "Project") -> str:
    """The setting as the private config or the user's has it. No commit can change those."""
    config = load_user_config(project)
    if private := project.private.find_config():
        config = _add_settings(project, config, project.writer.format_path(private), partial(files.read, private))
    return config.trunk


def _drop_unusable_places(project: "Project", config: Config) -> Config:
    """A ledger or journal that leads into `.git`, or through a link out of the repo, would fail every reader."""
    return config._replace(
        ledger=_accept_place(project, "ledger", config.ledger),
        journal=_accept_place(project, "journal", config.journal),
    )


def _accept_place(project: "Project", name: str, path: str) -> str:
    with project.catch_fault(FaultKind.CONFIG):
        if project.contains_path(path):
            return path
        raise Failure(
            f"the config's `{name}`, {path}, leads out of the repo's files", "change the path or the link"
        )
    return ""


def _load_settings(project: "Project", shown_path: str, read: _ReadUpTo) -> dict[str, Any]:
    """Only the settings that the file gives, so that a default in one file hides nothing in the other."""
    with project.catch_fault(FaultKind.CONFIG):
        return _parse_settings(read(files.MEGABYTE), shown_path)
    return _salvage_settings(read)


def _parse_settings(content: bytes | None, shown_path: str) -> dict[str, Any]:
    if not content:
        return {}
    from sessionloop.repo.project.cached_yaml import load_yaml

    return _check_settings(load_yaml(TextFile(content).text, shown_path), shown_path)


def _check_settings(raw: Any, shown_path: str) -> dict[str, Any]:
    config = schema.from_data(Config, raw, shown_path)
    names = [schema.to_snake_case(key) for key, value in (raw or {}).items() if value is not None]
    settings = {name: getattr(config, name) for name in names}
    if rules := (raw or {}).get("rules"):
        place = schema.SourceLocation(shown_path).inside(raw, "rules")
        settings["rule_locations"] = {name: place.inside(rules, name) for name in rules}
    return settings


def _salvage_settings(read: _ReadUpTo) -> dict[str, Any]:
    """The settings of a broken file that are valid by themselves. `journal` and `ledger` matter most."""
    from sessionloop.repo.project.broken_config import split_settings

    try:
        content = TextFile(read(files.RECORD_LIMIT) or b"").text
    except Failure:
        return {}
    settings: dict[str, Any] = {}
    for raw in split_settings(content, Config._fields):
        with suppress(BadInput):
            settings |= _check_settings(raw, "a setting")
    return settings
