import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { REPO, send } from "../support/index.ts";
import { isLastUnmodelled, openPayments, type Payments } from "./payments-world.ts";

let payments: Payments;
beforeAll(async () => {
  payments = await openPayments();
});

async function post(path: string, body: string) {
  const { url, token } = payments.agent;
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  return (await send("POST", `${url}/v1/${path}`, { token, body, headers })).json;
}

test.each([
  ["Customers", "CustomerCreateParams", "customers"],
  ["Customers", "CustomerUpdateParams", "customers/cus_maya"],
  ["Charges", "ChargeCreateParams", "charges"],
  ["Charges", "ChargeUpdateParams", "charges/ch_maya_1"],
  ["Charges", "ChargeCaptureParams", "charges/ch_maya_1/capture"],
  ["PaymentIntents", "PaymentIntentCreateParams", "payment_intents"],
  ["PaymentIntents", "PaymentIntentUpdateParams", "payment_intents/pi_maya_1"],
  ["PaymentIntents", "PaymentIntentConfirmParams", "payment_intents/pi_maya_1/confirm"],
  ["PaymentIntents", "PaymentIntentCaptureParams", "payment_intents/pi_maya_1/capture"],
  ["Refunds", "RefundCreateParams", "refunds"],
])("nothing in the SDK's %s.%s is called unknown", async (file, name, path) => {
  const types = readFileSync(join(REPO, `node_modules/stripe/esm/resources/${file}.d.ts`), "utf8");
  const [declaration] = new RegExp(`^export interface ${name} \\{.*?^\\}`, "ms").exec(types)!;
  const params = [...declaration.matchAll(/^ {4}(\w+)\??:/gm)].map(([, param]) => param);
  expect(params).toContain("expand");
  for (const param of params) {
    expect((await post(path, `${param}=x`)).error?.message ?? "", param).not.toContain("unknown parameter");
  }
});

test.each([
  ["refunds", "charge=ch_maya_2&reverse_transfer=true", true],
  ["customers", "invoice_settings[footer]=Thanks", true],
  ["customers", "expand[]=subscriptions", true],
  ["payment_intents", "amount=900&currency=hkd", true],
  ["payment_intents", "amount=900&currency=eur&payment_method_types[]=ideal", true],
  ["payment_intents", "amount=900&currency=usd&payment_method=pm_card_createDispute", true],
  ["refunds", "chrage=ch_maya_2", false],
  ["customers", "expand[]=name", false],
  ["payment_intents", "amount=900&currency=dollars", false],
])("the refusal of %s %s is marked as unmodelled: %s", async (path, body, expected) => {
  const { error } = await post(path, body);
  expect(error.type).toBe("invalid_request_error");
  expect(error).not.toHaveProperty("unmodelled");
  expect(await isLastUnmodelled(payments.world)).toBe(expected);
});
