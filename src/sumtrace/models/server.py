"""A model on an OpenAI-compatible server. The official client does the retrying."""

import os
import threading
import time
from collections import Counter
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from sumtrace.errors import InputError, ModelError
from sumtrace.models.chat import INPUT_CUT, Reply, Request
from sumtrace.progress import log

NO_BEAMS = "the server has no beam search, so decoding was greedy"
NO_TEMPERATURE = "the server refused temperature 0, so it sampled"

_FAILURES_IN_A_ROW, _PAUSE_SECONDS = 12, 60
# What to send in place of a parameter that the server refuses.
_FALLBACKS = {"max_tokens": "max_completion_tokens", "temperature": None, "response_format": None}
_OTHER_NAMES = {"response_format": ("json_schema", "schema", "grammar")}


class ServerModel:
    def __init__(self, name: str, base_url: str | None, concurrency: int) -> None:
        url = base_url or os.environ.get("OPENAI_BASE_URL")
        if not url:
            raise InputError(
                f"openai:{name} needs a server, and sumtrace sends text only where you say. Pass --base-url or set "
                "OPENAI_BASE_URL, such as http://localhost:8080/v1 or https://api.openai.com/v1."
            )
        if concurrency < 1:
            raise InputError(f"concurrency cannot be {concurrency}. Give the number of requests at a time.")
        self._name, self._url, self.concurrency = name, url, concurrency
        self.identity, self.address = f"openai:{name}", _address(url)
        self.parameters = list(_FALLBACKS)
        self.usage: Counter[str] = Counter(requests=0, prompt_tokens=0, completion_tokens=0)
        self._lock, self._slots = threading.RLock(), threading.Semaphore(concurrency)
        self._failures, self._paused_until = 0, 0.0
        self._told: set[str] = set()
        self._fatal: ModelError | None = None
        self._connection: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        """The key is never pickled. A worker reads its own environment."""
        return type(self), (self._name, self._url, self.concurrency)

    def complete(self, request: Request) -> Reply | None:
        import openai

        with self._slots:
            while not self._fatal and time.monotonic() >= self._paused_until:
                parameters = list(self.parameters)
                try:
                    options = self._options(request, parameters)
                    return self._reply(self._client.chat.completions.create(**options), request, options)
                except openai.APIStatusError as error:
                    if not self._adapt(error, parameters):
                        self._refused(error)
                        break
                except (openai.APIError, ValueError) as error:
                    self._failed(_said(error), outage=True)
                    break
        if self._fatal:
            raise self._fatal
        return None

    @property
    def _client(self) -> Any:
        import openai

        with self._lock:
            if self._connection is None:
                local = urlsplit(self._url).hostname in ("localhost", "127.0.0.1", "::1")
                # A redirect, or a proxy for a local server, would take the text somewhere that was not named.
                http = openai.DefaultHttpxClient(
                    follow_redirects=False, trust_env=not local, event_hooks={"response": [_mark_quota_as_final]}
                )
                self._connection = openai.OpenAI(
                    base_url=self._url, api_key=_key() or "none", timeout=_timeout(), http_client=http
                )
            return self._connection

    @cached_property
    def _has_beams(self) -> bool:
        """Other servers ignore vLLM's fields without a word, so the server must say that it is vLLM."""
        import openai

        try:
            return any(model.owned_by == "vllm" for model in self._client.with_options(max_retries=0).models.list())
        except (openai.APIError, ValueError, TypeError, AttributeError):
            return False

    def _options(self, request: Request, parameters: list[str]) -> dict[str, Any]:
        schema = {"name": "answer", "strict": True, "schema": request.schema}
        values = {
            "max_tokens": request.max_tokens,
            "max_completion_tokens": request.max_tokens,
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": schema} if request.schema else None,
        }
        options: dict[str, Any] = {name: values[name] for name in parameters if values[name] is not None}
        if request.beams > 1 and self._has_beams:
            options |= {"n": request.beams, "extra_body": {"use_beam_search": True}}
        messages = [
            {**each, "content": each["content"].encode("utf-8", "replace").decode()} for each in request.messages
        ]
        return {"model": self._name, "messages": messages, **options}

    def _adapt(self, error: Any, sent: list[str]) -> bool:
        """Whether the server refused a parameter that can be left out or renamed from now on."""
        if error.status_code not in (400, 422) or "context" in _said(error).lower():
            return False
        with self._lock:
            if "beam" in _said(error) and self._has_beams:
                self._has_beams = False
                return True
            for name in _FALLBACKS.keys() & sent:
                if any(each in _said(error) for each in (name, *_OTHER_NAMES.get(name, ()))):
                    kept = [_FALLBACKS[name] if each == name else each for each in self.parameters]
                    self.parameters = [each for each in kept if each]
                    return True
        return False

    def _refused(self, error: Any) -> None:
        status, cure = error.status_code, None
        if status in (401, 403):
            cure = "Set OPENAI_API_KEY to a key that it accepts."
        elif status == 402 or "insufficient_quota" in _said(error):
            cure = "The account's quota is spent. Finished work is kept, so run again once it is raised."
        elif status in (404, 405) or 300 <= status < 400:
            cure = f"Check the model's name ({self._name}) and the base URL, which usually ends in /v1."
        if cure:
            # A server may quote the key, whole or in part, when it refuses it.
            said = "" if status in (401, 403) else f" ({_redacted(_said(error))})"
            self._fatal = ModelError(f"{self.address} answered {status}{said}. {cure}")
            raise self._fatal from None
        self._failed(_said(error), outage=status >= 500 or status == 429)

    def _failed(self, reason: str, outage: bool) -> None:
        with self._lock:
            self.usage["requests"] += 1
            self._failures += outage
            if (reason := _redacted(reason)) not in self._told and len(self._told) < 3:
                self._told.add(reason)
                log.warning(f"A request to {self.address} failed: {reason}")
            if self._failures >= _FAILURES_IN_A_ROW:
                self._failures, self._paused_until = 0, time.monotonic() + _PAUSE_SECONDS
                log.warning(f"{self.address} keeps failing, so the remaining requests are not sent.")

    def _reply(self, response: Any, request: Request, options: dict[str, Any]) -> Reply | None:
        try:
            choice = response.choices[0]
            text, finish = choice.message.content, choice.finish_reason
        except (AttributeError, IndexError, KeyError, TypeError):
            self._failed("the reply is not a chat completion", outage=True)
            return None
        counts = {name: getattr(getattr(response, "usage", None), name, None) for name in self.usage}
        counts = {name: count for name, count in counts.items() if isinstance(count, int)}
        with self._lock:
            self._failures = 0
            self.usage.update(counts, requests=1)
        departures = {
            NO_BEAMS: request.beams > 1 and "n" not in options,
            NO_TEMPERATURE: "temperature" not in options,
            INPUT_CUT: _was_cut(request, counts.get("prompt_tokens")),
        }
        usable = isinstance(text, str) and finish != "content_filter" and not getattr(choice.message, "refusal", None)
        cut_off = None if finish is None else finish == "length"
        return Reply(text if usable else "", cut_off, tuple(name for name, met in departures.items() if met))


def _was_cut(request: Request, tokens: int | None) -> bool:
    """Ollama drops what passes its window. That shows as fewer tokens than words, or as a window filled exactly."""
    text = " ".join(message["content"] for message in request.messages)
    if not tokens or len(text) < 4000:
        return False
    window_full = any(0 <= (1 << bits) - tokens <= 8 for bits in range(11, 18))
    return tokens < 0.9 * len(text.split()) or (window_full and tokens < len(text) / 4.5)


def _said(error: Exception) -> str:
    """With the code and the parameter, which some versions of the client leave out of the message."""
    details = (getattr(error, name, None) for name in ("code", "type", "param"))
    return " ".join([str(error), *(f"[{each}]" for each in details if each and str(each) not in str(error))])


def _mark_quota_as_final(response: Any) -> None:
    if response.status_code == 429 and b"insufficient_quota" in response.read():
        response.headers["x-should-retry"] = "false"


def _address(url: str) -> str:
    """The URL without any credentials in it."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    except ValueError:
        pass
    raise InputError("The base URL is not an http or https address. Write it like http://localhost:8080/v1.")


def _key() -> str:
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds a character that no key has. Copy the key again.")
    return key


def _timeout() -> float:
    try:
        return float(os.environ.get("SUMTRACE_TIMEOUT") or 300)
    except ValueError:
        raise InputError("SUMTRACE_TIMEOUT must be a number of seconds.") from None


def _redacted(text: str) -> str:
    return " ".join((text.replace(_key(), "[key]") if _key() else text).split())[:300]
