import { SquareTerminal } from "lucide-react";
import { Button, CopyButton } from "../../components/Button";
import { FormDialog } from "../../components/Dialog";
import { openDialog } from "../../components/dialogState";
import { notify } from "../../components/Toasts";
import type { Binding, Entry } from "../../host/api";
import { host } from "../../host/host";
import { entryAsCurl } from "../../lib/curl";
import { useStore } from "../../lib/store";
import { useWorld } from "../../world/context";

/** The command needs a port and a token of the call's actor, so an actor without them is offered a listener. */
export function CurlButton({ entry, actorId }: { entry: Entry; actorId: string }) {
  const world = useWorld();
  const binding = useStore(world.bindings).find((each) => each.actorId === actorId);
  const commandFor = (listener: Binding) => entryAsCurl(entry, world.tool(entry.packageId), listener);
  if (binding) {
    return (
      <CopyButton icon={SquareTerminal} title="The command holds this actor's token" text={() => commandFor(binding)}>
        Copy as curl
      </CopyButton>
    );
  }
  async function listenAndCopy() {
    await host.copyText(commandFor(await world.listen(actorId)));
    notify({ text: `Copied the command. It holds the token of ${actorId}.` });
  }
  const offer = (
    <FormDialog title={`Listen as ${actorId}?`} submit="Listen and copy" onSubmit={listenAndCopy}>
      <p>The command needs a port and a token for {actorId}, and nothing listens as that actor yet.</p>
    </FormDialog>
  );
  return (
    <Button icon={SquareTerminal} onClick={() => openDialog(offer)}>
      Copy as curl
    </Button>
  );
}
