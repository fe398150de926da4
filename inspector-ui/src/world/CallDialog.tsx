import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { Button, LinkButton } from "../components/Button";
import { UnmodelledLabel } from "../components/Coverage";
import { Field, FormDialog, TextField } from "../components/Dialog";
import { afterLeavingDialog, closeDialog } from "../components/dialogState";
import { JsonEditor } from "../components/editor/JsonEditor";
import { Select } from "../components/inputs";
import { Prose } from "../components/Markdown";
import { OutcomeBody, StatusLabel } from "../components/Outcome";
import type { Entry, Operation } from "../host/api";
import type { Result } from "../host/control";
import { useControl } from "../host/useControl";
import { withDefinitions } from "../lib/definitions";
import { splitDescription } from "../lib/format";
import { parseExact, pretty } from "../lib/json";
import { SchemaView } from "../lib/schema";
import { isUnmodelledError } from "../lib/unmodelled";
import { byMostGrants, hasActor, mayCall } from "./actors";
import type { OpenWorld } from "./OpenWorld";

type Props = {
  world: OpenWorld;
  packageId: string;
  operation: Operation;
  /** The call to start from. */
  original?: Entry;
};

function freshKey(): string {
  return `try-${crypto.getRandomValues(new BigUint64Array(1)).join("")}`;
}

/** Sends an operation as any actor. It stays open, so that the call can be changed and sent again. */
export function CallDialog({ world, packageId, operation, original }: Props) {
  const ref = { packageId, operationId: operation.id };
  const [actors] = useState(() => byMostGrants(world.info.value));
  const [schema] = useState(() => withDefinitions(operation.inputSchema, world.tool(packageId)?.manifest ?? {}));
  const likeliest = [original?.actorId, ...world.listeningActors].find((id) => hasActor(world.info.value, id));
  const [actorId, setActorId] = useState(likeliest ?? actors[0]?.id ?? "");
  const [initial] = useState(
    () => original?.detail?.argumentsJson ?? pretty(original?.detail?.arguments ?? new SchemaView(schema).skeleton()),
  );
  const [text, setText] = useState(initial);
  const [sentText, setSentText] = useState(initial);
  const originalKey = operation.idempotency === "none" ? undefined : original?.detail?.idempotencyKey;
  const [key, setKey] = useState("");
  const [result, setResult] = useState<Result<"world.call">>();
  const entry = useControl("activity.get", result ? { ...world.id, seq: result.seq } : null).data;

  async function send() {
    setResult(undefined);
    const idempotencyKey = key || (operation.idempotency === "required" ? freshKey() : undefined);
    setResult(await world.request("world.call", { ...ref, actorId, arguments: parseExact(text), idempotencyKey }));
    setSentText(text);
  }
  function showInActivity(seq: number) {
    afterLeavingDialog(() => {
      closeDialog();
      world.nav.showEntry(seq);
    });
  }

  return (
    <FormDialog
      title={`${packageId}.${operation.id}`}
      wide
      stayOpen
      edited={text !== sentText}
      submit="Send"
      onSubmit={send}
      extra={<small>Ctrl+Space completes. Ctrl+Enter sends.</small>}
    >
      {operation.description && (
        <p className="muted">
          <Prose text={splitDescription(operation.description).summary} />
        </p>
      )}
      {operation.unmodelled !== undefined && !result && (
        <p className="note warn">This operation is not modelled, so the call will be refused.</p>
      )}
      <div className="field-row">
        <Field label="Actor">
          {(control) => (
            <Select
              {...control}
              value={actorId}
              options={actors.map((actor) => [actor.id, mayCall(actor, ref) ? actor.id : `${actor.id} (no grant)`])}
              onChange={setActorId}
            />
          )}
        </Field>
        {operation.idempotency !== "none" && (
          <>
            <TextField
              label="Idempotency key"
              placeholder={operation.idempotency === "required" ? "A new one each time" : "None"}
              value={key}
              onChange={setKey}
            />
            <Button icon={RefreshCw} label="Make a key" onClick={() => setKey(freshKey())} />
          </>
        )}
      </div>
      {originalKey && (
        <p className="note">
          {key === originalKey ? (
            "With the original's key, an answer that was stored is replayed, and other arguments are refused."
          ) : (
            <>
              The original had the key <code>{originalKey}</code>. This call does not, so it runs as a new one.{" "}
              <LinkButton onClick={() => setKey(originalKey)}>Use the same key</LinkButton>
            </>
          )}
        </p>
      )}
      <JsonEditor label="Arguments" schema={schema} initial={initial} focused onChange={setText} />
      {result && (
        <section className="call-result" aria-label="Outcome" aria-live="polite">
          <div className="row">
            {isUnmodelledError(result.outcome.error) ? (
              <UnmodelledLabel />
            ) : (
              <StatusLabel status={result.outcome.status} />
            )}
            <span className="grow" />
            <LinkButton onClick={() => showInActivity(result.seq)}>Show #{result.seq} in Activity</LinkButton>
          </div>
          {entry?.seq === result.seq && entry.replyLost && (
            <p className="note warn">The call ran, but its reply was lost. This is what the caller is told.</p>
          )}
          <OutcomeBody outcome={result.outcome} />
        </section>
      )}
    </FormDialog>
  );
}
