"""`--llm-cmd`: a shell command that reads the prompt on stdin and prints a JSON object."""

from lorelint.llm import process
from lorelint.llm.choice import Choice
from lorelint.llm.model import ModelError, Reply, Request, UnavailableError
from lorelint.llm.replies import charged, excerpt, instructions, json_object, usage

# What a POSIX shell answers for a command that is not executable, or not found.
_NOT_RUN = (126, 127)


class CommandModel:
    def __init__(self, choice: Choice) -> None:
        self.name = choice.name
        self._choice = choice

    def ask(self, request: Request) -> Reply:
        prompt = f"{instructions(request)}\n\n{request.prompt}\n"
        code, out, err = process.run(self._choice.command, prompt, self._choice.timeout)
        if code:
            last_words = (err.strip() or out.strip() or "no output").splitlines()[-1]
            failure = UnavailableError if code in _NOT_RUN else ModelError
            raise failure(f"--llm-cmd exited with {code}: {excerpt(last_words)}")
        spent = usage(prompt, out)
        with charged(spent):
            return spent._replace(data=json_object(out))
