# For .github/workflows/, with this directory as deploy/. The runner must have tsad-dl on its PATH.
name: config
on: pull_request
permissions:
  contents: read
jobs:
  config:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # the merge commit, and the base as its first parent
      - run: sh deploy/ci.sh HEAD^
