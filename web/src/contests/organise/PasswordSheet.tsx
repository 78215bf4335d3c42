/** Passwords that exist nowhere else, on a sheet to print and cut up. */

import { useState } from "preact/hooks";
import type { ContestAccount } from "../../api/types";
import { useUnsaved } from "../../app/unsaved";
import { text } from "../../catalogue/contests";
import { words } from "../../catalogue/contestsOrganising";
import { ActionButton, DialogButton } from "../../ui/actions";
import { Notice } from "../../ui/notices";
import { Facts } from "../../ui/Page";
import { addressOf } from "../live";
import type { Contest } from "../types";

type Account = ContestAccount & { password?: string | null };

export const roleOf = (account: Account) => (account.organiser ? text.organiser : account.team);

function Slip({ contest, account }: { contest: Contest; account: Account }) {
  return (
    <div class="password-slip stack tight">
      <strong class="user-text">
        {[account.display_name, roleOf(account)].filter(Boolean).join(" · ")}
      </strong>
      <Facts
        facts={[
          [words.username, <code key="name">{account.username}</code>],
          [words.password, <code key="password">{account.password}</code>],
        ]}
      />
      <span class="note user-text">{location.origin + addressOf(contest)}</span>
    </div>
  );
}

/** `add` puts slips on the sheet, each in place of the same account's earlier one. */
export function usePasswordSheet(contest: Contest) {
  const [accounts, setAccounts] = useState<Account[]>([]);
  useUnsaved(accounts.length > 0 && words.passwordsLost);
  function add(more: Account[]) {
    const fresh = more.filter(({ password }) => password);
    const names = new Set(fresh.map(({ username }) => username));
    setAccounts((last) => [...last.filter(({ username }) => !names.has(username)), ...fresh]);
  }
  const sheet = accounts.length > 0 && (
    <>
      <div class="stack no-print">
        <Notice tone="warn">{words.passwordsOnce}</Notice>
        <div class="row">
          <ActionButton label={words.print} look="primary" action={() => print()} />
          <DialogButton label={words.closeSheet} onSubmit={() => setAccounts([])}>
            <p>{words.passwordsLost}</p>
          </DialogButton>
        </div>
      </div>
      <div class="password-sheet">
        {accounts.map((account) => (
          <Slip key={account.username} contest={contest} account={account} />
        ))}
      </div>
    </>
  );
  return { sheet, add };
}
