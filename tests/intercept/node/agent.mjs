// An agent as it is written for production: official clients, keys of its own, and no word of Firedrill.
import { Readable } from "node:stream";
import { auth, gmail } from "@googleapis/gmail";
import { Octokit } from "@octokit/rest";
import { WebClient } from "@slack/web-api";
import Stripe from "stripe";

const stripe = new Stripe("sk_live_MadeUpKey51");
const octokit = new Octokit({ auth: "ghp_MadeUpKey16" });
const slack = new WebClient("xoxb-1-MadeUpKey", { retryConfig: { retries: 0 } });

async function sendMail() {
  const credentials = new auth.OAuth2("id.apps.googleusercontent.com", "GOCSPX-MadeUpKey");
  credentials.setCredentials({ access_token: "ya29.MadeUpKey", refresh_token: "1//MadeUpKey", expiry_date: 1 });
  const body = Readable.from(["To: ada@example.com\r\nSubject: Refunded\r\n\r\nDone."]);
  const { data } = await gmail({ version: "v1", auth: credentials }).users.messages.send({
    userId: "me",
    requestBody: {},
    media: { mimeType: "message/rfc822", body },
  });
  return { labels: data.labelIds, isRefreshed: credentials.credentials.expiry_date > Date.now() };
}

export default async function work() {
  const refund = await stripe.refunds.create({ payment_intent: "pi_maya_jan", amount: 100 });
  const filter = { owner: "larkspur", repo: "storefront", state: "all", per_page: 5 };
  const issues = await octokit.paginate(octokit.issues.listForRepo, filter);
  const { channels } = await slack.conversations.list();
  const posted = await slack.chat.postMessage({ channel: channels.find((one) => one.is_member).id, text: "Refunded." });
  return { refunded: refund.amount, issues: issues.length, posted: posted.message.text, mail: await sendMail() };
}
