// Each editor holds the same long text. Monaco is bundled, as applications ship it, and so has no global.
import 'codemirror5/lib/codemirror.css';
import ace from 'ace-builds';
import { basicSetup, EditorView } from 'codemirror';
import CodeMirror from 'codemirror5';
import { editor } from 'monaco-editor/esm/vs/editor/edcore.main.js';

const { text } = window;
const holder = (id) => {
  const section = Object.assign(document.createElement('section'), { id });
  return Object.assign(document.body.appendChild(section).appendChild(document.createElement('div')), {
    style: 'height:150px;overflow:auto',
  });
};
editor.create(holder('monaco'), { value: text, wordWrap: 'on' });
CodeMirror(holder('codemirror5'), { value: text, lineNumbers: true });
new EditorView({ doc: text, extensions: [basicSetup], parent: holder('codemirror6') });
ace.edit(holder('ace'), { value: text });
document.body.append('Drawn');
