import { AllCommunityModule, createGrid, ModuleRegistry } from 'ag-grid-community';

ModuleRegistry.registerModules([AllCommunityModule]);
document.body.innerHTML = '<output></output><div style="height:400px"></div>';
const [output, holder] = document.body.children;
createGrid(holder, {
  columnDefs: [{ field: 'order', filter: true }, { field: 'town', editable: true }, { field: 'total' }],
  rowData: Array.from({ length: 5000 }, (_, i) => ({ order: `Order ${i + 1}`, town: `Town ${i % 7}`, total: i * 3 })),
  rowSelection: { mode: 'multiRow' },
  onSelectionChanged: ({ selectedNodes }) => {
    output.value = `Chose ${selectedNodes.map(({ data }) => data.order)}`;
  },
  onCellValueChanged: ({ data }) => {
    output.value = `${data.order} goes to ${data.town}`;
  },
});
