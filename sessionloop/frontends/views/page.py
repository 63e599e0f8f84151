"""The record as one web page. Only this module imports the template engine."""

import base64
import hashlib
import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from sessionloop.base.core import assets, clock, text
from sessionloop.base.formats import escaping
from sessionloop.base.secrets.scan import redact
from sessionloop.frontends.views.excerpts import redact_all
from sessionloop.frontends.views.page_images import Images
from sessionloop.frontends.views.page_links import Links, Spot
from sessionloop.frontends.views.page_prose import ProseRenderer, prepare_source
from sessionloop.frontends.views.reply import Reply, describe_writes
from sessionloop.frontends.views.status import group_live, list_live_remarks
from sessionloop.repo.git import quoting
from sessionloop.repo.project.project import Project
from sessionloop.reports.timeline.page import PageContent

_SOMEONES_HOME = r"(?<![\w./-])(?:/home/|/Users/|[A-Z]:\\Users\\)[\w.-]+(?=[/\\])"


class _Card(NamedTuple):
    spot: Spot
    body: Markup


def render_page(project: Project, content: PageContent) -> str:
    style = assets.read("templates/page/page.css")
    script = assets.read("templates/page/page.js")
    scrub = cache(partial(_scrub, content))
    links = Links(content.entries, content.records, scrub)
    prose = ProseRenderer(links, Images(project, scrub), scrub)
    sources = redact_all([prepare_source(spot.entry) for spot in links.spots])
    cards = [_Card(spot, prose.render(spot, source)) for spot, source in zip(links.spots, sources, strict=True)]
    engine = Environment(
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=partial(_make_safe, scrub),
    )
    engine.filters.update(
        note=escaping.unescape,
        path=quoting.quote,
        counted=text.count,
        listed=text.join_first,
        group_live=group_live,
        remarks=list_live_remarks,
        # Half a secret would no longer be known for one.
        short=lambda value, width: text.shorten(scrub(value), width),
    )
    return engine.from_string(assets.read("templates/page/page.html")).render(
        content._asdict(),
        cards=cards,
        links=links,
        today=clock.today(),
        style=Markup(style),
        script=Markup(script),
        style_hash=_hash_for_policy(style),
        script_hash=_hash_for_policy(script),
    )


def render_saved_page(project: Project, content: PageContent, page: str) -> Reply:
    if content.left_out:
        project.warn(content.left_out)
    if content.target is None:
        return Reply(page, {"text": page}, is_verbatim=True)
    path = project.writer.format_path(content.target)
    entries = text.count(len(content.entries), "entry", "entries")
    return Reply(f"{describe_writes(project) or f'Unchanged: {path}'}, with {entries}", {"path": path})


def _scrub(content: PageContent, shown: str) -> str:
    for folder, short in content.folders:
        if folder in shown:
            shown = re.sub(rf"{re.escape(folder)}(?![\w-])", short, shown)
    if not content.is_local:
        shown = re.sub(_SOMEONES_HOME, "~", shown)
    return redact(text.clean(shown))


def _make_safe(scrub: Callable[[str], str], value: object) -> object:
    """Every value that the template prints passes through here, before it is escaped."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return scrub(value)
    return value


def _hash_for_policy(source: str) -> Markup:
    return Markup(base64.b64encode(hashlib.sha256(source.encode()).digest()).decode())
