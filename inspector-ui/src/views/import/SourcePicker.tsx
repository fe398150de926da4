import { FileUp, FolderUp } from "lucide-react";
import { type ChangeEvent, useRef } from "react";
import { Button } from "../../components/Button";
import { Select } from "../../components/inputs";
import { host } from "../../host/host";
import { plural } from "../../lib/format";
import { nameOf, readSource, type Source } from "./source";

type Props = { source: Source | null; onChoose(source: Source): void; onFail(thrown: unknown): void };

export function SourcePicker({ source, onChoose, onFail }: Props) {
  const files = useRef<HTMLInputElement>(null);
  const folder = useRef<HTMLInputElement>(null);
  const { pickDescription } = host;

  function chooseFile() {
    if (pickDescription) pickDescription().then((file) => file && onChoose({ file }), onFail);
    else files.current?.click();
  }
  function read({ target }: ChangeEvent<HTMLInputElement>) {
    const chosen = [...(target.files ?? [])];
    // So that the same file can be chosen again once it has been corrected.
    target.value = "";
    if (chosen.length > 0) readSource(chosen).then(onChoose, onFail);
  }

  return (
    <div className="row">
      <Button icon={FileUp} variant={source ? undefined : "primary"} data-autofocus onClick={chooseFile}>
        {pickDescription ? "Choose a file…" : "Choose files…"}
      </Button>
      {!pickDescription && (
        <>
          <Button icon={FolderUp} onClick={() => folder.current?.click()}>
            Choose a folder…
          </Button>
          <input ref={files} type="file" hidden multiple onChange={read} />
          <input ref={folder} type="file" hidden {...{ webkitdirectory: "" }} onChange={read} />
        </>
      )}
      {source && <Chosen source={source} onChoose={onChoose} />}
    </div>
  );
}

function Chosen({ source, onChoose }: { source: Source; onChoose(source: Source): void }) {
  const name = (
    <span className="clip mono" title={nameOf(source)}>
      {nameOf(source)}
    </span>
  );
  if ("file" in source || source.uploads.length === 1) return name;
  return (
    <>
      {source.candidates.length === 1 ? (
        name
      ) : (
        <Select
          aria-label="The description"
          className="import-entry"
          value={source.entry}
          options={source.candidates.map((path) => [path, path])}
          onChange={(entry) => onChoose({ ...source, entry })}
        />
      )}
      <span className="muted nowrap">and {plural(source.uploads.length - 1, "other file")}</span>
    </>
  );
}
