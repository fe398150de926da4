import { type ReactNode, useState } from "react";
import { UnmodelledLabel } from "../../components/Coverage";
import { type Column, Grid } from "../../components/Grid";
import { FilterInput, Tabs } from "../../components/inputs";
import { Some } from "../../components/JsonTree";
import { Facts, Scroll } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import type { ImportedEndpoint as Endpoint, ImportedTool, ImportedResource as Resource } from "../../host/api";
import { count } from "../../lib/format";
import { matcher } from "../../lib/search";

type Tab = "changes" | "resources" | "operations" | "unmodelled" | "warnings";

const SEARCHED_FROM = 12;

const mono = (text: string | null) => <span className="mono">{text}</span>;
const lineOf = ({ method, path, name }: Endpoint) => (path === null ? name : `${method} ${path}`);
const idOf = ({ id }: Resource) => (id === null ? <span className="muted">singleton</span> : mono(id));

const RESOURCE_COLUMNS: Column<Resource>[] = [
  { id: "name", title: "Resource", width: 100, grow: 3, cell: ({ name }) => mono(name) },
  { id: "path", title: "Path", width: 130, grow: 4, cell: ({ paths }) => <PathEnd path={paths[0]} /> },
  { id: "id", title: "Id field", width: 84, grow: 1, cell: idOf },
  { id: "parent", title: "Parent", width: 76, grow: 1, cell: ({ parent }) => mono(parent) },
  { id: "envelope", title: "Envelope", width: 76, grow: 1, cell: ({ envelope }) => mono(envelope) },
  { id: "paging", title: "Paging", width: 84, cell: ({ paging }) => paging },
  { id: "count", title: "Operations", width: 84, needs: 760, numeric: true, cell: ({ operations }) => operations },
];

const LINE_COLUMN: Column<Endpoint> = {
  id: "line",
  title: "Operation",
  width: 200,
  grow: 1,
  cell: (endpoint) => mono(lineOf(endpoint)),
};
const UNMODELLED_COLUMNS: Column<Endpoint>[] = [
  LINE_COLUMN,
  { id: "why", title: "Why not", width: 200, grow: 1.3, cell: ({ unmodelled }) => <Prose text={unmodelled ?? ""} /> },
];
const OPERATION_COLUMNS: Column<Endpoint>[] = [
  LINE_COLUMN,
  { id: "does", title: "What it does", width: 160, grow: 0.6, cell: describeWork },
];

/** Nested paths differ at their ends, so a long one loses its start. */
function PathEnd({ path }: { path?: string }) {
  return (
    <span className="mono clip path-end">
      <bdi dir="ltr">{path}</bdi>
    </span>
  );
}

function describeWork({ hasHandler, unmodelled, verb, resource }: Endpoint): ReactNode {
  if (unmodelled !== null) return <UnmodelledLabel />;
  if (hasHandler) return "Runs its handler";
  return (
    <>
      {verb} {mono(resource)}
    </>
  );
}

/** What a dry run found. */
export function Findings({ tool }: { tool: ImportedTool }) {
  const { kind, isReimport, changes, resources, endpoints, warnings } = tool;
  const unmodelled = endpoints.filter((endpoint) => endpoint.unmodelled !== null);
  const all: { id: Tab; title: string; size: number; isShown: boolean }[] = [
    { id: "changes", title: "Changes", size: changes.length, isShown: isReimport },
    { id: "resources", title: "Resources", size: resources.length, isShown: kind === "openapi" },
    { id: "operations", title: "Operations", size: endpoints.length, isShown: true },
    { id: "unmodelled", title: "Not modelled", size: unmodelled.length, isShown: kind === "openapi" },
    { id: "warnings", title: "Warnings", size: warnings.length, isShown: warnings.length > 0 },
  ];
  const tabs = all.filter(({ isShown }) => isShown);
  const [chosen, setChosen] = useState<Tab>();
  const tab = (tabs.find(({ id }) => id === chosen) ?? tabs[0])?.id ?? "operations";
  return (
    <div className="list">
      <Tabs<Tab>
        label="What was found"
        tabs={tabs.map(({ id, title, size }) => [id, `${title} (${count(size)})`])}
        selected={tab}
        onSelect={setChosen}
      >
        {tab === "changes" && (
          <Sentences label="Changes" items={changes} none="Nothing has changed since the last import." />
        )}
        {tab === "resources" && <Resources resources={resources} />}
        {tab === "operations" && (
          <Endpoints label="Operations" columns={OPERATION_COLUMNS} endpoints={endpoints} none="There are none." />
        )}
        {tab === "unmodelled" && (
          <Endpoints
            label="Not modelled"
            columns={UNMODELLED_COLUMNS}
            endpoints={unmodelled}
            none="Every operation is modelled."
          />
        )}
        {tab === "warnings" && <Sentences label="Warnings" items={warnings} none="There are none." />}
      </Tabs>
    </div>
  );
}

function Sentences({ label, items, none }: { label: string; items: string[]; none: string }) {
  if (items.length === 0) return <p className="padded muted">{none}</p>;
  return (
    <Scroll label={label}>
      <div className="stack padded">
        <Some items={items} step={100}>
          {(text, at) => (
            <p key={at}>
              <Prose text={text} />
            </p>
          )}
        </Some>
      </div>
    </Scroll>
  );
}

function Resources({ resources }: { resources: Resource[] }) {
  return (
    <Listing
      label="Resources"
      columns={RESOURCE_COLUMNS}
      rows={resources}
      none="No resource was found, so the Tool will keep no rows."
      keyOf={({ name }) => name}
      textOf={({ name, paths }) => [name, ...paths].join(" ")}
      factsOf={(resource) => [
        ["Resource", mono(resource.name)],
        [
          "Paths",
          <span key="paths" className="mono plain">
            {resource.paths.join("\n")}
          </span>,
        ],
        ["Id field", idOf(resource)],
        ["Parent", resource.parent && mono(resource.parent)],
        ["Envelope", resource.envelope && mono(resource.envelope)],
        ["Paging", resource.paging],
        ["Refused", resource.unapplied.length > 0 && <>The query parameters {mono(resource.unapplied.join(", "))}</>],
      ]}
    />
  );
}

type EndpointsProps = { label: string; columns: Column<Endpoint>[]; endpoints: Endpoint[]; none: string };

function Endpoints({ endpoints, ...rest }: EndpointsProps) {
  return (
    <Listing
      {...rest}
      rows={endpoints}
      keyOf={({ operationId }) => operationId}
      textOf={(endpoint) => [lineOf(endpoint), endpoint.name, endpoint.unmodelled, ...endpoint.tags].join(" ")}
      factsOf={(endpoint) => [
        ["Why not", endpoint.unmodelled && <Prose text={endpoint.unmodelled} />],
        ["Name", mono(endpoint.name)],
        ["Route", endpoint.path && mono(lineOf(endpoint))],
        ["Tags", endpoint.tags.join(", ")],
      ]}
    />
  );
}

type ListingProps<T> = {
  label: string;
  columns: Column<T>[];
  rows: T[];
  none: string;
  keyOf(row: T): string;
  textOf(row: T): string;
  factsOf(row: T): [name: string, value: ReactNode][];
};

/** A grid cuts long cells short, so the selected row is spelt out below it. */
function Listing<T>({ label, columns, rows, none, keyOf, textOf, factsOf }: ListingProps<T>) {
  const [query, setQuery] = useState("");
  const [selected, setSelected] = useState<string | null>(null);
  if (rows.length === 0) return <p className="padded muted">{none}</p>;
  const matches = matcher(query);
  const shown = rows.filter((row) => matches(textOf(row)));
  const current = shown.find((row) => keyOf(row) === selected);
  return (
    <>
      {(rows.length >= SEARCHED_FROM || query !== "") && (
        <div className="toolbar filters">
          <FilterInput label={`Find in ${label}`} placeholder="Find" value={query} onChange={setQuery} />
          {query !== "" && <span className="total muted">{count(shown.length)} found</span>}
        </div>
      )}
      <Grid
        label={label}
        columns={columns}
        count={shown.length}
        rowAt={(index) => shown[index]}
        keyOf={keyOf}
        selected={selected}
        onSelect={(row) => setSelected(row && keyOf(row))}
      />
      {current && (
        <Scroll label="The selected row" className="import-details">
          <Facts facts={factsOf(current)} />
        </Scroll>
      )}
    </>
  );
}
