import { SearchX } from "lucide-react";
import { useMemo } from "react";
import { Button } from "../../components/Button";
import { UnmodelledLabel } from "../../components/Coverage";
import { type Column, Grid } from "../../components/Grid";
import { SearchBox } from "../../components/inputs";
import { Badge, Empty } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { MultiSelect } from "../../components/Menu";
import type { Manifest, Operation, ToolInfo } from "../../host/api";
import { plural, splitDescription } from "../../lib/format";
import { matcher } from "../../lib/search";
import { usePart, useStore } from "../../lib/store";
import { hasAnyTag, tagsOf } from "../../lib/tags";
import { countUnmodelled } from "../../lib/unmodelled";
import { useWorld } from "../../world/context";
import { EVERY_OPERATION } from "../../world/Navigation";
import { OperationPane } from "./OperationPane";

const COLUMNS: Column<Operation>[] = [
  {
    id: "id",
    title: "Operation",
    width: 220,
    grow: 2,
    cell: ({ id, unmodelled }) => (
      <span className="row operation-name">
        <span className="clip mono" title={id}>
          {id}
        </span>
        {unmodelled !== undefined && <UnmodelledLabel />}
      </span>
    ),
  },
  {
    id: "text",
    title: "Description",
    width: 200,
    grow: 3,
    needs: 540,
    cell: ({ title, description = title }) => (
      <span className="muted">
        <Prose text={splitDescription(description).summary} />
      </span>
    ),
  },
  {
    id: "fidelity",
    title: "Fidelity",
    width: 96,
    needs: 620,
    cell: ({ fidelity, unmodelled }) => unmodelled === undefined && <Badge>{fidelity}</Badge>,
  },
];

/** What a search looks at, by the operation's id. */
function searchTexts({ operations, http }: Manifest): Map<string, string> {
  const texts = new Map(
    operations.map(({ id, title, description, mcp }) => [id, [id, title, description, mcp?.name].join("\n")]),
  );
  for (const { operationId, method, path } of http)
    texts.set(operationId, `${texts.get(operationId)}\n${method} ${path}`);
  return texts;
}

export function Operations({ tool }: { tool: ToolInfo }) {
  const { nav } = useWorld();
  const selected = usePart(nav.tools, (place) => place.operationId);
  const filter = useStore(nav.operationFilter);
  const { manifest } = tool;
  const texts = useMemo(() => searchTexts(manifest), [manifest]);
  const tags = useMemo(() => tagsOf(manifest.operations), [manifest]);
  const shown = useMemo(() => {
    const matches = matcher(filter.search);
    return manifest.operations
      .filter(({ unmodelled }) => !filter.onlyUnmodelled || unmodelled !== undefined)
      .filter((operation) => hasAnyTag(operation, filter.tags) && matches(texts.get(operation.id) ?? ""));
  }, [manifest, texts, filter]);
  const operation = manifest.operations.find(({ id }) => id === selected);
  const index = shown.findIndex(({ id }) => id === selected);
  const reveal = useMemo(() => (index < 0 ? null : { index }), [index]);
  const showAll = <Button onClick={() => nav.operationFilter.set(EVERY_OPERATION)}>Show all</Button>;
  return (
    <div className="split">
      <div className="list">
        <div className="toolbar wrap">
          <SearchBox
            label="Search operations"
            value={filter.search}
            onChange={(search) => nav.operationFilter.patch({ search })}
          />
          {tags.length > 1 && (
            <MultiSelect
              label="Tag"
              options={tags.map((tag) => [tag, tag])}
              chosen={filter.tags}
              onChange={(chosen) => nav.operationFilter.patch({ tags: chosen })}
            />
          )}
          {countUnmodelled(manifest) > 0 && (
            <button
              type="button"
              className="chip"
              aria-pressed={filter.onlyUnmodelled}
              onClick={() => nav.operationFilter.patch({ onlyUnmodelled: !filter.onlyUnmodelled })}
            >
              Not modelled
            </button>
          )}
          <span className="total muted">{plural(shown.length, "operation")}</span>
        </div>
        {shown.length === 0 ? (
          <Empty icon={SearchX} title="No operation matches" actions={showAll} />
        ) : (
          <Grid
            label="Operations"
            columns={COLUMNS}
            count={shown.length}
            rowAt={(index) => shown[index]}
            keyOf={({ id }) => id}
            selected={selected}
            onSelect={(chosen) => nav.tools.patch({ operationId: chosen?.id ?? null })}
            reveal={reveal}
          />
        )}
      </div>
      {operation && <OperationPane tool={tool} operation={operation} />}
    </div>
  );
}
