#!/bin/sh
# Prints the folder of CUDA's headers ("include") or of its libraries ("lib").
#
# They are usually /usr/local/cuda/include and /usr/local/cuda/lib64, but every packager has its own
# idea. nvcc knows, and --dryrun makes it say. The last -L is the real one: the first holds stubs.
set -eu

case "${1-}" in
include) pattern='s/^#\$ INCLUDES=.*"-I\([^"]*\)".*/\1/p' usual=/usr/include ;;
lib) pattern='s/^#\$ LIBRARIES=.*"-L\([^"]*\)".*/\1/p' usual=/usr/lib ;;
*)
    echo "usage: $0 include|lib" >&2
    exit 2
    ;;
esac

folder=$("${NVCC:-nvcc}" --dryrun -c any.cu 2>&1 | sed -n "$pattern" | tail -n 1)
# A toolkit from the distribution names none: it is where the C compiler looks anyway.
echo "${folder:-$usual}"
