// The name that a person would give to a field that has no label of its own.
import { codeEditorOf } from '../../dom/code-editors.ts';
import { explicitName } from '../../dom/names.ts';
import { closest } from '../../dom/tree.ts';
import { columnHeadingOf } from '../tables/columns.ts';

export function impliedNameOf(field: Element): string {
  // A part of a custom select is not a second field of that name.
  if (field.parentElement?.closest('[role=combobox]')) return '';
  return replacedFieldName(field) || columnHeadingOf(field) || groupName(field);
}

/** A code editor is put next to the textarea that it stands in for. */
function replacedFieldName(field: Element): string {
  const textarea = codeEditorOf(field)?.previousElementSibling;
  return textarea instanceof HTMLTextAreaElement ? explicitName(textarea) : '';
}

function groupName(field: Element): string {
  const group = closest(field, 'fieldset');
  const fields = group?.querySelectorAll('input:not([type=hidden]),select,textarea');
  return group && fields?.length === 1 ? explicitName(group) : '';
}
