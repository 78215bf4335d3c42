/** New passwords for a team or for all, in place of a lost slip or sheet. */

import { useState } from "preact/hooks";
import { api } from "../../api/client";
import type { NewPasswords } from "../../api/types";
import { named } from "../../catalogue/catalogue";
import { text } from "../../catalogue/contests";
import { keptBecause, words } from "../../catalogue/contestsOrganising";
import { DialogButton } from "../../ui/actions";
import { Notice } from "../../ui/notices";
import { Section } from "../../ui/Page";
import { Table } from "../../ui/Table";
import { TeamSelect } from "../labels";
import { addressOf } from "../live";
import type { InContest } from "../types";
import { roleOf, usePasswordSheet } from "./PasswordSheet";

function Kept({ kept }: Pick<NewPasswords, "kept">) {
  return (
    <>
      <Notice tone="warn">{words.keptHelp}</Notice>
      <Table
        label={words.kept}
        rows={kept}
        rowKey={(account) => account.username}
        columns={[
          { title: words.username, cell: ({ username }) => username },
          { title: text.team, cell: roleOf },
          { title: words.reason, cell: ({ because }) => named(keptBecause, because) },
        ]}
      />
    </>
  );
}

export function Passwords({ contest }: InContest) {
  const { sheet, add } = usePasswordSheet(contest);
  const [team, setTeam] = useState("");
  const [issued, setIssued] = useState<NewPasswords>();
  async function issue(whose: object) {
    const answer = await api.post<NewPasswords>(addressOf(contest, "/passwords"), whose);
    add(answer.accounts);
    setIssued(answer);
  }
  const isFinal = contest.state === "final";
  return (
    <>
      <div class="stack no-print">
        <Section title={words.newPasswords} lead={words.newPasswordsHelp}>
          <div class="row bottom">
            <TeamSelect contest={contest} none={words.choose} value={team} onChange={setTeam} />
            <DialogButton
              label={words.issueForTeam}
              disabled={isFinal || !team}
              onSubmit={() => issue({ team: Number(team) })}
            >
              <p>{words.issueForTeamHelp}</p>
            </DialogButton>
            <DialogButton
              label={words.issueForAll}
              look="danger"
              disabled={isFinal}
              onSubmit={() => issue({ all: true })}
            >
              <p>{words.issueForAllHelp}</p>
            </DialogButton>
          </div>
          {issued && <Notice>{words.issued({ count: issued.accounts.length })}</Notice>}
        </Section>
        {issued && issued.kept.length > 0 && <Kept kept={issued.kept} />}
      </div>
      {sheet}
    </>
  );
}
