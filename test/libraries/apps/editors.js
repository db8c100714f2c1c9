import 'flatpickr/dist/flatpickr.css';
import 'quill/dist/quill.snow.css';
import { javascript } from '@codemirror/lang-javascript';
import { basicSetup, EditorView } from 'codemirror';
import flatpickr from 'flatpickr';
import IMask from 'imask';
import Quill from 'quill';
import Sortable from 'sortablejs';

document.body.innerHTML = `<label>Arrival <input id=day></label><label>Phone <input id=phone></label>
  <div id=rich><p>Old <b>words</b></p></div><div id=code></div><ul id=list><li>Tea<li>Milk<li>Rice</ul>`;
const $ = (selector) => document.querySelector(selector);
flatpickr('#day', { defaultDate: '2027-03-10' });
IMask($('#phone'), { mask: '(000) 000-0000' });
Sortable.create($('#list'));
window.quill = new Quill('#rich', { theme: 'snow' });
window.view = new EditorView({
  doc: 'let old = 1;\nold++;',
  extensions: [basicSetup, javascript()],
  parent: $('#code'),
});
