import { useLayoutEffect } from "preact/hooks";
import { currentUser, signInOffer } from "../api/identity";
import { useAddress } from "../app/navigation";
import { common } from "../catalogue/common";
import { Dialog } from "../ui/Dialog";
import { toast } from "../ui/notices";
import { SignInForm } from "./SignInForm";

/** The dialog that `offerSignIn` opens. A link out of it, as to the registration, closes it. */
export function SignInOffer() {
  const offer = signInOffer.use();
  const { pathname } = useAddress();
  useLayoutEffect(() => signInOffer.get()?.close(false), [pathname]);
  if (!offer) return null;

  const author = currentUser.get();
  const note = author ? common.lapsedHelp({ name: author.username }) : offer.note;
  const onSignedIn = () => {
    if (author && author.id !== currentUser.get()?.id)
      toast(common.notSentAsOther({ name: author.username }), "warn");
    offer.close(true);
  };
  return (
    <Dialog
      title={author ? common.lapsed : (offer.title ?? common.signInToGoOn)}
      onClose={() => offer.close(false)}
    >
      {note && <p class="note user-text">{note}</p>}
      <SignInForm onSignedIn={onSignedIn} />
    </Dialog>
  );
}
