name: lorelint
description: Keeps what coding agents are told short, true and consistent.
branding:
  icon: book-open
  color: purple

inputs:
  provider:
    description: anthropic, openai or claude-cli. With a key and no provider, anthropic.
  model:
    description: The provider's name for the model.
  api-key:
    description: The provider's key. Without one, no hosted model is asked.
  base-url:
    description: Another server for the provider, such as Ollama or llama.cpp.
  llm-cmd:
    description: A shell command that reads the prompt on stdin and prints JSON, instead of a provider.
  llm-timeout:
    description: Seconds to wait for one reply.
    default: "300"
  max-tokens:
    description: The most tokens that the search for contradictions sends. verify may send twice as many.
    default: "75000"
  max-call-tokens:
    description: The most tokens of docs in one call of that search. Lower it for a model with a small context.
  verify:
    description: Whether a model also checks the docs against the code. It sends code, and not only docs.
    default: "false"
  fail-on:
    description: What fails the job. Any of error, warning, contradiction and false-statement, or never.
    default: error
  comment:
    description: Whether to keep one comment on the pull request up to date.
    default: "true"
  github-token:
    description: Fetches the history and writes the comment.
    default: ${{ github.token }}
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  errors:
    description: How many errors the checks found. Empty if they did not run.
    value: ${{ steps.lorelint.outputs.errors }}
  warnings:
    description: How many warnings the checks found. Empty if they did not run.
    value: ${{ steps.lorelint.outputs.warnings }}
  contradictions:
    description: How many contradictions the model found. Empty if no model was asked.
    value: ${{ steps.lorelint.outputs.contradictions }}
  false-statements:
    description: How many false statements verify found. Empty if it did not run.
    value: ${{ steps.lorelint.outputs.false-statements }}
  report-file:
    description: A Markdown file of the results, short enough to describe a pull request.
    value: ${{ steps.lorelint.outputs.report-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # Without -I, Python would import a pip.py or venv.py that the pull request has added.
    # In a container or on a self-hosted runner, Python finds its own library only through LD_LIBRARY_PATH,
    # which setup-python leaves alone along with the rest of the job's environment.
    - id: install
      name: Install lorelint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        venv="$RUNNER_TEMP/lorelint-venv"
        python="$venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$venv/Scripts/python.exe"; fi
        "$PYTHON" -I -m venv "$venv"
        "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile "${GITHUB_ACTION_PATH}[llm]"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    # A saved cache cannot be changed, so each run saves under a new key and restores the latest.
    - id: cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/lorelint-cache
        key: lorelint-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: lorelint-

    - id: lorelint
      name: Run lorelint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        LORELINT_CACHE_DIR: ${{ runner.temp }}/lorelint-cache
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_API_KEY: ${{ inputs.api-key }}
        INPUT_BASE_URL: ${{ inputs.base-url }}
        INPUT_LLM_CMD: ${{ inputs.llm-cmd }}
        INPUT_LLM_TIMEOUT: ${{ inputs.llm-timeout }}
        INPUT_MAX_TOKENS: ${{ inputs.max-tokens }}
        INPUT_MAX_CALL_TOKENS: ${{ inputs.max-call-tokens }}
        INPUT_VERIFY: ${{ inputs.verify }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        exec "$PYTHON" -I -X utf8 -m lorelint.action

    # A job that fails has paid for its answers too.
    - if: ${{ always() && steps.lorelint.outputs.save-cache == 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/lorelint-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}
