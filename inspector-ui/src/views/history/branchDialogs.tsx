import { useState } from "react";
import { FormDialog, TextField } from "../../components/Dialog";
import { notify } from "../../components/Toasts";
import type { Branch } from "../../host/api";
import { plural } from "../../lib/format";
import { nameOf } from "../../world/Branches";
import type { OpenWorld } from "../../world/OpenWorld";

type Props = { world: OpenWorld; branch: Branch };

export function NameBranchDialog({ world, branch }: Props) {
  const [name, setName] = useState(branch.name ?? "");
  async function save() {
    await world.request("history.rename", { branchId: branch.id, name: name.trim() || null });
    await world.branches.read();
  }
  return (
    <FormDialog title="Name the branch" submit="Save" edited={name !== (branch.name ?? "")} onSubmit={save}>
      <TextField
        label="Name"
        hint={`Without one, it is shown as ${branch.id}.`}
        focused
        value={name}
        onChange={setName}
      />
    </FormDialog>
  );
}

export function DeleteBranchDialog({ world, branch }: Props) {
  const name = nameOf(branch);
  const hasChildren = world.branches.value.some(({ parentId }) => parentId === branch.id);
  async function remove() {
    await world.request("history.delete", { branchId: branch.id });
    await world.branches.read();
    notify({ text: `Deleted ${name}.` });
  }
  return (
    <FormDialog title={`Delete ${name}?`} danger submit="Delete" onSubmit={remove}>
      <p>
        {branch.changes === 0 ? "It changed nothing." : `It made ${plural(branch.changes, "change")}.`} Its entries
        cannot be brought back{hasChildren && ", but the branches that leave it keep those that they share"}.
      </p>
    </FormDialog>
  );
}
