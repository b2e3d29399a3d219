#!/bin/sh
# usage: wrong_picture.sh RUNNER BUILD
# The benchmark must void a score, and fail, when its peer draws something else.
set -eu
[ "$(nproc)" -ge 2 ] || exit 77
runner=$1
export PROGRAMS="$2/bin"

mkdir -p stand-in/bin
cp "$2/CMakeCache.txt" stand-in
ln -sf "$PROGRAMS/rastrum-bench" stand-in/bin
cat >stand-in/bin/rastrum-bench-tools <<'TEXT'
#!/bin/sh
case "$*" in *--peer*) set -- "$@" --seed "$PEER_SEED" ;; esac
exec "$PROGRAMS/rastrum-bench-tools" "$@"
TEXT
chmod +x stand-in/bin/rastrum-bench-tools

# Prints the tables and the status of a run whose peer has seed $1.
bench() {
    PEER_SEED=$1 python3 -B "$runner" --build stand-in --seed 5 --frames 1 tilemap 2>&1 ||
        echo "status $?"
}

bench 5 >right.md
bench 6 >wrong.md
cat right.md wrong.md
grep -q '^| Geometric mean .*[0-9]x' right.md
! grep -q 'void\|^status' right.md || exit 1
grep -q '^| Geometric mean .*void' wrong.md
grep -q 'tilemap .*the picture is wrong' wrong.md
grep -qx 'status 1' wrong.md
