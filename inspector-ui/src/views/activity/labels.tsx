import {
  Ban,
  Bot,
  Clock,
  LogOut,
  type LucideIcon,
  MessageSquare,
  Pencil,
  Radio,
  RefreshCw,
  RotateCcw,
  ShieldBan,
  Sparkles,
  Unplug,
  User,
  Webhook,
  Zap,
} from "lucide-react";
import { UnmodelledLabel } from "../../components/Coverage";
import { Prose } from "../../components/Markdown";
import { StatusLabel } from "../../components/Outcome";
import { ToolMark } from "../../components/ToolMark";
import type { Entry, EntryKind, Status, Via } from "../../host/api";
import { previewText } from "../../lib/json";
import { markOfCall } from "../rules/describe";

export const VIAS: Record<Via, string> = {
  mcp: "MCP",
  http: "HTTP",
  proxy: "Proxy",
  cli: "CLI",
  app: "App",
  direct: "Direct",
  script: "Script",
  operator: "Operator",
  world: "World",
};

export const KINDS: Record<EntryKind, { text: string; icon?: LucideIcon }> = {
  operation: { text: "Call" },
  message: { text: "Message", icon: MessageSquare },
  model: { text: "Model", icon: Sparkles },
  refused: { text: "Refused", icon: Ban },
  egress: { text: "Left the world", icon: LogOut },
  event: { text: "Event", icon: Radio },
  callback: { text: "Callback", icon: Webhook },
  edit: { text: "Edit", icon: Pencil },
  fault: { text: "Fault", icon: Zap },
  clock: { text: "Clock", icon: Clock },
  reset: { text: "Reset", icon: RotateCcw },
  reload: { text: "Reload", icon: RefreshCw },
};

const MODEL_NAMES = { agent: "Model", user: "User's model", grader: "Grader's model" };

export function isSpoken({ kind }: Entry): boolean {
  return kind === "message" || kind === "model";
}

/** Whose words a message or a model's entry holds. */
export function speakerOf({ kind, operationId, model }: Entry): { icon: LucideIcon; name: string } {
  if (kind === "model") return { icon: Sparkles, name: MODEL_NAMES[model?.party ?? "agent"] };
  return operationId === "user" ? { icon: User, name: "User" } : { icon: Bot, name: "Agent" };
}

/** A call's canonical name; for any other entry, its kind and subject. */
export function EntryName({ entry }: { entry: Entry }) {
  const { kind, packageId, operationId } = entry;
  if (kind === "egress") return <EgressName entry={entry} />;
  if (isSpoken(entry)) return <SpeakerName entry={entry} />;
  const { text, icon: Icon } = KINDS[kind];
  const owned = packageId !== null && kind !== "refused" && operationId !== "" && operationId !== packageId;
  return (
    <span className="entry-name">
      {Icon ? <Icon size={14} /> : packageId && <ToolMark packageId={packageId} />}
      {Icon && <span className="entry-kind">{text} </span>}
      <span className="clip mono" title={owned ? `${packageId}.${operationId}` : operationId}>
        {owned && <span className="muted">{packageId}.</span>}
        {operationId.toLowerCase() === kind ? "" : operationId || packageId}
      </span>
    </span>
  );
}

function SpeakerName({ entry }: { entry: Entry }) {
  const { icon: Icon, name } = speakerOf(entry);
  return (
    <span className="entry-name">
      <Icon size={14} />
      <span className="entry-kind">{name} </span>
      {entry.kind === "model" && <span className="clip mono">{entry.operationId}</span>}
    </span>
  );
}

/** What became of a connection to a host that no Tool stands in for. */
function egressLabels(status: Status): { icon: LucideIcon; name: string; outcome: string } {
  if (status === "ok") return { icon: LogOut, name: "Left the world", outcome: "Let through" };
  if (status === "denied") return { icon: ShieldBan, name: "Not let out", outcome: "Not allowed" };
  return { icon: Unplug, name: "Could not reach", outcome: "Unreachable" };
}

/** HTTPS's port goes without saying. */
function EgressName({ entry: { operationId, status } }: { entry: Entry }) {
  const { icon: Icon, name } = egressLabels(status);
  return (
    <span className="entry-name">
      <Icon size={14} />
      <span className="entry-kind">{name}: </span>
      <span className="clip mono" title={operationId}>
        {operationId.replace(/:443$/, "")}
      </span>
    </span>
  );
}

/** The error's code says more than its status does, and so does a callback's message. */
export function EntryOutcome({ entry }: { entry: Entry }) {
  const { kind, status, errorCode, preview, unmodelled } = entry;
  if (unmodelled) return <UnmodelledLabel />;
  if (kind === "egress") return <StatusLabel status={status} text={egressLabels(status).outcome} />;
  if (kind === "callback" && status === "ok") return <StatusLabel status={status} text={preview.replaceAll("`", "")} />;
  if (errorCode === "model.HTTP_ERROR") return <StatusLabel status={status} text="HTTP error" />;
  // A rule says more than the error that it caused, and a row has no room for both.
  if (entry.ruleKind && status !== "ok") {
    return <StatusLabel status={status} text="" mark={markOfCall(entry)} />;
  }
  const words = errorCode
    ?.replace(/^\w+\.(HTTP_|TOOL_)?|OPERATION_/g, "")
    .replaceAll("_", " ")
    .toLowerCase()
    .replace(/\b(tls|mcp)\b/, (acronym) => acronym.toUpperCase());
  return (
    <StatusLabel
      status={status}
      text={words?.replace(/^./, (letter) => letter.toUpperCase())}
      mark={markOfCall(entry)}
    />
  );
}

/** The start of the arguments without JSON's noise, or the entry's message. */
export function EntryPreview({ entry: { preview } }: { entry: Entry }) {
  if (!preview.startsWith("{")) {
    return (
      <span className="muted">
        <Prose text={preview} />
      </span>
    );
  }
  return <span className="mono muted">{previewText(preview)}</span>;
}
