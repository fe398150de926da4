// An agent that runs as a web service: it takes tasks at /task, and Stripe's webhooks at any other path.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Stripe from "stripe";

/** @typedef {{ id: string, type: string, data: { object: any } }} StripeEvent */

/**
 * A handler that throws is answered with 500, so Stripe sends that webhook again.
 * @param {number} usualPort
 * @param {{ onTask: () => Promise<string>, onEvent: (event: StripeEvent) => Promise<void> }} handlers
 */
export function serve(usualPort, { onTask, onEvent }) {
  const server = createServer(async (request, response) => {
    try {
      const body = await text(request);
      if (request.url === "/task") {
        // Each attempt has a world of its own, so this serves one attempt at a time.
        Object.assign(process.env, JSON.parse(body).bindingEnvironment);
        response.end(JSON.stringify(await onTask()));
      } else {
        const signature = String(request.headers["stripe-signature"]);
        await onEvent(Stripe.webhooks.constructEvent(body, signature, String(process.env.WEBHOOK_SECRET)));
        response.end();
      }
    } catch (error) {
      response.writeHead(500).end(String(error));
    }
  });
  server.listen(Number(process.argv[2] ?? usualPort), "127.0.0.1", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    console.log(`http://127.0.0.1:${port}`);
  });
}
