import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { SearchBox, Switch } from "../../components/inputs";
import { Some } from "../../components/JsonTree";
import { Badge, Card, Facts, Section } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { Table } from "../../components/Table";
import type { Manifest, ToolEvent, ToolInfo } from "../../host/api";
import { bytes, plural, span } from "../../lib/format";
import { matcher } from "../../lib/search";
import { usePart } from "../../lib/store";
import { setFault } from "../../world/actions";
import { useWorld } from "../../world/context";
import { SchemaSection } from "./SchemaSection";

const TIMING = {
  before: "nothing runs",
  after_commit: "the call takes effect",
  lost_reply: "the call takes effect, its reply is lost",
};
const MOST_NAMED = 4;
const MOST_IN_TOOLTIP = 40;
const EVENTS_SHOWN = 50;

export function Faults({ tool: { packageId, manifest } }: { tool: ToolInfo }) {
  const world = useWorld();
  const active = usePart(world.status, ({ activeFaults }) => activeFaults);
  if (manifest.faults.length === 0) return <p className="muted">This Tool declares no faults.</p>;
  return (
    <Card
      title="Faults"
      hint="While a fault is on, every call it applies to gets its error, whichever way it comes in."
    >
      {manifest.faults.map(({ id: faultId, description, appliesTo, timing, error }) => (
        <div key={faultId} className="card-row">
          <div className="stack tight grow">
            <div className="row wrap">
              <strong>{faultId}</strong>
              <code>{error.code}</code>
              {error.retryable && <Badge>retryable</Badge>}
            </div>
            {description && (
              <p>
                <Prose text={description} />
              </p>
            )}
            <small title={appliesTo.length > MOST_IN_TOOLTIP ? undefined : appliesTo.join(", ")}>
              For {appliesTo.length > MOST_NAMED ? plural(appliesTo.length, "operation") : appliesTo.join(", ")}:{" "}
              {TIMING[timing]}, and the caller is told “{error.message}”
            </small>
          </div>
          <Switch
            label={faultId}
            on={active.some((fault) => fault.packageId === packageId && fault.faultId === faultId)}
            onChange={(on) => setFault(world, { packageId, faultId }, on)}
          />
        </div>
      ))}
    </Card>
  );
}

export function Events({ manifest }: { manifest: Manifest }) {
  const { events, subscriptions } = manifest;
  if (events.length + subscriptions.length === 0)
    return <p className="muted">This Tool neither emits nor handles events.</p>;
  return (
    <>
      {subscriptions.length > 0 && (
        <Card title="Subscriptions">
          <Table label="Subscriptions" heads={["Subscription", "Handles"]}>
            {subscriptions.map(({ id, event, optional }) => (
              <tr key={id}>
                <td className="mono">{id}</td>
                <td>
                  <span className="mono">
                    {event.packageId}.{event.eventId}
                  </span>{" "}
                  {optional && <Badge>optional</Badge>}
                </td>
              </tr>
            ))}
          </Table>
        </Card>
      )}
      {events.length > 0 && <EventList manifest={manifest} />}
    </>
  );
}

function EventList({ manifest }: { manifest: Manifest }) {
  const [search, setSearch] = useState("");
  const matches = matcher(search);
  const shown = manifest.events.filter(({ id, description = "" }) => matches(`${id} ${description}`));
  const isLong = manifest.events.length > EVENTS_SHOWN;
  return (
    <Card title="Events" aside={isLong && <SearchBox label="Search events" value={search} onChange={setSearch} />}>
      <Some items={shown} step={EVENTS_SHOWN}>
        {(event) => <EventRow key={event.id} event={event} manifest={manifest} />}
      </Some>
      {shown.length === 0 && <p className="card-row muted">No event matches.</p>}
    </Card>
  );
}

function EventRow({ event: { id, description, payloadSchema }, manifest }: { event: ToolEvent; manifest: Manifest }) {
  const callbacks = manifest.callbacks.filter(({ eventId }) => eventId === id);
  const [open, setOpen] = useState(false);
  return (
    <div>
      <button type="button" className="card-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight size={13} />
        <span className="mono nowrap">{id}</span>
        <span className={`grow muted ${open ? "" : "clip"}`}>
          <Prose text={description} />
        </span>
        {callbacks.length > 0 && <Badge>{plural(callbacks.length, "callback")}</Badge>}
      </button>
      {open && <SchemaSection title="Payload" schema={payloadSchema} manifest={manifest} />}
      {open &&
        callbacks.map(({ id: callbackId, method, path, receiverId, signature, retry }) => (
          <Section key={callbackId} title={`Callback ${callbackId}`}>
            <Facts
              facts={[
                ["Request", <code key="request">{`${method} ${path}`}</code>],
                ["Receiver", receiverId],
                ["Signature", signature.kind === "none" ? "None" : `HMAC-SHA256 in ${signature.header}`],
                ["Retries", retry.delaysUs.length > 0 ? `After ${retry.delaysUs.map(span).join(", then ")}` : "None"],
              ]}
            />
          </Section>
        ))}
    </div>
  );
}

export function Assets({ app: { entry, assets } }: { app: NonNullable<ToolInfo["app"]> }) {
  const size = assets.reduce((sum, asset) => sum + asset.bytes, 0);
  return (
    <Card
      title="App assets"
      hint={`${plural(assets.length, "file")}, ${bytes(size)}, as they were copied into this build.`}
    >
      <Table label="App assets" heads={["Path", "Type", "Size", "SHA-256"]}>
        {assets.map(({ path, mediaType, hash, bytes: length }) => (
          <tr key={path}>
            <td>
              <span className="mono">{path}</span> {path === entry && <Badge>entry</Badge>}
            </td>
            <td className="muted">{mediaType.split(";")[0]}</td>
            <td className="nowrap">{bytes(length)}</td>
            <td className="mono muted" title={hash}>
              {hash.replace("sha256:", "").slice(0, 12)}
            </td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

export function Claims({ manifest: { compatibility } }: { manifest: Manifest }) {
  return compatibility.map(({ id, service, client, limitations }) => (
    <Card
      key={id}
      title={`${service} through ${client.name} ${client.version}`}
      hint="A claim of the pack's author. It is not checked here."
    >
      {limitations.map((limitation) => (
        <p key={limitation} className="card-row">
          {limitation}
        </p>
      ))}
    </Card>
  ));
}
