# Every hook asks git for the change, since pre-commit never passes deleted files,
# and is verbose, since pre-commit hides the warnings of a hook that passes.
- id: lorelint
  name: lorelint
  description: Run every check on agent knowledge, and keep INDEX.md up to date.
  entry: lorelint check --write-index
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-caps
  name: lorelint-caps
  description: Keep instructions, rules and learnings within their caps.
  entry: lorelint check caps
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-loading
  name: lorelint-loading
  description: Report text that no agent loads.
  entry: lorelint check loading
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-immutable
  name: lorelint-immutable
  description: Refuse quiet rewrites of sealed source docs.
  entry: lorelint check immutable
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-index
  name: lorelint-index
  description: Keep each collection's INDEX.md up to date.
  entry: lorelint check index --write-index
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-refs
  name: lorelint-refs
  description: Report references that git proves stale.
  entry: lorelint check refs
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-duplicates
  name: lorelint-duplicates
  description: Report repeated and conflicting statements.
  entry: lorelint check duplicates
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-harvest
  name: lorelint-harvest
  description: Hold harvested cards to their quality gates.
  entry: lorelint check harvest
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-contradictions
  name: lorelint-contradictions
  description: Ask a model for contradictions between docs.
  entry: lorelint contradictions
  language: python
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
- id: lorelint-verify
  name: lorelint-verify
  description: Ask a model whether the docs are true of the code.
  entry: lorelint verify
  language: python
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: 3.2.0
