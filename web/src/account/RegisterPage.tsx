import { useState } from "preact/hooks";
import { api } from "../api/client";
import { navigate, withQuery } from "../app/navigation";
import { signIn, useSite } from "../app/session";
import { text } from "../catalogue/account";
import { common } from "../catalogue/common";
import { Form } from "../ui/actions";
import { TextField } from "../ui/fields";
import { Page } from "../ui/Page";
import { Empty } from "../ui/states";
import { DisplayNameField, NewPasswordField, UsernameField } from "./fields";
import { useNextAddress } from "./SignInForm";

export default function RegisterPage() {
  const { registration } = useSite();
  const next = useNextAddress();
  const [username, setUsername] = useState("");
  const [displayName, setDisplayName] = useState("");
  const [password, setPassword] = useState("");
  const [invitation, setInvitation] = useState(location.hash.slice(1));

  async function register() {
    await api.post("/users", {
      username: username.trim(),
      password,
      display_name: displayName.trim(),
      invitation: invitation.split("#").at(-1)?.trim() || undefined,
    });
    await signIn(username.trim(), password);
    navigate(next, { replace: true });
  }

  return (
    <Page title={common.register} width="narrow">
      <div class="card stack">
        {registration === "closed" ? (
          <Empty icon="lock" title={text.closed} help={text.closedHelp} />
        ) : (
          <Form submit={common.register} onSubmit={register} disposable>
            {registration === "invitation" && (
              <TextField
                label={text.invitation}
                help={text.invitationHelp}
                required
                value={invitation}
                onChange={setInvitation}
              />
            )}
            <UsernameField help={text.usernameHelp} value={username} onChange={setUsername} />
            <DisplayNameField value={displayName} onChange={setDisplayName} />
            <NewPasswordField label={text.password} value={password} onChange={setPassword} />
          </Form>
        )}
        <p>
          {text.haveAccount} <a href={withQuery("/sign-in", { next })}>{common.signIn}</a>
        </p>
      </div>
    </Page>
  );
}
