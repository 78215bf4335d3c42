import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Answers } from "../api/types";
import { navigate, useAddress } from "../app/navigation";
import { signIn } from "../app/session";
import { text } from "../catalogue/account";
import { Form } from "../ui/actions";
import { Notice, toast } from "../ui/notices";
import { Page } from "../ui/Page";
import { NewPasswordField } from "./fields";

/** The token follows the "#", which a browser sends to no server and so to no log. */
export default function ResetPage() {
  const token = useAddress().hash.slice(1);
  const [password, setPassword] = useState("");

  async function reset() {
    const { username } = await api.post<Answers["POST /password-resets"]>("/password-resets", {
      token,
      password,
    });
    await signIn(username, password);
    toast(text.passwordChanged);
    navigate("/", { replace: true });
  }

  return (
    <Page title={text.reset} lead={text.resetHelp} width="narrow">
      {token ? (
        <div class="card">
          <Form submit={text.changePassword} onSubmit={reset} disposable>
            <NewPasswordField value={password} onChange={setPassword} />
          </Form>
        </div>
      ) : (
        <Notice tone="bad">{text.resetMissing}</Notice>
      )}
    </Page>
  );
}
