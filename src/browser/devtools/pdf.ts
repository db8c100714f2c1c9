import type { Tab } from '../tabs/tab.ts';

/** The page as it would print. It comes as a stream, since a long document outgrows one message. */
export async function printPdf({ session }: Tab): Promise<Buffer> {
  const options = { printBackground: true, preferCSSPageSize: true, transferMode: 'ReturnAsStream' } as const;
  const { stream: handle = '' } = await session.send('Page.printToPDF', options);
  const chunks: Buffer[] = [];
  try {
    for (;;) {
      const { data, base64Encoded, eof } = await session.send('IO.read', { handle });
      chunks.push(Buffer.from(data, base64Encoded ? 'base64' : 'utf8'));
      if (eof) return Buffer.concat(chunks);
    }
  } finally {
    session.post('IO.close', { handle });
  }
}
