import type { ComponentChildren } from "preact";
import type { Resource } from "../api/resource";
import { common } from "../catalogue/common";
import { Empty, Loaded } from "../ui/states";
import { type Column, OlderPager, Table } from "../ui/Table";

export const LIVE_REFRESH_MILLISECONDS = 3000;

interface ListProps<Row> {
  label: string;
  resource: Resource<Row[]>;
  columns: Column<Row>[];
  actions?: (row: Row) => ComponentChildren;
  empty: string;
  emptyHelp?: string;
  paged?: boolean;
}

/** One of the admin's tables, with the buttons of each row at its end. */
export function List<Row extends { id?: number; slug?: string; revision?: number }>(
  props: ListProps<Row>,
) {
  const { actions } = props;
  const buttons: Column<Row> = {
    title: common.actions,
    hideTitle: true,
    look: "shrink",
    cell: (row) => <div class="row-actions">{actions?.(row)}</div>,
  };
  return (
    <Loaded resource={props.resource}>
      {(rows) => (
        <>
          <Table
            label={props.label}
            rows={rows}
            rowKey={(row) => String(row.id ?? row.slug ?? row.revision)}
            empty={<Empty title={props.empty} help={props.emptyHelp} />}
            columns={actions ? [...props.columns, buttons] : props.columns}
          />
          {props.paged && <OlderPager rows={rows} />}
        </>
      )}
    </Loaded>
  );
}
