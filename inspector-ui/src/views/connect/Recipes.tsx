import { CopyButton } from "../../components/Button";
import { Failure } from "../../components/Diagnostics";
import { Select } from "../../components/inputs";
import { Card } from "../../components/layout";
import { ToolMark } from "../../components/ToolMark";
import type { Binding, EnvFormat } from "../../host/api";
import { useControl } from "../../host/useControl";
import { usePart } from "../../lib/store";
import { useWorld } from "../../world/context";

const FORMATS: [EnvFormat, string][] = [
  ["sh", "sh"],
  ["fish", "fish"],
  ["powershell", "PowerShell"],
  ["dotenv", "dotenv"],
  ["json", "JSON"],
];

type Mask = (text: string) => string;

export function Recipes({ binding, mask }: { binding: Binding; mask: Mask }) {
  const place = useWorld().nav.connect;
  const format = usePart(place, (chosen) => chosen.format);
  return (
    <Card
      title="Variables and recipes"
      hint="For an agent that you point at the world yourself. Keep the values out of Git: `firedrill world exec --recipe TOOL/ID -- COMMAND` gives them to one process."
      aside={
        <Select
          aria-label="Format"
          value={format}
          options={FORMATS}
          onChange={(chosen) => place.patch({ format: chosen })}
        />
      }
    >
      <Variables
        key={binding.bindingId}
        title="Canonical variables"
        environment={binding.environment}
        format={format}
        mask={mask}
      />
      {binding.connections.map((recipe) => (
        <Variables
          key={`${binding.bindingId}.${recipe.packageId}/${recipe.id}`}
          {...recipe}
          format={format}
          mask={mask}
        />
      ))}
    </Card>
  );
}

type Props = {
  packageId?: string;
  id?: string;
  title: string;
  instructions?: string;
  environment: Binding["environment"];
  format: EnvFormat;
  mask: Mask;
};

function Variables({ packageId, id, title, instructions, environment, format, mask }: Props) {
  const { data, error } = useControl("environment.format", { environment, format });
  return (
    <section className="section" aria-label={title}>
      <div className="row">
        {packageId && <ToolMark packageId={packageId} />}
        <strong>{title}</strong>
        <span className="grow mono muted">{packageId && `${packageId}/${id}`}</span>
        <CopyButton disabled={!data} text={data?.text ?? ""}>
          Copy
        </CopyButton>
      </div>
      {error && <Failure error={error} />}
      {data && <pre className="code">{mask(data.text.trimEnd())}</pre>}
      {instructions && <p className="muted plain">{instructions}</p>}
    </section>
  );
}
