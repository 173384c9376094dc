"""Polite HTTP to one service, in bounded time and memory."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from tenacity import Retrying, retry_if_exception, stop_after_attempt

from ..errors import SourceError
from .rate_limit import LONGEST_WAIT, RateLimiter

USER_AGENT = f"tellapart/{version('tellapart')} (open-source patent comparison tool; python-requests)"
_CONNECT_SECONDS = 4.0
_REDIRECTS = 3
_REFUSALS = (403, 406)

# For how many seconds a service is left alone.
_AFTER_A_FAILURE = 30.0
_AFTER_A_STALL = 300.0  # arXiv stalls a client that it is about to throttle
_AFTER_A_REFUSAL = 3600.0  # and it takes more requests after a refusal for an attack


class Refused(SourceError):
    """The service wants no more requests from us."""


class LedAway(SourceError):
    """The service pointed to a host that is not its own."""


class _Busy(SourceError):
    def __init__(self, status: int, wait: float) -> None:
        reason = "it is limiting our rate" if status == 429 else "it is out of order"
        super().__init__(f"{reason} (HTTP {status})")
        self.wait = wait


@dataclass(frozen=True)
class Page:
    status_code: int
    content: bytes
    location: str | None = None
    retry_after: float | None = None


class Fetcher:
    """Requests go only to the hosts in `paces`, each with the seconds of quiet that it asks for after one.

    `base`, when given, replaces the scheme and host of each request. With one try, "try later" is a refusal.
    """

    def __init__(self, paces: Mapping[str, float], base: str | None, timeout: float, tries: int) -> None:
        self._paces = paces
        self._first_host = next(iter(paces))
        self._base = urlsplit(base) if base else None
        self._timeout = timeout
        self._tries = tries
        self._limiter = RateLimiter(base or self._first_host)
        self._session = requests.Session()
        self._failure = SourceError()
        self._resting_until = 0.0

    def get(self, url: str, limit: int) -> Page:
        """The final reply, of any status. Raises SourceError when none comes, or a refusal, or only "try later"."""
        for _ in range(_REDIRECTS + 1):
            page = self._with_retries(url, limit)
            if not page.location:
                return page
            try:
                url = urljoin(url, page.location)
            except ValueError:
                raise SourceError("it redirects to an address that is not valid") from None
        raise SourceError("it redirects without end")

    def refusal(self, reason: str) -> SourceError:
        """Keep every process away for an hour. Returns the error to raise."""
        self._limiter.close_for(_AFTER_A_REFUSAL)
        return self._rest(Refused(f"{reason}, so it is left alone for an hour"), _AFTER_A_REFUSAL)

    def _with_retries(self, url: str, limit: int) -> Page:
        """The rate limiter does the waiting, so that other processes wait too."""
        retrying = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, _Busy) and error.wait <= LONGEST_WAIT),
            stop=stop_after_attempt(self._tries),
            reraise=True,
        )
        try:
            return retrying(lambda: self._once(url, limit, retrying.statistics["attempt_number"]))
        except _Busy as busy:
            raise self._rest(SourceError(str(busy)), _AFTER_A_FAILURE) from None

    def _once(self, url: str, limit: int, attempt: int) -> Page:
        address = self._address_for(url)
        pace = self._paces.get(urlsplit(url).netloc, self._paces[self._first_host])
        self._check_not_resting()
        with self._limiter.turn(pace):
            self._check_not_resting()  # the request before ours in the queue may have failed
            page = self._within_deadline(address, limit)
            status = page.status_code
            if status in _REFUSALS or (status == 429 and self._tries == 1):
                raise self.refusal(f"it blocked us (HTTP {status})")
            if status == 429 or status >= 500:
                wait = pace * attempt if page.retry_after is None else page.retry_after
                self._limiter.close_for(min(wait, _AFTER_A_REFUSAL))
                raise _Busy(status, wait)
            return page

    def _address_for(self, url: str) -> str:
        """Where a request for `url` is sent. Raises LedAway for a host that is not the service's."""
        address = urlsplit(url)
        if address.netloc not in self._paces and not (self._base and address.netloc == self._base.netloc):
            raise LedAway(f"it pointed to another host, {address.netloc[:60]!r}, which is not followed")
        if self._base:
            return address._replace(scheme=self._base.scheme, netloc=self._base.netloc).geturl()
        return address._replace(scheme="https").geturl()

    def _within_deadline(self, url: str, limit: int) -> Page:
        """On a thread of its own: a name look-up or a trickle of bytes can outlast any socket timeout."""
        future: Future[Page] = Future()

        def work() -> None:
            try:
                future.set_result(self._download(url, limit))
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=work, daemon=True).start()
        try:
            return future.result(self._timeout)
        except (TimeoutError, requests.ReadTimeout, urllib3.exceptions.ReadTimeoutError):
            stalled = SourceError(f"it did not answer within {self._timeout:g} s, and may be limiting our rate")
            raise self._rest(stalled, _AFTER_A_STALL) from None
        except (requests.RequestException, OSError):
            raise self._rest(SourceError("it cannot be reached"), _AFTER_A_FAILURE) from None
        except urllib3.exceptions.HTTPError:
            raise SourceError("its reply broke off") from None

    def _download(self, url: str, limit: int) -> Page:
        deadline = time.monotonic() + self._timeout
        request = self._session.prepare_request(requests.Request("GET", url, headers={"User-Agent": USER_AGENT}))
        options = self._session.merge_environment_settings(url, {}, True, None, None)
        # The adapter, not the session, which reads the whole body of a redirect even when told not to follow it.
        adapter = self._session.get_adapter(url)
        with adapter.send(request, timeout=(_CONNECT_SECONDS, self._timeout), **options) as reply:
            if reply.is_redirect:
                return Page(reply.status_code, b"", location=reply.headers["location"])
            body = bytearray()
            while block := reply.raw.read1(2**16, decode_content=True):
                body += block
                if len(body) > limit:
                    raise SourceError(f"its reply is larger than {limit // 2**20} MB")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Page(reply.status_code, bytes(body), retry_after=_seconds(reply.headers.get("retry-after", "")))

    def _rest(self, failure: SourceError, seconds: float) -> SourceError:
        """Have requests fail at once, in the same way, for a while."""
        self._failure = failure
        self._resting_until = time.monotonic() + seconds
        return failure

    def _check_not_resting(self) -> None:
        if time.monotonic() < self._resting_until:
            raise type(self._failure)(str(self._failure))


def _seconds(retry_after: str) -> float | None:
    try:
        return urllib3.Retry().parse_retry_after(retry_after)
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return None
