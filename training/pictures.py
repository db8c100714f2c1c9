"""What is on a screen and is not text: icons, check boxes, radio buttons and textures."""
import math
import re

import cairo
import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

# Icons that are characters, or are drawn as the controls are.
LOOKS_LIKE_OTHERS = re.compile(r'alpha|numeric|currency|roman|check.?box|radio|^(check-|minus-)?(square|circle)|check.?(empty|sign)|'
                               r'plus$|minus$|equal|percent$|slash|exclamation$|question$|^(usd|eur|gbp|inr|jpy|rub|krw|yen|dollar)|'
                               r'list-(add|remove)|format-(text-)?(bold|italic)|^(bold|italic|font)$|crop-(square|din)|maximize')
# What tool bars, menus and lists show most.
FREQUENT = re.compile(r'^(pan-|go-|edit-|document-|window-|view-|format-|folder|open-menu|chevron|angle|caret|menu|magnify|search|'
                      r'close|zoom-|media-|user-|object-select|system-search|dots-|bars|sort|text-x)')
ICON_SIZE = 48


def icons_in(folder):
    """Each icon as a picture of brightness and opacity."""
    named = []
    for path in sorted(folder.rglob('*.ttf')):
        if path.exists() and not path.is_symlink():
            font = ImageFont.truetype(path, ICON_SIZE)
            for code, name in sorted(TTFont(path).getBestCmap().items()):
                if code >= 0xe000 and not LOOKS_LIKE_OTHERS.search(name):
                    icon = Image.new('LA', (2 * ICON_SIZE, 2 * ICON_SIZE))
                    ImageDraw.Draw(icon).text((8, 8), chr(code), font=font, fill=(0, 255))
                    named.append((name, icon))
    for path in sorted(folder.rglob('*.png')):
        if not path.is_symlink() and re.search(r'/(16x16|22x22|24x24|32x32)/', str(path)) and not LOOKS_LIKE_OTHERS.search(path.stem):
            named.append((path.stem, Image.open(path).convert('RGBA').convert('LA')))
    cropped = [(name, icon.crop(box)) for name, icon in named if (box := icon.getchannel('A').getbbox())]
    return [icon for name, icon in cropped if icon.width < 2.5 * icon.height for _ in range(4 if FREQUENT.search(name) else 1)]


def textures_in(folder):
    photographs = [Image.open(path).convert('L') for path in sorted(folder.rglob('*.jpg')) if not path.is_symlink()]
    textures = [np.asarray(each.resize((width, width * 5 // 8)), np.float32) for each in photographs for width in (640, 1280)]
    noise = np.random.default_rng(0)
    for grain in (1, 1.5, 2, 3, 4, 6, 9, 14) * 2:
        grains = noise.normal(128, 45, (int(400 / grain), int(640 / grain))).astype(np.float32)
        textures.append(np.asarray(Image.fromarray(grains).resize((640, 400), Image.BICUBIC)))
    return textures


def against(brightness, background):
    """A picture as ink: how far it is from the background, on the side where it is furthest."""
    ink = brightness - background
    if -ink.min() > ink.max():
        ink = -ink
    return np.clip(ink * (255 / max(ink.max(), 1)), 0, 255)


def icon(rng, icons, size):
    picture = rng.choice(icons)
    if max(picture.size) > 1.5 * size or rng.random() < 0.3:
        scale = size / max(picture.size)
        picture = picture.resize([max(1, round(side * scale)) for side in picture.size], Image.BOX)
    brightness, opacity = np.moveaxis(np.asarray(picture, np.float32), 2, 0)
    background = rng.choice((255, 240, 225, 50))
    return against(background + (brightness - background) * opacity / 255, background)


def control(rng, size):
    """A check box or radio button in one of the styles of common toolkits, and its class."""
    round_, state = rng.random() < 0.4, rng.choices(('', '-checked', '-mixed'), (5, 6, 0.7))[0]
    if round_ and state == '-mixed':
        state = '-checked'
    surface = cairo.ImageSurface(cairo.Format.RGB24, size, size)
    painter = cairo.Context(surface)

    def grey(level):
        painter.set_source_rgb(*[level / 255] * 3)

    def outline(inset, radius):
        painter.new_path()
        near, far = inset + radius, size - inset - radius
        for quarter, (x, y) in enumerate(((far, far), (near, far), (near, near), (far, near))):
            painter.arc(x, y, radius, quarter * math.pi / 2, (quarter + 1) * math.pi / 2)
        painter.close_path()

    background = rng.choice((255, 255, 245, 235, 215))
    filled = state and rng.random() < 0.55
    border = rng.uniform(40, 150) if filled or rng.random() < 0.5 else rng.uniform(130, background - 25)
    thickness = max(1, round(size / rng.choice((16, 16, 16, 12, 9))))
    # On a dark page, controls often keep their light style.
    page = background if rng.random() < 0.8 else rng.uniform(20, 55)
    grey(page)
    painter.paint()
    outline(thickness / 2, (size - thickness) / 2 if round_ else rng.choice((0.01, 0.1, 0.15, 0.22)) * size)
    grey(border + rng.uniform(0, 25) if filled else rng.choice((255, background, background - 8)))
    painter.fill_preserve()
    grey(border)
    painter.set_line_width(thickness)
    painter.stroke()
    grey(255 if filled else rng.choice((border, rng.uniform(0, min(border, 110)))))
    painter.scale(size, size)
    painter.set_line_width(rng.uniform(0.09, 0.19))
    if state == '-mixed':
        inset = rng.uniform(0.18, 0.28)
        painter.move_to(inset, 0.5)
        painter.line_to(1 - inset, 0.5)
        painter.stroke()
    elif state and round_:
        painter.arc(0.5, 0.5, rng.uniform(0.16, 0.24 if filled else 0.32), 0, 2 * math.pi)
        painter.fill()
    elif state:
        painter.set_line_cap(rng.choice((cairo.LineCap.BUTT, cairo.LineCap.ROUND)))
        for x, y in ((0.24, 0.5), (0.42, 0.71), (0.79, 0.27)):
            painter.line_to(x + rng.uniform(-0.06, 0.06), y + rng.uniform(-0.06, 0.06))
        painter.stroke()
    surface.flush()
    brightness = np.ndarray((size, size, 4), np.uint8, surface.get_data())[..., 0].astype(np.float32)
    return against(brightness, page), f"<{'radio' if round_ else 'checkbox'}{state}>"


def bullet(rng, size):
    """A list item's marker: a disc, a ring or a square."""
    side, shape = max(4, round(size * rng.uniform(0.28, 0.4))), rng.random()
    image = Image.new('L', (4 * side, 4 * side), 255 * (shape < 0.25))
    ImageDraw.Draw(image).ellipse((0, 0, 4 * side - 1, 4 * side - 1), fill=255 * (shape < 0.75), outline=255, width=4)
    return np.asarray(image.reduce(4), np.float32)


def scrap(rng):
    """A piece of a ruler, or the corner of a border."""
    height, width = rng.randint(5, 18), rng.randint(8, 120)
    ink = np.zeros((height, width), np.float32)
    if rng.random() < 0.6:
        step = rng.randint(3, 14)
        for tick, x in enumerate(range(0, width, step)):
            ink[0 if tick % rng.choice((2, 4, 5)) == 0 else height // 2:, x] = 255
        ink[-1] = rng.choice((0, 255))
    else:
        ink = ink[:, :rng.randint(height, 3 * height)]
        ink[0] = ink[:, 0] = 255
    return ink[::rng.choice((1, -1)), ::rng.choice((1, -1))].copy()
