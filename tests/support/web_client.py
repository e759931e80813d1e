"""The JSON API, as a page or a script asks it."""
import http.client
import json
import urllib.parse
from typing import Any

from programs import PASSWORD, PATIENCE_S, Club


def send(club: Club, path: str, body: Any = None, cookie: str = "",
         kind: str = "application/json", headers: Any = None) -> Any:
    link = http.client.HTTPConnection(urllib.parse.urlsplit(club.url).netloc, timeout=PATIENCE_S)
    link.request("GET" if body is None else "POST", path,
                 json.dumps(body) if isinstance(body, dict) else body,
                 {"Content-Type": kind, "Cookie": f"other=1; {cookie}", **(headers or {})})
    response = link.getresponse()
    response.body = response.read()
    response.text = response.body.decode(errors="replace")
    link.close()
    return response


def ask(club: Club, task: str, cookie: str = "", /, **fields: Any) -> Any:
    response = send(club, f"/api/{task}", fields, cookie)
    assert response.status == 200, response.text
    return json.loads(response.text)


def log_in(club: Club, name: str) -> str:
    response = send(club, "/api/log_in", {"name": name, "password": PASSWORD})
    assert "token" not in json.loads(response.text)
    assert "HttpOnly; SameSite=Strict" in response.headers["Set-Cookie"]
    return response.headers["Set-Cookie"].split(";")[0]
