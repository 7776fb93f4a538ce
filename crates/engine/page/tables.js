// Counts the blank cells that keep a table's columns in line where other cells span them.

/** For the section that is being walked: the last row that each column is taken to. @type {WeakMap<Element, {row: Element | null, index: number, column: number, taken: number[]}>} */
let grids = new WeakMap();

export const forgetTables = () => void (grids = new WeakMap());

/** How many columns before this cell are taken by cells above it. @param {HTMLTableCellElement} cell */
export function blanksBefore(cell) {
  const row = cell.parentElement;
  const section = row?.parentElement;
  if (!row || !section) return 0;
  let grid = grids.get(section);
  if (!grid && cell.rowSpan === 1) return 0;
  if (!grid) {
    const column = [...row.children].slice(0, cell.cellIndex).reduce((sum, other) => sum + (/** @type {HTMLTableCellElement} */ (other).colSpan || 0), 0);
    grids.set(section, (grid = { row, index: 0, column, taken: [] }));
  }
  if (grid.row !== row) Object.assign(grid, { row, index: grid.index + 1, column: 0 });
  const from = grid.column;
  while (grid.taken[grid.column] >= grid.index) grid.column++;
  const blanks = grid.column - from;
  for (let left = cell.colSpan; left > 0; left--) grid.taken[grid.column++] = grid.index + (cell.rowSpan || Infinity) - 1;
  return blanks;
}
