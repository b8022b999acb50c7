"""Apply the rules to answers, in order: the first that applies decides."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rightwrong.dataset.answers import AnswerRule
from rightwrong.reading.answers.class_matcher import NO_CLASS, ClassMatcher, Found
from rightwrong.reading.answers.cleaning import lowered, without_reasoning
from rightwrong.reading.answers.context import Answer, is_one_of_two, word_set
from rightwrong.reading.answers.json_answers import class_in_json, class_under_key, json_start
from rightwrong.reading.answers.method import AnswerMethod, UserPattern
from rightwrong.reading.answers.sentences import is_refusal, only_mention, opening
from rightwrong.reading.answers.statements import (
    before_next_example,
    first_class,
    has_class_heading,
    last_line,
    last_statement,
)
from rightwrong.support.array_types import MISSING
from rightwrong.support.progress import Progress

_LONGEST_NAME = 200
_MOST_WORDS_IN_A_NAME = 3
_REPORT_EVERY = 2000
_SENTENCE_WORDS = word_set(
    "i i'm i'd i’m it it's it’s this that is are was would should could cannot can't because seems sounds "
    "looks sorry unable"
)
_MARKUP = re.compile(r"^(?i:answer|label): |[\n。，]|\*\*|```|</?\w+>|\\boxed|\{\s*[\"']")
_OPENS_AS_AN_ANSWER = re.compile(r"\(?[A-Za-z][.)] |(?i:yes|no)[,.] |(?i:i|it|it's|option|choice) ")
_ANY_KEY = re.compile(r"[*# ]*[^\W\d][\w ]{0,30}\**:\**")


class AnswerReading(NamedTuple):
    """The class of one answer, the rule that decided it, and the span of the words that did."""

    code: int
    """A position among the reader's classes. MISSING where the text is unread, or is a class of its own."""
    rule: AnswerRule
    start: int = 0
    end: int = 0


_UNREAD = AnswerReading(MISSING, AnswerRule.UNREAD)
_OWN_CLASS = AnswerReading(MISSING, AnswerRule.EXACT)


def is_prose(text: str) -> bool:
    """Whether a text is a sentence or has markup, so that it is not the name of a class."""
    if len(text) > _LONGEST_NAME or _MARKUP.search(text):
        return True
    words = text.lower().replace(",", " ").split()
    if len(words) <= _MOST_WORDS_IN_A_NAME:
        return len(words) > 1 and text[-1] in ".!" and is_refusal(text.lower())
    return text.rstrip("\"')”")[-1:] in (".", "!", "?") or not _SENTENCE_WORDS.isdisjoint(words)


class AnswerReader:
    """Reads answers for some classes, by one method."""

    def __init__(
        self, classes: Sequence[str], method: AnswerMethod, aliases: Mapping[str, int] | None = None
    ) -> None:
        self._classes, self._method = ClassMatcher(classes, aliases), method
        self._pattern = UserPattern(method.argument) if method.kind == "regex" else None

    @property
    def takes_choices(self) -> bool:
        """Whether a row's choices can name a class, as they can only where the classes are letters."""
        return self._classes.are_letters

    def read_all(
        self,
        texts: Sequence[str],
        choices: Sequence[Sequence[str]] | None = None,
        beside_classes: bool = False,
        progress: Progress | None = None,
    ) -> Iterator[AnswerReading]:
        """Read the distinct texts of one column, each with its row's choices.

        `beside_classes` says that the column also holds plain classes. If none of its texts is prose, a
        phrase such as "Paris, Texas" is then the name of another class.
        """
        names = beside_classes and not any(is_prose(t) for t in texts if t not in self._classes.exact)
        for done, text in enumerate(texts):
            if progress and done % _REPORT_EVERY == 0:
                progress.report("Reading the answers", done / len(texts))
            yield self.read(text, choices[done] if choices else (), among_names=names)

    def read(self, raw: str, choices: Sequence[str] = (), among_names: bool = False) -> AnswerReading:
        """Read one answer, given without the spaces around it."""
        if (code := self._classes.exact.get(raw)) is not None:
            return AnswerReading(code, AnswerRule.EXACT, 0, len(raw))
        if self._method.kind == "exact":
            return _OWN_CLASS
        listed = self._classes.choices(choices) if choices else {}
        if self._pattern:
            span = self._pattern.last_span(raw)
            return _reading(span and self._classes.whole(raw, *span, listed), AnswerRule.PATTERN)
        text = without_reasoning(raw)
        if self._method.kind == "json":
            answer = Answer(text, lowered(text), self._classes, listed)
            return _reading(class_under_key(answer, self._method.argument), AnswerRule.JSON)
        own = text[: before_next_example(text)]
        found = self._classes.whole(own, 0, len(own), listed)
        if found and found.code != NO_CLASS:
            return _reading(found, AnswerRule.CLEANED)
        answer = Answer(own, lowered(own), self._classes, listed)
        reading = _UNREAD if found else self._by_rules(answer, among_names)
        if reading.rule is not AnswerRule.UNREAD or text != raw or is_prose(raw):
            return reading
        if last_statement(answer) or _names_two(answer):
            return reading
        if self._classes.are_letters and not among_names and " " in raw:
            return reading  # "B, D" is no new letter
        is_short = len(raw.split()) <= _MOST_WORDS_IN_A_NAME
        return _OWN_CLASS if among_names or (is_short and not is_refusal(answer.lower)) else reading

    def _by_rules(self, answer: Answer, among_names: bool) -> AnswerReading:
        text = answer.text
        if (start := json_start(text)) is not None:
            found = class_in_json(answer, start)
            if found or not text[:start].strip(" \r\n["):  # the words inside JSON are reasons, not answers
                return _reading(found or _stated(answer), AnswerRule.JSON if found else AnswerRule.STATEMENT)
        if found := last_statement(answer, only_mention):
            return _reading(found, AnswerRule.STATEMENT)
        words = len(text.split(None, _MOST_WORDS_IN_A_NAME))
        if words == 1 or (among_names and not _OPENS_AS_AN_ANSWER.match(text)):
            return _UNREAD
        if found := opening(answer):
            return _reading(found, AnswerRule.OPENING)
        if found := last_line(answer):
            return _reading(found, AnswerRule.STATEMENT)
        if has_class_heading(answer.lower) and "\n" in text:
            return _UNREAD
        if words > _MOST_WORDS_IN_A_NAME or self._classes.are_letters:
            return _reading(only_mention(answer), AnswerRule.MENTION)
        key = _ANY_KEY.match(text)
        if key and key[0].strip("*#: ").lower() not in ("not", "no"):
            found = self._classes.whole(text, key.end(), len(text), answer.choices)
        return _reading(found, AnswerRule.STATEMENT)


def _names_two(answer: Answer) -> bool:
    """Whether a short text is a choice between classes, as "(A) or (B)" is."""
    found = first_class(answer) if " or " in answer.lower else None
    return found is not None and is_one_of_two(answer, found)


def _stated(answer: Answer) -> Found | None:
    """Return what a statement after an answer's JSON says."""
    found = last_statement(answer)
    return found if found and found.start > answer.text.rfind("}") >= 0 else None


def _reading(found: Found | None, rule: AnswerRule) -> AnswerReading:
    if found is None or found.code == NO_CLASS:
        return _UNREAD
    return AnswerReading(
        found.code, AnswerRule.CHOICE if found.quoted_choice else rule, found.start, found.end
    )
