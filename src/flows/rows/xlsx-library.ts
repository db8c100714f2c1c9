// Built as a file of its own (see LIBRARIES in the build), because it is large and few runs read a workbook.
import { formatValue, readXlsx } from 'hucre';

export default { formatValue, readXlsx };
