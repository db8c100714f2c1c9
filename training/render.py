"""Draws one shard of clean lines: python render.py WORK NUMBER. The number is the seed, and chooses the renderer."""
import math
import pickle
import random
import sys
import tempfile
from pathlib import Path

import numpy as np

import alphabet
import faces
import renderers
import texts

RENDERERS = (renderers.pango, renderers.chromium, renderers.qt, renderers.pango, renderers.chromium)
GROUPS, LINES = 700, 40
OTHER_SCRIPTS_SHARE = 0.06
# A blank of this many ems parts two labels. A space is about a quarter of an em, and at most 0.6 in a monospaced face.
GAP = 0.72
FEATURES = ['zero', 'tnum', *(f'cv{number:02}' for number in range(1, 12))]


def cached(path, make):
    if not path.exists():
        path.write_bytes(pickle.dumps(make()))
    return pickle.loads(path.read_bytes())


def corpus_of(work, role):
    messages = work / 'data' / ('messages' if role == 'text' else 'test-messages')
    return cached(work / f'{role}-corpus.pickle', lambda: texts.Texts(messages, work / 'data/code'))


def size_of(rng):
    size = rng.choices((rng.uniform(9, 11), rng.uniform(11, 17), rng.uniform(17, 34)), (7, 71, 22))[0]
    return round(size) if rng.random() < 0.6 else round(size * 3) / 3


def lines_for(face, write):
    lines = []
    for _ in range(8 * LINES):
        if len(lines) < LINES and (line := write()) and face.characters.issuperset(line):
            lines.append(line)
    return lines


def group_of(rng, corpus, text_faces, other_faces):
    size = size_of(rng)
    if rng.random() < OTHER_SCRIPTS_SHARE:
        language = texts.weighted(rng, texts.OTHER_LANGUAGES)
        sample = ''.join(corpus.unreadable(rng, language) for _ in range(6))
        face = rng.choice([each for each in other_faces if each.characters.issuperset(sample)] or other_faces)
        size, spacing, lines = max(size, 12), 0, lines_for(face, lambda: corpus.unreadable(rng, language))
    else:
        face = rng.choices(text_faces, [each.share for each in text_faces])[0]
        spacing = round(rng.uniform(-0.03, 0.1) * size, 2) if rng.random() < 0.12 else 0
        lines = lines_for(face, lambda: corpus.readable(rng))
    features = [tag for tag in FEATURES if rng.random() < 0.5] if rng.random() < 0.3 else []
    return renderers.Group(face, size, spacing, rng.random() < 0.3, features, lines)


def with_blanks(rng, line, face):
    """The line as it is typed: a gap is several spaces, and a space in justified text is wider than one."""
    if face.space < 0.26 and rng.random() < 0.1:
        line = line.replace(' ', '  ')
    return line.replace('\t', ' ' * math.ceil(rng.uniform(GAP, 1.2) / face.space))


def render(work, number, role='text'):
    rng, data = random.Random(number), work / 'data'
    corpus = corpus_of(work, role)
    text_faces, other_faces = cached(work / f'{role}-faces.pickle', lambda: (faces.text_faces(data / role), faces.other_script_faces(data)))
    groups = [group_of(rng, corpus, text_faces, other_faces) for _ in range(GROUPS if role == 'text' else GROUPS // 7)]
    groups.sort(key=lambda group: group.size)
    written = [(line, group.size) for group in groups for line in group.lines]
    for group in groups:
        group.lines = [with_blanks(rng, line, group.face) for line in group.lines]
    shard = []
    with tempfile.TemporaryDirectory() as folder:
        renderers.use_fonts(Path(folder), [group.face for group in groups], rng)
        for (line, size), ink in zip(written, RENDERERS[number % len(RENDERERS)](groups, rng), strict=True):
            columns = np.flatnonzero(ink.max(0) > 16)
            if len(columns) and columns[-1] < ink.shape[1] - 2:
                shard.append((ink[:, columns[0]:columns[-1] + 1].copy(), size, alphabet.encode(line)))
    target = work / 'shards' / f'{role}-{number}.pickle'
    target.parent.mkdir(exist_ok=True)
    target.with_suffix('.part').write_bytes(pickle.dumps(shard))
    target.with_suffix('.part').rename(target)


if __name__ == '__main__':
    render(Path(sys.argv[1]), int(sys.argv[2]), *sys.argv[3:])
