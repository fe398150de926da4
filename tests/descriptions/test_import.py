"""All eleven import and serve, and at least half of their operations are stateful."""

import pytest
import requests
from description import described_operations
from projects import FILES


@pytest.mark.parametrize("id", FILES)
def test_it_serves_every_operation_of_its_description(imported, id):
    project = imported(id)
    endpoints = project.imported["endpoints"]
    described = described_operations(project.description)
    assert sorted((each["method"], each["path"]) for each in endpoints) == sorted(described)
    assert (project.imported["operations"], project.imported["stateful"]) == (len(described), len(project.stateful))

    with project.serve() as env:
        authorization = {"Authorization": f"Bearer {env['FIREDRILL_HTTP_TOKEN']}"}
        listed = requests.get(f"{env['FIREDRILL_HTTP_URL']}/v1/tools", headers=authorization).json()
    served = {operation["id"] for tool in listed["tools"] for operation in tool["operations"]}
    assert served == {each["operationId"] for each in endpoints}


def test_half_of_the_operations_are_stateful(imported, report):
    counts = {id: (imported(id).imported["operations"], imported(id).imported["stateful"]) for id in FILES}
    counts["All"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    for name, (operations, stateful) in counts.items():
        share = f"{stateful / operations:.0%}"
        report({"Description": name, "Operations": operations, "Stateful": stateful, "Share": share})
    operations, stateful = counts["All"]
    assert stateful / operations >= 0.5
