import { CopyButton } from "../../components/Button";
import { Card } from "../../components/layout";
import { Prose } from "../../components/Markdown";
import { ToolMark } from "../../components/ToolMark";
import { useInfo } from "../../world/context";
import { Hosts } from "../tools/Hosts";

const COMMAND = "firedrill world exec -- COMMAND";

/** `firedrill world` reaches only the published binding. */
export function UnchangedAgent({ published }: { published: boolean }) {
  const standIns = useInfo().tools.filter(({ manifest }) => manifest.hosts?.length);
  return (
    <Card
      title="Run your agent unchanged"
      hint="Start it this way in the project's folder. Its requests to the hosts below reach this world, and the keys that it sends are dropped."
    >
      <div className="stack padded">
        <div className="row">
          <pre className="code grow">{COMMAND}</pre>
          <CopyButton variant="primary" text={COMMAND}>
            Copy
          </CopyButton>
        </div>
        {!published && <p className="note warn">It acts as the first actor that listens, not as this one.</p>}
        {standIns.length === 0 && (
          <p className="note warn">
            <Prose text="No Tool here stands in for a host yet. List a vendor's under `hosts` in the Tool's manifest, then reload." />
          </p>
        )}
        {standIns.map(({ packageId, title, manifest }) => (
          <div key={packageId} className="row top">
            <span className="row stand-in">
              <ToolMark packageId={packageId} />
              <span className="clip">{title}</span>
            </span>
            <Hosts hosts={manifest.hosts} />
          </div>
        ))}
      </div>
      <div className="section">
        <p className="muted">
          Any other host, such as the model's, is really reached, and Activity lists it as having left the world.
        </p>
        <p className="muted">
          <Prose text="`--allow-host NAME` refuses all but those named. On Linux, `--isolate` also stops a client that ignores proxies." />
        </p>
        <p className="muted">
          <Prose text="With `--record-model` before the `--`, Activity also shows what the user and the model said. That stores the prompts with the world, but never a key." />
        </p>
      </div>
    </Card>
  );
}
