import type { ControlError, Methods } from "./api";
import { host } from "./host";

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M]["params"];
export type Result<M extends Method> = Methods[M]["result"];
export type WorldId = { worldInstanceId: string };

export function control<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
  return host.control(method, params) as Promise<Result<M>>;
}

/** The core rejects with a ControlError; a host may reject with text or an Error. */
export function toControlError(thrown: unknown): ControlError {
  const fields: Partial<ControlError> = typeof thrown === "object" && thrown !== null ? thrown : {};
  return {
    code: fields.code ?? "host.FAILED",
    message: fields.message ?? String(thrown),
    diagnostics: fields.diagnostics ?? [],
  };
}
