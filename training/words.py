"""Counts the words of the training messages into the table that src/perception/text/word-counts.ts reads.

The table has one 16-bit entry a word: 12 bits of its hash, then the logarithm of its count. Collisions move to the next slot.
"""
import math
import re
import zlib
from collections import Counter

import numpy as np

from texts import LANGUAGES

SLOTS = 1 << 19
WORD = re.compile(r"[(\"“„«¿¡]*([^\W\d_]+(?:['’][^\W\d_]+)?)[)\"”“».,:;!?…]*")


def word_table(corpus):
    counts = Counter()
    for language in LANGUAGES:
        # A word of several languages counts as it does in the one that uses it most.
        counts |= Counter(match[1].lower().replace('’', "'") for line in corpus.messages[language] for word in line
                          if (match := WORD.fullmatch(word)))
    table = np.zeros(SLOTS, '<u2')
    for word, count in sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:SLOTS * 5 // 8]:
        code = zlib.crc32(word.encode())
        slot = code % SLOTS
        while table[slot]:
            slot = (slot + 1) % SLOTS
        table[slot] = code >> 20 << 4 | min(15, 1 + int(math.log2(count)))
    return table.tobytes()
