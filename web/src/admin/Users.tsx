import { useState } from "preact/hooks";
import { type Secret, ShownOnce } from "../account/Tokens";
import { api, path } from "../api/client";
import { useResource } from "../api/resource";
import type { User } from "../api/types";
import { useQuery, withQuery } from "../app/navigation";
import { Name } from "../boards/rows";
import { roles, text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { formatInstant } from "../lib/format";
import { ActionButton, DialogButton, messageOf } from "../ui/actions";
import { Dialog } from "../ui/Dialog";
import { Select, TextField } from "../ui/fields";
import { Badge, toast } from "../ui/notices";
import { Ago } from "../ui/time";
import { List } from "./List";

function ResetLink({ name }: { name: string }) {
  const [link, setLink] = useState<Secret & { expires_at: string }>();
  const make = async () => setLink(await api.post<typeof link>(path`/admin/users/${name}/reset`));
  return (
    <>
      <ActionButton label={text.resetLink} look="small" action={make} />
      {link && (
        <Dialog title={text.resetFor({ name })} onClose={() => setLink(undefined)}>
          <p>{text.resetHelp({ expiry: formatInstant(link.expires_at) })}</p>
          <ShownOnce secret={link} />
        </Dialog>
      )}
    </>
  );
}

function Who({ user }: { user: User }) {
  return (
    <div class="row">
      <Name person={user} />
      {user.banned && <Badge tone="bad">{text.banned}</Badge>}
      {user.gpu_suspended && <Badge tone="warn">{text.suspended}</Badge>}
    </div>
  );
}

export function Users() {
  const [{ q, before }, setQuery] = useQuery();
  const users = useResource<User[]>(withQuery("/admin/users", { q, before }));
  const change = (user: User, changes: Partial<User>) =>
    api.patch(path`/admin/users/${user.username}`, changes).finally(users.reload);

  const role = (user: User) => (
    <Select
      label={text.roleOf({ name: user.username })}
      hideLabel
      value={user.role}
      options={[
        ["user", roles.user],
        ["admin", roles.admin],
      ]}
      onChange={(to) =>
        change(user, { role: to }).then(
          () => toast(common.saved),
          (thrown) => toast(messageOf(thrown), "bad"),
        )
      }
    />
  );
  const actions = (user: User) => (
    <>
      {user.gpu_suspended && (
        <ActionButton
          label={text.unsuspend}
          look="small"
          action={() => change(user, { gpu_suspended: false })}
        />
      )}
      <ResetLink name={user.username} />
      {user.banned ? (
        <ActionButton
          label={text.unban}
          look="small"
          action={() => change(user, { banned: false })}
        />
      ) : (
        <DialogButton
          label={text.ban}
          look="small danger"
          onSubmit={() => change(user, { banned: true })}
        >
          <p>{text.banHelp({ name: user.username })}</p>
        </DialogButton>
      )}
    </>
  );
  return (
    <>
      <TextField
        label={text.findUser}
        hideLabel
        type="search"
        placeholder={text.findUser}
        value={q ?? ""}
        onChange={(words) => setQuery({ q: words, before: null })}
      />
      <List
        label={text.users}
        resource={users}
        empty={text.noUsers}
        paged
        actions={actions}
        columns={[
          { title: common.user, cell: (user) => <Who user={user} /> },
          {
            title: text.joined,
            look: "optional muted",
            cell: (user) => <Ago at={user.created_at} />,
          },
          { title: text.role, look: "shrink", cell: role },
        ]}
      />
    </>
  );
}
