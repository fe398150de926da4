# shellcheck shell=bash
# ./dev package [--cargo-install] [--pip-install] [--npm-install] [--from-git]
# A flag also tries that install from the git URL of the last commit, which is slow. --from-git tries all three.

git_installers=()
for flag in "$@"; do
  case $flag in
    --cargo-install) git_installers+=(cargo) ;;
    --pip-install) git_installers+=(pip) ;;
    --npm-install) git_installers+=(npm) ;;
    --from-git) git_installers+=(cargo pip npm) ;;
    *) die "usage: ./dev package [--cargo-install] [--pip-install] [--npm-install] [--from-git]" ;;
  esac
done
[ "$(uname)" = Linux ] || die "packages are built on Linux. Here, run: cargo install --locked --path ."
need_system dpkg-shlibdeps desktop-file-validate curl Xvfb xauth xdotool venv
need_npm_packages
need_executables release

version=$("$FIREDRILL_BIN_DIR/firedrill" --version | awk '{ print $2 }')
architecture=$(dpkg --print-architecture)
deb=$PWD/dist/firedrill-desktop_${version}_$architecture.deb
archive=$PWD/dist/firedrill-$version-linux-$(uname -m).tar.gz
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022
mkdir -p dist

write_deb() {
  local root=$work/debian/firedrill-desktop
  local share=$root/usr/share
  install -D --strip -t "$root/usr/bin" "$FIREDRILL_BIN_DIR"/firedrill{,-desktop}
  desktop-file-validate scripts/firedrill-desktop.desktop
  install -Dm644 -t "$share/applications" scripts/firedrill-desktop.desktop
  install -Dm644 src-tauri/icons/32x32.png "$share/icons/hicolor/32x32/apps/firedrill-desktop.png"
  install -Dm644 src-tauri/icons/128x128.png "$share/icons/hicolor/128x128/apps/firedrill-desktop.png"
  install -Dm644 src-tauri/icons/icon.svg "$share/icons/hicolor/scalable/apps/firedrill-desktop.svg"
  install -Dm644 LICENSE "$share/doc/firedrill-desktop/copyright"
  mkdir -p "$root/DEBIAN" "$share"/{bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}
  "$root/usr/bin/firedrill" completions bash >"$share/bash-completion/completions/firedrill"
  "$root/usr/bin/firedrill" completions zsh >"$share/zsh/vendor-completions/_firedrill"
  "$root/usr/bin/firedrill" completions fish >"$share/fish/vendor_completions.d/firedrill.fish"

  # dpkg-shlibdeps runs only beside a debian/control, although it reads nothing from it.
  touch "$work/debian/control"
  local libraries
  libraries=$(cd "$work" && dpkg-shlibdeps -O debian/firedrill-desktop/usr/bin/*)
  cat >"$root/DEBIAN/control" <<CONTROL
Package: firedrill-desktop
Version: $version
Architecture: $architecture
Maintainer: Firedrill Desktop contributors
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${libraries#shlibs:Depends=}
Recommends: xdg-utils, fonts-noto-cjk, fonts-noto-color-emoji
Section: devel
Priority: optional
Description: local world of fake, stateful Tools for AI agents
 Watch and test an agent that acts over MCP, HTTP, a command line or a browser.
 Holds the desktop inspector and the firedrill command.
CONTROL
  dpkg-deb --root-owner-group --build "$root" "$deb"
}

say "Writing the packages"
write_deb
stripped=$work/debian/firedrill-desktop/usr/bin
tar --create --gzip --file "$archive" --owner 0 --group 0 -C "$stripped" firedrill -C "$PWD" LICENSE
npm_package=$(bash scripts/packaging/pack-npm.sh "$stripped/firedrill" "$PWD/dist")
python3 -m venv "$work/python"
FIREDRILL_BIN_DIR=$stripped "$work/python/bin/pip" wheel --quiet --disable-pip-version-check --wheel-dir "$work" .
wheel=$PWD/dist/$(basename "$work"/*.whl)
mv "$work"/*.whl "$wheel"

say "Trying the .deb, installed under a scratch root"
mkdir "$work/system"
# That root has no libraries of its own, so dpkg's warnings about them show only on failure.
PATH=$PATH:/usr/sbin:/sbin dpkg --root "$work/system" --log /dev/null --force-not-root,depends --install "$deb" \
  >"$work/dpkg.log" 2>&1 || die "$(cat "$work/dpkg.log")"
xvfb-run --auto-servernum bash scripts/try-install.sh "$work/system/usr/bin" --web --window

say "Trying the headless archive"
mkdir "$work/headless"
tar --extract --file "$archive" -C "$work/headless"
if grep -E 'gtk|webkit' <<<"$(ldd "$work/headless/firedrill")"; then die "firedrill links a GUI library"; fi
bash scripts/try-install.sh "$work/headless" --web

say "Trying the wheel"
bash scripts/packaging/try-package.sh pip "$wheel"

say "Trying the npm package"
bash scripts/packaging/try-package.sh npm "$npm_package"

# Each installer builds in a clone of its own, where a relative folder would be another one.
[ -z "${CARGO_TARGET_DIR:-}" ] || CARGO_TARGET_DIR=$(realpath -m "$CARGO_TARGET_DIR")
for installer in "${git_installers[@]}"; do
  say "Trying $installer install from the git URL"
  if [ "$installer" = cargo ]; then
    cargo install --locked --git "file://$PWD" --root "$work/cargo" firedrill
    xvfb-run --auto-servernum bash scripts/try-install.sh "$work/cargo/bin" --web --window
  else
    bash scripts/packaging/try-package.sh "$installer" "git+file://$PWD"
  fi
done

say "Done"
du -h "$deb" "$archive" "$wheel" "$npm_package"
