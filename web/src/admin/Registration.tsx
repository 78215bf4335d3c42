import { useState } from "preact/hooks";
import { Tokens } from "../account/Tokens";
import { api } from "../api/client";
import { refreshSession, useSite } from "../app/session";
import { registrations, text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { Form } from "../ui/actions";
import { Select, TextField } from "../ui/fields";
import { Notice, toast } from "../ui/notices";

/** `was` is what the form showed before the choice: the server refuses if that has changed. */
function WhoMayRegister() {
  const { registration: present } = useSite();
  const [choice, setChoice] = useState<{ registration: string; was: string }>();
  const shown = choice ?? { registration: present, was: present };
  async function save() {
    try {
      await api.patch("/admin/site", shown);
      toast(common.saved);
    } finally {
      await refreshSession();
      setChoice(undefined);
    }
  }
  return (
    <div class="card">
      <Form submit={common.save} onSubmit={save}>
        <Select
          label={text.whoMayRegister}
          value={shown.registration}
          onChange={(registration) => setChoice({ ...shown, registration })}
          options={Object.entries(registrations)}
        />
      </Form>
    </div>
  );
}

export function Registration() {
  const isClosed = useSite().registration === "closed";
  const [uses, setUses] = useState("1");
  const [days, setDays] = useState("14");
  return (
    <>
      <WhoMayRegister />
      {isClosed && <Notice tone="warn">{text.invitationsClosed}</Notice>}
      <Tokens
        path="/admin/invitations"
        title={text.invitations}
        help={text.invitationsHelp}
        create={text.newInvitation}
        extra={{ uses: Number(uses), days: Number(days) }}
      >
        <TextField
          label={text.uses}
          type="number"
          min={1}
          required
          value={uses}
          onChange={setUses}
        />
        <TextField
          label={text.days}
          type="number"
          min={1}
          required
          value={days}
          onChange={setDays}
        />
      </Tokens>
    </>
  );
}
