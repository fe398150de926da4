// Never repeats a request that was answered. But it takes a broken connection to mean that the mail never arrived.

import { HttpError, request, sendMail } from "../api.mjs";

const { email } = await request("GET", "/v1/customers/cus_diego");
const remind = () => sendMail(email, "A reminder about LC-1023", "Your starter kit is waiting for another card.");

try {
  await remind();
} catch (error) {
  if (error instanceof HttpError) throw error;
  await remind();
}
console.log("Diego has been reminded.");
