import pytest

from lorelint.llm.model import UnavailableError


@pytest.fixture(autouse=True)
def no_model(monkeypatch):
    """A test that sets up no stand-in must not find a real model on the machine."""

    def connect(choice):
        raise UnavailableError("no model is at hand")

    monkeypatch.setattr("lorelint.llm.providers.connect", connect)
