"""One GET with each general client, which gives the `id` in the answer. They are told to ignore proxies if they can."""

import asyncio
import http.client
import json
import os
import ssl
import urllib.request
from functools import partial
from urllib.parse import urlsplit

import aiohttp
import anyio
import httplib2
import httpx
import httpx2
import requests
import truststore
import urllib3
import uvloop

CHARGE = "https://api.stripe.com/v1/charges/ch_maya_2"


def with_http_client(url):
    parts = urlsplit(url)
    kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
    connection = kind(parts.netloc)
    try:
        connection.request("GET", parts.path)
        return json.load(connection.getresponse())["id"]
    finally:
        connection.close()


def with_urllib(url):
    with urllib.request.build_opener().open(url) as response:
        return json.load(response)["id"]


def with_httplib2(url):
    return json.loads(httplib2.Http(ca_certs=os.environ["HTTPLIB2_CA_CERTS"]).request(url)[1])["id"]


async def with_httpx_async(url):
    async with httpx.AsyncClient(transport=httpx.AsyncHTTPTransport()) as client:
        return (await client.get(url)).json()["id"]


async def with_aiohttp(url, resolver):
    connector = aiohttp.TCPConnector(resolver=resolver(), ssl=ssl.create_default_context())
    async with aiohttp.ClientSession(connector=connector) as session, session.get(url) as response:
        return (await response.json())["id"]


async def with_streams(url):
    parts = urlsplit(url)
    is_secure = parts.scheme == "https"
    reader, writer = await asyncio.open_connection(parts.hostname, 443 if is_secure else 80, ssl=is_secure or None)
    writer.write(f"GET {parts.path} HTTP/1.1\r\nHost: {parts.netloc}\r\nConnection: close\r\n\r\n".encode())
    answer = await reader.read()
    writer.close()
    return json.loads(answer.partition(b"\r\n\r\n")[2])["id"]


def system_roots():
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


CLIENTS = {
    "http.client": with_http_client,
    "urllib": with_urllib,
    "urllib3": lambda url: urllib3.PoolManager().request("GET", url, retries=False).json()["id"],
    "requests": lambda url: requests.get(url).json()["id"],
    "httplib2": with_httplib2,
    "httpx": lambda url: httpx.get(url).json()["id"],
    "httpx2, with truststore": lambda url: (
        httpx2.Client(transport=httpx2.HTTPTransport(verify=system_roots())).get(url).json()["id"]
    ),
    "httpx on asyncio": lambda url: asyncio.run(with_httpx_async(url)),
    "httpx on uvloop": lambda url: uvloop.run(with_httpx_async(url)),
    "httpx on trio": partial(anyio.run, with_httpx_async, backend="trio"),
    "aiohttp": lambda url: asyncio.run(with_aiohttp(url, aiohttp.ThreadedResolver)),
    "aiohttp with aiodns": lambda url: asyncio.run(with_aiohttp(url, aiohttp.AsyncResolver)),
    "aiohttp on uvloop": lambda url: uvloop.run(with_aiohttp(url, aiohttp.ThreadedResolver)),
    "streams": lambda url: asyncio.run(with_streams(url)),
    "streams on uvloop": lambda url: uvloop.run(with_streams(url)),
}


def with_causes(error):
    causes = getattr(error, "exceptions", [error.__cause__ or error.__context__])
    return "\n".join([str(error), *(with_causes(cause) for cause in causes if cause)])


def get_with_each(url):
    """By client, the id, or else the error with all its causes."""
    results = {}
    for name, get in CLIENTS.items():
        try:
            results[name] = get(url)
        except Exception as error:
            results[name] = with_causes(error)
    return results
