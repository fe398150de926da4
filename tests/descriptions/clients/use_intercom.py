import json

from intercom import Intercom
from intercom.core.api_error import ApiError

contacts = Intercom(token="MadeUpSecret").contacts

ids = [contacts.create(request={"name": name, "email": f"{name}@example.com"}).id for name in ("one", "two", "three")]
seen = {"created": len(set(ids)), "read": contacts.find(ids[0]).name}

seen["pages"] = [len(page.items) for page in contacts.list(per_page=2).iter_pages()]
seen["listed"] = sorted(contact.name for contact in contacts.list(per_page=2))

contacts.update(ids[0], name="uno")
seen["updated"] = contacts.find(ids[0]).name

assert contacts.delete(ids[0]).deleted
try:
    contacts.find(ids[0])
except ApiError as error:
    seen["missing"] = error.status_code
seen["left"] = sorted(contact.name for contact in contacts.list())
print(json.dumps(seen))
