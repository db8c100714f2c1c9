"""The font faces in the work folder, and how often each is drawn."""
import re
from collections import Counter
from dataclasses import dataclass

from fontTools.ttLib import TTFont

# Symbols, small capitals, scripts and hairlines: their glyphs are not what the text says, or are not used on screens.
UNUSABLE = re.compile(
    r'Math|D050|Symbol|Z003|Tamil[IU]|Libertine_(I|M|aS|aBS|aRS)|Biolinum_K|Thin|Hair|(Extra|Ultra)-?Light|Black|'
    r'\[|VF|Variable|-var|Minus|Ultra|Extra|Wide|LeagueMono-Cond|cmun(?!(rm|bx|ti|ss|sx|tt|bmr)\.)', re.I)
ONLY = {
    'fonts-wine': r'tahoma',
    'fonts-noto-core': r'Noto(Sans|Serif)(Display)?-',
}
OTHER_SCRIPTS = (r'Noto(Sans|Serif|Naskh|Kufi|Looped)(Arabic|Hebrew|Devanagari|Bengali|Tamil|Telugu|Thai|Georgian|Armenian|'
                 r'Khmer|Gujarati|Kannada|Malayalam|Gurmukhi|Sinhala)-|DejaVuSans(-Bold)?\.|FreeSerif\.|Nanum|wqy|tahoma')
# The faces of most screens, or those closest to them.
COMMON = {'fonts-dejavu-core': 7, 'fonts-liberation2': 10, 'fonts-noto-core': 5, 'fonts-roboto-unhinted': 4,
          'fonts-open-sans': 4, 'fonts-inter': 4, 'fonts-cantarell': 3, 'fonts-crosextra-carlito': 3, 'fonts-wine': 3,
          'fonts-urw-base35': 4, 'fonts-noto-mono': 2, 'fonts-freefont-ttf': 2}


@dataclass
class Face:
    path: str
    package: str
    family: str
    style: str
    weight: int
    width: int
    italic: bool
    characters: frozenset
    space: float
    """The width of a space, in ems."""
    share: float = 1


def load(path, package):
    font = TTFont(path, fontNumber=0, lazy=True)
    cmap, names, metrics = font.getBestCmap() or {}, font['name'], font['OS/2']
    space = font['hmtx'][cmap[32]][0] / font['head'].unitsPerEm if 32 in cmap else 0.25
    return Face(str(path), package, names.getBestFamilyName(), names.getBestSubFamilyName(), metrics.usWeightClass,
                metrics.usWidthClass, bool(metrics.fsSelection & 0x201), frozenset(map(chr, cmap)) | {'\t'}, space)


def files_in(folder):
    """Each font file once, with its package."""
    seen = set()
    for path in sorted(folder.rglob('*')):
        if path.suffix in ('.ttf', '.otf', '.ttc') and not path.is_symlink() and path.stem not in seen:
            seen.add(path.stem)
            if not UNUSABLE.search(path.name):
                yield path, path.relative_to(folder).parts[0]


def text_faces(folder):
    faces = [load(path, package) for path, package in files_in(folder) if re.match(ONLY.get(package, ''), path.name)]
    totals = Counter()
    for face in faces:
        face.share = (0.2 if face.italic else 1) * (2.5 if face.weight == 400 else 1) * (1 if face.width == 5 else 0.4)
        totals[face.package] += face.share
    for face in faces:
        face.share *= COMMON.get(face.package, 0.7) / totals[face.package]
    return faces


def other_script_faces(data):
    shared = [each for each in files_in(data / 'text') if re.match(OTHER_SCRIPTS, each[0].name)]
    return [load(*each) for each in [*shared, *files_in(data / 'other-scripts')]]
