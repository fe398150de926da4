"""What an agent written for production does with each official client. Nothing here knows of Firedrill."""

import asyncio
import base64

import stripe
from cryptography.hazmat.primitives.asymmetric import rsa
from github import Auth, Github
from google.oauth2 import credentials, service_account
from googleapiclient.discovery import build
from googleapiclient.http import MediaInMemoryUpload
from internet import private_pem
from slack_sdk import WebClient
from slack_sdk.web.async_client import AsyncWebClient

TOKEN_URI = "https://oauth2.googleapis.com/token"


def use_stripe():
    key, refund = "sk_live_MadeUpSecret", {"charge": "ch_maya_2", "amount": 100}

    async def refund_async(http_client):
        await stripe.StripeClient(key, http_client=http_client).v1.refunds.create_async(refund)
        await http_client.close_async()

    stripe.StripeClient(key).v1.refunds.create(refund)
    asyncio.run(refund_async(stripe.HTTPXClient()))
    asyncio.run(refund_async(stripe.AIOHTTPClient()))
    return stripe.Charge.retrieve("ch_maya_2", api_key=key).amount_refunded


def use_gmail(resumable=False):
    """The subjects of what it uploads, read back in a batch."""
    user = credentials.Credentials(
        None, "1//MadeUpSecret", token_uri=TOKEN_URI, client_id="app", client_secret="GOCSPX-MadeUpSecret"
    )
    with build("gmail", "v1", credentials=user) as api:
        messages = api.users().messages()

        def upload(subject, body=None):
            letter = f"To: ada@example.com\r\nSubject: {subject}\r\n\r\nHello".encode()
            media = MediaInMemoryUpload(letter, mimetype="message/rfc822", resumable=resumable)
            return messages.send(userId="me", body=body, media_body=media).execute()["id"]

        results = []

        def keep_subject(_, answer, error):
            results.append(base64.urlsafe_b64decode(answer["raw"]).decode().partition("Subject: ")[2].split()[0])

        batch = api.new_batch_http_request(callback=keep_subject)
        for sent in (upload("simple"), upload("multipart", {"labelIds": []})):
            batch.add(messages.get(userId="me", id=sent, format="raw"))
        batch.execute()
        return results


def use_gmail_as_service_account():
    key = private_pem(rsa.generate_private_key(65537, 2048)).decode()
    info = {"private_key": key, "private_key_id": "MadeUpSecret", "client_email": "bot@example.com"}
    account = service_account.Credentials.from_service_account_info(
        info | {"token_uri": TOKEN_URI}, scopes=["https://mail.google.com/"], subject="support@larkspur.example"
    )
    with build("gmail", "v1", credentials=account) as api:
        return api.users().getProfile(userId="me").execute()["emailAddress"]


def use_github():
    """Whether pages of two, followed by their links, give what one page does."""
    with Github(auth=Auth.Token("ghp_MadeUpSecret"), seconds_between_requests=None) as github:
        repo = github.get_repo("larkspur/storefront")
        whole = [issue.number for issue in repo.get_issues(state="all")]
        github.per_page = 2
        return len(whole) > 4 and [issue.number for issue in repo.get_issues(state="all")] == whole


def use_slack():
    token = "xoxb-MadeUpSecret"
    WebClient(token).chat_postMessage(channel="C_PAYMENTS", text="sync")
    asyncio.run(AsyncWebClient(token).chat_postMessage(channel="C_PAYMENTS", text="async"))
    return [message["text"] for message in WebClient(token).conversations_history(channel="C_PAYMENTS")["messages"][:2]]


def use_all():
    return [use_stripe(), use_gmail(), use_gmail_as_service_account(), use_github(), use_slack()]
