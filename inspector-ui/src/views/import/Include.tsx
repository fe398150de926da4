import { useMemo } from "react";
import { LinkButton } from "../../components/Button";
import { CheckList, type CheckOption } from "../../components/CheckList";
import type { ImportedResource, ImportedTool } from "../../host/api";
import { count } from "../../lib/format";

type Props = Pick<ImportedTool, "tags" | "resources"> & { chosen: string[]; onChange(chosen: string[]): void };

/** A path takes in whatever is below it, so a resource's `/orders` stands for its `/orders/{id}` too. */
function topPaths(resources: ImportedResource[]): string[] {
  const tops = resources.flatMap(({ paths }) =>
    paths.filter((path) => !paths.some((top) => path.startsWith(`${top}/`))),
  );
  return [...new Set(tops)].sort();
}

export function Include({ tags, resources, chosen, onChange }: Props) {
  const known = useMemo(
    (): CheckOption<string>[] => [
      ...tags.map(({ name, operations }) => ({ value: name, text: name, aside: count(operations) })),
      ...topPaths(resources).map((path) => ({ value: path, text: path })),
    ],
    [tags, resources],
  );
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
        label="Tags and paths"
        placeholder="Narrow by tag or path"
        options={[...others.map((value) => ({ value, text: value })), ...known]}
        chosen={chosen}
        onChange={onChange}
      />
    </section>
  );
}
