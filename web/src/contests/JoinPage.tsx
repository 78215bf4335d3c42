import { api } from "../api/client";
import { navigate, useQuery } from "../app/navigation";
import type { PageProps } from "../app/Router";
import { useUser } from "../app/session";
import { text } from "../catalogue/contests";
import { Form } from "../ui/actions";
import { Page } from "../ui/Page";
import { SignInFirst } from "../ui/states";
import { addressOf } from "./live";

/** Where a team's link leads. It reads nothing first: a private contest shows only once joined. */
export default function JoinPage({ params }: PageProps<"slug">) {
  const [{ invitation = "" }] = useQuery();
  async function join() {
    await api.post(addressOf(params, "/members"), { invitation });
    navigate(addressOf(params), { replace: true });
  }
  return (
    <Page title={text.join} lead={text.joinHelp} width="narrow">
      {useUser() ? <Form submit={text.join} onSubmit={join} /> : <SignInFirst />}
    </Page>
  );
}
