import type { ComponentChildren } from "preact";
import { here, useQuery } from "../app/navigation";
import { common } from "../catalogue/common";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ComponentChildren;
  /** Classes: end (for numbers), center, shrink, optional (left out on a phone). */
  look?: string;
  hideTitle?: boolean;
}

interface TableProps<Row> {
  /** Names the table for screen readers. */
  label: string;
  /** A column that is false is left out. */
  columns: (Column<Row> | false)[];
  rows: Row[];
  rowKey: (row: Row) => string | number;
  /** "own" marks the reader's row. */
  rowClass?: (row: Row) => string | undefined;
  /** Shown in place of a table with no rows. */
  empty?: ComponentChildren;
}

export function Table<Row>({ label, columns, rows, rowKey, rowClass, empty }: TableProps<Row>) {
  if (rows.length === 0 && empty) return <div class="table-frame">{empty}</div>;
  const shown = columns.filter((column) => column !== false);
  return (
    <Scrollable class="table-frame" label={label}>
      <table class="table" aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, look, hideTitle }) => (
              <th key={title} scope="col" class={look}>
                {hideTitle ? <span class="visually-hidden">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)} class={rowClass?.(row)}>
              {shown.map(({ title, look, cell }) => (
                <td key={title} class={look}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scrollable>
  );
}

/** A box that may scroll, and so must be within the keyboard's reach. */
export function Scrollable(props: { class: string; label: string; children: ComponentChildren }) {
  return (
    <section class={props.class} aria-label={props.label} tabIndex={0}>
      {props.children}
    </section>
  );
}

/** Links to the neighbouring pages of a list, through `offset` in the address. */
export function Pager({ offset, limit, total }: { offset: number; limit: number; total: number }) {
  if (offset === 0 && total <= limit) return null;
  const last = Math.min(offset + limit, total);
  return (
    <nav class="row" aria-label={common.pages}>
      <span class="note grow">
        {common.range({ first: Math.min(offset + 1, last), last, total })}
      </span>
      {offset > 0 && (
        <a class="button small" href={here({ offset: Math.max(0, offset - limit) || null })}>
          {common.previous}
        </a>
      )}
      {last < total && (
        <a class="button small" href={here({ offset: last })}>
          {common.next}
        </a>
      )}
    </nav>
  );
}

export const LIST_PAGE = 50;

/** Links through a list that runs newest first, through `before` in the address. */
export function OlderPager({ rows }: { rows: { id?: number }[] }) {
  const [{ before }] = useQuery();
  const oldest = rows.length >= LIST_PAGE && rows.at(-1);
  if (!before && !oldest) return null;
  return (
    <nav class="row" aria-label={common.pages}>
      {before && (
        <a class="button small" href={here({ before: null })}>
          {common.newest}
        </a>
      )}
      {oldest && (
        <a class="button small" href={here({ before: oldest.id })}>
          {common.older}
        </a>
      )}
    </nav>
  );
}
