import type { CallError, Outcome, Status } from "../host/api";
import { isUnmodelledError } from "../lib/unmodelled";
import { JsonTree } from "./JsonTree";
import { Badge, type Tone } from "./layout";
import { Prose } from "./Markdown";

export const STATUSES: Record<Status, { text: string; tone: Tone }> = {
  ok: { text: "OK", tone: "good" },
  tool_error: { text: "Tool error", tone: "bad" },
  invalid: { text: "Invalid", tone: "warn" },
  denied: { text: "Denied", tone: "warn" },
  unsupported: { text: "Unsupported", tone: "warn" },
};

export function StatusLabel({ status, text, mark }: { status: Status; text?: string; mark?: string | null }) {
  const { tone, text: name } = STATUSES[status];
  return (
    <span className={`status ${status === "ok" ? "" : tone}`} title={text}>
      <span className={`dot ${tone}`} />
      <span className="clip">{text ?? name}</span>
      {mark && <Badge tone="warn">{mark}</Badge>}
    </span>
  );
}

export function OutcomeBody({ outcome: { value, error } }: { outcome: Outcome }) {
  return error ? <ErrorBody error={error} /> : <JsonTree value={value ?? null} />;
}

export function ErrorBody({ error }: { error: CallError }) {
  const issues = new Set(error.issues.map(({ path, message }) => `${path.join(".") || "arguments"}: ${message}`));
  const isUnmodelled = isUnmodelledError(error);
  return (
    <div className="stack">
      <div className={`note stack tight ${isUnmodelled ? "warn" : "bad"}`}>
        <div className="row wrap">
          <strong className="mono">{error.code}</strong>
          {error.retryable && <Badge>retryable</Badge>}
        </div>
        <p>{isUnmodelled ? <Prose text={error.message} /> : error.message}</p>
        {[...issues].map((issue) => (
          <p key={issue} className="mono">
            {issue}
          </p>
        ))}
      </div>
      {error.details !== undefined && <JsonTree value={error.details} />}
    </div>
  );
}
