import Stripe from "stripe";
import { type Listeners, openWorld, type World } from "../support/index.ts";
import { starterProject } from "./pack-world.ts";

export type Payments = { world: World; agent: Listeners; stripe: Stripe };

/** What lets a payment be confirmed without a `return_url`. */
export const NO_REDIRECTS = { automatic_payment_methods: { enabled: true, allow_redirects: "never" } } as const;

export const paymentsProject = () => starterProject(["payments"], { intern: ["payments.customers.list"] });

/** Set up as the pack's README says. */
export function stripeFor(listeners: Listeners, options: Stripe.StripeConfig = {}, key?: string): Stripe {
  const recipe = listeners.recipe("payments", "stripe-sdk");
  const { hostname: host, port } = new URL(recipe.STRIPE_API_BASE);
  const settings = { host, port, protocol: "http", maxNetworkRetries: 0, telemetry: false } as const;
  return new Stripe(key ?? recipe.STRIPE_API_KEY, { ...settings, ...options });
}

export async function openPayments(options: Parameters<typeof openWorld>[1] = {}): Promise<Payments> {
  const world = await openWorld(paymentsProject().root, options);
  const agent = await world.listen("agent");
  return { world, agent, stripe: stripeFor(agent) };
}

export const setFault = (world: World, faultId: string, active = true) =>
  world.request("fault.set", { packageId: "payments", faultId, active });

export async function changedRows(world: World): Promise<number> {
  return (await world.request("state.changes")).total;
}

/** Whether the latest request was refused as one that the vendor might have carried out. */
export async function isLastUnmodelled(world: World): Promise<boolean> {
  const { errorCode, detail } = (await world.activity()).at(-1)!;
  const details: any = detail?.outcome?.error?.details;
  return errorCode === "framework.HTTP_NOT_MODELLED" || details?.unmodelled === true;
}
