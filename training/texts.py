"""What is written: programs' messages in many languages, code, figures and random strings."""
import gettext
import re
import string
import unicodedata
from collections import defaultdict

import alphabet

LANGUAGES = {'en': 22, 'de': 5, 'fr': 5, 'es': 4, 'pt': 2, 'it': 2, 'nl': 1, 'pl': 4, 'cs': 4, 'sk': 1.5, 'hu': 2, 'ro': 2,
             'tr': 4, 'sv': 1, 'da': 1, 'nb': 0.5, 'fi': 1, 'is': 0.7, 'et': 0.5, 'lt': 1, 'lv': 1, 'hr': 1, 'sl': 0.5,
             'ca': 0.5, 'vi': 7, 'ru': 10, 'uk': 3, 'bg': 1.5, 'sr': 1.5, 'be': 0.7, 'mk': 0.5, 'el': 7}
OTHER_LANGUAGES = {'zh_CN': 8, 'zh_TW': 2, 'ja': 4, 'ko': 3, 'ar': 3, 'fa': 1, 'he': 2, 'hi': 2, 'th': 2, 'bn': 0.5, 'ta': 0.5,
                   'te': 0.3, 'ka': 0.7, 'hy': 0.7, 'km': 0.3, 'gu': 0.3, 'kn': 0.3, 'ml': 0.3, 'pa': 0.3}
CURRENCIES = '$$$$€€€€££¥₹₹₽₴₺₩₫₪¢'
UNITS = ('% % % °C °F ° kg g mg km m cm mm m² m³ km/h ms s min h KB MB GB kB KiB MiB GiB px pt Hz kHz MHz V mV mA kWh MW '
         'W dB µm µs Ω ml l L oz lb ft in ‰ x × € € zł Kč kr CHF USD EUR ₽ ₫').split()
MONTHS = 'Jan Feb Mar Apr May June July Aug Sept Oct Nov Dec January February March April August October'.split()
# Characters that only a detail tells apart.
LOOKALIKES = ('O0OQ0D', 'O0o', 'Il1', 'Il1i|', 'Il', '5S', '8B', '2Z', '6G', '9gq', '1I7T', 'UV', 'uv')
ENDINGS = 'txt pdf png jpg csv xlsx docx json js ts py html log tar.gz zip md xml yml conf so.1 exe dll'.split()


def weighted(rng, shares):
    return rng.choices(list(shares), list(shares.values()))[0]


def messages_in(folder, language):
    """The lines of a language's catalogues, as lists of words, without markup and placeholders."""
    lines = set()
    for path in folder.glob(f"*/usr/share/locale/{'de' if language == 'en' else language}/LC_MESSAGES/*.mo"):
        if not path.exists() or re.search(r'iso_(639|3166.2)', path.name):
            continue
        with path.open('rb') as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        for source, translation in catalogue.items():
            source = source[0] if isinstance(source, tuple) else source
            text = source.split('\x04')[-1] if language == 'en' else translation
            if source:
                lines.update(re.sub(r'<[^>]*>|%[-\d$.l]*[a-zA-Z]|[_&](?=\w)', '', text).split('\n'))
    return [words for line in sorted(lines) if (words := unicodedata.normalize('NFC', line).split())]


def code_in(folder):
    groups = []
    for pattern in ('*.py', '*.js', '*.css', '*.h'):
        paths = [path for path in sorted(folder.rglob(pattern)) if not path.is_symlink() and '.min.' not in path.name]
        lines = {line.strip() for path in paths[::1 + len(paths) // 120] for line in path.read_text(errors='ignore').split('\n')}
        groups.append([line.split() for line in sorted(lines) if line and line.isascii()])
    return groups


def excerpt(rng, words):
    """Some words in a row, of about the length of a label."""
    length = rng.choice((3, 5, 7, 9, 12, 16))
    text = ''
    for word in words[0 if rng.random() < 0.45 else rng.randrange(len(words)):]:
        text += ' ' + word
        if len(text) > length:
            break
    return text.strip()[:22].strip()


def digits(rng, least, most):
    return ''.join(rng.choices(string.digits, k=rng.randint(least, most)))


def number(rng):
    group, point = rng.choice((',.', ',.', ',.', '.,', ' ,', "'."))
    whole = int(10 ** rng.uniform(-0.3, rng.choice((2, 4, 7))))
    text = f'{whole:,}'.replace(',', group) if rng.random() < 0.7 else str(whole)
    return text + (point + digits(rng, 1, rng.choice((2, 2, 4))) if rng.random() < 0.6 else '')


def figure(rng):
    def two(limit):
        return f'{rng.randint(0, limit):02}'
    sign, year = rng.choice(['', '', '', '', '-', '−', '+']), rng.randint(1950, 2050)
    return rng.choice((
        lambda: sign + number(rng),
        lambda: digits(rng, 1, rng.choice((1, 2, 3, 9))),
        lambda: sign + rng.choice(CURRENCIES) + rng.choice(('', '', '', ' ')) + number(rng),
        lambda: sign + number(rng) + rng.choice(('', ' ', ' ')) + rng.choice(UNITS),
        lambda: rng.choice('./-').join(rng.choice(((str(year), two(12), two(31)), (two(31), two(12), str(year))))),
        lambda: f'{two(23)}:{two(59)}' + rng.choice(('', f':{two(59)}', ' AM', ' PM')),
        lambda: rng.choice(('v', '', '')) + '.'.join(digits(rng, 1, rng.choice((1, 3))) for _ in range(rng.randint(2, 4))),
        lambda: rng.choice(('({})', '[{}]', '#{}', '№ {}', '§ {}', '±{}', '≤ {}', '≥ {}', '≈{}', '×{}', '{}.')).format(number(rng)),
        lambda: rng.choice(('', digits(rng, 1, 1))) + rng.choice('½½¼¾⅓⅔') + rng.choice(('', ' ' + rng.choice(UNITS))),
        lambda: rng.choice('½¼¾½¼¾⅓⅔%') + rng.choice((' ', ' ', '')) + rng.choice(UNITS + ['', '', '']),
        lambda: digits(rng, 1, 2) + ' ' + rng.choice(UNITS),
        lambda: rng.choice('½¼¾¼¾⅓⅔') + ' ' + ''.join(rng.choices(string.ascii_lowercase, k=rng.randint(1, 4))),
        lambda: f'{year}{two(12)}-{two(31)}T{two(23)}:{two(59)}Z'[rng.randrange(8):],
        lambda: digits(rng, 1, 4) + rng.choice((' × ', 'x', '×', ' / ', '/', ' – ', '–', ' - ', ' + ', ' = ', ' ÷ ', '*')) + digits(rng, 1, 4),
        lambda: f'+{digits(rng, 1, 2)} ({digits(rng, 3, 3)}) {digits(rng, 3, 3)}-{digits(rng, 2, 4)}',
    ))()


def identifier(rng):
    def run(characters, least, most):
        return ''.join(rng.choices(characters, k=rng.randint(least, most)))
    upper, lower = string.ascii_uppercase, string.ascii_lowercase
    return rng.choice((
        lambda: run(upper, 1, 3) + rng.choice(('', '', '-', ' ', '_', '/')) + digits(rng, 1, 6),
        lambda: '-'.join(run(upper + string.digits * 2, 2, 5) for _ in range(rng.randint(1, 3))),
        lambda: rng.choice(('', '', '0x', '#')) + run(rng.choice(('0123456789abcdef', '0123456789ABCDEF')), 4, 10),
        lambda: run(upper + lower + string.digits, 2, 10),
        lambda: run(lower, 2, 7),
        lambda: run(upper, 2, 5),
        lambda: run(upper + lower + string.digits + string.punctuation, 2, 9),
    ))()


def with_lookalikes(rng, text):
    """Any of them in any place, so that its neighbours do not give it away."""
    characters = list(text)
    for _ in range(rng.randint(1, 2)):
        characters[rng.choice((0, rng.randrange(len(text))))] = rng.choice(rng.choice(LOOKALIKES + LOOKALIKES[:3] * 2))
    return ''.join(characters)


class Texts:
    def __init__(self, messages, code):
        self.messages = {language: messages_in(messages, language) for language in {**LANGUAGES, **OTHER_LANGUAGES}}
        self.code = code_in(code)
        self.words_with = defaultdict(list)
        for language in LANGUAGES:
            for word in sorted({word for line in self.messages[language] for word in line if len(word) < 13}):
                for letter in sorted(set(word.lower()) & set(alphabet.LETTERS + 'ßıςΐ')):
                    self.words_with[letter].append(word)
        self.rare_letters = sorted(self.words_with)

    def message(self, rng, language=None):
        text = excerpt(rng, rng.choice(self.messages[language or weighted(rng, LANGUAGES)] or [['']]))
        case = rng.random()
        return text.upper() if case < 0.08 else text.title() if case < 0.18 else text

    def word(self, rng):
        return re.sub(r'\W', '', rng.choice(rng.choice(self.messages['en']))).lower()[:8]

    def path(self, rng):
        a, b, c = (rng.choice((self.word, self.word, self.word, identifier))(rng)[:7] for _ in range(3))
        ending, count = rng.choice(ENDINGS), digits(rng, 1, 2)
        return rng.choice((f'/{a}/{b}', f'~/{a}/.{b}', f'C:\\{a.title()}\\{b}', f'{a}_{b}.{ending}', f'{a}-{count}.{ending}',
                           f'{a}@{b}.com', f'https://{a}.org/', f'{a}?{b}={count}&', f'../{a}/{b}.{ending}', f'--{a}={c}',
                           f'{a}[{count}]', f'{a}.{b}({count[1:]});', f'{a}{b.title()}', f'Ctrl+{c[:1].upper()}',
                           f'{rng.choice("CCDE")}:\\{a.title()}', f'{a}()', f'{a}{b}()', f'{a}({b}), {c}', f'{a}-{b}', f'{a}-{b}', a, a[:3], a[-3:]))

    def numbered(self, rng):
        """A name and a number, as in Sheet1 or eth0. Only its shape tells the number from a letter there."""
        name, count = self.word(rng), rng.choice(('1', '1', '1', '0', '10', '11', '01', digits(rng, 1, 2)))
        name = rng.choice((name, name.title(), name.title(), name[:1].upper(), name[:3]))
        return rng.choice((name + count, name + count, f'{name} {count}', f'{count} {name[:4]}', f'{name}{count}.{rng.choice(ENDINGS)}'))

    def code_with_lookalikes(self, rng):
        return with_lookalikes(rng, rng.choice((identifier, identifier, identifier, self.numbered))(rng))

    def punctuated(self, rng):
        """Words and numbers with marks between them. Only the picture tells whether a space follows each mark."""
        def item():
            return rng.choice((digits(rng, 1, 1), digits(rng, 2, 2), digits(rng, 3, 3), digits(rng, 3, 6), '1' * rng.randint(1, 3),
                               self.word(rng)[:5], self.word(rng)[:4].title(), rng.choice(string.ascii_uppercase)))
        mark, space = rng.choice(',,,,,....::;/-'), rng.choice(('', ' '))
        return rng.choice((
            lambda: (mark + space).join(item() for _ in range(rng.randint(2, 4))),
            lambda: item() + ''.join(rng.choice(',,..:;') + rng.choice(('', ' ')) + item() for _ in range(2)),
            lambda: (rng.choice(',,.') + space).join([digits(rng, 1, 3), *(digits(rng, 3, 3) for _ in range(rng.randint(1, 2)))]),
            lambda: ' '.join(item() for _ in range(rng.randint(2, 4))),
            lambda: f'{rng.choice(MONTHS)} {rng.randint(1, 31)},{rng.choice(("", " ", " "))}{rng.randint(1950, 2050)}',
            lambda: self.word(rng)[:3].title() + rng.choice('..:') + space + digits(rng, 1, 6),
        ))()[:22].strip()

    def rare(self, rng):
        word = rng.choice(self.words_with[rng.choice(self.rare_letters)])
        return rng.choice((word, word, word, word.capitalize(), word.upper()))

    def signs(self, rng):
        sign = rng.choice(alphabet.SIGNS[5:] + string.punctuation)
        word = self.message(rng).split(' ')[0]
        return rng.choice((sign + word, word + sign, f'{sign} {word}', f'{word} {sign}', f'{word} {sign} {self.word(rng)}',
                           word + '...', word + '…', word + ':', word + ' *', '•' * rng.randint(3, 9)))

    def single(self, rng):
        return rng.choice(rng.choice((string.digits, string.digits, string.ascii_uppercase, string.ascii_letters,
                                      '++--−−××÷÷==***//%().,:<>?#$€√π–—', string.punctuation)))

    def source(self, rng):
        return excerpt(rng, rng.choice(rng.choice(self.code)))

    def readable(self, rng):
        kinds = {self.message: 44, self.rare: 7, self.source: 9, figure: 13, identifier: 9, self.path: 9, self.signs: 5, self.single: 7,
                 self.numbered: 9, self.code_with_lookalikes: 7, self.punctuated: 10}
        text = weighted(rng, kinds)(rng)
        if len(text) < 10 and rng.random() < 0.25:
            text += rng.choice(' \t') + weighted(rng, kinds)(rng)[:10]
        text = text.strip()
        return text if all(map(alphabet.is_known, text)) else ''

    def unreadable(self, rng, language):
        """Text in a script that the recogniser only has to notice."""
        text = excerpt(rng, rng.choice(self.messages[language] or [['']]))
        if language in ('zh_CN', 'zh_TW', 'ja', 'ko'):
            text, cut = text[:rng.randint(1, 9)].strip(), rng.randint(1, 12)
            if cut < len(text) and ' ' not in text:
                text = text[:cut] + rng.choice(' \t') + text[cut:]
            fits = all(alphabet.is_han(each) or alphabet.is_syllable(each) or each.isascii() for each in text)
            return text if fits else ''
        return ' '.join(re.findall('[\u0531-\u17ff]+', re.sub('[\u0660-\u066d\u060c\u061f]', '', text)))[:16].strip()
