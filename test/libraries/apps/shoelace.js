import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/shoelace.js';

document.body.innerHTML = `<output></output><form>
  <sl-input name=name label=Name help-text="As on your passport" clearable required></sl-input>
  <sl-textarea name=notes label=Notes rows=1></sl-textarea>
  <sl-select name=size label=Size><sl-option value=s>Small</sl-option><sl-option value=l>Large</sl-option></sl-select>
  <sl-checkbox name=agree>Agree</sl-checkbox><sl-switch name=alerts checked>Alerts</sl-switch>
  <sl-radio-group name=pay label=Payment value=card><sl-radio value=card>Card</sl-radio><sl-radio value=cash>Cash</sl-radio></sl-radio-group>
  <sl-range name=volume label=Volume value=30></sl-range><sl-rating label=Stars></sl-rating>
  <sl-button type=submit>Send</sl-button><sl-button disabled>Undo</sl-button></form>
  <sl-tab-group><sl-tab slot=nav panel=a>Open</sl-tab><sl-tab slot=nav panel=b>Closed</sl-tab>
    <sl-tab-panel name=a>Two are open</sl-tab-panel><sl-tab-panel name=b>None is closed</sl-tab-panel></sl-tab-group>
  <sl-details summary=Terms>No refunds</sl-details>
  <sl-tree><sl-tree-item>Fruit<sl-tree-item>Pear</sl-tree-item></sl-tree-item></sl-tree>
  <sl-dropdown><sl-button slot=trigger caret>More</sl-button><sl-menu><sl-menu-item>Delete</sl-menu-item></sl-menu></sl-dropdown>
  <sl-dialog label="Delete it?">For good.<sl-button slot=footer>Yes</sl-button></sl-dialog>`;

addEventListener('sl-select', () => document.querySelector('sl-dialog').show());
addEventListener('submit', (event) => {
  event.preventDefault();
  document.querySelector('output').value = new URLSearchParams(new FormData(event.target));
});
