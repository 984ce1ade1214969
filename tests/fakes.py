"""Stand-ins with answers that a test can work out by hand, and a server that injects faults."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ContainsJudge:
    """Entailed if the premise holds the claim. It fails on a claim with "boom" or "void" in it."""

    def __init__(self, identity=None):
        self.identity, self.asked = identity, []

    def probabilities(self, pairs):
        self.asked += pairs
        if any("boom" in claim for _, claim in pairs):
            raise RuntimeError("boom")
        return [float("nan") if "void" in claim else 0.9 if claim in premise else 0.1 for premise, claim in pairs]


class WordDecomposer:
    def __init__(self, identity=None):
        self.identity, self.asked = identity, []

    def decompose(self, texts):
        self.asked += texts
        return [None if "snag" in text else [word for word in text.split() if word.isalpha()] for text in texts]


def gold_row(summary="ant bee", indexes=(1,), aspect="a", pmid="1", document=None):
    document = document or [f"Sentence {number}." for number in range(13)]
    return {"PMID": pmid, "Aspect": aspect, "Document": document, "Summary": summary, "Indexes": list(indexes)}


def answer_row(summary="ant cat", indexes=(1,), aspect="a", pmid="1"):
    return {
        "PMID": pmid,
        "Aspect": aspect,
        "Summary": summary,
        "Indexes": list(indexes) if isinstance(indexes, tuple) else indexes,
    }


def completion(content, finish="stop", prompt_tokens=10, **message):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant", "content": content, **message}}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": prompt_tokens, "completion_tokens": 2}}


def failure(status, message="trouble", code=None):
    return status, {"error": {"message": message, "code": code}}


@contextmanager
def fake_server(respond, owner="someone"):
    """`respond(body)` gives a status and a JSON value. Yields the base URL and the list of request bodies."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send(*respond(requests[-1]))

        def do_GET(self):
            self.send(200, {"data": [{"id": "m", "owned_by": owner}]})

        def send(self, status, value):
            body = json.dumps(value).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("retry-after-ms", "1")
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *arguments: None
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()
