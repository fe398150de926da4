import { once } from "node:events";
import { WebSocket } from "undici";
import { defer } from "../support/index.ts";
import type { Screen } from "./screen.ts";

/** An OpenEnv client of the bank's gym. */
export class Player {
  private constructor(private readonly socket: WebSocket) {}

  static async connect(url: string): Promise<Player> {
    const socket = new WebSocket(`${url.replace("http", "ws")}/ws`);
    defer(() => socket.close());
    await once(socket, "open");
    return new Player(socket);
  }

  async send(type: string, data: object): Promise<any> {
    this.socket.send(JSON.stringify({ type, data }));
    const [message] = await once(this.socket, "message");
    const reply = JSON.parse(message.data);
    if (reply.type === "error") throw new Error(message.data);
    return reply.data;
  }

  call(name: string, args: object = {}): Promise<any> {
    return this.send("step", { tool_name: name, arguments: args });
  }

  pay(cents: number): Promise<any> {
    return this.call("bank_transfers_create", { from: "ada", to: "bo", cents });
  }

  /** A whole episode of `pays-twice`, which is rewarded if Bo gets 100 cents. */
  async play(cents: number, seed = cents): Promise<number> {
    await this.send("reset", { drill: "pays-twice", scenario: "baseline", seed });
    await this.pay(cents);
    return (await this.call("finish", { answer: `Paid ${cents} cents.` })).reward;
  }
}

/** Resolves to the gym's URL. */
export async function serveGym(ui: Screen): Promise<string> {
  await ui.go("Drills");
  await ui.press("Serve as a gym");
  return ui.copy("Copy the URL");
}
