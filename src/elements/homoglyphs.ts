/** Latin, Cyrillic and Greek letters that are drawn alike. The first of each group stands for all. */
export const HOMOGLYPHS =
  'AАΑ BВΒ CС EЕΕ HНΗ IІΙ JЈ KКΚ MМΜ NΝ OОΟ PРΡ SЅ TТΤ XХΧ YΥ ZΖ ËЁ ÏЇΪ ГΓ ПΠ ФΦ aа cс eе iі jј oоο pр sѕ xх yу ëё ïї óό кκ'.split(
    ' ',
  );

/** Replaces each letter by the first of its group, and leaves all else. */
export function foldHomoglyphs(text: string): string {
  return text.replace(/[^ -~]/g, (letter) => HOMOGLYPHS.find((group) => group.includes(letter))?.[0] ?? letter);
}
