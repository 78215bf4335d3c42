/** Importing a roster: a dry run, then the real thing, then the passwords on a sheet to cut up. */

import { useState } from "preact/hooks";
import { ApiError, api } from "../../api/client";
import type { ImportReport as Report } from "../../api/types";
import { common } from "../../catalogue/common";
import { text } from "../../catalogue/contests";
import { words } from "../../catalogue/contestsOrganising";
import { readBase64, saveFile } from "../../lib/files";
import { ActionButton, messageOf } from "../../ui/actions";
import { FilePicker } from "../../ui/fields";
import { Badge, Notice } from "../../ui/notices";
import { Section } from "../../ui/Page";
import { type Column, Table } from "../../ui/Table";
import { addressOf } from "../live";
import type { InContest } from "../types";
import { roleOf, usePasswordSheet } from "./PasswordSheet";

const LARGEST_FILE_BYTES = 1 << 20;
const EXAMPLE =
  "\ufeffteam,affiliation,username,name\r\nTeam 1,,member1,\r\nTeam 1,,member2,\r\nTeam 2,,member3,\r\n";

interface Line {
  row: number;
  new: boolean;
}

interface Fault {
  row: number;
  message: string;
}

const ROW: Column<{ row: number }> = {
  title: words.row,
  look: "end shrink muted",
  cell: ({ row }) => row || "–",
};

const STATUS: Column<Line> = {
  title: common.status,
  look: "shrink",
  cell: (line) => (
    <Badge tone={line.new ? "good" : "warn"}>{line.new ? words.isNew : words.exists}</Badge>
  ),
};

function Faults({ faults }: { faults: Fault[] }) {
  return (
    <>
      <Notice tone="bad">{words.nothingImported}</Notice>
      <Table
        label={words.fault}
        rows={faults}
        rowKey={(fault) => faults.indexOf(fault)}
        columns={[ROW, { title: words.fault, look: "user-text", cell: ({ message }) => message }]}
      />
    </>
  );
}

function DryRun({ report, apply }: { report: Report; apply: () => Promise<void> }) {
  const { teams, accounts, ignored_columns: ignored } = report;
  const count = (lines: Line[]) => lines.filter((line) => line.new).length;
  return (
    <>
      <Notice>{words.dryRun({ teams: count(teams), accounts: count(accounts) })}</Notice>
      {ignored.length > 0 && (
        <Notice tone="warn">{words.ignored({ names: ignored.join(", ") })}</Notice>
      )}
      <div class="row">
        <ActionButton label={words.applyImport} look="primary" action={apply} />
      </div>
      {teams.length > 0 && (
        <Table
          label={text.teams}
          rows={teams}
          rowKey={(team) => team.name}
          columns={[
            ROW,
            { title: text.team, cell: ({ name }) => name },
            { title: text.affiliation, cell: ({ affiliation }) => affiliation },
            { title: common.rank, cell: ({ ranked }) => (ranked ? text.ranked : text.unranked) },
            STATUS,
          ]}
        />
      )}
      {accounts.length > 0 && (
        <Table
          label={words.accounts}
          rows={accounts}
          rowKey={(account) => account.username}
          columns={[
            ROW,
            { title: words.username, cell: ({ username }) => username },
            { title: common.name, cell: ({ display_name }) => display_name },
            { title: text.team, cell: roleOf },
            STATUS,
          ]}
        />
      )}
    </>
  );
}

export function Import({ contest }: InContest) {
  const [outcome, setOutcome] = useState<{ file?: File; report?: Report; faults?: Fault[] }>({});
  const { sheet, add } = usePasswordSheet(contest);
  async function send(file: File, apply: boolean) {
    try {
      if (file.size > LARGEST_FILE_BYTES) throw new Error(words.tooLarge);
      const body = { file_base64: await readBase64(file), apply };
      const answer = await api.post<Report>(addressOf(contest, "/import"), body);
      add(answer.accounts);
      setOutcome({ file, report: answer });
    } catch (thrown) {
      const listed = thrown instanceof ApiError && (thrown.body.errors as Fault[] | undefined);
      setOutcome({ faults: listed || [{ row: 0, message: messageOf(thrown) }] });
    }
  }
  const { file, report, faults } = outcome;
  return (
    <>
      <div class="stack no-print">
        <Section title={words.importTitle} lead={words.importHelp}>
          <div class="row">
            <FilePicker label={words.pickFile} onPick={([picked]) => send(picked, false)} />
            <ActionButton
              label={words.example}
              look="ghost"
              action={() => saveFile("roster.csv", EXAMPLE)}
            />
          </div>
          {report?.applied && <Notice tone="good">{words.imported}</Notice>}
        </Section>
        {faults && <Faults faults={faults} />}
        {file && report && !report.applied && (
          <DryRun report={report} apply={() => send(file, true)} />
        )}
      </div>
      {sheet}
    </>
  );
}
