import json

from box_sdk_gen import BoxAPIError, BoxClient, BoxDeveloperTokenAuth

groups = BoxClient(BoxDeveloperTokenAuth("MadeUpSecret")).groups

ids = [groups.create_group(name).id for name in ("one", "two", "three")]
seen = {"created": len(set(ids)), "read": groups.get_group_by_id(ids[0]).name}

# This SDK leaves paging to its caller.
pages = [groups.get_groups(limit=2)]
while (offset := pages[-1].offset + pages[-1].limit) < pages[-1].total_count:
    pages.append(groups.get_groups(limit=2, offset=offset))
seen["pages"] = [len(page.entries) for page in pages]
seen["listed"] = sorted(group.name for page in pages for group in page.entries)

groups.update_group_by_id(ids[0], name="uno")
seen["updated"] = groups.get_group_by_id(ids[0]).name

groups.delete_group_by_id(ids[0])
try:
    groups.get_group_by_id(ids[0])
except BoxAPIError as error:
    seen["missing"] = error.response_info.status_code
seen["left"] = sorted(group.name for group in groups.get_groups().entries)
print(json.dumps(seen))
