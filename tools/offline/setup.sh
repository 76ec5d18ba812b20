#!/bin/bash
# Sets up Bazel for a Debian machine that has package registries but no
# internet, and prints the path of its launcher. All of it lands in the user's
# cache, and a second run costs nothing.
#
#   setup.sh BAZEL_VERSION
#
# Bazel comes from conda-forge; rules_go and Gazelle from their Go modules;
# Skylib, platforms and rules_shell from Debian. standins/ holds just what those
# load from modules that are not to be had. A registry on disk offers them all,
# so no workspace has to know that it is offline.
set -euo pipefail

rules_go_version=0.65.0
gazelle_version=0.53.0

recipe=$(dirname "$(realpath "$0")")
# shellcheck source=tools/offline/debian.sh
source "$recipe/debian.sh"

version=$1
conda=$cache/conda/$version
goroot=$(cd / && go env GOROOT)
# A changed recipe or Go gets a new folder, and leaves running servers theirs.
fingerprint=$(cd "$recipe" && find setup.sh standins -type f | LC_ALL=C sort | xargs cat "$goroot/VERSION" | sha256sum)
home=$cache/bazel/$version-${fingerprint:0:12}
modules=$home/modules

# copy_go_module PATH@VERSION DESTINATION
copy_go_module() {
  (cd "$home" && go mod download "$1")
  cp -r --no-preserve=mode "$(go env GOMODCACHE)/$1" "$2"
  find "$2" -name '*.sh' -exec chmod +x {} + # Module archives keep no modes.
}

lay_out_modules() {
  local name debian=$cache/debian/modules/usr/share/bazel
  cp -r "$recipe/standins" "$modules"

  # Named by @bazel_tools or rules_go, never loaded.
  for name in buildozer protobuf rules_java rules_proto rules_python zlib; do
    mkdir "$modules/$name"
    echo "module(name = \"$name\")" >"$modules/$name/MODULE.bazel"
  done

  unpack_debian "$cache/debian/modules" alone bazel-skylib bazel-platforms bazel-rules-shell bazel-rules-license
  cp -r "$debian/tools/skylib" "$modules/bazel_skylib"
  cp -r "$debian/tools/platforms" "$modules/platforms"
  cp -r "$debian/rules/shell" "$modules/rules_shell"
  cp -r "$debian/rules/license" "$modules/rules_license"

  # Gazelle's repository holds two Go modules; put them back together.
  copy_go_module "github.com/bazelbuild/bazel-gazelle@v$gazelle_version" "$modules/gazelle"
  copy_go_module "$(awk '$1 ~ /bazel-gazelle\/v2$/ { print $1 "@" $2 }' "$modules/gazelle/go.mod")" \
    "$modules/gazelle/v2"
  touch "$modules/gazelle/v2/go.sum"

  # Make the host's Go the default SDK of rules_go, in place of a download.
  copy_go_module "github.com/bazelbuild/rules_go@v$rules_go_version" "$modules/rules_go"
  ln -s "$goroot" "$modules/rules_go/host_go"
  sed -i -e '/^    "go_default_sdk",$/d' -e "/^go_sdk.from_file(/,/^)/c\\
go_sdk.wrap(root_file = \"//:host_go/VERSION\", version = \"$(sed -n '1s/^go//p' "$goroot/VERSION")\")" \
    "$modules/rules_go/MODULE.bazel"
}

# Prints "NAME VERSION" for each non-dev bazel_dep of the given MODULE.bazel files.
bazel_deps() {
  sed 's/#.*//' "$@" | tr -d ' \n' | grep -oE 'bazel_dep\([^)]*\)' | grep -v 'dev_dependency=True' |
    sed -E 's/bazel_dep\(name="([^"]+)",version="([^"]+)".*/\1 \2/'
}

# Offers each module, with the same content, under every version that something asks for.
write_registry() {
  local name wanted entry
  {
    echo "rules_go $rules_go_version"
    echo "gazelle $gazelle_version"
    echo "platforms 0.0.7" # For Bazel 7's built-in @local_config_platform.
    bazel_deps "$modules"/*/MODULE.bazel "$conda"/share/bazel/install/*/embedded_tools/MODULE.bazel
  } | sort -u | while read -r name wanted; do
    [[ -d $modules/$name ]] || continue
    entry=$home/registry/modules/$name/$wanted
    mkdir -p "$entry"
    echo "{\"type\": \"local_path\", \"path\": \"$modules/$name\"}" >"$entry/source.json"
    sed -zE -e 's/(\bmodule\([^)]*)\bversion = "[^"]*",?/\1/' \
      -e "s/\bmodule\(/&version = \"$wanted\", /" "$modules/$name/MODULE.bazel" >"$entry/MODULE.bazel"
  done
  echo '{}' >"$home/registry/bazel_registry.json"
}

write_bazelrc() {
  local separator=+ downloader=downloader_config
  if [[ $version == 7.* ]]; then
    separator='~' downloader=experimental_downloader_config
  fi
  # A stray download fails at once, by name.
  echo 'block *' >"$home/downloader.cfg"
  cat >"$home/bazelrc" <<END
common --registry=file://$home/registry
common --lockfile_mode=off
common --noenable_workspace
# A sandbox with a /tmp of its own cannot follow links to a cache or module that lies there.
common --sandbox_add_mount_pair=/tmp
common --$downloader=$home/downloader.cfg
common --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1
common --repo_env=GO_REPOSITORY_USE_HOST_CACHE=1
common --override_repository=bazel_tools${separator}remote_coverage_tools_extension${separator}remote_coverage_tools=$modules/remote_coverage_tools
END
}

has_static_qemu() {
  local qemu
  qemu=$(command -v qemu-riscv64-static || command -v qemu-riscv64) && ! ldd "$qemu" 2>/dev/null | grep '=>' >/dev/null
}

fetch_qemu() {
  unpack_debian "$cache/debian/qemu" alone qemu-user
  mkdir -p "$cache/qemu"
  ln -sf "$cache/debian/qemu/usr/bin/qemu-riscv64" "$cache/qemu/qemu-riscv64-static"
}

# Not conda's own wrapper: that of 9.0.0 forces --batch, which ends workers.
write_launcher() {
  cat >"$home/bazel.partial" <<END
#!/bin/sh
export JAVA_HOME='$conda/lib/jvm' PATH="\$PATH:"'$cache/qemu'
exec '$conda/bin/bazel-real' --output_user_root='$conda/share/bazel' --bazelrc='$home/bazelrc' "\$@"
END
  chmod +x "$home/bazel.partial"
  mv "$home/bazel.partial" "$home/bazel"
}

set_up() {
  echo "Setting up Bazel $version in $cache"
  rm -rf "$home"
  mkdir -p "$home"
  [[ -x $conda/bin/bazel-real ]] || micromamba create -q -y -p "$conda" -c conda-forge "bazel=$version" >/dev/null
  lay_out_modules
  write_registry
  write_bazelrc
  write_launcher
}

mkdir -p "$cache"
{
  flock 9
  has_static_qemu || [[ -x $cache/qemu/qemu-riscv64-static ]] || fetch_qemu
  [[ -x $home/bazel ]] || set_up
} 9>"$cache/setup.lock" >&2 </dev/null
echo "$home/bazel"
