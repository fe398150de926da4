import json
from datetime import datetime

from twilio.base.exceptions import TwilioRestException
from twilio.rest import Client

queues = Client("AC" + "0123456789abcdef" * 2, "MadeUpSecret").queues

ids = [queues.create(friendly_name=name).sid for name in ("one", "two", "three")]
first = queues(ids[0]).fetch()
assert isinstance(first.date_created, datetime), first.date_created
seen = {"created": len(set(ids)), "read": first.friendly_name}

seen["pages"] = []
page = queues.page(page_size=2)
while page:
    seen["pages"].append(len(list(page)))
    page = page.next_page()
seen["listed"] = sorted(queue.friendly_name for queue in queues.stream(page_size=2))

first.update(friendly_name="uno")
seen["updated"] = first.fetch().friendly_name

assert first.delete()
try:
    first.fetch()
except TwilioRestException as error:
    seen["missing"] = error.status
seen["left"] = sorted(queue.friendly_name for queue in queues.list())
print(json.dumps(seen))
