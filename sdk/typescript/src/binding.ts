import { FiredrillError } from "./control.ts";
import type * as Api from "./generated/control.ts";

export type CallResult = Omit<Api.Called, "seq">;

/** One actor's ways into a world. It holds credentials: give it to the agent, and keep it out of logs. */
export type Binding = Pick<Api.Binding, "actorId" | "environment" | "connections" | "apps"> & {
  http?: Api.Endpoint;
  mcp?: Api.Endpoint;
  cli?: Api.Endpoint;
  /** Needs the `direct` binding. */
  world: DirectWorld;
};

/** The binding of an intercepted callback. `interception.environment` is for a process that something else starts. */
export type InterceptedBinding = Binding & { interception: Api.Interception };

export function toBinding({ actorId, environment, connections, apps, endpoints }: Api.Binding): Binding {
  const { direct, ...listeners } = endpoints;
  return { actorId, environment, connections, apps, ...listeners, world: new DirectWorld(direct) };
}

export type ToolFunctionOptions<Args extends unknown[]> = {
  /** Makes the operation's arguments from the function's. The default passes the first one through. */
  input?: (...args: Args) => unknown;
  idempotencyKey?: (...args: Args) => string | undefined;
};

/** An operation behind a `toolFunction` did not succeed. */
export class ToolCallError extends Error {
  override readonly name = "ToolCallError";
  readonly code: string;
  readonly retryable: boolean;
  readonly outcome: Api.Outcome;

  constructor(outcome: Api.Outcome, error: Api.CallError) {
    super(error.message);
    this.code = error.code;
    this.retryable = error.retryable;
    this.outcome = outcome;
  }
}

/** Calls operations as the binding's actor, from the test's own process. */
export class DirectWorld {
  readonly #endpoint: Api.Endpoint | undefined;

  constructor(endpoint: Api.Endpoint | undefined) {
    this.#endpoint = endpoint;
  }

  /** A refused or failed call is an outcome, not an exception. */
  async invoke(
    { packageId, operationId }: Api.OperationRef,
    args: unknown = {},
    { idempotencyKey }: { idempotencyKey?: string } = {},
  ): Promise<CallResult> {
    if (!this.#endpoint) {
      throw new FiredrillError(
        "request.INVALID",
        'Add "direct" to the target\'s bindings, or to the protocols of listen().',
      );
    }
    const path = [packageId, operationId].map(encodeURIComponent).join("/");
    const response = await fetch(`${this.#endpoint.url}/v1/operations/${path}`, {
      method: "POST",
      headers: { authorization: `Bearer ${this.#endpoint.token}`, "content-type": "application/json" },
      body: JSON.stringify({ arguments: args, idempotencyKey }),
    }).catch((error) => {
      throw new FiredrillError("world.CLOSED", `This binding no longer answers: ${error.cause ?? error}`);
    });
    const reply: CallResult | { code: string; error: string } = await response.json();
    // The shared port outlives a binding, and then does not know its token.
    if (response.status === 401) throw new FiredrillError("world.CLOSED", "This binding is closed.");
    if (!("outcome" in reply)) throw new FiredrillError(reply.code, reply.error);
    return reply;
  }

  /** A stand-in for one of the agent's own functions. It resolves to the value, or rejects with a ToolCallError. */
  toolFunction<Args extends unknown[] = [args?: unknown], Value = Api.JsonValue>(
    operation: Api.OperationRef,
    { input = (...args) => args[0], idempotencyKey }: ToolFunctionOptions<Args> = {},
  ): (...args: Args) => Promise<Value> {
    return async (...args) => {
      const { outcome } = await this.invoke(operation, input(...args), { idempotencyKey: idempotencyKey?.(...args) });
      if (outcome.error) throw new ToolCallError(outcome, outcome.error);
      return outcome.value as Value;
    };
  }
}
