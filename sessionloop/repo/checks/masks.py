"""Hiding the parts of a command's output that change while the world stays the same."""

import re
from collections.abc import Iterable

_HIDDEN_TIME = "<time>"

_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,]\d+)?"
# What may follow a time of day: PM, then Z or +01:00, then a name like UTC or CEST.
_ZONE = r"(?: ?[AP]M)?(?:Z| ?[+-]\d\d:?\d\d)?(?: [A-Z]{3,4}\b(?<=[TC]))?"
_UNIT = r"(?:(?:nano|micro|milli)?second|sec|minute|min|hour|hr)s?"
_TIME_FORMS = (
    # 2026-01-02T03:04:05Z
    rf"\d{{4}}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?{_ZONE}",
    # Fri Dec 25 08:41:15 UTC 2026, and Fri, 25 Dec 2026 08:41
    rf"(?:[A-Z][a-z]{{2}},? +)?(?:{_MONTH} +\d\d?,?|\d\d? {_MONTH})(?: \d{{4}})?"
    rf" +\d\d?:\d\d(?::\d\d)?{_ZONE}(?: \d{{4}})?",
    # 08:41:15, but not as part of a MAC or IPv6 address
    rf"(?<![:.]){_CLOCK}(?!:){_ZONE}",
    # 1767323045.678, which is seconds since 1970
    r"1[6-9]\d{8}\.\d{3,9}",
    # 3 days ago
    rf"(?:[Aa]bout |[Ll]ess than )?(?:\d+|an?) (?:{_UNIT}|(?:day|week|month|year)s?) ago",
    # About an hour, and 2.5 seconds
    rf"(?:[Aa]bout an?|[Ll]ess than an?|\d+(?:\.\d+)?) {_UNIT}",
    # Up 9 days, as Docker prints it
    r"(?<=Up )\d+ (?:day|week|month)s?",
    # 12d3h
    r"(?:\d+(?:\.\d+)?(?:ms|[ydhms])){2,}",
    # 0.02s, and 5d
    r"\d+(?:\.\d+)? ?(?:[nuµm]?s)|\d{1,4}(?:\.\d+)?[ydh]",
    # Kubernetes gives ages up to 179m in minutes. Above that, `500m` is a share of a CPU.
    r"(?:\d\d?|1[0-7]\d)m",
)
# Any of those, as a word of its own. Looking at the first character first makes the search much faster.
_TIME = r"(?<![\w./-])(?=[\dA-Zal])(?:" + "|".join(_TIME_FORMS) + r")(?![\w-])"
# Text that ends in a setting's name, like `retention=` or `readTimeout: `.
_ENDS_IN_SETTING = (
    r"(?:(?<![A-Za-z])|(?=[A-Z][a-z]))(?i:timeout|retention|ttl|interval|period|cpu|size|limit|max.?age|cron|schedule)"
    r"[\"' ]*[=: ][\"' ]*$"
)
_SHORTEST_TIMESTAMP = len("2026-01-02 03:04")
_BANNER = r"={4,}|-{4,}"


def mask_output(output: str, patterns: Iterable[str] = (), *, times: bool = True) -> str:
    """The output with timestamps, durations, ages and `patterns` hidden, and its spacing evened out."""
    output = apply_masks(output, patterns)
    if times:
        output = re.sub(_TIME, _hide_time, output)
    # pytest adds a second duration to a slow run, and pads its banners to the length of the text.
    output = output.replace(f"{_HIDDEN_TIME} ({_HIDDEN_TIME})", _HIDDEN_TIME)
    output = re.sub(_BANNER, lambda banner: banner[0][:3], output)
    return "\n".join(" ".join(line.split()) for line in output.split("\n") if line.strip())


def list_masked_times(output: str, patterns: Iterable[str] = ()) -> list[str]:
    """The values that `mask_output` hides as times, in their order."""
    matches = re.finditer(_TIME, apply_masks(output, patterns))
    return [match[0] for match in matches if _hide_time(match) == _HIDDEN_TIME]


def apply_masks(output: str, patterns: Iterable[str]) -> str:
    for pattern in patterns:
        output = re.sub(pattern, "<masked>", output, flags=re.MULTILINE)
    return output


def _hide_time(match: re.Match[str]) -> str:
    """A duration that is a setting does not change by itself, so it stays."""
    time = match[0]
    before = match.string[max(match.start() - 40, 0) : match.start()]
    if len(time) < _SHORTEST_TIMESTAMP and re.search(_ENDS_IN_SETTING, before):
        return time
    return _HIDDEN_TIME


def is_mostly_masked(output: str, patterns: Iterable[str] = ()) -> bool:
    """Whether times are much of the output, and no number is left beside them, as in `p95 120ms`."""
    whole = "".join(mask_output(output, patterns, times=False).split())
    rest = mask_output(output, patterns).replace(_HIDDEN_TIME, " ")
    return 4 * len("".join(rest.split())) <= 3 * len(whole) and bool(whole) and not re.search(r"(?<!\w)\d", rest)
