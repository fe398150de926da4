import type { Actor, OperationRef, WorldInfo } from "../host/api";
import { count } from "../lib/format";

export function mayCall(actor: Actor, { packageId, operationId }: OperationRef): boolean {
  return actor.grants.some((grant) => grant.packageId === packageId && ["*", operationId].includes(grant.operationId));
}

export function hasActor({ actors }: WorldInfo, actorId: string | null | undefined): boolean {
  return actors.some(({ id }) => id === actorId);
}

function operations({ tools }: WorldInfo): OperationRef[] {
  return tools.flatMap(({ packageId, manifest }) =>
    manifest.operations.map(({ id }) => ({ packageId, operationId: id })),
  );
}

export function grantedOperations(info: WorldInfo, actor: Actor): OperationRef[] {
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
