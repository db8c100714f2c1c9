// Virtual grids of several makers. The address's fragment names the one to show: `#ag,5000,0`.
import '@vaadin/grid';
import 'tabulator-tables/dist/css/tabulator.css';
import { DataGrid } from '@mui/x-data-grid';
import { useVirtualizer } from '@tanstack/react-virtual';
import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';
import { useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { TabulatorFull } from 'tabulator-tables';
import { records } from './rows.js';

const [kind, count, columns] = location.hash.slice(1).split(',');
const rows = records(Number(count), Number(columns));
const fields = Object.keys(rows[0]);
const holder = Object.assign(document.body.appendChild(document.createElement('div')), { style: 'height:500px' });
ModuleRegistry.registerModules([AllCommunityModule]);
const columnDefs = fields.map((field, at) => ({ field, headerName: field, pinned: at === 0 }));

/** A plain table between two spacers, with no ARIA at all. */
function Spaced() {
  const scroller = useRef();
  const list = useVirtualizer({ count: rows.length, getScrollElement: () => scroller.current, estimateSize: () => 30 });
  const items = list.getVirtualItems();
  return (
    <div ref={scroller} style={{ height: 500, overflow: 'auto' }}>
      <table style={{ borderSpacing: 0 }}>
        <thead style={{ position: 'sticky', top: 0 }}>
          <tr>
            {fields.map((field) => (
              <th key={field}>{field}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr style={{ height: items[0]?.start }} />
          {items.map(({ index }) => (
            <tr key={index} style={{ height: 30 }}>
              {fields.map((field) => (
                <td key={field}>{rows[index][field]}</td>
              ))}
            </tr>
          ))}
          <tr style={{ height: list.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}

const GRIDS = {
  ag: () => createGrid(holder, { columnDefs, rowData: rows }),
  'ag-fetching': () => {
    const getRows = ({ startRow, endRow, successCallback }) =>
      setTimeout(() => successCallback(rows.slice(startRow, endRow), endRow >= rows.length ? rows.length : -1), 300);
    createGrid(holder, { columnDefs, rowModelType: 'infinite', datasource: { getRows } });
  },
  vaadin: () => {
    holder.innerHTML = `<vaadin-grid>${fields.map((field) => `<vaadin-grid-column path=${field} header=${field}></vaadin-grid-column>`).join('')}</vaadin-grid>`;
    holder.firstChild.items = rows;
  },
  tabulator: () =>
    new TabulatorFull(holder, { height: 500, data: rows, columns: fields.map((field) => ({ field, title: field })) }),
  mui: () =>
    createRoot(holder).render(
      <DataGrid rows={rows} getRowId={({ order }) => order} columns={fields.map((field) => ({ field }))} />,
    ),
  spaced: () => createRoot(holder).render(<Spaced />),
};
GRIDS[kind]();
