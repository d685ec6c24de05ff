"""Failed attempts, and when to make another."""

import errno
import random
import ssl
from collections.abc import Awaitable, Callable
from email.utils import parsedate_to_datetime
from time import time
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential

from werflow.transport.throttle import PATIENCE, Throttle

T = TypeVar("T")

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30.0

ADVICE = {
    **dict.fromkeys((401, 403), "Check the key, and that `key_env` names its variable."),
    402: "Check the account's credit.",
    404: "Check the address and the model's name.",
    413: "The audio is too long for this server: choose a segmentation with shorter segments.",
    429: "Lower `concurrency`, or check the account's quota.",
    503: "It is full or not ready: lower `concurrency`, or raise `retries`.",
}


class Failure(Exception):
    """What went wrong in one attempt, worded to follow 'Server X failed on session Y:'.

    A transient one is tried again. A general one would befall any other clip too, so it ends the job.
    An unconfirmed one leaves open whether the server carried the request out.
    """

    def __init__(
        self, reason: str, *, transient: bool, general: bool = False, status: int = 0, retry_after: float = 0
    ) -> None:
        super().__init__(reason)
        self.transient = transient
        self.general = general
        self.status = status
        self.retry_after = retry_after
        self.attempts = 1
        self.unconfirmed = False

    def with_charge(self, *, transient: bool = False) -> "Failure":
        """An unconfirmed failure of a request that costs money, which must not simply be made again."""
        warning = "The request may have been charged, and its audio kept, so it is not retried."
        return Failure(f"{self} {warning}", transient=transient, status=self.status)


def refusal(status: int, detail: str, retry_after: str | None = None) -> Failure:
    wait = _seconds_to_wait(retry_after or "0")
    # OpenAI answers 429 also when the credit is used up.
    general = status in (401, 402, 403, 404, 405) or status < 400 or wait > PATIENCE or "insufficient_quota" in detail
    return Failure(
        f"it refused with status {status} ({detail.strip() or 'no reason given'}). {ADVICE.get(status, '')}".strip(),
        transient=not general and (status in (408, 409, 429) or status >= 500),
        general=general,
        status=status,
        retry_after=wait,
    )


def broken_connection(error: BaseException, *, connecting: bool) -> Failure:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, ssl.SSLCertVerificationError):
            reason = f"its certificate is not trusted ({cause.verify_message}). For a private authority, set `ca_file`."
            return Failure(reason, transient=False, general=True)
        # For a name with several addresses, asyncio keeps only the text of each error.
        if f"[Errno {errno.ECONNREFUSED}]" in str(cause):
            return Failure("the connection was refused. Is it running, on that port?", transient=True, general=True)
        cause = cause.__cause__ or cause.__context__
    return Failure(f"the connection failed ({str(error) or type(error).__name__}).", transient=True, general=connecting)


def silence(seconds: float, *, connecting: bool = False) -> Failure:
    reason = f"it sent nothing for {seconds:g} s. If it is only slow, raise `timeout`."
    return Failure(reason, transient=True, general=connecting)


async def with_retries(attempt: Callable[[], Awaitable[T]], retries: int, throttle: Throttle) -> tuple[T, int]:
    """The result, and the number of failed attempts; or the last `Failure`. Slowing down uses up no retry."""
    failed = slowed = 0
    asked_pause = 0.0

    async def in_turn() -> T:
        nonlocal failed, slowed, asked_pause
        async with throttle.turn():
            try:
                return await attempt()
            except Failure as failure:
                failed += 1
                failure.attempts, asked_pause = failed, failure.retry_after
                if _asks_to_slow_down(failure, throttle):
                    if throttle.slow_down(max(failure.retry_after, FIRST_PAUSE)):
                        slowed += 1
                    else:
                        failure.general = True
                raise

    def pause(state: RetryCallState) -> float:
        # Jitter keeps streams that were refused together from coming back together.
        return asked_pause or wait_exponential(FIRST_PAUSE, LONGEST_PAUSE)(state) * random.uniform(1, 1.25)

    retrying = AsyncRetrying(
        retry=retry_if_exception(lambda error: isinstance(error, Failure) and error.transient),
        stop=lambda _: failed - slowed > retries,
        wait=pause,
        sleep=throttle.pause,
        reraise=True,
    )
    result: T = await retrying(in_turn)
    return result, failed


def _asks_to_slow_down(failure: Failure, throttle: Throttle) -> bool:
    """A 503 may also come from a server that is broken, which a lone request tells apart from one that is full."""
    is_full = failure.status == 503 and (failure.retry_after > 0 or throttle.under_way > 1)
    return failure.transient and (failure.status == 429 or is_full)


def _seconds_to_wait(retry_after: str) -> float:
    try:
        is_date = retry_after[:1].isalpha()
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time() if is_date else float(retry_after))
    except ValueError:
        return 0
