import pytest
from firedrill_desktop import FiredrillError, create_local_world, types
from test_sdk import PAY, assert_fits, balances


@pytest.fixture
def world(bank, firedrill_bin):
    with create_local_world(bank.root, executable=firedrill_bin) as world:
        yield world


def transfer(world, key, cents):
    return world.call("bank", "transfers.create", PAY | {"cents": cents}, actor_id="teller", idempotency_key=key)["seq"]


def test_a_fork_goes_on_alone_and_outlives_its_parent(world):
    first = transfer(world, "a", 100)
    transfer(world, "b", 10)
    with world.fork() as at_tip, world.fork(first) as earlier, world.fork(0) as at_start:
        assert at_tip.describe()["tools"] == world.describe()["tools"]
        assert_fits(at_tip.describe(), types.WorldInfo)
        # Only the fork at the tip has this key's receipt.
        transfer(at_tip, "b", 10)
        transfer(earlier, "b", 1)
        assert balances(world) == [890, 160, 0]
        world.close()
        with pytest.raises(FiredrillError) as raised:
            world.fork()
        assert raised.value.code == "world.CLOSED"
        assert [balances(fork)[0] for fork in (at_tip, earlier, at_start)] == [890, 899, 1000]


def test_a_rewind_leaves_a_branch_to_read_compare_name_switch_to_and_delete(world):
    first = transfer(world, "a", 100)
    transfer(world, "b", 10)
    world.rewind(first)
    transfer(world, "c", 1)
    left, current = world.history.list()
    assert_fits([left, current], list[types.Branch])
    assert (left["current"], current["current"], current["reason"]) == (False, True, "rewind")

    assert [entry["detail"]["idempotencyKey"] for entry in world.evidence(branch_id=left["id"])] == ["a", "b"]
    changes = world.history.diff({"branchId": left["id"]})
    assert_fits(changes, list[types.RowChange])
    cents = {change["rowId"]: (change["before"]["cents"], change["after"]["cents"]) for change in changes}
    assert cents == {"ada": (890, 899), "bo": (160, 151), "n2": (10, 1)}
    assert world.history.rename(left["id"], "ten")[0]["name"] == "ten"
    assert world.history.rename(left["id"], None)[0]["name"] is None

    assert world.history.switch(left["id"])["branchId"] == left["id"]
    assert balances(world) == [890, 160, 0]
    assert [branch["id"] for branch in world.history.delete(current["id"])] == [left["id"]]


def test_a_diff_is_whole_beyond_one_page(bank, firedrill_bin):
    probes = bank.root / "firedrill/tools/bank/probes.ts"
    fill = 'fill: (c) => { for (let n = 0; n < 5001; n++) c.state.put("accounts", "n" + n, stray); return {}; },'
    probes.write_text(probes.read_text().replace("  echo:", f"  {fill}\n  echo:"))
    with create_local_world(bank.root, executable=firedrill_bin) as world:
        world.call("bank", "probe", {"what": "fill"}, actor_id="teller")
        changes = world.history.diff({"seq": 0})
    assert sorted(change["rowId"] for change in changes) == sorted(f"n{n}" for n in range(5001))


def test_worlds_on_the_shared_port_are_told_apart_by_token(world):
    def cents_of_bo(binding):
        return binding.world.tool_function("bank", "accounts.get")(id="bo")["cents"]

    with world.fork() as fork:
        transfer(fork, "a", 100)
        one, two = (each.listen("teller", protocols=["http", "direct"], shared=True) for each in (world, fork))
        assert (two.http.url, two.apps) == (one.http.url, [])
        assert (cents_of_bo(one), cents_of_bo(two)) == (50, 150)
        one.close()
        with pytest.raises(FiredrillError) as raised:
            cents_of_bo(one)
        assert (raised.value.code, cents_of_bo(two)) == ("world.CLOSED", 150)
