"""A loopback Hugging Face, for the real client."""

import hashlib
import re

from .loopback import Answer, Server, json_answer

_COMMIT = "1" * 40
_LISTING = re.compile(r"/api/(?:models|datasets)/(?P<repo>[^/]+/[^/]+)(?:/revision/\w+)?")
_FILE = re.compile(r"(?:/datasets)?/(?P<repo>[^/]+/[^/]+)/resolve/\w+/(?P<file>.+)")


class Hub(Server):
    """`repositories` holds each one's files, by name. Those in `gated` can be listed but not read."""

    def __init__(self):
        super().__init__()
        self.repositories = {}
        self.gated = set()

    def respond(self, seen):
        asked = _LISTING.fullmatch(seen.path) or _FILE.fullmatch(seen.path)
        if not asked or asked["repo"] not in self.repositories:
            return _error(401, "RepoNotFound")
        files = self.repositories[asked["repo"]]
        if asked.re is _LISTING:
            return json_answer({"id": asked["repo"], "sha": _COMMIT, "siblings": [{"rfilename": f} for f in files]})
        if asked["repo"] in self.gated:
            return _error(401, "GatedRepo")
        if asked["file"] not in files:
            return _error(404, "EntryNotFound")
        return file_answer(files[asked["file"]])


def file_answer(content, length=None):
    return Answer(
        content, headers={"X-Repo-Commit": _COMMIT, "ETag": hashlib.sha256(content).hexdigest()}, length=length
    )


def _error(status, code):
    return Answer("{}", status, {"X-Error-Code": code, "X-Request-Id": "Root=" + "f" * 100})
