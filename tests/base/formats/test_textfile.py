import codecs
import random

import pytest

from sessionloop.base.formats.textfile import TextFile, is_markdown
from tests.hostile import hostile
from tests.support import ROOT

SAVED_AS = {
    "utf-8": (b"", "utf-8"),
    "utf-8 with a mark": (codecs.BOM_UTF8, "utf-8"),
    "utf-16 le": (codecs.BOM_UTF16_LE, "utf-16-le"),
    "utf-16 be": (codecs.BOM_UTF16_BE, "utf-16-be"),
    "utf-16 le with no mark": (b"", "utf-16-le"),
    "utf-16 be with no mark": (b"", "utf-16-be"),
    "utf-32 le": (codecs.BOM_UTF32_LE, "utf-32-le"),
    "utf-32 be": (codecs.BOM_UTF32_BE, "utf-32-be"),
    "windows-1252": (b"", "cp1252"),
}
RECORDS = sorted(path for folder in ("samples", "formats") for path in (ROOT / "tests" / folder).rglob("*.md"))
# A sample's own README is no record. One is a few Chinese words, which with no mark fit other encodings too.
RECORDS = [path for path in RECORDS if not path.match("repo/README.md")]


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_every_sample_record_opens_and_is_written_back_the_same_way(saved_as, newline):
    mark, encoding = SAVED_AS[saved_as]
    for path in RECORDS:
        content = path.read_text(encoding="utf-8-sig").encode(encoding, "ignore").decode(encoding)
        data = mark + content.replace("\n", newline).encode(encoding)
        file = TextFile(data)
        assert file.text == content, path
        assert file.rewrite(file.text) == data, path


def test_valid_utf_8_is_never_taken_for_another_encoding():
    for seed in range(2000):
        content = hostile(random.Random(seed)) + " — → ✅ charset=windows-1252"[: seed % 30]
        assert TextFile(content.encode()).text == content


def test_splicing_keeps_the_line_ends_of_other_lines():
    assert TextFile(b"a\r\nb\nc\r\nd").splice(2, 3, ["new"]) == b"a\r\nb\nnew\r\nd"


def test_a_last_line_without_an_end_gets_one_before_more_is_added():
    assert TextFile(b"a\nb").splice(2, 2, ["c"]) == b"a\nb\nc\n"


def test_a_file_in_an_encoding_that_we_do_not_know_keeps_its_bytes():
    data = "# 決定\n\n　テスト。\n".encode("shift_jis")
    assert TextFile(data).splice(3, 3, ["new"]) == data + b"new\n"


@pytest.mark.parametrize("note", ["łódź 🎉", "&#322; and ł", "&#38;#322;", "&#8217; &#027; &#55357; &#9999999;"])
def test_a_note_comes_back_as_typed_from_a_windows_1252_file(note):
    data = TextFile("Café\n".encode("cp1252")).splice(1, 1, [note])
    assert data.startswith(b"Caf\xe9\n")
    assert TextFile(data).lines == ["Café", note]


def test_character_references_in_a_unicode_file_are_only_text():
    assert TextFile("é &#322;\n".encode()).text == "é &#322;\n"


def test_markdown_is_told_by_its_suffix_in_any_case():
    assert [is_markdown(path) for path in ("a.md", "docs/A.MARKDOWN", "a.mdx", "md")] == [True, True, False, False]


@pytest.mark.parametrize("padding", ["", " "])
def test_a_line_that_powershell_appended_leaves_the_rest_readable(padding):
    content = (ROOT / "tests/formats/1/repo/NEXT_SESSION.md").read_text(encoding="utf-8") + padding
    assert TextFile(content.encode() + "A note\r\n".encode("utf-16-le")).text.startswith(content)
