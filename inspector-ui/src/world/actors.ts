import type { Actor, OperationRef, WorldInfo } from "../host/api";
import { count } from "../lib/format";

/** An actor can have a grant for each of a thousand operations, and is asked about all of them. */
const grantSets = new WeakMap<Actor, Set<string>>();

export function mayCall(actor: Actor, { packageId, operationId }: OperationRef): boolean {
  const grants =
    grantSets.get(actor) ?? new Set(actor.grants.map((grant) => `${grant.packageId} ${grant.operationId}`));
  grantSets.set(actor, grants);
  return grants.has(`${packageId} *`) || grants.has(`${packageId} ${operationId}`);
}

export function hasActor({ actors }: WorldInfo, actorId: string | null | undefined): boolean {
  return actors.some(({ id }) => id === actorId);
}

function operations({ tools }: WorldInfo): OperationRef[] {
  return tools.flatMap(({ packageId, manifest }) =>
    manifest.operations.map(({ id }) => ({ packageId, operationId: id })),
  );
}

function grantedOperations(info: WorldInfo, actor: Actor): OperationRef[] {
  return operations(info).filter((operation) => mayCall(actor, operation));
}

export function describeGrants(info: WorldInfo, actor: Actor): string {
  const [some, all] = [grantedOperations(info, actor).length, operations(info).length];
  return some === all ? "May call every operation" : `May call ${count(some)} of ${count(all)} operations`;
}

/** The likeliest agent comes first. */
export function byMostGrants(info: WorldInfo): Actor[] {
  return info.actors.toSorted((a, b) => grantedOperations(info, b).length - grantedOperations(info, a).length);
}
