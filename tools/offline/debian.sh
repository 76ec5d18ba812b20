# shellcheck shell=bash
# Unpacks Debian packages into the user's cache. Nothing is installed, no
# maintainer script runs, and root is not needed.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rules_sysy

# The oldest suite with buildbox and a recent Skylib.
debian_suite=forky

# Runs apt-get on $debian_suite with its own state, leaving the system's alone.
suite_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$cache/apt/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$cache/apt/lists" -o Dir::State::status="$cache/apt/status" \
    -o Dir::Cache="$cache/apt/cache" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Prints the address of the mirror that serves this system's own release.
debian_mirror() {
  local release
  release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
    awk -v release="$release" '$2 == release && !seen++ { print $1 }'
}

# unpack_debian DESTINATION alone|with-dependencies PACKAGE...
unpack_debian() (
  local destination=$1 mode=$2 mirror archive archives=$cache/apt/cache/archives
  shift 2
  mkdir -p "$cache"
  exec 8>"$cache/apt.lock"
  flock 8
  [[ ! -d $destination ]] || return 0

  mirror=$(debian_mirror)
  if [[ -z $mirror ]]; then
    echo "no Debian mirror in apt's configuration" >&2
    return 1
  fi
  rm -rf "$archives" "$destination.partial"
  mkdir -p "$cache/apt/lists/partial" "$archives/partial" "$destination.partial"
  touch "$cache/apt/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $debian_suite main" \
    >"$cache/apt/sources.list"
  suite_apt update
  if [[ $mode == alone ]]; then
    (cd "$archives" && suite_apt download "$@")
  else
    suite_apt install -y --download-only --no-install-recommends "$@"
  fi
  for archive in "$archives"/*.deb; do
    dpkg-deb -x "$archive" "$destination.partial"
  done
  rm -rf "$archives"
  mv "$destination.partial" "$destination"
)
