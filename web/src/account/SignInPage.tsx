import { navigate } from "../app/navigation";
import { text } from "../catalogue/account";
import { common } from "../catalogue/common";
import { Page } from "../ui/Page";
import { SignInForm, useNextAddress } from "./SignInForm";

export default function SignInPage() {
  const next = useNextAddress();
  return (
    <Page title={common.signIn} width="narrow">
      <div class="card stack">
        <SignInForm next={next} onSignedIn={() => navigate(next, { replace: true })} />
      </div>
      <p class="note">{text.forgot}</p>
    </Page>
  );
}
