# A weekly ladder for a club's repository, published on GitHub Pages.
# It has been checked with actionlint, and has never been run on GitHub.
#
# 1. Copy this file to .github/workflows/ladder.yml. Members put their bots in bots/, one file or folder each.
# 2. Under Settings, Pages, set the source to GitHub Actions.
# 3. Under Settings, Variables, set ARENA_ADDRESS to the address that you would give to `git clone` for the arena.
#
# Each night's results are committed to nights/, where their seed can be read. So every night has a new seed, and
# plays all its matches.
name: Ladder

on:
  schedule:
    - cron: "17 18 * * 3"  # Wednesdays at 18:17 UTC
  workflow_dispatch:

concurrency: ladder

permissions: {}

jobs:
  play:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the arena
        run: python -P -m pip install "git+$ADDRESS"
        env:
          ADDRESS: ${{ vars.ARENA_ADDRESS }}
      - name: Play tonight's matches, and write the site
        run: |
          arena run --game rpsls --bot bots --out "nights/$(date -u +%Y-%m-%d-%H%M)"
          arena report nights --out site
      - name: Keep the results
        run: |
          git add nights
          git -c user.name=ladder -c user.email=ladder@example.invalid commit -m "Play a night"
          git pull --rebase
          git push
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  publish:
    needs: play
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
