"""Opt-in: the `openai` provider against a real llama.cpp server."""

import os
import shutil
import socket
import subprocess
import time

import httpx2
import pytest

from lorelint.llm.batch import ask_all
from lorelint.llm.choice import choose
from lorelint.llm.model import ModelError, Request
from lorelint.llm.providers import connect
from tests.verify.support import FILES

GGUF = os.environ.get("LORELINT_TEST_GGUF")
# No model would say this unprompted, so a match shows that the server enforced the schema.
SCHEMA = {
    "type": "object",
    "properties": {"zq": {"type": "string", "enum": ["kx7", "vw9"]}},
    "required": ["zq"],
    "additionalProperties": False,
}
REQUEST = Request("Answer briefly.", "Say hello.", SCHEMA, 64)

pytestmark = pytest.mark.skipif(
    not (GGUF and shutil.which("llama-server")),
    reason="opt-in: put llama-server on PATH and set LORELINT_TEST_GGUF to a chat model's file",
)


@pytest.fixture(scope="module")
def base_url():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 4096 --threads 1 --parallel 1".split()
    with subprocess.Popen(["llama-server", "--model", GGUF, *options]) as server:
        try:
            while not is_ready(port):
                assert server.poll() is None, "llama-server did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def is_ready(port):
    try:
        return httpx2.get(f"http://127.0.0.1:{port}/health").is_success
    except httpx2.TransportError:
        return False


def test_the_schema_is_enforced_and_tokens_are_counted(base_url):
    answers = ask_all(connect(choose(base_url=base_url)), [REQUEST] * 2)

    assert answers.failures == []
    assert all(reply.data in ({"zq": "kx7"}, {"zq": "vw9"}) for reply in answers.results)
    assert answers.input_tokens > answers.output_tokens > 0
    assert not answers.is_estimate


def test_a_reply_that_is_cut_off_fails(base_url):
    with pytest.raises(ModelError, match="cut off"):
        connect(choose(base_url=base_url)).ask(REQUEST._replace(max_output_tokens=2))


def test_a_prompt_beyond_the_context_fails(base_url):
    with pytest.raises(ModelError, match=r"HTTP 400.*context"):
        connect(choose(base_url=base_url)).ask(REQUEST._replace(prompt="word " * 8000))


def test_the_schema_of_verify_is_accepted_and_nothing_unproved_is_reported(base_url, repo, monkeypatch):
    """A small model may ramble until it is cut off, which must be a failure of that one call."""
    monkeypatch.setattr("lorelint.verify.exchange._MAX_OUTPUT_TOKENS", 60)
    repo.commit(FILES)

    said = repo.lorelint("verify", "--base-url", base_url, "--llm-timeout=900", "--format=json").json

    assert said["tokens"]["input"] > said["tokens"]["output"] > 0
    assert all("cut off" in failure for failure in said["calls"]["failures"])
    assert said["complete"] == (not said["calls"]["failures"])
    assert all(each["quote"] in FILES["CLAUDE.md"] for each in said["findings"])
