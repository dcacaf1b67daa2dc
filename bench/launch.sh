# shellcheck shell=bash
# Shared by the programs of this folder.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/.mvn/launch.sh"

# Replaces the shell by a plain java, as a program that depends on the library has it. BENCH_CLASSPATH skips the build.
launch_plain() {
    module=bench name=bench.jar home=$root/bench/target/launch
    jar=$home/$name stamp=$home/built
    if [[ -z ${BENCH_CLASSPATH:-} ]] && ! is_current; then
        mkdir -p "$home"
        (
            if command -v flock >/dev/null; then flock 9; fi
            is_current || build
        ) 9>"$home/lock" >&2 || { echo "error: building $module failed" >&2; exit 3; }
    fi
    # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
    exec "$java" ${JAVA_OPTS:-} -cp "${BENCH_CLASSPATH:-$jar}${extra_jar:+:$extra_jar}" io.openpmd4j.bench.Main "$@"
}
