import { useState } from "preact/hooks";
import { Tokens } from "../account/Tokens";
import { api } from "../api/client";
import { refreshSession, useSite } from "../app/session";
import { registrations, text } from "../catalogue/admin";
import { common } from "../catalogue/common";
import { Form } from "../ui/actions";
import { Select, TextField } from "../ui/fields";
import { toast } from "../ui/notices";

export function Registration() {
  const [registration, setRegistration] = useState<string>(useSite().registration);
  const [uses, setUses] = useState("1");
  const [days, setDays] = useState("14");

  async function save() {
    await api.patch("/admin/site", { registration });
    await refreshSession();
    toast(common.saved);
  }
  return (
    <>
      <div class="card">
        <Form submit={common.save} onSubmit={save}>
          <Select
            label={text.whoMayRegister}
            value={registration}
            onChange={setRegistration}
            options={Object.entries(registrations)}
          />
        </Form>
      </div>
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
