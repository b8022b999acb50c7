"""Drop what surrounds an answer: reasoning blocks, code fences, emphasis, quotes and brackets."""

import re
import unicodedata
from collections.abc import Iterator

_REASONING_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning|scratchpad|reflection)>", re.I)
_BRACKETED_TAG = re.compile(r"\[(/?THINK)\]")
_END_TOKEN = re.compile(r"</s>|<s>|<\|\w{1,20}\|>|<(?:eos|pad|end_of_turn)>")
_FENCE = re.compile(r"```(?:[\w-]{1,12}[ \t]*\r?\n(?!\s*```))?")
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_])(?:[_-]|\s+)(?=[^\W\d_])")
_LATEX = re.compile(r"\\(?:text|textbf|mathrm|mathbf)\{|\\[(\[]")
_LEADING_MARK = re.compile(r"\*\*|#[ #]|[-*•] (?!\d)")
_PAIRS = dict(zip("*_`\"'“‘«„([{<$「（", "*_`\"'”’»“)]}>$」）", strict=True))
_DEEPEST = 12


def without_reasoning(text: str) -> str:
    """Blank out reasoning blocks, code fences and end tokens. Every other character keeps its position."""
    if "[" in text:
        text = _BRACKETED_TAG.sub(r"<\1>", text)
    if "<" in text:
        text = _END_TOKEN.sub(_blank, _blank_reasoning(text))
    return _FENCE.sub(_blank, text) if "`" in text else text


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _blank_reasoning(text: str) -> str:
    pieces, done, inside = [], 0, False
    for tag in _REASONING_TAG.finditer(text):
        if tag[1]:  # a chat template may have put the opening tag in the prompt
            pieces.append(" " * (tag.end() - done))
            done, inside = tag.end(), False
        elif not inside:
            pieces.append(text[done : tag.start()])
            done, inside = tag.start(), True
    return "".join(pieces) + (" " * (len(text) - done) if inside else text[done:])


def lowered(text: str) -> str:
    """Return the text in lower case, with every character in its position."""
    lower = text.lower()
    return lower if len(lower) == len(text) else text.replace("İ", "i").lower()


def name_key(text: str) -> str:
    """Return a key that ignores case and, between letters, the difference between space, _ and -."""
    return _BETWEEN_LETTERS.sub(" ", lowered(unicodedata.normalize("NFC", text)))


def peeled(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield a span, then the span inside each layer of punctuation around it.

    Marks go in pairs, so that A* and A' stay what they are.
    """
    for _ in range(_DEEPEST):
        inner = text[start:end]
        start, end = end - len(inner.lstrip()), start + len(inner.rstrip())
        if start >= end:
            return
        yield start, end
        if text[end - 1] in ".!。！":
            end -= 1
        elif end - start > 2 and _PAIRS.get(text[start]) == text[end - 1]:
            start, end = start + 1, end - 1
        elif latex := _LATEX.match(text, start, end):
            start, end = latex.end(), end - (1 if latex[0].endswith("{") else 2)
        elif _LEADING_MARK.match(text, start, end):
            start += 2
        elif end - start == 2 and text[start].isalpha() and text[start + 1] == ")":
            end -= 1
        else:
            return


def is_bare(text: str) -> bool:
    """Whether a text has no closing stop or emphasis, which would make it an answer and not a name."""
    return not text.endswith(("!", "**")) and not (text.endswith(".") and text.count(".") == 1)


def innermost(text: str) -> str:
    """Return a text without any layer of punctuation around it."""
    start, end = [(0, 0), *peeled(text, 0, len(text))][-1]
    return text[start:end]
