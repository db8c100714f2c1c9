import '@vaadin/grid';
import '@vaadin/grid/vaadin-grid-selection-column.js';
import '@vaadin/grid/vaadin-grid-sort-column.js';

document.body.innerHTML = `<vaadin-grid><vaadin-grid-selection-column></vaadin-grid-selection-column>
  <vaadin-grid-sort-column path=order></vaadin-grid-sort-column></vaadin-grid>`;
document.querySelector('vaadin-grid').items = Array.from({ length: 5000 }, (_, i) => ({ order: `Order ${i + 1}` }));
