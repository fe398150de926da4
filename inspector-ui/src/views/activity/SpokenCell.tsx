import type { ReactNode } from "react";
import { Badge } from "../../components/layout";
import type { Entry } from "../../host/api";
import { count } from "../../lib/format";
import { EntryOutcome, speakerOf } from "./labels";

/** A message or a model's answer in a list. Its words take the room of the columns that only a call needs. */
export function SpokenCell({ entry, mark }: { entry: Entry; mark: ReactNode }) {
  const { icon: Icon, name } = speakerOf(entry);
  const { model, preview, status } = entry;
  return (
    <span className="entry-name spoken">
      <Icon size={14} />
      <span className="entry-kind" title={model && entry.operationId}>
        {name}{" "}
      </span>
      {status !== "ok" && <EntryOutcome entry={entry} />}
      <span className="grow clip spoken-words" title={preview}>
        {preview}
      </span>
      {model?.replayed && <Badge>replayed</Badge>}
      {model?.tokens && (
        <small className="tokens figures" title="Tokens">
          {count(model.tokens.input)} in, {count(model.tokens.output)} out
        </small>
      )}
      {mark}
    </span>
  );
}
