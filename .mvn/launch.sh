# shellcheck shell=bash
# Shared by the launchers: builds a module's jar on first use or after a change, then replaces the shell by Java.
# The caller sets $root and defines train, which runs the jar once to record its classes for a faster start.
# If the module has several jars, $jars names them.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# Java takes the encoding of file names from the locale, and the bare one has only ASCII.
case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac

is_current() {
    [[ -f $jar && -f $stamp ]] &&
        [[ -z $(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$stamp" -print -quit) ]]
}

build() {
    echo "Building $module with Maven..."
    touch "$stamp.started"
    (cd "$root" && mvn -B -q -Dstyle.color=never -Djansi.passthrough=true -Dquick -Dmaven.test.skip -pl "$module" -am package) </dev/null 2>&1 |
        sed 's/\x1b\[0m//g' || return
    # A copy, so that a later build never changes the jar under a running program.
    rm -f "$home"/*.jsa
    for each in ${jars:-$name}; do
        cp "$root/$module/target/$each" "$home/$each.new" && mv "$home/$each.new" "$home/$each" || return
    done
    mv "$stamp.started" "$stamp"
}

run_java() { "$java" -XX:+UseSerialGC -Xlog:disable "$1" -jar "$jar" "${@:2}"; }

record_classes() {
    local scratch
    scratch=$(mktemp -d)
    # Without an archive the program only starts more slowly; the empty file stops further attempts.
    # It is a static one, since a dynamic archive leaves out picocli's old class files.
    {
        train "-XX:DumpLoadedClassList=$scratch/.classes" &&
            "$java" -Xshare:dump "-XX:SharedClassListFile=$scratch/.classes" "-XX:SharedArchiveFile=$archive.new" -cp "$jar"
    } </dev/null >/dev/null 2>&1 || : >"$archive.new"
    mv "$archive.new" "$archive" || : >"$archive"
    rm -rf "$scratch"
}

launch() {
    module=$1 name=$2
    shift 2
    home=$root/$module/target/launch
    jar=$home/$name stamp=$home/built
    archive=$home/$name-${java//[^A-Za-z0-9]/_}.jsa
    if ! is_current || [[ ! -f $archive ]]; then
        mkdir -p "$home"
        (
            # Many ranks may start at once.
            if command -v flock >/dev/null; then flock 9; fi
            is_current || build || exit
            [[ -f $archive ]] || record_classes
        ) 9>"$home/lock" >&2 || { echo "error: building $module failed" >&2; exit 3; }
    fi
    local options=(-Xshare:auto "-XX:SharedArchiveFile=$archive" -Xlog:disable -XX:-UsePerfData)
    [[ ${JAVA_OPTS:-} == *Use*GC* ]] || options+=(-XX:+UseSerialGC)
    [[ ! -t 2 ]] || options+=(-Dopenpmd.terminal=true)
    # shellcheck disable=SC2086 # JAVA_OPTS is a list of words
    exec "$java" "${options[@]}" ${JAVA_OPTS:-} -jar "$jar" "$@"
}
