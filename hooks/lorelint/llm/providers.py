"""Opens the chosen model. Each SDK takes a second or more to import, so only the chosen one is."""

import threading

from lorelint.llm.choice import COMMAND, Choice
from lorelint.llm.claude_cli import ClaudeCliModel
from lorelint.llm.model import Model, Reply, Request, UnavailableError
from lorelint.llm.programs import CommandModel


def connect(choice: Choice) -> Model:
    """Calls nothing. Raises UnavailableError, which says what to do, if the model is not at hand."""
    try:
        if choice.provider == "anthropic":
            from lorelint.llm.anthropic_api import AnthropicModel

            return AnthropicModel(choice)
        if choice.provider == "openai":
            from lorelint.llm.openai_api import OpenAIModel

            return OpenAIModel(choice)
    except ImportError as error:
        raise UnavailableError(
            f"--provider {choice.provider} needs its SDK ({error}).\n"
            f"Run `pip install {choice.provider}` where lorelint is installed, "
            f"or give the pre-commit hook `additional_dependencies: [{choice.provider}]`."
        ) from None
    return CommandModel(choice) if choice.provider == COMMAND else ClaudeCliModel(choice)


class DeferredModel:
    """Connects at the first question, so a dry run or a fully cached one needs no SDK, key or program."""

    def __init__(self, choice: Choice) -> None:
        self.name = choice.name
        self._choice = choice
        self._model: Model | None = None
        self._lock = threading.Lock()

    def ask(self, request: Request) -> Reply:
        with self._lock:
            self._model = self._model or connect(self._choice)
        return self._model.ask(request)
