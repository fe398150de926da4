import json

import asana
from asana.rest import ApiException

configuration = asana.Configuration()
configuration.access_token = "MadeUpSecret"
tasks = asana.TasksApi(asana.ApiClient(configuration))
# The real API lists a workspace's tasks only with an assignee.
mine = {"workspace": "12345", "assignee": "67890"}

ids = [tasks.create_task({"data": {"name": name, **mine}}, {})["gid"] for name in ("one", "two", "three")]
seen = {"created": len(set(ids)), "read": tasks.get_task(ids[0], {})["name"]}

first = tasks.get_tasks({"limit": 2, **mine}, full_payload=True)
second = tasks.get_tasks({"limit": 2, "offset": first["next_page"]["offset"], **mine}, full_payload=True)
seen["pages"] = [len(first["data"]), len(second["data"])]
seen["listed"] = sorted(task["name"] for task in tasks.get_tasks({"limit": 2, **mine}))

tasks.update_task({"data": {"name": "uno"}}, ids[0], {})
seen["updated"] = tasks.get_task(ids[0], {})["name"]

tasks.delete_task(ids[0])
try:
    tasks.get_task(ids[0], {})
except ApiException as error:
    seen["missing"] = error.status
seen["left"] = sorted(task["name"] for task in tasks.get_tasks({**mine}))
print(json.dumps(seen))
