"""Requests to a server, bounded in time and size."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from werflow.core.limits import REPLY_BYTES
from werflow.transport.retry import Failure, broken_connection, refusal, silence
from werflow.transport.server import Parameters, Server, with_query

REPLY_RATE = 5_000
"""Bytes that a reply may have for each second of audio, beyond the fixed limit. Timed words need about a fifth."""


class Http:
    def __init__(self, server: Server, headers: dict[str, str]) -> None:
        import httpx  # Planning builds every recogniser, and need not wait for this.

        self.server = server
        self._client = httpx.AsyncClient(
            headers=headers,
            verify=server.tls or True,
            trust_env=not server.on_this_machine,
            timeout=httpx.Timeout(None, connect=server.timeout),
            limits=httpx.Limits(max_connections=None),
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def request(
        self, method: str, path: str = "", query: Parameters | None = None, seconds: float = 0, **body: Any
    ) -> str:
        """One attempt: the reply's text, or a `Failure`. So many `seconds` of audio extend its time and size."""
        url, is_sent = self.server.url._replace(path=self.server.url.path + path), False

        async def trace(event: str, _: object) -> None:
            nonlocal is_sent
            # Only the last request counts, since one that opens a proxy's tunnel may come first.
            if ".send_request_" in event:
                is_sent = event.endswith("body.complete")

        try:
            address = (with_query(url, query) if query else url).geturl()
            return await self._exchange(method, address, seconds, extensions={"trace": trace}, **body)
        except Failure as failure:
            is_turned_away = failure.general or 400 <= failure.status < 500 or failure.status == 503
            failure.unconfirmed = is_sent and not is_turned_away
            raise

    async def _exchange(self, method: str, url: str, seconds: float, **body: Any) -> str:
        import httpx

        limit, timeout = REPLY_BYTES + round(REPLY_RATE * seconds), self.server.timeout + seconds
        received = bytearray()
        try:
            async with asyncio.timeout(timeout), self._client.stream(method, url, **body) as response:
                async for chunk in response.aiter_bytes():
                    received += chunk
                    if len(received) > limit:
                        raise Failure(f"its reply is over the limit of {limit:,} bytes.", transient=False)
        except TimeoutError:
            raise silence(round(timeout, 1)) from None
        except httpx.RequestError as error:
            connecting = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError)
            raise broken_connection(error, connecting=connecting) from None
        if not response.is_success:
            raise refusal(response.status_code, received.decode(errors="replace"), response.headers.get("Retry-After"))
        try:
            return received.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Failure("its reply is not UTF-8.", transient=False) from None


def file_body(path: Path, content_type: str) -> dict[str, Any]:
    """Arguments of `request` that send a file as it is, without holding it in memory."""

    async def blocks() -> AsyncIterator[bytes]:
        with path.open("rb") as file:
            while block := file.read(2**18):
                yield block

    return {"content": blocks(), "headers": {"Content-Type": content_type, "Content-Length": str(path.stat().st_size)}}


@contextmanager
def connected(server: Server, authorization: dict[str, str]) -> Iterator[tuple[asyncio.Runner, Http]]:
    """A client, and the loop to use it in. The headers are left out where the server has no key."""
    http = Http(server, authorization if server.key else {})
    with asyncio.Runner() as runner:
        try:
            yield runner, http
        finally:
            server.throttle.stopped = True
            runner.run(http.close())
