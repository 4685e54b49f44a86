"""A private repository on a stand-in for GitHub: git over HTTP, and the REST API for comments."""

import base64
import os
import re
import subprocess
from urllib.parse import parse_qs, urlsplit

from tests.local_server import LocalServer, Response

TOKEN = "test-token"
GIT_HEADER = "basic " + base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
REPOSITORY = "acme/app"
NUMBER = 7
BOT = {"login": "github-actions[bot]", "type": "Bot"}
FORBIDDEN = Response(403, {"message": "Resource not accessible by integration"})

_ISSUES = f"/api/v3/repos/{REPOSITORY}/issues"


def person(login):
    return {"login": login, "type": "User"}


class GitHub(LocalServer):
    def __init__(self, git_dir=None):
        super().__init__()
        self.git_dir = git_dir
        self.api_url = f"{self.url}/api/v3"
        self.repository_url = f"{self.url}/{REPOSITORY}"
        self.comments = []
        self.token_owner = BOT
        self.is_read_only = False
        # Each API request goes first to the next of these. One that returns a Response has answered it.
        self.faults = []

    @property
    def writes(self):
        return [each.method for each in self.received if each.method != "GET" and "/api/" in each.path]

    @property
    def bodies(self):
        return [comment["body"] for comment in self.comments]

    def add_comment(self, body, user):
        self.comments.append({"id": 1000 + len(self.comments), "body": body, "user": user})
        return self.comments[-1]

    def respond(self, received):
        if received.path.startswith(f"/{REPOSITORY}/"):
            return self._git(received)
        if received.headers["authorization"] != f"Bearer {TOKEN}":
            return Response(401, {"message": "Bad credentials"})
        return (self.faults and self.faults.pop(0)(received)) or self.api(received)

    def api(self, received):
        url = urlsplit(received.path)
        if url.path == "/api/v3/user":
            return FORBIDDEN if self.token_owner == BOT else Response(200, self.token_owner)
        is_thread = url.path == f"{_ISSUES}/{NUMBER}/comments"
        if received.method == "GET" and is_thread:
            return self._page({name: int(value) for name, [value] in parse_qs(url.query).items()})
        if self.is_read_only:
            return FORBIDDEN
        if len(body := received.body["body"]) > 65_536:
            return Response(422, {"message": "Body is too long (maximum is 65536 characters)"})
        if received.method == "POST" and is_thread:
            return Response(201, self.add_comment(body, self.token_owner))
        for comment in self.comments:
            if (received.method, url.path) == ("PATCH", f"{_ISSUES}/comments/{comment['id']}"):
                comment["body"] = body
                return Response(200, comment)
        return Response(404, {"message": "Not Found"})

    def _page(self, query):
        size, page = min(query.get("per_page", 30), 100), query.get("page", 1)
        link = f'<{self.url}{_ISSUES}/{NUMBER}/comments?per_page={size}&page={page + 1}>; rel="next"'
        headers = {"link": link} if len(self.comments) > size * page else {}
        return Response(200, self.comments[size * (page - 1) : size * page], headers)

    def _git(self, received):
        authorizations = received.headers.get_all("authorization", [])
        if authorizations != [GIT_HEADER]:
            return Response(400 if len(authorizations) > 1 else 403, "Refused")
        url = urlsplit(received.path)
        cgi = {
            "GIT_PROJECT_ROOT": str(self.git_dir),
            "GIT_HTTP_EXPORT_ALL": "1",
            "PATH_INFO": url.path.removeprefix(f"/{REPOSITORY}"),
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": received.method,
            "CONTENT_TYPE": received.headers.get("content-type", ""),
            "HTTP_CONTENT_ENCODING": received.headers.get("content-encoding", ""),
            "GIT_PROTOCOL": received.headers.get("git-protocol", ""),
        }
        env = {**os.environ, **cgi}
        answer = subprocess.run(["git", "http-backend"], input=received.body, env=env, capture_output=True)
        head, _, body = answer.stdout.partition(b"\r\n\r\n")
        return Response(200, body, {"content-type": re.search(r"Content-Type: (\S+)", head.decode())[1]})
