name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The older Ubuntu keeps the glibc requirement low.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run: { shell: bash }
    steps:
      # Packs are embedded byte for byte, so every platform must see the same line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22, cache: npm }
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95

      # The wheel, the npm package, the .deb and the headless archive.
      - if: runner.os == 'Linux'
        run: ./dev package

      - if: runner.os != 'Linux'
        run: |
          npm ci
          npm run build --workspace inspector-ui
          cargo install --locked --path . --root stage
          bash scripts/try-install.sh stage/bin --web
          cp LICENSE stage/bin
          mkdir dist
          FIREDRILL_BIN_DIR=stage/bin python -m pip wheel --wheel-dir dist .
      - if: runner.os == 'macOS'
        run: |
          tar -czf "dist/firedrill-desktop-macos-$(uname -m).tar.gz" -C stage/bin .
          bash scripts/packaging/pack-npm.sh stage/bin/firedrill dist
          bash scripts/packaging/try-package.sh pip "$PWD"/dist/*.whl
          bash scripts/packaging/try-package.sh npm "$PWD"/dist/*.tgz
      - if: runner.os == 'Windows'
        shell: pwsh
        run: Compress-Archive stage/bin/* dist/firedrill-desktop-windows-x86_64.zip

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*

  draft:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: dist, merge-multiple: true }
      - run: |
          cd dist
          sha256sum -- * > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
