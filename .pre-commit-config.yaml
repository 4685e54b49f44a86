# Run `make install` first: these use the checkout's own environment, so lorelint checks itself as it is now.
repos:
  - repo: local
    hooks:
      - id: lorelint
        name: lorelint
        entry: .venv/bin/lorelint check --write-index
        language: system
        always_run: true
        pass_filenames: false
        verbose: true
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
