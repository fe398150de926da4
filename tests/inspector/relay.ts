import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { defer } from "../support/index.ts";
import type { Session } from "./inspector.ts";

/** One forwarded port, as `ssh -L` gives, which can fail in the ways that a network does. */
export class Relay {
  origin = "";
  link = "";
  /** While it is set, the answer to a request that holds this text is lost with its connection. */
  losesAnswerTo: string | null = null;
  lostAnswers = 0;
  #isCut = false;
  #sockets = new Set<Socket>();

  static async to(session: Session): Promise<Relay> {
    const relay = new Relay();
    const server = createServer((browser) => relay.#forward(browser, Number(new URL(session.origin).port)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    defer(() => {
      relay.cut();
      server.close();
    });
    relay.origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    relay.link = session.link.replace(session.origin, relay.origin);
    return relay;
  }

  #forward(browser: Socket, port: number): void {
    if (this.#isCut) {
      browser.destroy();
      return;
    }
    const session = connect(port, "127.0.0.1");
    for (const [from, to] of [
      [browser, session],
      [session, browser],
    ]) {
      this.#sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => this.#sockets.delete(from) && to.end());
      from.pipe(to);
    }
    browser.on("data", (bytes) => {
      if (!this.losesAnswerTo || !bytes.includes(this.losesAnswerTo)) return;
      session.unpipe(browser).resume();
      session.once("data", () => {
        this.lostAnswers++;
        browser.destroy();
      });
    });
  }

  /** Ends every connection, and takes no more until it is mended. */
  cut(): void {
    this.#isCut = true;
    for (const socket of this.#sockets) socket.destroy();
  }

  mend(): void {
    this.#isCut = false;
  }

  /** The present connections stay open, and carry nothing more. New ones work. */
  silence(): void {
    for (const socket of this.#sockets) socket.unpipe();
  }
}
