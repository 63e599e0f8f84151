"""A record's Markdown as HTML, much as a forge shows it. Only this module imports the Markdown library."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from sessionloop.base.core import text
from sessionloop.base.core.errors import Failure
from sessionloop.base.formats import escaping, markdown, yaml
from sessionloop.frontends.views.page_images import Images
from sessionloop.frontends.views.page_links import Links, Spot, locate_linked, make_forge_slug
from sessionloop.records.ledger.styles.markups import Markdown, choose_markup
from sessionloop.records.ledger.styles.page import read_front_matter
from sessionloop.reports.timeline.entry import TimelineEntry

_WEB = re.compile(r"(?i)https://[^\s/]")
_HAS_SCHEME = re.compile(r"(?i)[a-z][a-z0-9+.-]*:|//")
_ADDRESS_OR_NAME = re.compile(
    r"(?<![\w/.@-])(https://(?:[^\s<>\"`()\[\]]|\([^\s<>()]*\))+(?<![.,;:!?'*_~])"
    r"|(?:(?:[A-Za-z]{1,12}-|[A-Z]{1,12}|ADR )\d{1,6}(?:@[0-9a-f]{7})?|@[0-9a-f]{7})(?![\w@-]|\.\w))"
)
# An entry's title is an h3.
_TOP_LEVEL = 4
_LONGEST_ADDRESS = 2000
_LONGEST_LIST = 15
_ITEMS_ABOVE_FOLD = 10
_SHOWN_IN_THE_ROW = ("title", "date", "id")


def prepare_source(entry: TimelineEntry) -> str:
    """Its Markdown, without the comments that stand alone, and with front matter as a table."""
    lines = text.clean(entry.source).split("\n")
    markup = choose_markup(entry.path)
    if not isinstance(markup, Markdown):
        return "\n".join(map(_restore_code, lines, markup.make_page(lines).shown))
    if entry.decision and lines[0].startswith("|"):
        in_row = (entry.title, entry.id, entry.day)
        return text.join_paragraphs(*(cell for cell in markdown.parse_cells(lines[0]) if cell not in in_row))
    if lines[0] == entry.title:
        del lines[0]
    if front_matter := read_front_matter(lines):
        del lines[: len(front_matter) + 2]
    for block in markdown.find_blocks(list(lines)):
        if not block.is_fence and not lines[block.first].startswith(("    ", "\t")):
            rest = lines[block.last].partition("-->")[2]
            lines[block.first : block.last + 1] = [""] * (block.last - block.first) + [rest]
    return text.join_paragraphs(_tabulate(front_matter), "\n".join(lines))


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """One definition can be used any number of times, and each use repeats its address."""
        return len(url) <= _LONGEST_ADDRESS and super().validateLink(url)


class ProseRenderer:
    def __init__(self, links: Links, images: Images, scrub: Callable[[str], str]) -> None:
        self._links = links
        self._images = images
        self._scrub = scrub
        self._parser = _Parser("commonmark", {"html": False}).enable(["table", "strikethrough"])
        self._parser.inline.ruler.before("autolink", "comment", _skip_comment)

    def render(self, spot: Spot, source: str) -> Markup:
        tokens = _drop_title(self._parser.parse(source), spot.entry)
        for token in tokens:
            # The page's policy allows no `style`, which an aligned column would get.
            token.attrs.pop("style", None)
            token.info = ""
            if token.children:
                token.children = list(self._resolve_images(spot, token.children))
        self._scrub_tokens(tokens)
        headings = _place_headings(tokens, spot)
        for token in tokens:
            if token.children:
                token.children = list(self._resolve_links(spot, token.children, headings))
                _keep_line_breaks(token.children, everywhere=spot.entry.decision is None)
        return Markup(self._parser.renderer.render(list(_fold_lists(tokens)), self._parser.options, {}))

    def _resolve_images(self, spot: Spot, children: list[Token]) -> Iterator[Token]:
        """One that is not embedded becomes a link, so nothing is loaded unless the reader asks."""
        for child in children:
            if child.type != "image":
                yield child
                continue
            address, label = str(child.attrs["src"]), self._scrub(_read_as_shown(child))
            embedded = None
            if not _HAS_SCHEME.match(address):
                embedded = self._images.embed(spot.records.source, locate_linked(spot, address))
            if embedded:
                yield Token("image", "img", 0, attrs={**embedded}, children=[_make_text(label)])
            else:
                yield from _make_link(address, f"image: {label}" if label else "image")

    def _scrub_tokens(self, tokens: list[Token]) -> None:
        """Judge the text as a reader will see it. Escapes and emphasis can break up a secret in the source."""
        seen = [_read_as_shown(token) for token in tokens]
        whole = "\n".join(seen)
        if self._scrub(whole) == whole:
            return
        for token, shown in zip(tokens, seen, strict=True):
            if (scrubbed := self._scrub(shown)) != shown:
                token.content = scrubbed
                for child in token.children or ():
                    child.content = self._scrub(child.content)
                if _read_as_shown(token) != scrubbed:
                    token.children = [_make_text(scrubbed)]

    def _resolve_links(self, spot: Spot, children: list[Token], headings: dict[str, str]) -> Iterator[Token]:
        """A link that leads nowhere on the page or the web is text, with its target behind it."""
        depth = 0
        for child in self._add_bare_links(spot, children):
            depth += {"link_open": 1, "link_close": -1}.get(child.type, 0)
            if child.type == "link_open" and depth == 1:
                typed = str(child.attrs["href"])
                href = child.meta.get("href") or self._choose_href(spot, typed, headings)
                if href:
                    yield Token("link_open", "a", 1, attrs={"href": href})
            elif child.type == "link_close" and depth == 0:
                if href:
                    yield child
                elif child.markup != "autolink" and typed:
                    yield _make_text(f" ({self._scrub(unquote(typed))})")
            elif child.type not in ("link_open", "link_close"):
                yield child

    def _add_bare_links(self, spot: Spot, children: list[Token]) -> Iterator[Token]:
        """An address, or a decision's name, that stands in the text."""
        depth = 0
        for child in children:
            depth += {"link_open": 1, "link_close": -1}.get(child.type, 0)
            if depth or child.type != "text":
                yield child
                continue
            for place, piece in enumerate(_ADDRESS_OR_NAME.split(child.content)):
                if place % 2 and _WEB.match(piece):
                    yield from _make_link(piece, piece, is_bare=True)
                elif place % 2 and (named := self._links.find_named(spot, piece)) and named is not spot:
                    yield from _make_link(piece, piece, href=named.href)
                else:
                    yield _make_text(piece)

    def _choose_href(self, spot: Spot, typed: str, headings: dict[str, str]) -> str:
        if _WEB.match(typed):
            plain = unquote(typed)
            return typed if self._scrub(plain) == plain and "[REDACTED]" not in plain else ""
        if _HAS_SCHEME.match(typed):
            return ""
        fragment = unquote(typed.partition("#")[2]).lower()
        if locate_linked(spot, typed) == spot.path and fragment in headings:
            return "#" + quote(headings[fragment], safe="@/")
        linked = self._links.find_linked(spot, typed)
        return linked.href if linked else ""


def _restore_code(line: str, shown: str) -> str:
    """The ledger's readers are shown no code block, and no comment."""
    if not shown and re.search(r"[^\W_]", line) and not line.startswith("//"):
        return f"    {line}"
    return shown


def _tabulate(front_matter: list[str]) -> str:
    values: object = {}
    with suppress(Failure):
        values = yaml.load("\n".join(front_matter), "front matter") if front_matter else {}
    if not isinstance(values, dict):
        return ""
    cells = {}
    for key, value in values.items():
        items = value if isinstance(value, list) else [value]
        if key not in _SHOWN_IN_THE_ROW and (shown := [item for item in items if item and isinstance(item, str)]):
            cells[escaping.escape_line(str(key))] = ", ".join(shown)
    return markdown.render_table(list(cells), [list(cells.values())] if cells else [])


def _skip_comment(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("<!--", state.pos) or _find_last_closer(state.src) < state.pos:
        return False
    end = state.src.find("-->", state.pos + 2, state.posMax)
    if end >= 0:
        state.pos = end + len("-->")
    return end >= 0


@lru_cache(maxsize=1)
def _find_last_closer(paragraph: str) -> int:
    """Comments that never close would each search to the end."""
    return paragraph.rfind("-->")


def _drop_title(tokens: list[Token], entry: TimelineEntry) -> list[Token]:
    """The row above shows it."""
    if entry.source.startswith(f"{entry.title}\n\n"):
        return tokens
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            has_title = text.keep_letters(entry.title) in text.keep_letters(tokens[at + 1].content)
            if has_title or (at == 0 and entry.source.startswith("#")):
                return tokens[:at] + tokens[at + 3 :]
            break
    return tokens


def _place_headings(tokens: list[Token], spot: Spot) -> dict[str, str]:
    """Move them below the entry's title. The id of each, by the name that a forge would give it."""
    levels = sorted({token.tag for token in tokens if token.type == "heading_open"})
    ids: dict[str, str] = {}
    for at, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(_TOP_LEVEL + levels.index(token.tag), 6)}"
        if token.type == "heading_open" and (slug := make_forge_slug(_read_as_shown(tokens[at + 1]))) not in ids:
            token.attrs["id"] = ids[slug] = f"{spot.anchor}/{slug}"
    return ids


def _keep_line_breaks(children: list[Token], *, everywhere: bool) -> None:
    """A note's lines are as they were typed. A decision's flow together, up to the next label."""
    for at, child in enumerate(children):
        if child.type == "softbreak":
            start = "".join(following.markup or following.content for following in children[at + 1 : at + 3])
            if everywhere or re.match(r"\*\*|[A-Z][\w -]{0,30}:", start):
                child.type = "hardbreak"


def _fold_lists(tokens: list[Token]) -> Iterator[Token]:
    items: list[int] = []
    opening = None
    start = 0
    for at, token in enumerate(tokens):
        if token.level == 0 and token.type.endswith("_list_open"):
            opening, items = token, []
        elif token.level == 1 and token.type == "list_item_open":
            items.append(at)
        elif opening and token.level == 0 and token.type.endswith("_list_close") and len(items) > _LONGEST_LIST:
            fold = items[_ITEMS_ABOVE_FOLD]
            more = f'<details class="more"><summary>{len(items) - _ITEMS_ABOVE_FOLD} more</summary>'
            number = {"start": int(opening.attrs.get("start", 1)) + _ITEMS_ABOVE_FOLD}
            yield from (*tokens[start:fold], token, Token("html_block", "", 0, content=more))
            yield opening.copy(attrs=number) if opening.tag == "ol" else opening
            yield from (*tokens[fold : at + 1], Token("html_block", "", 0, content="</details>"))
            start = at + 1
    yield from tokens[start:]


def _read_as_shown(token: Token) -> str:
    if token.children is None:
        return token.content
    return "".join("\n" if child.type.endswith("break") else child.content for child in token.children)


def _make_text(content: str) -> Token:
    return Token("text", "", 0, content=content)


def _make_link(typed: str, label: str, *, href: str = "", is_bare: bool = False) -> list[Token]:
    opening = Token("link_open", "a", 1, attrs={"href": typed}, meta={"href": href})
    return [opening, _make_text(label), Token("link_close", "a", -1, markup="autolink" if is_bare else "")]
