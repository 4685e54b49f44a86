name: lorelint

on:
  pull_request:
  merge_group:
  push:
    branches: ["main"]

permissions: {}

concurrency:
  group: lorelint-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  lorelint:
    name: lorelint
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write # for the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/lorelint@COMMIT_SHA
        with:
          # Without this secret the checks run, but no model is asked.
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          # Checks the docs against the code. It sends parts of the code to the model.
          verify: true
