const HELVETICA = '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>';
const MINCHO = `<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-H /DescendantFonts [<< /Type /Font
  /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >>
  /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>] >>`;
/** No password has these hashes, the empty one included. */
const LOCK = `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <${'11'.repeat(32)}> /U <${'22'.repeat(32)}> >>`;

/** A PDF with one line of text on each page. */
export function pdfOf(texts, { japanese = false, locked = false } = {}) {
  const encode = (text) => (japanese ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text)).toString('hex');
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${texts.length} /Kids [${texts.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}] >>`,
    japanese ? MINCHO : HELVETICA,
    ...texts.flatMap((text, at) => {
      const content = `BT /F 12 Tf 50 700 Td <${encode(text)}> Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * at} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  return fileOf(objects, locked);
}

const streamOf = (entries, bytes) =>
  `<< ${entries} /Length ${bytes.length} >>\nstream\n${bytes.toString('latin1')}\nendstream`;

/** A PDF of one page, which may draw `image`, given by its entries and its bytes, as /I. */
export function pdfPageOf(content, { entries = '', filter = '', image = ['', ''] } = {}) {
  return fileOf([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Count 1 /Kids [3 0 R] >>',
    `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] ${entries} /Contents 4 0 R
      /Resources << /Font << /F ${HELVETICA} >> /XObject << /I 5 0 R >> >> >>`,
    streamOf(filter, content),
    streamOf(`/Subtype /Image ${image[0]}`, image[1]),
  ]);
}

function fileOf(objects, locked = false) {
  let file = '%PDF-1.4\n';
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${locked ? LOCK : ''} >>`;
  return Buffer.from(`${file}${index}${trailer}\nstartxref\n${file.length}\n%%EOF\n`, 'latin1');
}
