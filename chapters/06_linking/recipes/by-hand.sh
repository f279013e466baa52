#!/bin/sh
# Builds chapter 6's program in the current folder, one command at a time.
# NVCC, CC and ARCH in the environment override the tools and the GPU architecture.
set -eu

recipes=$(dirname "$0")
chapter=$recipes/..
nvcc=${NVCC:-nvcc}
cc=${CC:-cc}
arch=${ARCH:-sm_75}
cuda_include=$(sh "$recipes/toolkit-folder.sh" include)
cuda_lib=$(sh "$recipes/toolkit-folder.sh" lib)
set -x

# 1. Compile each CUDA file, leaving its calls to the other's device code open.
"$nvcc" -arch="$arch" -rdc=true -I"$chapter/../../common" -c "$chapter/linking.cu" -o linking.o
"$nvcc" -arch="$arch" -rdc=true -I"$chapter/../../common" -c "$chapter/horner.cu" -o horner.o

# 2. Link the device code. The result is one more host object.
"$nvcc" -arch="$arch" -dlink linking.o horner.o -o device_link.o

# 3. Compile the C.
"$cc" -I"$chapter/../../common" -I"$cuda_include" -c "$chapter/main.c" -o main.o

# 4. Link the host code, naming the libraries that nvcc would have added by itself.
"$cc" main.o linking.o horner.o device_link.o -o linking \
    -L"$cuda_lib" -Wl,-rpath,"$cuda_lib" -lcudart -lstdc++ -lm
