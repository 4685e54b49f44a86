"""The flags and environment variables that choose a model. A repo's configuration never does."""

import argparse
import os

from lorelint.cli.options import print_notes
from lorelint.llm.choice import (
    DEFAULT_TIMEOUT,
    PROVIDERS,
    Choice,
    billing_notes,
    choose,
    implied_provider,
    seconds,
)
from lorelint.llm.model import Model


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "model", "Each flag has an environment variable: LORELINT_PROVIDER, LORELINT_BASE_URL and so on."
    )
    group.add_argument("--provider", choices=PROVIDERS, help=f"default: {PROVIDERS[0]}")
    group.add_argument("--model", metavar="NAME", help="the provider's name for the model")
    group.add_argument("--base-url", metavar="URL", help="another server, such as Ollama or llama.cpp")
    group.add_argument("--llm-cmd", metavar="COMMAND", help="reads the prompt on stdin and prints JSON")
    group.add_argument("--llm-timeout", metavar="SECONDS", help=f"for one call; default: {DEFAULT_TIMEOUT:g}")


def chosen_model(args: argparse.Namespace) -> Choice:
    provider, model, base_url, command = _environment_for(args)
    return choose(
        provider=args.provider or provider,
        model=args.model or model,
        base_url=args.base_url or base_url,
        command=args.llm_cmd or command,
        timeout=seconds(args.llm_timeout or _variable("LLM_TIMEOUT")),
    )


def open_model(args: argparse.Namespace) -> Model:
    """Raises UnavailableError, which says how to choose a model, if none is at hand."""
    from lorelint.llm.providers import connect

    return connect(_announced(chosen_model(args)))


def deferred_model(args: argparse.Namespace) -> Model:
    """Like `open_model`, but a missing model shows only as the failure of each question."""
    from lorelint.llm.providers import DeferredModel

    return DeferredModel(_announced(chosen_model(args)))


def _announced(choice: Choice) -> Choice:
    if choice.provider == "claude-cli":
        print_notes(billing_notes())
    return choice


def _environment_for(args: argparse.Namespace) -> tuple[str, ...]:
    """Nothing if the flags pick another provider, whose key must not go to the environment's server."""
    provider, _, base_url, command = values = tuple(
        map(_variable, ("PROVIDER", "MODEL", "BASE_URL", "LLM_CMD"))
    )
    picked = args.provider or args.llm_cmd or (args.base_url and command)
    if picked and (provider or base_url or command):
        by_flags = implied_provider(args.provider, args.base_url, args.llm_cmd)
        if by_flags != implied_provider(provider, base_url, command):
            return ("",) * len(values)
    return values


def _variable(name: str) -> str:
    return os.environ.get(f"LORELINT_{name}", "").strip()
