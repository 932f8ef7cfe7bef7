name: Web

on:
  push:
    branches: [main]
  pull_request:
  # Only a run that is started by hand publishes. Pages must have "GitHub Actions" as its source.
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  browser-test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
      - run: npm install --global binaryen
      - run: CHROMIUM=$(command -v google-chrome) .ci/browser-test
      - uses: actions/upload-pages-artifact@v3
        with:
          path: target/site

  publish:
    if: github.event_name == 'workflow_dispatch'
    needs: browser-test
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4
