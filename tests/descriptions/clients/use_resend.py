import json

import resend
from resend import Templates
from resend.exceptions import ResendError

resend.api_key = "re_MadeUpSecret"

ids = [Templates.create({"name": name, "html": "<p>Hello</p>"})["id"] for name in ("one", "two", "three")]
seen = {"created": len(set(ids)), "read": Templates.get(ids[0])["name"]}

# This SDK leaves paging to its caller.
pages = [Templates.list({"limit": 2})]
while pages[-1]["has_more"]:
    pages.append(Templates.list({"limit": 2, "after": pages[-1]["data"][-1]["id"]}))
seen["pages"] = [len(page["data"]) for page in pages]
seen["listed"] = sorted(template["name"] for page in pages for template in page["data"])

Templates.update({"id": ids[0], "name": "uno"})
seen["updated"] = Templates.get(ids[0])["name"]

assert Templates.remove(ids[0])["deleted"]
try:
    Templates.get(ids[0])
except ResendError as error:
    seen["missing"] = error.code
seen["left"] = sorted(template["name"] for template in Templates.list()["data"])
print(json.dumps(seen))
