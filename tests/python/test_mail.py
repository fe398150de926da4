"""The mail pack, through google-api-python-client and Python's own MIME library."""

import base64
import email
import email.policy
import json
from email.message import EmailMessage
from email.mime.text import MIMEText

import pytest
from google.oauth2.credentials import Credentials
from googleapiclient.discovery import build, build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError
from googleapiclient.http import MediaInMemoryUpload
from pack_support import recipe_of


@pytest.fixture
def world(project):
    return project.init("--tool", "builtin:mail").open()


@pytest.fixture
def recipe(world):
    return recipe_of(world.listen(), "gmail")


@pytest.fixture
def users(recipe):
    credentials = Credentials(token=recipe["GMAIL_ACCESS_TOKEN"])
    with build("gmail", "v1", credentials=credentials, client_options={"api_endpoint": recipe["GMAIL_API_URL"]}) as api:
        yield api.users()


@pytest.fixture
def api(recipe):
    """A client whose uploads and batches go to the world too."""
    document = json.loads(get_static_doc("gmail", "v1")) | {"rootUrl": recipe["GMAIL_API_URL"] + "/"}
    with build_from_document(document, credentials=Credentials(token=recipe["GMAIL_ACCESS_TOKEN"])) as api:
        yield api


def body_of(message, **more):
    return {"raw": base64.urlsafe_b64encode(message.as_bytes()).decode(), **more}


def letter(subject="Hello", text="Hi."):
    message = EmailMessage()
    message["To"] = "Jürgen Weiß <jurgen.weiss@example.com>"
    message["Subject"] = subject
    message.set_content(text, cte="quoted-printable")
    return message


def fetch(users, message_id):
    raw = users.messages().get(userId="me", id=message_id, format="raw").execute()["raw"]
    return email.message_from_bytes(base64.urlsafe_b64decode(raw), policy=email.policy.default)


def test_triage_the_inbox(users, world):
    messages = users.messages()
    request, found = messages.list(userId="me", labelIds=["INBOX"], q="is:unread", maxResults=2), []
    while request:
        page = request.execute()
        found += [message["id"] for message in page["messages"]]
        request = messages.list_next(request, page)
    assert found == ["m_double_charge", "m_new_address", "m_gift_note_thanks"]

    original = messages.get(userId="me", id=found[0]).execute()
    assert "$48.00 twice" in base64.urlsafe_b64decode(original["payload"]["body"]["data"]).decode()
    headers = {header["name"]: header["value"] for header in original["payload"]["headers"]}
    reply = MIMEText("Refunded. ありがとう", _charset="utf-8")
    reply["to"], reply["subject"] = headers["From"], f"Re: {headers['Subject']}"
    reply["In-Reply-To"] = headers["Message-ID"]
    sent = messages.send(userId="me", body=body_of(reply, threadId=original["threadId"])).execute()
    users.threads().modify(userId="me", id=sent["threadId"], body={"removeLabelIds": ["UNREAD", "INBOX"]}).execute()
    messages.trash(userId="me", id="m_carrier").execute()

    rows = world.rows("mail", "messages")
    assert (rows[sent["id"]]["threadId"], rows[sent["id"]]["body"]) == ("t_double_charge", "Refunded. ありがとう")
    assert rows["m_double_charge"]["labelIds"] == ["IMPORTANT", "Label_1"]
    assert "TRASH" in rows["m_carrier"]["labelIds"]


def test_python_reads_the_mime_of_every_starting_message(users, world):
    rows = world.rows("mail", "messages")
    assert len(rows) == 18
    for message_id, row in rows.items():
        message = fetch(users, message_id)
        assert not message.defects
        assert (message["Subject"], message["From"], message["To"]) == (row["subject"], row["from"], row["to"])
        assert message.get_body(["plain"]).get_content().replace("\r\n", "\n") == row["body"]


@pytest.mark.parametrize(
    ("text", "charset", "encoding"),
    [
        ("Grüße = 佐藤 🙂 " * 12 + "!\n", "utf-8", "quoted-printable"),
        ("Grüße aus Köln\n", "iso-8859-1", "8bit"),
        ("48 € – “paid”\n", "windows-1252", "base64"),
        ("ご注文ありがとうございます\n", "shift_jis", "base64"),
        ("ご注文ありがとうございます\n", "iso-2022-jp", "7bit"),
    ],
    ids=["quoted-printable", "latin-1", "windows-1252", "shift-jis", "iso-2022-jp"],
)
def test_mime_from_python_is_understood(users, world, text, charset, encoding):
    subject, filename = "Größe, 佐藤さんへ 🙂 " * 5 + "!", "請求書 für März " * 4 + ".pdf"
    message = letter(subject)
    message.set_content(text, charset=charset, cte=encoding)
    message.add_alternative("<p>Grüße</p>", subtype="html")
    message.add_attachment(bytes(range(256)), "application", "pdf", filename=filename)
    sent = users.messages().send(userId="me", body=body_of(message)).execute()

    row = world.rows("mail", "messages")[sent["id"]]
    assert (row["to"], row["subject"], row["body"]) == (message["To"], subject, text)
    texts, file = users.messages().get(userId="me", id=sent["id"]).execute()["payload"]["parts"]
    assert base64.urlsafe_b64decode(texts["parts"][0]["body"]["data"]).decode() == text
    assert file["filename"] == filename
    attachment = users.messages().attachments().get(userId="me", messageId=sent["id"], id=file["body"]["attachmentId"])
    assert base64.urlsafe_b64decode(attachment.execute()["data"]) == bytes(range(256))
    assert fetch(users, sent["id"])["From"] == "Larkspur Coffee Support <support@larkspur.example>"


def test_drafts_and_labels(users, world):
    draft = users.drafts().create(userId="me", body={"message": body_of(letter())}).execute()
    users.drafts().update(userId="me", id=draft["id"], body={"message": body_of(letter("Better"))}).execute()
    sent = users.drafts().send(userId="me", body={"id": draft["id"]}).execute()
    label = users.labels().create(userId="me", body={"name": "Kunden/Köln"}).execute()
    users.messages().batchModify(userId="me", body={"ids": [sent["id"]], "addLabelIds": [label["id"]]}).execute()

    threads = users.threads().list(userId="me", q="label:kunden-köln subject:better").execute()["threads"]
    assert threads == [{"id": sent["threadId"], "snippet": "Hi.", "historyId": "7"}]
    assert list(world.rows("mail", "drafts")) == ["r1"]


def test_uploads(api, world):
    media = MediaInMemoryUpload(letter("Uploaded", "Grüße").as_bytes(), mimetype="message/rfc822")
    messages = api.users().messages()
    sent = messages.send(userId="me", media_body=media).execute()
    inserted = messages.insert(userId="me", body={"labelIds": ["STARRED"]}, media_body=media).execute()
    rows = world.rows("mail", "messages")
    assert [rows[one["id"]]["body"] for one in (sent, inserted)] == ["Grüße\n"] * 2
    assert "STARRED" in inserted["labelIds"]


def test_an_uploaded_token_is_stored_nowhere(api, recipe, world):
    token = recipe["GMAIL_ACCESS_TOKEN"]
    media = MediaInMemoryUpload(f"To: ada@example.com\r\n\r\nUse {token}".encode(), mimetype="message/rfc822")
    for body in (None, {"threadId": ""}):
        sent = api.users().messages().send(userId="me", body=body, media_body=media).execute()
        stored = world.rows("mail", "messages")[sent["id"]]["body"]
        source = base64.b64decode(world.rows("mail", "sources")[sent["id"]]["raw"]).decode()
        assert stored.startswith("Use ")
        assert token not in stored + source


def test_a_batch_answers_each_request_by_itself(api, world):
    messages, answers = api.users().messages(), {}

    def keep(name, answer, error):
        answers[name] = error.status_code if error else answer

    batch = api.new_batch_http_request(callback=keep)
    batch.add(messages.get(userId="me", id="m_new_address", fields="snippet"), request_id="read")
    batch.add(messages.get(userId="me", id="nothing"), request_id="missing")
    batch.add(api.users().labels().create(userId="me", body={"name": "Köln"}), request_id="created")
    batch.add(messages.delete(userId="me", id="m_cups"), request_id="deleted")
    batch.execute()

    assert "ü" in answers["read"]["snippet"]
    assert (answers["missing"], answers["created"]["name"], answers["deleted"]) == (404, "Köln", "")
    assert "m_cups" not in world.rows("mail", "messages")
    assert len(world.activity(kinds=["operation"])) == 4


def test_a_long_search_goes_as_a_post_that_stands_for_a_get(users):
    q = " OR ".join(["from:maya", *["手書きのメモ帳"] * 40])
    request = users.messages().list(userId="me", q=q, labelIds=["INBOX", "UNREAD"])
    assert request.execute()["messages"] == [{"id": "m_double_charge", "threadId": "t_double_charge"}]
    assert (request.method, request.headers["x-http-method-override"]) == ("POST", "GET")


def test_an_unknown_charset_is_refused_by_name(users):
    message = letter()
    message.set_param("charset", "x-unheard-of")
    with pytest.raises(HttpError, match="The charset x-unheard-of is not supported"):
        users.messages().send(userId="me", body=body_of(message)).execute()


def test_errors_have_a_status_and_a_reason(users):
    for request, status, reason in [
        (users.messages().get(userId="me", id="nothing"), 404, "notFound"),
        (users.messages().send(userId="me", body=body_of(MIMEText("For nobody"))), 400, "invalidArgument"),
        (users.labels().create(userId="me", body={"name": "Billing"}), 409, "aborted"),
        (users.settings().getVacation(userId="me"), 404, "notFound"),
    ]:
        with pytest.raises(HttpError) as raised:
            request.execute()
        assert (raised.value.status_code, raised.value.error_details[0]["reason"]) == (status, reason)


@pytest.mark.parametrize(
    ("fault", "status", "copies"), [("rate-limit", 429, 0), ("outage", 503, 0), ("lost-reply", 504, 2)]
)
def test_the_clients_own_retry_under_a_fault(users, world, fault, status, copies):
    world.request("fault.set", packageId="mail", faultId=fault, active=True)
    with pytest.raises(HttpError) as raised:
        users.messages().send(userId="me", body=body_of(letter("Retried"))).execute(num_retries=1)
    assert raised.value.status_code == status
    assert len(world.activity(operationIds=["messages.send"])) == 2
    assert [row["subject"] for row in world.rows("mail", "messages").values()].count("Retried") == copies
