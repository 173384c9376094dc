"""Polite HTTP to one service, in bounded time and memory."""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

from ..errors import SourceError
from .rate_limit import LONGEST_WAIT, RateLimiter

USER_AGENT = f"tellapart/{version('tellapart')} (open-source patent comparison tool; python-requests)"
_CONNECT_SECONDS = 4.0
_REDIRECTS = 3
_LONGEST_BAN = 3600.0
_REST_SECONDS = 30.0  # after the service has failed, requests fail at once for this long


@dataclass(frozen=True)
class Page:
    status_code: int
    content: bytes
    location: str | None = None
    retry_after: float | None = None


class Fetcher:
    """Requests go to `hosts` only. `base`, when given, replaces the scheme and host of each."""

    def __init__(self, hosts: tuple[str, ...], base: str | None, interval: float, timeout: float, tries: int) -> None:
        self._hosts, self._base = hosts, urlsplit(base) if base else None
        self._interval, self._timeout, self._tries = interval, timeout, tries
        self._limiter = RateLimiter(base or hosts[0], interval)
        self._session = requests.Session()
        self._resting_until, self._failure = 0.0, ""

    def get(self, url: str, limit: int) -> Page:
        """The final reply, of any status. Raises SourceError when none comes, or only "try later"."""
        if time.monotonic() < self._resting_until:
            raise SourceError(self._failure)
        for _ in range(_REDIRECTS + 1):
            url = self._own(url)
            page = self._with_retries(url, limit)
            if not page.location:
                return page
            url = urljoin(url, page.location)
        raise SourceError("it redirects without end")

    def _own(self, url: str) -> str:
        address = urlsplit(url)
        if address.netloc not in self._hosts and not (self._base and address.netloc == self._base.netloc):
            raise SourceError(f"it pointed to another host, {address.netloc[:60]!r}, which is not followed")
        if self._base:
            return address._replace(scheme=self._base.scheme, netloc=self._base.netloc).geturl()
        return address._replace(scheme="https").geturl()

    def _with_retries(self, url: str, limit: int) -> Page:
        for attempt in range(1, self._tries + 1):
            with self._limiter.turn():
                page = self._within_deadline(url, limit)
                if self._tries == 1 or not (page.status_code == 429 or page.status_code >= 500):
                    return page
                wait = self._interval * attempt if page.retry_after is None else page.retry_after
                self._limiter.close_for(min(wait, _LONGEST_BAN))
            if wait > LONGEST_WAIT or attempt == self._tries:
                busy = "it is limiting our rate" if page.status_code == 429 else "it is out of order"
                raise self._failed(f"{busy} (HTTP {page.status_code})")
        raise ValueError("tries must be positive")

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
            raise self._failed(f"it did not answer within {self._timeout:g} s") from None
        except (requests.RequestException, OSError):
            raise self._failed("it cannot be reached") from None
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
                return Page(reply.status_code, b"", reply.headers["location"])
            body = bytearray()
            while block := reply.raw.read1(2**16, decode_content=True):
                body += block
                if len(body) > limit:
                    raise SourceError(f"its reply is larger than {limit // 2**20} MB")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Page(reply.status_code, bytes(body), None, _seconds(reply.headers.get("retry-after", "")))

    def _failed(self, reason: str) -> SourceError:
        self._failure = reason
        self._resting_until = time.monotonic() + _REST_SECONDS
        return SourceError(reason)


def _seconds(retry_after: str) -> float | None:
    """Retry-After is a number of seconds or a date."""
    try:
        if retry_after.strip().isdigit():
            return float(retry_after)
        return max(parsedate_to_datetime(retry_after).timestamp() - time.time(), 0.0)
    except ValueError:
        return None
