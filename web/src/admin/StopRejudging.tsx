import { api } from "../api/client";
import type { Answers } from "../api/types";
import { text } from "../catalogue/admin";
import { DialogButton } from "../ui/actions";
import { toast } from "../ui/notices";

interface StopProps {
  /** What to DELETE: one problem's rejudge, or all of them. */
  address: string;
  help: string;
  onChange: () => void;
}

export function StopRejudging({ address, help, onChange }: StopProps) {
  async function stop() {
    toast(text.cancelled(await api.delete<Answers["DELETE /admin/rejudges"]>(address)));
    onChange();
  }
  return (
    <DialogButton label={text.stopRejudging} look="small danger" onSubmit={stop}>
      <p class="user-text">{help}</p>
      <p>{text.stopHelp}</p>
    </DialogButton>
  );
}
