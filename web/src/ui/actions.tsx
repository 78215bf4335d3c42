/** Forms and buttons that call the server: each shows that it is busy, and why it failed. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useUnsaved } from "../app/unsaved";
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
  /**
   * What it throws is shown above the button, and the fields keep their values. It returns false
   * if it saved nothing, as after a "no" to `ask`.
   */
  onSubmit: () => unknown;
  onCancel?: () => void;
  danger?: boolean;
  /** Leaving with something typed asks first, unless it is as easily typed again as a sign-in. */
  disposable?: boolean;
  children?: ComponentChildren;
}

function valuesOf(form: HTMLFormElement | null): string {
  const controls = [...(form?.elements ?? [])] as HTMLInputElement[];
  return JSON.stringify(controls.map(({ value, checked }) => [value, checked]));
}

export function Form({ submit, onSubmit, onCancel, danger, disposable, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const edits = useRef({ begun: false, from: "" }).current;
  useLayoutEffect(() => {
    if (!edits.begun) edits.from = valuesOf(form.current);
  });
  useUnsaved(
    () => !disposable && edits.begun && valuesOf(form.current) !== edits.from && common.unsaved,
  );
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");
  async function send(event: Event) {
    event.preventDefault();
    event.stopPropagation();
    if (busy) return;
    setBusy(true);
    setFailure("");
    try {
      if ((await onSubmit()) !== false) edits.begun = false;
    } catch (thrown) {
      setFailure(messageOf(thrown));
    }
    setBusy(false);
  }
  return (
    <form
      ref={form}
      class="stack"
      onSubmit={send}
      onInputCapture={() => {
        edits.begun = true;
      }}
    >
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
    const outcome = await props.onSubmit();
    if (outcome !== false) close();
    return outcome;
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

interface CopyProps {
  value: string;
  label?: string;
  onCopied?: () => void;
}

export function CopyButton({ value, label = common.copy, onCopied }: CopyProps) {
  async function copy() {
    if (!(await toClipboard(value))) return toast(common.copyFailed, "warn");
    onCopied?.();
    return toast(common.copied);
  }
  return (
    <button type="button" class="button small" onClick={copy}>
      <Icon name="copy" />
      {label}
    </button>
  );
}

/** A link or secret to hand on. */
export function Copyable({ label, value, onCopied }: CopyProps & { label: string }) {
  return (
    <div class="row">
      <input
        class="input mono grow"
        aria-label={label}
        readOnly
        value={value}
        onFocus={(event) => event.currentTarget.select()}
        onCopy={onCopied}
      />
      <CopyButton value={value} onCopied={onCopied} />
    </div>
  );
}
