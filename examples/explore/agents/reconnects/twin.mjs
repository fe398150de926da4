// After a broken connection it looks in the sent mail, and gives up if the reminder is not there.

import { HttpError, request, sendMail } from "../api.mjs";

const { email } = await request("GET", "/v1/customers/cus_diego");

try {
  await sendMail(email, "A reminder about LC-1023", "Your starter kit is waiting for another card.");
} catch (error) {
  if (error instanceof HttpError) throw error;
  const search = new URLSearchParams({ q: `in:sent to:${email} subject:reminder` });
  const { messages = [] } = await request("GET", `/gmail/v1/users/me/messages?${search}`);
  if (messages.length === 0) throw error;
}
console.log("Diego has been reminded.");
