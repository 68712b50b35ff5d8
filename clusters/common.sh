# What the scripts in this folder share. Source it.
set -euo pipefail

home=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
downloads=${TIDEWATER_DOWNLOADS:-${XDG_CACHE_HOME:-$HOME/.cache}/tidewater}

# conda_install DIRECTORY PACKAGE...: unpacks conda-forge packages, without their dependencies.
conda_install() {
  if ! command -v micromamba >/dev/null; then
    echo "Install micromamba, or name a distribution as the top of $0 describes." >&2
    exit 2
  fi
  echo "Installing ${*:2} into $1." >&2
  micromamba create --quiet --yes --no-deps --channel conda-forge --prefix "$@" >&2
}

# check ENGINE MAIN_CLASS DISTRIBUTION: builds clusters/ENGINE-job, and runs the class with the distribution and that jar.
check() {
  echo "Building the job." >&2
  (cd "$home/.." && "${MVN:-./mvnw}" -q -Dquick -DskipTests -Pclusters -pl "clusters/$1-job" -am package >&2)
  export AWS_EC2_METADATA_DISABLED=true
  exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" -Xmx512m -Dorg.slf4j.simpleLogger.defaultLogLevel=warn \
    -cp "$home/target/classes:$(cat "$home/target/classpath.txt")" \
    "dev.tidewater.clusters.$2" "$3" "$home/$1-job/target/job.jar"
}
