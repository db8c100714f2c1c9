"""Draws groups of lines with the text engines of real programs.

A renderer takes groups and gives, for each line, its ink (0 to 255) with the baseline at BASELINE font sizes from the top.
"""
import html
import math
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from faces import Face

BASELINE, LINE_HEIGHT, LEFT = 1.35, 1.9, 0.5
# As src/perception/layout/brightness.ts weighs red, green and blue.
BRIGHTNESS = np.array([77, 140, 39], np.uint16)


@dataclass
class Group:
    """Lines in one face, size and style."""
    face: Face
    size: float
    spacing: float
    """Between letters, in pixels."""
    light_on_dark: bool
    features: list
    """OpenType's tags for other forms of the same characters, such as a slashed zero."""
    lines: list


def cell_of(group, line):
    widths = sum(1.05 if character > '\u3000' else 0.8 for character in line)
    return math.ceil(group.size * (widths + 2.5) + len(line) * max(0, group.spacing)), math.ceil(group.size * LINE_HEIGHT)


def ink_of(rgb, group):
    brightness = ((rgb[..., 0] * BRIGHTNESS[0] + rgb[..., 1] * BRIGHTNESS[1] + rgb[..., 2] * BRIGHTNESS[2]) >> 8).astype(np.uint8)
    return brightness if group.light_on_dark else 255 - brightness


def use_fonts(folder, faces, rng):
    """Makes fontconfig show only these faces, with one of its usual settings."""
    for index, path in enumerate(sorted({face.path for face in faces})):
        (folder / f'{index}{Path(path).suffix}').symlink_to(path)
    settings = {'hintstyle': rng.choice(('hintnone', 'hintslight', 'hintslight', 'hintfull')),
                'rgba': rng.choice(('none', 'rgb')), 'lcdfilter': rng.choice(('lcddefault', 'lcdlight'))}
    edits = ''.join(f'<edit name="{name}" mode="append"><const>{value}</const></edit>' for name, value in settings.items())
    (folder / 'fonts.conf').write_text(
        f'<fontconfig><dir>{folder}</dir><cachedir>{folder}/cache</cachedir><match target="pattern">{edits}</match></fontconfig>')
    os.environ['FONTCONFIG_FILE'] = str(folder / 'fonts.conf')


def pango(groups, rng):
    """GTK's engine."""
    import cairo
    import gi
    gi.require_versions({'Pango': '1.0', 'PangoCairo': '1.0'})
    from gi.repository import Pango, PangoCairo
    context = PangoCairo.FontMap.get_default().create_context()
    for group in groups:
        options = cairo.FontOptions()
        options.set_antialias(rng.choices((cairo.Antialias.GRAY, cairo.Antialias.SUBPIXEL, cairo.Antialias.NONE), (12, 7, 1))[0])
        options.set_hint_style(rng.choice((cairo.HintStyle.NONE, cairo.HintStyle.SLIGHT, cairo.HintStyle.SLIGHT, cairo.HintStyle.FULL)))
        whole_pixels = rng.random() < 0.6
        options.set_hint_metrics(cairo.HintMetrics.ON if whole_pixels else cairo.HintMetrics.OFF)
        PangoCairo.context_set_font_options(context, options)
        context.set_round_glyph_positions(whole_pixels)
        font = Pango.FontDescription.from_string(f"{group.face.family}, weight={group.face.weight} {'Italic' * group.face.italic}")
        font.set_stretch(Pango.Stretch(group.face.width - 1))
        font.set_absolute_size(group.size * Pango.SCALE)
        layout = Pango.Layout.new(context)
        layout.set_font_description(font)
        attributes = Pango.AttrList.from_string(f'0 -1 letter-spacing {round(group.spacing * Pango.SCALE)}')
        attributes.insert(Pango.attr_font_features_new(','.join(group.features)))
        layout.set_attributes(attributes)
        for line in group.lines:
            layout.set_text(line)
            width, height = cell_of(group, line)
            surface = cairo.ImageSurface(cairo.Format.RGB24, width, height)
            painter = cairo.Context(surface)
            painter.set_source_rgb(1, 1, 1)
            if not group.light_on_dark:
                painter.paint()
                painter.set_source_rgb(0, 0, 0)
            painter.move_to(round(LEFT * group.size), round(BASELINE * group.size))
            PangoCairo.show_layout_line(painter, layout.get_line_readonly(0))
            surface.flush()
            yield ink_of(np.ndarray((height, width, 4), np.uint8, surface.get_data())[..., 2::-1], group)


def qt(groups, rng):
    os.environ['QT_QPA_PLATFORM'] = 'offscreen'
    from PySide6.QtGui import QColor, QFont, QGuiApplication, QImage, QPainter
    application = QGuiApplication([])
    for group in groups:
        font = QFont(group.face.family)
        font.setStyleName(group.face.style)
        font.setPixelSize(round(group.size))
        font.setHintingPreference(rng.choice(list(QFont.HintingPreference)))
        for tag in group.features:
            font.setFeature(QFont.Tag.fromString(tag), 1)
        if group.spacing:
            font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, group.spacing)
        paper, pen = ('black', 'white') if group.light_on_dark else ('white', 'black')
        for line in group.lines:
            width, height = cell_of(group, line)
            image = QImage(width, height, QImage.Format.Format_RGB32)
            image.fill(QColor(paper))
            with QPainter(image) as painter:
                painter.setFont(font)
                painter.setPen(QColor(pen))
                painter.drawText(round(LEFT * group.size), round(BASELINE * group.size), line)
            yield ink_of(np.ndarray((height, width, 4), np.uint8, image.constBits())[..., 2::-1], group)
    application.shutdown()


SHEET_WIDTH, SHEET_HEIGHT = 4000, 7000


def sheets_of(groups):
    """The lines' cells, set in rows on as many sheets as they need."""
    cells, x, y, row_height = [], 0, 0, 0
    for group in sorted(groups, key=lambda each: each.size):
        for line in group.lines:
            width, height = cell_of(group, line)
            if x + width > SHEET_WIDTH:
                x, y, row_height = 0, y + row_height, 0
            if y + height > SHEET_HEIGHT - 200:
                yield cells
                cells, x, y, row_height = [], 0, 0, 0
            cells.append((group, line, x, y, width, height))
            x, row_height = x + width, max(row_height, height)
    yield cells


def chromium(groups, rng):
    """Takes groups in order of size."""
    families = {path: f'f{index}' for index, path in enumerate(sorted({group.face.path for group in groups}))}
    style = ''.join(f'@font-face{{font-family:{name};src:url("file://{path}")}}' for path, name in families.items())
    style += 'div{position:absolute;white-space:pre;overflow:hidden;line-height:0}i{display:inline-block}'
    for cells in sheets_of(groups):
        body = ''.join(
            f'<div style="left:{x}px;top:{y}px;width:{width}px;height:{height}px;font-family:{families[group.face.path]};'
            f'font-feature-settings:{html.escape(",".join(map(repr, group.features))) or "normal"};'
            f'font-size:{group.size}px;letter-spacing:{group.spacing}px;{"color:#fff;background:#000" * group.light_on_dark}">'
            f'<i style="height:{round(BASELINE * group.size)}px;width:{LEFT * group.size + rng.random():.2f}px"></i>{html.escape(line)}</div>'
            for group, line, x, y, width, height in cells)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, 'sheet.html').write_text(f'<!doctype html><meta charset=utf-8><style>{style}</style>{body}')
            subprocess.run(
                ['chromium', '--headless', '--no-sandbox', '--disable-gpu', '--disable-background-networking', '--no-first-run',
                 '--disable-component-update', '--disable-sync', '--hide-scrollbars', f'--user-data-dir={folder}/profile',
                 f'--font-render-hinting={rng.choice(("none", "slight", "full"))}',
                 rng.choice(('--enable-lcd-text', '--disable-lcd-text')),
                 rng.choice(('--enable-font-subpixel-positioning', '--disable-font-subpixel-positioning')),
                 f'--window-size={SHEET_WIDTH},{SHEET_HEIGHT}', f'--screenshot={folder}/sheet.png', f'file://{folder}/sheet.html'],
                check=True, capture_output=True)
            sheet = np.asarray(Image.open(f'{folder}/sheet.png').convert('RGB'))
        for group, _, x, y, width, height in cells:
            yield ink_of(sheet[y:y + height, x:x + width], group)
