"""Turns a clean line into what the product cuts out of a screen: with its surroundings, its faults and the net's size."""
import numpy as np
from PIL import Image, ImageFilter

import pictures
from alphabet import ICON, INDEX
from renderers import BASELINE

# These five are the same in src/perception/text/screen-model.ts.
HEIGHT, INK_HEIGHT, STRETCH, MARGIN, LOWEST_STRIP = 24, 22, 1.2, 4, 8
# As src/perception/layout/ink.ts trims a strip.
FAINTEST_INK = 56


def padded(ink, top, bottom, left, right):
    result = np.zeros((ink.shape[0] + top + bottom, ink.shape[1] + left + right), np.float32)
    result[top:top + ink.shape[0], left:left + ink.shape[1]] = ink
    return result


def ink_box(ink):
    inked = ink >= FAINTEST_INK
    rows, columns = np.flatnonzero(inked.any(1)), np.flatnonzero(inked.any(0))
    return (rows[0], rows[-1] + 1, columns[0], columns[-1] + 1) if len(rows) else (0, ink.shape[0], 0, ink.shape[1])


def as_image(ink):
    return Image.fromarray(np.clip(ink, 0, 255).astype(np.uint8))


def underline(rng, ink, size, text_length):
    """Under the whole line, as a link has, or under one letter, as an access key has."""
    y, width = round(BASELINE * size) + rng.choice((1, 1, 2)) * max(1, round(size / 16)), ink.shape[1]
    start, length = 0, width
    if rng.random() < 0.45:
        length = round(width / text_length * rng.uniform(0.7, 1.1))
        start = rng.choice((0, rng.randint(0, max(0, width - length))))
    rows = ink[y:y + max(1, round(size / 16)), start:start + length]
    clear = 1 if rng.random() < 0.5 else np.convolve(rows.max(0, initial=0), np.ones(3))[1:-1] < 60 if rows.size else 1
    np.maximum(rows, rng.uniform(150, 255) * clear, out=rows)


def with_border(rng, ink, size):
    """A grid line or a text cursor that touches the text, or nearly."""
    top, bottom, _, _ = ink_box(ink)
    side, strength, blank = rng.random(), rng.uniform(60, 255), rng.choice((0, 0, 1, 1, 2))
    if side < 0.35 and ink.shape[1] > 1.5 * size:
        ink[rng.choice((max(0, top - 1 - blank), min(len(ink) - 1, bottom + blank)))] = strength
        return ink
    ink = padded(ink, 0, 0, *((blank + 1, 0) if side < 0.7 else (0, blank + 1)))
    # It is longer than an l or a bar is, unless it is much paler.
    reach = rng.uniform(0, 0.2) if strength < 130 else rng.uniform(0.14, 0.3)
    ink[max(0, round((BASELINE - 0.78 - reach) * size)):round((BASELINE + 0.1 + reach) * size), 0 if side < 0.7 else -1] = strength
    return ink


def with_neighbour(rng, ink, other):
    """The tips of the letters of the line above or below."""
    top, bottom, _, _ = ink_box(ink)
    other_top, other_bottom, _, _ = ink_box(other)
    rows, blank, width = rng.randint(1, 2), rng.randint(1, 3), min(ink.shape[1], other.shape[1])
    if other_bottom - other_top > 6 and bottom - top > 6:
        if rng.random() < 0.5 and top >= rows + blank:
            ink[top - blank - rows:top - blank, :width] = other[other_bottom - rows:other_bottom, :width]
        elif bottom + blank + rows <= len(ink):
            ink[bottom + blank:bottom + blank + rows, :width] = other[other_top:other_top + rows, :width]


def beside(rng, ink, picture, size, first):
    """The picture before or after the line, level with its middle."""
    top = round((BASELINE - rng.uniform(0.27, 0.42)) * size - len(picture) / 2)
    above, below, blank = max(0, -top), max(0, top + len(picture) - len(ink)), round(rng.uniform(0.2, 1) * size)
    width = picture.shape[1]
    result = padded(ink, above, below, *((width + blank, 0) if first else (0, width + blank)))
    place = result[top + above:top + above + len(picture)]
    (place[:, :width] if first else place[:, -width:])[:] = picture * rng.choice((1, rng.uniform(0.35, 1)))
    return result


def on_texture(rng, ink, textures):
    """As the product lifts text off a background that has edges of its own."""
    top, bottom, left, right = ink_box(ink)
    ink = padded(ink[top:bottom, left:right], *(rng.randint(0, 3) for _ in range(4)))
    texture = rng.choice(textures)
    if ink.shape[1] >= texture.shape[1]:
        return ink
    y, x = rng.randrange(len(texture) - len(ink)), rng.randrange(texture.shape[1] - ink.shape[1])
    behind = texture[y:y + len(ink), x:x + ink.shape[1]]
    behind = (behind - behind.mean()) * (rng.choice((1, -1)) * min(4, rng.uniform(8, 48) / (behind.std() + 1)))
    floor = rng.uniform(0.3, 1) * behind.std()
    return np.clip(behind + (255 - behind) * ink / 255 - floor, 0, None)


def sharpened(ink):
    """As src/perception/layout/sharpen.ts treats a blurred line."""
    if ink.max() < 1 or ink.shape[1] <= 1.5 * (ink.max(1) > 10).sum() or np.abs(np.diff(ink)).max() >= 0.55 * ink.max():
        return ink
    around = padded(ink, 1, 1, 1, 1)
    sharp = ink + 0.75 * (4 * ink - around[:-2, 1:-1] - around[2:, 1:-1] - around[1:-1, :-2] - around[1:-1, 2:])
    return np.clip(sharp * (255 / (0.8 * sharp.max())), 0, 255)


def degraded(rng, ink, size, textures):
    ink = 255 * (ink / 255) ** (2 ** rng.uniform(-0.6, 0.6))
    fault = rng.random()
    if fault < 0.1:
        image = as_image(padded(ink, 2, 2, 3, 3)).filter(ImageFilter.GaussianBlur(rng.uniform(0.45, 1) * max(0.92, size / 14)))
        ink = sharpened(np.asarray(image, np.float32))
    elif fault < 0.2:
        scale = rng.uniform(max(0.5, min(1, 10.5 / size)), 1.8)
        image = as_image(padded(ink, rng.randint(1, 3), 2, rng.randint(1, 3), 2))
        sides = [max(1, round(side * scale)) for side in image.size]
        ink = sharpened(np.asarray(image.resize(sides, rng.choice((Image.BILINEAR, Image.BICUBIC, Image.LANCZOS))), np.float32))
    elif fault < 0.28:
        ink = on_texture(rng, ink, textures)
    elif fault < 0.32:
        # The ringing of a compressed picture.
        ink = ink + np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(3, 12), ink.shape).astype(np.float32)
    return ink


def reproportioned(rng, strip):
    """As another face would draw it: with its middle a little higher or lower."""
    rows = np.arange(len(strip))
    source = rows + rng.uniform(-1.2, 1.2) * np.sin(np.pi * rows / rows[-1])
    return (np.maximum(0, 1 - np.abs(source[:, None] - rows)) @ strip).round().astype(np.uint8)


def strip_of(ink, rng=None):
    """The net's input but for its margins. Training varies the contrast and the proportions a little."""
    gain, stretch = (rng.choice((1, rng.uniform(1, 1.3))), rng.uniform(0.9, 1.1)) if rng else (1, 1)
    ink = ink * (255 * gain / max(ink.max(), 1))
    top, bottom, left, right = ink_box(ink)
    ink = ink[top:bottom, left:right]
    if (missing := LOWEST_STRIP - len(ink)) > 0:
        ink = padded(ink, missing // 2, missing - missing // 2, 0, 0)
    width = max(1, round(ink.shape[1] * INK_HEIGHT * STRETCH * stretch / len(ink)))
    strip = np.asarray(as_image(ink).resize((width, INK_HEIGHT), Image.BILINEAR))
    return reproportioned(rng, strip) if rng and rng.random() < 0.25 else strip


class Sampler:
    def __init__(self, rng, icons, textures):
        self.rng, self.icons, self.textures = rng, icons, textures

    def picture(self, size):
        rng = self.rng
        if rng.random() < 0.3:
            ink, name = pictures.control(rng, max(11, round(size * rng.uniform(0.9, 1.3))))
            return ink, INDEX[name]
        return pictures.icon(rng, self.icons, max(8, size * rng.uniform(0.7, 1.6))), INDEX[ICON]

    def not_text(self):
        rng = self.rng
        kind, size = rng.random(), rng.choice((12, 13, 14, 15, 16, 26))
        if kind < 0.07:
            return strip_of(pictures.scrap(rng), rng), []
        if kind < 0.14:
            blank = np.zeros((rng.randint(6, 24), rng.randint(16, 90)), np.float32)
            return strip_of(on_texture(rng, blank, self.textures), rng), []
        ink, label = self.picture(size)
        labels = [label]
        if kind < 0.35:
            ink = padded(ink, max(0, round(size - len(ink) / 2)), size, 0, 0)
            for _ in range(rng.randint(1, 3)):
                picture, label = self.picture(size)
                ink, labels = beside(rng, ink, picture, size, False), [*labels, label]
        return strip_of(degraded(rng, ink, size, self.textures), rng), labels

    def line(self, line, neighbour):
        rng = self.rng
        ink, size, labels = line
        ink, surroundings = ink.astype(np.float32), rng.random()
        if surroundings < 0.08 and len(labels) > 1:
            underline(rng, ink, size, len(labels))
        elif 0.08 <= surroundings < 0.14:
            ink = with_border(rng, ink, size)
        elif 0.14 <= surroundings < 0.16:
            with_neighbour(rng, ink, neighbour[0])
        elif 0.16 <= surroundings < 0.19:
            # A part in another colour.
            ink[:, rng.randrange(ink.shape[1]):][:, ::rng.choice((1, -1))] *= rng.uniform(0.45, 0.9)
        elif 0.19 <= surroundings < 0.215:
            # A part on a shaded ground, as code in a sentence is.
            ground = ink[round((BASELINE - 0.9) * size):round((BASELINE + 0.28) * size)][:, ::rng.choice((1, -1))]
            ground = ground[:, rng.randrange(ink.shape[1]):]
            ground += (255 - ground) * rng.uniform(0.05, 0.2)
        elif 0.215 <= surroundings < 0.23:
            ink, labels = beside(rng, ink, pictures.bullet(rng, size), size, True), [INDEX[ICON], *labels]
        if rng.random() < 0.08:
            (picture, label), first = self.picture(size), rng.random() < 0.7
            ink, labels = beside(rng, ink, picture, size, first), [label, *labels] if first else [*labels, label]
        return strip_of(degraded(rng, ink, size, self.textures), rng), labels
