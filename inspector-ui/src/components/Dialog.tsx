import { X } from "lucide-react";
import {
  type FormEvent,
  Fragment,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { ControlError } from "../host/api";
import { toControlError } from "../host/control";
import { usePart, useStore } from "../lib/store";
import { Button } from "./Button";
import { Failure } from "./Diagnostics";
import { afterLeavingDialog, closeDialog, dialogState, keepEditing } from "./dialogState";
import { Scroll } from "./layout";

export function DialogOutlet() {
  const { node, key } = useStore(dialogState);
  return <Fragment key={key}>{node}</Fragment>;
}

/** What Escape and the close button do. While the dialog asks whether to discard, they answer no. */
function dismiss(): void {
  if (dialogState.value.afterDiscard) keepEditing();
  else afterLeavingDialog(closeDialog);
}

type ModalProps = {
  label: string;
  className?: string;
  /** A press outside closes it. */
  light?: boolean;
  children: ReactNode;
};

export function Modal({ label, className, light, children }: ModalProps) {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-autofocus=true]")?.focus();
    // The key is taken before it becomes a `cancel` event, which a browser lets a page refuse only once in a row.
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Escape" || event.defaultPrevented || event.isComposing) return;
      event.preventDefault();
      dismiss();
    }
    document.addEventListener("keydown", onKeyDown);
    return () => {
      document.removeEventListener("keydown", onKeyDown);
      // Closing before the element goes hands the focus back to where it was.
      dialog?.close();
    };
  }, []);
  return (
    <dialog
      ref={ref}
      className={className}
      aria-label={label}
      onPointerDown={(event) => light && event.target === event.currentTarget && closeDialog()}
      onCancel={(event) => {
        event.preventDefault();
        dismiss();
      }}
    >
      {children}
    </dialog>
  );
}

type DialogProps = { title: string; wide?: boolean; className?: string; children: ReactNode };

export function Dialog({ title, wide, className = wide ? "wide" : "", children }: DialogProps) {
  return (
    <Modal label={title} className={`dialog ${className}`}>
      <div className="dialog-title">
        <h2>{title}</h2>
        <Button icon={X} variant="quiet" label="Close" onClick={dismiss} />
      </div>
      {children}
    </Modal>
  );
}

type FormProps = DialogProps & {
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** It holds the user's typing, so only its own buttons close it unasked. */
  edited?: boolean;
  /** Success does not close the dialog. */
  stayOpen?: boolean;
  /** Further buttons, on the left. */
  extra?: ReactNode;
  /** Shown above the buttons, however long the form is. */
  notice?: ReactNode;
  /** If it rejects, the dialog stays open with what was typed, and shows why. So it does, silently, on false. */
  onSubmit(): Promise<unknown>;
};

/** A first press may be answered with a question, which the second half of a double click must not answer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

export function FormDialog(props: FormProps) {
  const { title, wide, submit, danger, disabled, edited = false, stayOpen, extra, notice, onSubmit, children } = props;
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<ControlError>();
  const asking = usePart(dialogState, ({ afterDiscard }) => afterDiscard !== null);
  useLayoutEffect(() => dialogState.patch({ edited }), [edited]);

  async function send(event: FormEvent) {
    event.preventDefault();
    if (busy || disabled) return;
    const { key } = dialogState.value;
    keepEditing();
    setBusy(true);
    setError(undefined);
    try {
      const finished = (await onSubmit()) !== false && !stayOpen;
      if (finished && dialogState.value.key === key) closeDialog();
    } catch (thrown) {
      setError(toControlError(thrown));
    }
    setBusy(false);
  }

  return (
    <Dialog title={title} wide={wide} className={props.className}>
      <form onSubmit={send}>
        <div className="dialog-body">{children}</div>
        {(error || notice) && (
          <Scroll label="What needs attention" className="dialog-notice">
            {error ? <Failure error={error} /> : notice}
          </Scroll>
        )}
        {asking ? (
          <DiscardQuestion />
        ) : (
          <div className="dialog-actions">
            {extra}
            <span className="grow" />
            <Button onClick={closeDialog}>{stayOpen ? "Done" : "Cancel"}</Button>
            <Button
              type="submit"
              variant={danger ? "danger" : "primary"}
              disabled={disabled}
              aria-busy={busy}
              onClick={ignoreSecondClick}
            >
              {submit}
            </Button>
          </div>
        )}
      </form>
    </Dialog>
  );
}

function DiscardQuestion() {
  const keep = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const typingIn = document.activeElement;
    keep.current?.focus();
    return () => {
      if (typingIn instanceof HTMLElement) typingIn.focus();
    };
  }, []);
  function discard() {
    const { afterDiscard } = dialogState.value;
    closeDialog();
    afterDiscard?.();
  }
  return (
    <div className="dialog-actions">
      <strong className="grow" role="alert">
        Discard what you typed?
      </strong>
      <Button onClick={discard}>Discard</Button>
      <Button ref={keep} variant="primary" onClick={keepEditing}>
        Keep editing
      </Button>
    </div>
  );
}

type FieldProps = {
  label: string;
  hint?: string;
  children(control: { id: string; "aria-describedby"?: string }): ReactNode;
};

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type TextFieldProps = {
  label: string;
  hint?: string;
  value: string;
  placeholder?: string;
  required?: boolean;
  focused?: boolean;
  onChange(value: string): void;
};

export function TextField({ label, hint, focused, onChange, ...input }: TextFieldProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          {...input}
          data-autofocus={focused}
          spellCheck={false}
          autoComplete="off"
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}
