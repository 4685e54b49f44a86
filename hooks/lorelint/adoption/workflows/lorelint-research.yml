name: lorelint research

on:
  schedule:
    # Twice a week, because GitHub drops a cache that has gone unused for seven days.
    - cron: "17 5 * * 1,4"
  workflow_dispatch:

permissions: {}

concurrency:
  group: lorelint-research

jobs:
  research:
    name: research
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write # to push the branch
      pull-requests: write # to open the pull request
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - id: lorelint
        uses: OWNER/lorelint@COMMIT_SHA
        with:
          api-key: ${{ secrets.ANTHROPIC_API_KEY }}
          # Checks the docs against the code. It sends parts of the code to the model.
          verify: true
      - name: Open a pull request
        # Also after a failed model call: what the other calls found is worth keeping.
        if: ${{ !cancelled() && steps.lorelint.outputs.report-file }}
        env:
          GH_TOKEN: ${{ github.token }}
          REPORT: ${{ steps.lorelint.outputs.report-file }}
          BRANCH: lorelint/research
          TITLE: Update the indexes and contradiction logs
        run: |
          git add --all
          if git diff --cached --quiet; then exit 0; fi
          open=$(gh pr list --head "$BRANCH" --json number --jq length)
          if [ "$open" != 0 ]; then echo "The last pull request is still open."; exit 0; fi
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' commit --message "$TITLE"
          gh auth setup-git
          git push --force origin "HEAD:refs/heads/$BRANCH"
          gh pr create --base "$GITHUB_REF_NAME" --head "$BRANCH" --title "$TITLE" --body-file "$REPORT"
