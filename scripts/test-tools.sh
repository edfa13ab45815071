# Installs the Debian packages that ./check needs and this machine lacks. Source tools.sh first.

has() { command -v "$1" >/dev/null; }

has_header() { echo "#include <$1>" | cc -E - >/dev/null 2>&1; }

missing_test_packages() {
  has otf2-print || echo otf2-tools
  /usr/bin/python3 -c 'import otf2' 2>/dev/null || echo python3-otf2
  has "${HEDDLE_CHROMIUM:-chromium}" || echo chromium
  has shellcheck || echo shellcheck
  has xmllint || echo libxml2-utils
  has pj_dump || echo pajeng
  has clang-format || echo clang-format
  has dot && has tred || echo graphviz
  # To build and record programs.
  has cc || echo gcc
  has c++ || echo g++
  has gfortran || echo gfortran
  has ip || [[ -x /usr/sbin/ip ]] || echo iproute2
  mpicc.openmpi -E -include mpi.h -x c /dev/null >/dev/null 2>&1 || echo openmpi-bin libopenmpi-dev
  mpicc.mpich -E -include mpi.h -x c /dev/null >/dev/null 2>&1 || echo mpich libmpich-dev
  has pvmd && has_header pvm3.h || echo pvm pvm-dev
  has lmp && [[ -d /usr/share/lammps/examples ]] || echo lammps lammps-examples
  has hpcc || echo hpcc
  # To compile examples/heat.c.
  has_header otf2/otf2.h || echo libopen-trace-format2-dev
  has_header eztrace-core/eztrace_config.h || echo libeztrace-dev
}

need_test_tools() {
  local packages as_root=(env DEBIAN_FRONTEND=noninteractive)
  read -rd '' -a packages < <(missing_test_packages) || true
  ((${#packages[@]} > 0)) || return 0
  has apt-get || die "the tests need the equivalent of these Debian packages: ${packages[*]}"
  if [[ $(id -u) != 0 ]]; then
    sudo -n true 2>/dev/null ||
      die "the tests need more tools; run: sudo apt-get update && sudo apt-get install ${packages[*]}"
    as_root=(sudo -n "${as_root[@]}")
  fi
  say "installing ${packages[*]}"
  # One unreachable package source fails the update, though the others may have all that we need.
  "${as_root[@]}" apt-get -qq update >&2 || say "apt-get update failed; trying to install anyway"
  "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=120 install --yes --no-install-recommends \
    "${packages[@]}" >&2 || die "apt-get could not install ${packages[*]}"
}
