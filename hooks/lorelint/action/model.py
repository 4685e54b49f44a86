"""The model that the inputs choose, or why there is none."""

import os

from lorelint.action.event import Event
from lorelint.action.inputs import Inputs
from lorelint.errors import UsageError
from lorelint.llm.choice import Choice, choose, seconds
from lorelint.llm.model import Model
from lorelint.llm.providers import DeferredModel


def model_or_reason(inputs: Inputs, event: Event) -> Model | str:
    """The string is the note that says why the model pass is skipped."""
    choice = _choice(inputs)
    if event.is_untrusted and not (inputs.api_key or choice.api_key):
        return "The model pass was skipped: a pull request from a fork or from Dependabot gets no key."
    needs_key = choice.provider == "anthropic" or (choice.provider == "openai" and not choice.base_url)
    if needs_key and not choice.api_key:
        return "The model pass was skipped: the input `api-key` is empty."
    if inputs.api_key and not choice.api_key:
        # A program takes its key from the environment.
        os.environ["LORELINT_API_KEY" if choice.command else "ANTHROPIC_API_KEY"] = inputs.api_key
    return DeferredModel(choice)


def _choice(inputs: Inputs) -> Choice:
    provider = inputs.provider
    # A runner has no Claude Code login, so the command line's default is of no use here.
    if not provider and not inputs.llm_cmd and (inputs.api_key or not inputs.base_url):
        provider = "anthropic"
    try:
        timeout = seconds(inputs.llm_timeout)
        return choose(provider, inputs.model, inputs.base_url, inputs.llm_cmd, inputs.api_key, timeout)
    except UsageError as error:
        raise UsageError(f"{error}\nIn a workflow, each flag is an input of the same name.") from None
