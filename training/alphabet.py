"""The recogniser's classes, and how a text becomes a list of them."""
import re
import unicodedata

# Classes that are not characters. models/screen-classes.json gives them under these names.
GAP, ICON, HAN, FOREIGN = '<gap>', '<icon>', '<han>', '<foreign>'
CONTROLS = ['<checkbox>', '<checkbox-checked>', '<checkbox-mixed>', '<radio>', '<radio-checked>']

ACCENTED = ('àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿāăąćċčďđēėęěğġģħīįķĺļľłńņňōőœŕřśşšţťūůűųŵŷźżžșțơưĩũ'
            'ạảấầẩẫậắằẳẵặẹẻẽếềểễệỉịọỏốồổỗộớờởỡợụủứừửữựỳỵỷỹ')
CYRILLIC = 'абвгдеёжзийклмнопрстуфхцчшщъыьэюяђѓєѕіїјљњћќўџґ'
GREEK = 'αβγδεζηθικλμνξοπρστυφχψωάέήίόύώϊϋ'
SIGNS = 'ßıİςΐ€£¥¢₹₽₴₺₩₫₪©®™°±×÷§¶•·…–—‘’“”„«»‹›¡¿ªº²³½¼¾⅓⅔‰№≤≥≠≈√∞←→↑↓'
LETTERS = ACCENTED + CYRILLIC + GREEK
CHARACTERS = ''.join(map(chr, range(32, 127))) + LETTERS + LETTERS.upper() + SIGNS
CLASSES = ['', GAP, ICON, HAN, FOREIGN, *CONTROLS, *CHARACTERS]
INDEX = {name: index for index, name in enumerate(CLASSES)}

# Letters of different scripts that are drawn alike. They share most of their weights.
HOMOGLYPHS = ('AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YΥ ZΖ ГΓ ПΠ ФΦ '
              'aа cс eе iі jј oоο pр sѕ xх yу кκ').split()
# Drawn by the renderers, and read as another character.
READ_AS = {'−': '-', 'µ': 'μ'}
# A text marks a gap between two labels with a tab.
SPECIAL = {'\t': GAP}


def is_han(character):
    return '\u4e00' <= character <= '\u9fff' or character in '，。、：；！？（）《》「」'


def is_syllable(character):
    """Kana and Hangul, which stand apart from their neighbours and so can be counted."""
    return '\u3041' <= character <= '\u30fc' or '\uac00' <= character <= '\ud7a3'


def is_foreign(character):
    return '\u0531' <= character <= '\u17ff'


def is_known(character):
    return character in INDEX or character in READ_AS or character in SPECIAL


def encode(text):
    """One class for each character, but one for a whole word of a joined or unknown script."""
    names = []
    for character in re.sub('[\u0531-\u17ff]+', '\u0531', text.replace('...', '…')):
        if is_han(character):
            names.append(HAN)
        elif is_syllable(character) or is_foreign(character):
            names.append(FOREIGN)
        else:
            names.append(SPECIAL.get(character) or READ_AS.get(character, character))
    return [INDEX[name] for name in names]


def parts_of(name):
    """What a class shares with others: its base letter's shape, its accents and its script."""
    if len(name) != 1 or not name.isalpha():
        return [name]
    base, *accents = unicodedata.normalize('NFD', name)
    shape = next((group[0] for group in HOMOGLYPHS if base in group), base)
    return [name, 'shape ' + shape, 'script ' + unicodedata.name(base).split()[0], *accents]
