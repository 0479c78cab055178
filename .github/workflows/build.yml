name: Build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/package
      - name: Build the studio
        if: runner.os != 'Linux'
        run: |
          source scripts/setup
          setup_rust
          npm ci
          npm run build
          cargo build --release --locked --workspace
      - uses: actions/upload-artifact@v4
        with:
          name: waymark-${{ runner.os }}
          path: |
            target/packages/
            target/release/waymark-studio
            target/release/waymark-studio.exe
