import { CornerDownRight } from "lucide-react";
import { useState } from "react";
import { CopyButton } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { FoldButton, Folded } from "../../components/Folded";
import { JsonTree, Some } from "../../components/JsonTree";
import { Badge, Facts, Section } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { Speech, Words } from "../../components/Words";
import type { Entry, JsonValue, ModelCall, ModelMessage, ModelToolCall } from "../../host/api";
import { useControl } from "../../host/useControl";
import { count, elapsed, plural, wallTime } from "../../lib/format";
import { parseIfExact, pretty } from "../../lib/json";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";
import { EntryOutcome } from "./labels";

const APIS: Record<ModelCall["api"], string> = {
  "openai.chat": "OpenAI Chat Completions",
  "openai.responses": "OpenAI Responses",
  "anthropic.messages": "Anthropic Messages",
};

const OTHER_PARTIES: Record<ModelCall["party"], string | null> = {
  agent: null,
  user: "The conversation's other party made this call, not the agent.",
  grader: "A grader made this call, not the agent.",
};

const ROLES: Record<ModelMessage["role"], string> = {
  system: "System",
  user: "User",
  assistant: "Model",
  tool: "Tool",
};

/** One call to a model: what it answered comes first, then what it was sent. */
export function ModelSections({ entry, call }: { entry: Entry; call: ModelCall }) {
  const world = useWorld();
  const generation = usePart(world.status, ({ revision }) => revision.generation);
  const { data: sent, error } = useControl("activity.modelCall", { ...world.id, seq: entry.seq }, generation);
  const { text, reasoning, refusal, toolCalls } = call.reply;
  return (
    <>
      <Notes entry={entry} call={call} />
      {refusal && (
        <Section title="Refusal">
          <Words className="note warn" text={refusal} />
        </Section>
      )}
      {reasoning && (
        <Section title="Reasoning">
          <Words className="muted" text={reasoning} />
        </Section>
      )}
      {text && <SaidSection text={text} />}
      {toolCalls.length > 0 && (
        <Section title="Asked for">
          <ToolCalls calls={toolCalls} />
        </Section>
      )}
      <CallFacts entry={entry} call={call} />
      <Section title="Messages sent">
        {error && <Failure error={error} />}
        {sent && <Messages messages={sent.messages} />}
      </Section>
      {sent && <RawRequest request={sent.request} />}
      {call.response && <RawResponse response={call.response} />}
    </>
  );
}

export function SaidSection({ text }: { text: string }) {
  return (
    <Section title="Said" aside={<CopyButton variant="quiet" label="Copy the words" text={text} />}>
      <Words text={text} />
    </Section>
  );
}

function Notes({ entry, call }: { entry: Entry; call: ModelCall }) {
  const problem = entry.status !== "ok" && (call.reply.error ?? entry.detail?.message);
  const otherParty = OTHER_PARTIES[call.party];
  if (!problem && !otherParty && !call.replayed) return null;
  return (
    <div className="section">
      {problem && (
        <p className="note bad plain">
          <Prose text={problem} />
        </p>
      )}
      {otherParty && <p className="note">{otherParty}</p>}
      {call.replayed && entry.errorCode !== "model.REPLAY_DIFFERS" && (
        <p className="note">The answer came from a recording. No model was called.</p>
      )}
    </div>
  );
}

function CallFacts({ entry, call }: { entry: Entry; call: ModelCall }) {
  const { tokens, firstByteUs, reply } = call;
  const cached = tokens?.cached ? ` (${count(tokens.cached)} cached)` : "";
  const traceparent = entry.detail?.traceparent;
  return (
    <div className="section">
      <Facts
        facts={[
          ["Outcome", <EntryOutcome key="outcome" entry={entry} />],
          ["Code", entry.errorCode && <code>{entry.errorCode}</code>],
          ["Stop reason", reply.stopReason && <code>{reply.stopReason}</code>],
          ["Tokens", tokens ? `${count(tokens.input)} in${cached}, ${count(tokens.output)} out` : "Not reported"],
          ["Time", `${wallTime(entry.wallMs)}, took ${elapsed(entry.durationUs)}`],
          ["First byte", firstByteUs !== undefined && `after ${elapsed(firstByteUs)}`],
          ["API", `${APIS[call.api]}${call.streamed ? ", streamed" : ""}`],
          ["Host", call.host && <code>{call.host}</code>],
          ["Actor", entry.actorId],
          ["Traceparent", traceparent && <code>{traceparent}</code>],
        ]}
      />
    </div>
  );
}

function ToolCalls({ calls }: { calls: ModelToolCall[] }) {
  return (
    <Some items={calls} step={20}>
      {({ name, arguments: text }, at) => (
        <div key={at}>
          <div className="row">
            <CornerDownRight size={13} />
            <strong className="mono">{name}</strong>
          </div>
          <JsonOrText text={text} />
        </div>
      )}
    </Some>
  );
}

/** A model may write arguments that are no JSON, and a stream may end in the middle of them. */
function JsonOrText({ text, unfold }: { text: string; unfold?: number }) {
  const value = parseIfExact(text);
  return value === undefined ? <Words className="mono" text={text} /> : <JsonTree value={value} unfold={unfold} />;
}

/** Each request repeats the conversation so far, so only what it adds is shown at first. */
function Messages({ messages }: { messages: ModelMessage[] }) {
  const [showsEarlier, setShowsEarlier] = useState(false);
  const earlier = messages.filter(({ isNew }) => !isNew).length;
  const shown = [...messages.entries()].filter(([, { isNew }]) => isNew || showsEarlier);
  return (
    <>
      {earlier > 0 && (
        <FoldButton isOpen={showsEarlier} onToggle={() => setShowsEarlier(!showsEarlier)}>
          {plural(earlier, "earlier message")}
        </FoldButton>
      )}
      <Some items={shown} step={100}>
        {([at, { role, text, toolCalls, isNew }]) => (
          <Speech
            key={at}
            speaker={
              <>
                {ROLES[role]} {showsEarlier && isNew && <Badge tone="info">new</Badge>}
              </>
            }
          >
            {text && (role === "tool" ? <JsonOrText text={text} unfold={0} /> : <Words text={text} />)}
            <ToolCalls calls={toolCalls} />
          </Speech>
        )}
      </Some>
      {earlier === messages.length && <p className="muted">It adds no message to those of earlier calls.</p>}
    </>
  );
}

function RawRequest({ request }: { request: JsonValue }) {
  const copy = <CopyButton variant="quiet" label="Copy the request" text={() => pretty(request)} />;
  return (
    <Section title="Request" aside={copy}>
      <Folded title="As it was sent">
        <JsonTree value={request} unfold={0} />
      </Folded>
    </Section>
  );
}

function RawResponse({ response: { status, headers, body, isCut } }: { response: NonNullable<ModelCall["response"]> }) {
  return (
    <Section title="Response" aside={<CopyButton variant="quiet" label="Copy the response" text={body} />}>
      <Folded title={`As it came, with status ${status}${isCut ? ", cut short" : ""}`}>
        {headers.length > 0 && (
          <pre className="code muted">{headers.map(([name, value]) => `${name}: ${value}`).join("\n")}</pre>
        )}
        {body && <JsonOrText text={body} unfold={0} />}
      </Folded>
    </Section>
  );
}
