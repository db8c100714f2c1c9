import '@xterm/xterm/css/xterm.css';
import 'choices.js/public/assets/styles/choices.css';
import { Terminal } from '@xterm/xterm';
import Choices from 'choices.js';

document.body.innerHTML = '<div></div><select><option>Red<option>Green<option>Blue</select>';
const terminal = new Terminal({ rows: 4 });
terminal.open(document.querySelector('div'));
window.received = '';
terminal.onData((data) => {
  window.received += data;
});
window.choices = new Choices('select');
