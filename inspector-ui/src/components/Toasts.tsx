import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect, useLayoutEffect } from "react";
import { toControlError } from "../host/control";
import { Store, usePart, useStore } from "../lib/store";
import { dialogState } from "./dialogState";
import { Prose } from "./Markdown";

type Message = {
  text: string;
  failed?: boolean;
  /** Bad news that needs no answer. */
  warning?: boolean;
  action?: { label: string; run(): void };
  /** The message goes as soon as `holds` is false, which is asked whenever `store` changes. */
  onlyWhile?: { store: Pick<Store<unknown>, "subscribe">; holds(): boolean };
  /** A message replaces an earlier one on the same topic. */
  topic?: string;
};
type Toast = Message & { id: number };

const SHOWN_MS = 5_000;
const SHOWN_WITH_ACTION_MS = 15_000;
const MOST_SHOWN = 3;

const toasts = new Store<Toast[]>([]);
let lastId = 0;

/** A failure stays until it is dismissed. */
export function notify(message: Message): void {
  const others = toasts.value.filter(({ text, topic }) => (topic ?? text) !== (message.topic ?? message.text));
  toasts.set([...others, { ...message, id: ++lastId }].slice(-MOST_SHOWN));
}

export function reportFailure(thrown: unknown): void {
  notify({ text: toControlError(thrown).message, failed: true });
}

/** For work that a click starts and nothing awaits: a failure becomes a notification. */
export function action<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>): (...args: Args) => void {
  return (...args) => void work(...args).catch(reportFailure);
}

export function clearToasts(): void {
  toasts.set([]);
}

function dismiss(id: number): void {
  toasts.set(toasts.value.filter((toast) => toast.id !== id));
}

export function Toasts() {
  // No button behind a dialog can be pressed, so a message that has one waits for the dialog to close.
  const behindDialog = usePart(dialogState, ({ node }) => node !== null);
  const shown = useStore(toasts).filter(({ action }) => !(action && behindDialog));
  return (
    <section className="toasts" aria-label="Notifications" aria-live="polite">
      {shown.map((toast) => (
        <ToastView key={toast.id} {...toast} />
      ))}
    </section>
  );
}

function ToastView({ id, text, failed, warning, action, onlyWhile }: Toast) {
  useLayoutEffect(() => {
    function check() {
      if (onlyWhile && !onlyWhile.holds()) dismiss(id);
    }
    check();
    return onlyWhile?.store.subscribe(check);
  }, [id, onlyWhile]);
  useEffect(() => {
    if (failed) return;
    const timer = setTimeout(() => dismiss(id), action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [id, failed, action]);
  return (
    <div className="toast" role={failed ? "alert" : "status"}>
      {failed || warning ? (
        <CircleAlert size={16} className={failed ? "bad" : "warn"} />
      ) : (
        <CircleCheck size={16} className="good" />
      )}
      <span className="grow">
        <Prose text={text} />
      </span>
      {action && (
        <button
          type="button"
          className="button"
          onClick={() => {
            dismiss(id);
            action.run();
          }}
        >
          {action.label}
        </button>
      )}
      <button type="button" className="button quiet icon-only" aria-label="Dismiss" onClick={() => dismiss(id)}>
        <X size={14} />
      </button>
    </div>
  );
}
