/** Forms and buttons that call the server: each shows that it is busy, and why it failed. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { common } from "../catalogue/common";
import { Dialog } from "./Dialog";
import { Icon } from "./Icon";
import { Notice, toast } from "./notices";

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

interface FormProps {
  /** The words on the submit button. */
  submit: string;
  /** What it throws is shown above the button, and the fields keep their values. */
  onSubmit: () => unknown;
  onCancel?: () => void;
  danger?: boolean;
  children?: ComponentChildren;
}

export function Form({ submit, onSubmit, onCancel, danger, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  async function send(event: Event) {
    event.preventDefault();
    event.stopPropagation();
    if (busy) return;
    setBusy(true);
    setFailure("");
    try {
      await onSubmit();
    } catch (thrown) {
      setFailure(messageOf(thrown));
    }
    setBusy(false);
  }
  return (
    <form class="stack" onSubmit={send}>
      {children}
      {failure && <Notice tone="bad">{failure}</Notice>}
      <div class="row">
        <button
          type="submit"
          class={danger ? "button danger" : "button primary"}
          aria-disabled={busy}
        >
          {submit}
        </button>
        {onCancel && (
          <button type="button" class="button ghost" onClick={onCancel}>
            {common.cancel}
          </button>
        )}
      </div>
    </form>
  );
}

interface ButtonProps {
  label: string;
  /** Classes beside "button": primary, danger, ghost, small. */
  look?: string;
  disabled?: boolean;
}

/** A button that opens a form in a dialog, and closes it when `onSubmit` succeeds. */
export function DialogButton(
  props: ButtonProps & Pick<FormProps, "onSubmit" | "children"> & { title?: string },
) {
  const { label, look = "", title = label } = props;
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  async function submit() {
    await props.onSubmit();
    close();
  }
  return (
    <>
      <button
        type="button"
        class={`button ${look}`}
        disabled={props.disabled}
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {open && (
        <Dialog title={title} onClose={close}>
          <Form submit={label} danger={look.includes("danger")} onSubmit={submit} onCancel={close}>
            {props.children}
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** A button that acts at once. A failure becomes a toast. */
export function ActionButton(props: ButtonProps & { action: () => unknown }) {
  const [busy, setBusy] = useState(false);
  async function act() {
    if (busy) return;
    setBusy(true);
    try {
      await props.action();
    } catch (thrown) {
      toast(messageOf(thrown), "bad");
    }
    setBusy(false);
  }
  return (
    <button
      type="button"
      class={`button ${props.look ?? ""}`}
      disabled={props.disabled}
      aria-disabled={busy}
      onClick={act}
    >
      {props.label}
    </button>
  );
}

/** A site on plain HTTP, as in a classroom, has no navigator.clipboard and needs the older way. */
async function toClipboard(value: string): Promise<boolean> {
  if (navigator.clipboard)
    return navigator.clipboard.writeText(value).then(
      () => true,
      () => false,
    );
  function fill(event: ClipboardEvent) {
    event.clipboardData?.setData("text/plain", value);
    event.preventDefault();
  }
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

export function CopyButton({ value, label = common.copy }: { value: string; label?: string }) {
  async function copy() {
    if (await toClipboard(value)) toast(common.copied);
    else toast(common.copyFailed, "warn");
  }
  return (
    <button type="button" class="button small" onClick={copy}>
      <Icon name="copy" />
      {label}
    </button>
  );
}

/** A link or secret to hand on. */
export function Copyable({ label, value }: { label: string; value: string }) {
  return (
    <div class="row">
      <input
        class="input mono grow"
        aria-label={label}
        readOnly
        value={value}
        onFocus={(event) => event.currentTarget.select()}
      />
      <CopyButton value={value} />
    </div>
  );
}
