import { useState } from "preact/hooks";
import { type Secret, ShownOnce } from "../account/Tokens";
import { api, path } from "../api/client";
import { useResource } from "../api/resource";
import type { User } from "../api/types";
import { useQuery, withQuery } from "../app/navigation";
import { refreshSession, useUser } from "../app/session";
import { Name } from "../boards/rows";
import { text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { formatInstant } from "../lib/format";
import { DialogButton } from "../ui/actions";
import { Dialog } from "../ui/Dialog";
import { TextField } from "../ui/fields";
import { Badge, toast } from "../ui/notices";
import { Ago } from "../ui/time";
import { List } from "./List";

function ResetLink({ name }: { name: string }) {
  const [link, setLink] = useState<Secret & { expires_at: string }>();
  const make = async () => setLink(await api.post<typeof link>(path`/admin/users/${name}/reset`));
  return (
    <>
      <DialogButton label={text.resetLink} look="small" onSubmit={make}>
        <p>{text.resetLinkHelp({ name })}</p>
      </DialogButton>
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
      {user.role === "admin" && <Badge tone="info">{text.admin}</Badge>}
      {user.banned && <Badge tone="bad">{text.banned}</Badge>}
      {user.gpu_suspended && <Badge tone="warn">{text.suspended}</Badge>}
    </div>
  );
}

interface ChangeProps {
  user: User;
  changes: Partial<User>;
  label: string;
  help: string;
  danger?: boolean;
  onChange: () => void;
}

function Change({ user, changes, label, help, danger, onChange }: ChangeProps) {
  const isOwn = useUser()?.id === user.id;
  async function save() {
    await api.patch(path`/admin/users/${user.username}`, changes);
    toast(common.saved);
    if (isOwn) await refreshSession();
    onChange();
  }
  return (
    <DialogButton
      key={label}
      label={label}
      look={danger ? "small danger" : "small"}
      onSubmit={save}
    >
      <p>{help}</p>
      {isOwn && danger && <p class="toned warn">{text.ownAccount}</p>}
    </DialogButton>
  );
}

function Actions(props: { user: User; onChange: () => void }) {
  const { role, banned, gpu_suspended: suspended, username: name } = props.user;
  return (
    <>
      {suspended && (
        <Change
          {...props}
          changes={{ gpu_suspended: false }}
          label={text.unsuspend}
          help={text.unsuspendHelp({ name })}
        />
      )}
      {role === "admin" ? (
        <Change
          {...props}
          changes={{ role: "user" }}
          label={text.demote}
          help={text.demoteHelp({ name })}
          danger
        />
      ) : (
        <Change
          {...props}
          changes={{ role: "admin" }}
          label={text.promote}
          help={text.promoteHelp({ name })}
        />
      )}
      <ResetLink name={name} />
      {banned ? (
        <Change
          {...props}
          changes={{ banned: false }}
          label={text.unban}
          help={text.unbanHelp({ name })}
        />
      ) : (
        <Change
          {...props}
          changes={{ banned: true }}
          label={text.ban}
          help={text.banHelp({ name })}
          danger
        />
      )}
    </>
  );
}

export function Users() {
  const [{ q, before }, setQuery] = useQuery();
  const users = useResource<User[]>(withQuery("/admin/users", { q, before }));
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
        actions={(user) => <Actions user={user} onChange={users.reload} />}
        columns={[
          { title: common.user, cell: (user) => <Who user={user} /> },
          {
            title: text.joined,
            look: "optional muted",
            cell: (user) => <Ago at={user.created_at} />,
          },
        ]}
      />
    </>
  );
}
