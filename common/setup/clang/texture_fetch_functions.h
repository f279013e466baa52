// Clang's CUDA header includes this one, which CUDA 13 no longer has.
