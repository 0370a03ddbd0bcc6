import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

import nats as nats_client
import pytest

from gaitid_service.cluster.bus import NatsBus
from gaitid_service.settings import InvalidSettings, load_settings
from gaitid_service.storage.codec import Codec
from tests.support.programs import running_nats


@asynccontextmanager
async def buses(url, *keys):
    async with AsyncExitStack() as stack:
        made = [NatsBus(load_settings(nats_url=url), Codec(key * 32)) for key in keys]
        for bus in made:
            await stack.enter_async_context(bus.running())
        yield made


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def until_heard(sender, subject, heard, message):
    await until(lambda: sender.publish(subject, message) or message in heard)


def test_messages_reach_each_replica_of_the_site_once_and_in_order(nats):
    async def scenario():
        async with buses(nats.url, b"a", b"a", b"z") as (a, b, other_site):
            heard = {bus: [] for bus in (a, b, other_site)}
            with (
                a.subscribed("news", heard[a].append),
                b.subscribed("news", heard[b].append),
                b.subscribed("only.b", print),
                other_site.subscribed("news", heard[other_site].append),
            ):
                await until(lambda: a.has_audience("only.b") and other_site.connected)
                sent = [str(number).encode() for number in range(500)]
                await asyncio.to_thread(lambda: [a.publish("news", message) for message in sent])
                await until(lambda: sent[-1] in heard[b])
            assert (heard[a], heard[b], heard[other_site]) == (sent, sent, [])
            assert not a.has_audience("live.unwatched")
            await until(lambda: not a.has_audience("only.b"))

    asyncio.run(scenario())


def test_nats_sees_no_content_and_cannot_make_up_a_message(nats):
    async def scenario():
        observer = await nats_client.connect(nats.url)
        traffic = await observer.subscribe("gaitid.*.live.>")
        await observer.flush()
        async with buses(nats.url, b"a", b"a") as (a, b):
            heard = []
            with b.subscribed("live.door", heard.append):
                await until_heard(a, "live.door", heard, b"a skeleton")
                seen = await traffic.next_msg(30)
                await observer.publish(seen.subject, b"made up")
                await observer.flush()
                await until_heard(a, "live.door", heard, b"the next")
        await observer.close()
        assert b"skeleton" not in seen.data
        assert set(heard) == {b"a skeleton", b"the next"}

    asyncio.run(scenario())


def test_replicas_start_without_nats_and_link_up_each_time_it_comes_back():
    async def scenario(nats):
        async with buses(nats.url.replace("//", "//secret@"), b"a", b"a") as (a, b):
            here, there = [], []
            with a.subscribed("news", here.append), b.subscribed("news", there.append):
                for round_name in (b"first", b"second"):
                    await until(lambda: not a.connected)
                    await until_heard(a, "news", here, b"while it is away")
                    here.clear()
                    with nats:
                        await until_heard(a, "news", there, round_name)
        assert set(there) == {b"first", b"second"}

    asyncio.run(scenario(running_nats("--auth", "secret")))


def test_a_client_that_has_given_up_is_replaced(nats):
    async def scenario():
        async with buses(nats.url, b"a", b"a") as (a, b):
            heard = []
            with b.subscribed("news", heard.append):
                await until_heard(a, "news", heard, b"before")
                await b._client.close()  # as it does on a server's error
                await until_heard(a, "news", heard, b"after")

    asyncio.run(scenario())


@pytest.mark.parametrize("url", ["http://u:hunter2@127.0.0.1", "nats://u:hunter2@127.0.0.1:port", "nats://"])
def test_a_bad_address_is_refused_without_showing_its_password(url):
    with pytest.raises(InvalidSettings, match="GAITID_NATS_URL") as refusal:
        NatsBus(load_settings(nats_url=url), Codec(b"a" * 32))
    assert "hunter2" not in str(refusal.value)
