import { useMemo } from "react";
import { LinkButton } from "../../components/Button";
import { CheckList, type CheckOption } from "../../components/CheckList";
import type { ImportedResource, ImportedTool } from "../../host/api";
import { count } from "../../lib/format";

type Props = { whole?: ImportedTool; chosen: string[]; onChange(chosen: string[]): void };

/** A path takes in whatever is below it, so a resource's `/orders` stands for its `/orders/{id}` too. */
function topPaths(resources: ImportedResource[]): string[] {
  const tops = resources.flatMap(({ paths }) =>
    paths.filter((path) => !paths.some((top) => path.startsWith(`${top}/`))),
  );
  return [...new Set(tops)].sort();
}

function optionsOf({ kind, tags, resources, endpoints }: ImportedTool): CheckOption<string>[] {
  if (kind === "mcp") return endpoints.map(({ name }) => ({ value: name, text: name }));
  return [
    ...tags.map(({ name, operations }) => ({ value: name, text: name, aside: count(operations) })),
    ...topPaths(resources).map((path) => ({ value: path, text: path })),
  ];
}

export function Include({ whole, chosen, onChange }: Props) {
  const known = useMemo(() => (whole ? optionsOf(whole) : []), [whole]);
  const narrowBy = whole?.kind === "mcp" ? "Narrow by name" : "Narrow by tag or path";
  // The last import, or the last file, may have chosen others.
  const others = chosen.filter((value) => !known.some((option) => option.value === value));
  return (
    <section className="import-include" aria-label="What to include">
      <div className="row">
        <h3 className="grow">
          {chosen.length === 0 ? "Including everything" : `Including ${count(chosen.length)} ticked`}
        </h3>
        {chosen.length > 0 && <LinkButton onClick={() => onChange([])}>Everything</LinkButton>}
      </div>
      <CheckList
        label={narrowBy}
        placeholder={narrowBy}
        options={[...others.map((value) => ({ value, text: value })), ...known]}
        chosen={chosen}
        onChange={onChange}
      />
    </section>
  );
}
