"""Reading a handoff through the cache, which spares both the parsing and the import of the parser."""

from contextlib import suppress
from typing import Any

from sessionloop.base.core.cache import recall
from sessionloop.base.core.errors import BadInput
from sessionloop.base.formats import schema
from sessionloop.base.formats.textfile import TextFile
from sessionloop.base.secrets.scan import redact
from sessionloop.records.handoff.model import Handoff, HandoffFile, RecordedState
from sessionloop.records.handoff.own_files import HANDOFF_NAME


def parse_handoff(file: TextFile, path: str = HANDOFF_NAME) -> HandoffFile:
    def parse() -> HandoffFile:
        from sessionloop.records.handoff.parse import parse_file

        return parse_file(file, path)

    return recall(
        "handoff",
        file.text.encode(errors="surrogatepass"),
        parse,
        _pack,
        lambda packed: HandoffFile(_unpack(packed), path, file),
    )


def _pack(parsed: HandoffFile) -> Any:
    """Only a sound handoff of ours is kept, and only if it comes back the same."""
    if parsed.problem or parsed.file is None:
        return None
    packed = schema.to_data([parsed.handoff._replace(state=None), parsed.handoff.state])
    # Escapes and folded lines can hide a secret in the text, so the values are searched too.
    searched = f"{parsed.file.text}\n{packed}"
    with suppress(BadInput):
        if redact(searched) == searched and _unpack(packed) == parsed.handoff:
            return packed
    return None


def _unpack(packed: Any) -> Handoff:
    prose, state = packed
    return schema.from_data(Handoff, prose, "cache").with_state(schema.from_data(RecordedState, state, "cache"))
