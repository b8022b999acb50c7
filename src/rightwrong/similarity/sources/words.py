"""Split texts into words, without regard to case, punctuation or the way a letter is encoded."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rightwrong.dataset.arrow import Cells, in_one_piece, text_scalar, to_codes, to_mask
from rightwrong.dataset.stored.scans import scan_codes
from rightwrong.support.array_types import Ints
from rightwrong.support.progress import Progress

MOST_LETTERS = 5000
"""Only so much of each text is read."""
SYLLABLE = r"[\p{Han}\p{Hiragana}\p{Katakana}ー]"
"""Chinese and Japanese have no spaces, so each of their characters counts as a word."""
_BLOCK, _BLOCK_BYTES = 10_000, 2**22


@dataclass(frozen=True, eq=False)
class Words:
    """Every row's words in order, as codes."""

    codes: Ints
    starts: Ints
    """Where each row's codes start, and where the last one's end."""
    spellings: pa.Array
    """Each code's word, in lower case and decomposed (NFKD)."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def of_rows(self, rows: Ints) -> "Words":
        """Return the words of some rows, with the same codes."""
        lengths = self.starts[rows + 1] - self.starts[rows]
        starts = np.append([0], np.cumsum(lengths))
        places = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return Words(self.codes[places], starts, self.spellings)

    def owners(self) -> Ints:
        """Return the row of each of `codes`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)


def plain_texts(texts: Cells) -> Cells:
    """Reduce texts to their words in lower case, with one space between. An emoji is a word."""
    texts = pc.coalesce(texts, text_scalar("", texts)).cast(pa.large_string())
    # Going through upper case makes a final sigma a sigma. Arrow leaves ß, whose capital is SS.
    texts = pc.replace_substring(pc.utf8_slice_codeunits(texts, 0, MOST_LETTERS), "ß", "ss")
    texts = pc.utf8_lower(pc.utf8_upper(pc.utf8_normalize(texts, "NFKD")))
    texts = pc.replace_substring_regex(texts, "['’\u00ad\u200d\ufe0f]", "")
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pc.replace_substring_regex(texts, rf"({SYLLABLE}\pM*|\p{{So}})", r" \1 ")
    # Matching no single space spares most of the replacements.
    other = r"[^\pL\pN\pM\p{So}]"
    texts = pc.replace_substring_regex(texts, rf"{other}{{2,}}|[^\pL\pN\pM\p{{So}} ]", " ")
    return pc.utf8_trim(texts, " ")


def split_words(texts: Cells, progress: Progress) -> Words:
    """Split each text into words. A null has none."""
    size = min(_BLOCK, max(1, _BLOCK_BYTES * len(texts) // max(texts.nbytes, 1)))
    pieces, lengths = [], []
    for start in range(0, len(texts), size):
        progress.report("Reading the texts", start / len(texts))
        plain = plain_texts(texts.slice(start, size))
        filled = pc.not_equal(plain, text_scalar("", plain))
        lists = pc.split_pattern(plain, " ")
        # As codes, the words take a third of the memory.
        pieces.append(in_one_piece(pc.list_flatten(lists.filter(filled))).dictionary_encode())
        lengths.append(to_codes(pc.list_value_length(lists)) * to_mask(filled))
    codes, spellings = scan_codes(pieces, sum(map(len, pieces)), pa.large_string())
    return Words(codes, np.append([0], np.cumsum(np.concatenate(lengths), dtype=np.int64)), spellings)
